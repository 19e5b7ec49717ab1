"""Any text in ASCII, for a terminal that shows nothing else."""

import unicodedata
from functools import lru_cache

_ASCII = dict(
    zip(
        "╭╮╰╯┏┓┗┛─━│┃┆┄♣♦♥♠★▮·▸‹›←→↑↓«»’…×±–\u00a0“”•▄▀█■□",
        '++++####-=|#:.cdhs*|-><><>^v""\'.x~- ""*--|#=',
        strict=True,
    )
) | {"œ": "oe"}


@lru_cache(maxsize=1024)
def _ascii_char(char: str) -> str:
    if unicodedata.combining(char):
        return ""
    base = unicodedata.normalize("NFD", char)[0]
    return _ASCII.get(char) or (base if base.isascii() else "?")


def to_ascii(text: str) -> str:
    if text.isascii():
        return text
    # Straight quotes, unlike French ones, take no space inside.
    text = text.replace("«\u00a0", "«").replace("\u00a0»", "»")
    return "".join(map(_ascii_char, text))
