"""What the terminal can do, and reading lines from it without blocking the loop."""

import asyncio
import locale
import os
import sys
import threading
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache

_ASCII = dict(
    zip(
        "╭╮╰╯┏┓┗┛─━│┃┆┄♣♦♥♠★▮·▸‹›←→↑↓«»’…×±–\u00a0“”",
        '++++####-=|#:.cdhs*|-><><>^v""\'.x~- ""',
        strict=True,
    )
) | {"œ": "oe"}
_put_back: list[str] = []


def has_full_screen() -> bool:
    return bool(
        sys.stdin
        and sys.stdin.isatty()
        and sys.stdout.isatty()
        and os.environ.get("TERM") not in ("dumb", "unknown")
    )


def has_unicode() -> bool:
    if sys.platform == "win32":
        return sys.stdout.isatty() or sys.stdout.encoding.lower().startswith("utf")
    # Python writes UTF-8 under LC_ALL=C too, so the locale has to be asked as well.
    encodings = (locale.getencoding(), sys.stdout.encoding)
    return all(encoding.lower().startswith("utf") for encoding in encodings)


@lru_cache(maxsize=1024)
def _ascii_char(char: str) -> str:
    if unicodedata.combining(char):
        return ""
    base = unicodedata.normalize("NFD", char)[0]
    return _ASCII.get(char) or (base if base.isascii() else "?")


def to_ascii(text: str) -> str:
    return text if text.isascii() else "".join(map(_ascii_char, text))


def decode_text(raw: bytes) -> str:
    """A text file as editors save it: UTF-8 or UTF-16 with a mark, or else Windows-1252."""
    if raw[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return raw.decode("utf-16", "replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


class _Lines:
    """Standard input, read by a thread that stays one line ahead."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._room = threading.Semaphore()
        threading.Thread(target=self._pump, daemon=True).start()

    async def get(self) -> str | None:
        line = await self._lines.get()
        self._room.release()
        return line

    def _put(self, line: str | None) -> None:
        self._room.acquire()
        self._loop.call_soon_threadsafe(self._lines.put_nowait, line)

    def _pump(self) -> None:
        # Unbuffered: Python aborts at exit if a thread still holds a buffered stdin's lock.
        with suppress(RuntimeError):  # the loop has closed
            with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stdin:
                while line := stdin.readline(4096):
                    self._put(line.decode(_input_encoding(), "replace").lstrip("\ufeff"))
            while True:
                self._put(None)


_lines = cache(_Lines)


def _input_encoding() -> str:
    return sys.stdin.encoding if sys.stdin else "utf-8"


async def read_line() -> str | None:
    """The next line of standard input, or None at its end."""
    return _put_back.pop() if _put_back else await _lines().get()


def put_back(line: str) -> None:
    """Leave a line for the next `read_line`."""
    _put_back.append(line)
