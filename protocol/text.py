"""Makes other people's text safe to show: one line, no controls, and of a known width."""

import unicodedata

from president.protocol.limits import NAME_CHARS

# Controls, format marks (bidi, joiners), surrogates and private use. Unassigned code points
# stay, as they may be emoji newer than this Python.
_INVISIBLE = {"Cc", "Cf", "Cs", "Co"}
# More on one letter is only meant to spill over other lines. Hindi, Hebrew, Tibetan and Burmese
# stack more marks of their own than any language does accents.
_MAX_MARKS = 5
_MAX_ACCENTS = 2
_ACCENTS = range(0x300, 0x370)
# A flag is two of these, drawn in anything from one to four columns. It becomes "FR".
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)


def _upsets_width(char: str) -> bool:
    """Variation selectors, skin tones and fillers: terminals disagree on their width."""
    code = ord(char)
    return (
        0xFE00 <= code <= 0xFE0F
        or 0x1F3FB <= code <= 0x1F3FF
        or 0xE0000 <= code <= 0xE0FFF
        or code in (0x20E3, 0x115F, 0x1160, 0x3164, 0xFFA0)
    )


def with_suffix(name: str, suffix: str, limit: int) -> str:
    return name[: limit - len(suffix)].rstrip() + suffix


def is_renumbered(name: str, original: str) -> bool:
    """Whether `name` is what a server makes of `original` when that is taken, as "Ana 2"."""
    number = name.rpartition(" ")[2]
    renumbered = with_suffix(original, f" {number}", NAME_CHARS)
    return number.isdecimal() and name != original and name.casefold() == renumbered.casefold()


def clean(text: str, limit: int) -> str:
    """At most `limit` printable characters, with single spaces. Cleaning again changes nothing."""
    # What one pass removes or composes can bare an accent, which the next pass removes.
    while (cleaned := _clean_once(text, limit)) != text:
        text = cleaned
    return text


def _clean_once(text: str, limit: int) -> str:
    kept: list[str] = []
    marks = _MAX_MARKS
    for char in unicodedata.normalize("NFC", " ".join(text.split())[: 8 * limit]):
        category = unicodedata.category(char)
        if category in _INVISIBLE or _upsets_width(char):
            continue
        if ord(char) in _FLAG_LETTERS:
            char = chr(ord("A") + _FLAG_LETTERS.index(ord(char)))
        marks = marks + 1 if category in ("Mn", "Me") else 0
        if marks <= (_MAX_ACCENTS if ord(char) in _ACCENTS else _MAX_MARKS):
            kept.append(char)
    # What was removed may have stood between a letter and its accent.
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))[:limit].rstrip()
