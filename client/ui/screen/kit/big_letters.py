"""Capitals four rows tall, made of half blocks, for a screen that a whole room reads."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from president.client.ui.screen.kit.canvas import Area, Canvas

BIG_HEIGHT = 4

# Each shape is five rows of dots, from the top.
_SHAPES = {
    "A": ".#. #.# ### #.# #.#",
    "B": "##. #.# ##. #.# ##.",
    "C": ".## #.. #.. #.. .##",
    "D": "##. #.# #.# #.# ##.",
    "E": "### #.. ##. #.. ###",
    "F": "### #.. ##. #.. #..",
    "G": ".### #... #.## #..# .###",
    "H": "#.# #.# ### #.# #.#",
    "I": "### .#. .#. .#. ###",
    "J": "..# ..# ..# #.# .#.",
    "K": "#..# #.#. ##.. #.#. #..#",
    "L": "#.. #.. #.. #.. ###",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "##. #.# ##. #.. #..",
    "Q": ".##. #..# #..# #.#. .#.#",
    "R": "##. #.# ##. #.# #.#",
    "S": ".## #.. .#. ..# ##.",
    "T": "### .#. .#. .#. .#.",
    "U": "#.# #.# #.# #.# ###",
    "V": "#...# #...# .#.#. .#.#. ..#..",
    "W": "#...# #...# #.#.# ##.## #...#",
    "X": "#.# #.# .#. #.# #.#",
    "Y": "#.# #.# .#. .#. .#.",
    "Z": "### ..# .#. #.. ###",
    "Æ": ".#### #.#.. ####. #.#.. #.###",
    "Œ": ".#### #.#.. #.##. #.#.. .####",
    "Ø": ".###. #..## #.#.# ##..# .###.",
    "Đ": ".##. .#.# ##.# .#.# .##.",
    "Ł": ".#.. .##. ##.. .#.. .###",
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    " ": ".. .. .. .. ..",
    "-": ".. .. ## .. ..",
    "_": "... ... ... ... ###",
    ".": ". . . . #",
    ",": ". . . # #",
    ":": ". # . # .",
    "!": "# # # . #",
    "?": "##. ..# .#. ... .#.",
    "'": "# # . . .",
    "’": "# # . . .",
    "(": ".# #. #. #. .#",
    ")": "#. .# .# .# #.",
    "+": "... .#. ### .#. ...",
    "/": "..# ..# .#. #.. #..",
    "&": ".#.. #.#. .#.# #.#. .#.#",
    "#": ".#.#. ##### .#.#. ##### .#.#.",
    "★": "..#.. ##### .###. .###. #...#",
    "…": "..... ..... ..... ..... #.#.#",
}
_ANY_OTHER_SIGN = "## ## .. .. .."
# An accent is one row of dots. Any that is not listed is a bar, as a tilde is.
_ACCENTS = {"\u0300": "##.", "\u0301": ".##", "\u0302": ".#.", "\u0308": "#.#"}
_BELOW = range(202, 221)  # Unicode's combining classes of the cedilla and its like
_BLOCKS = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


@lru_cache(maxsize=512)
def big_rows(text: str) -> tuple[str, ...]:
    """The rows that spell it, all of one width; none if it has a letter that has no shape."""
    letters: list[list[str]] = []  # each is an accent, a gap, the shape and a cedilla
    has_letters = any(map(str.isalnum, text))
    for char in unicodedata.normalize("NFD", text.upper().replace("\u00a0", " ")):
        if char in _SHAPES or (has_letters and unicodedata.category(char)[0] in "PS"):
            shape = _SHAPES.get(char, _ANY_OTHER_SIGN).split()
            blank = "." * len(shape[0])
            letters.append([blank, blank, *shape, blank])
        elif letters and (place := unicodedata.combining(char)):
            row, dots = (-1, ".#.") if place in _BELOW else (0, _ACCENTS.get(char, "###"))
            width = len(letters[-1][row])
            letters[-1][row] = dots[:width].center(width, ".")
        else:
            return ()
    lines = [".".join(parts) for parts in zip(*letters, strict=True)]
    return tuple(
        "".join(_BLOCKS[above + below] for above, below in zip(upper, lower, strict=True))
        for upper, lower in zip(lines[::2], lines[1::2], strict=True)
    )


def big_width(text: str) -> int:
    """The columns that it takes, or 0 if it cannot be drawn."""
    return max(map(len, big_rows(text)), default=0)


def fit_big(text: str, width: int) -> str:
    """The text, cut with an ellipsis if it would be wider than `width`."""
    cuts = (text[:end].rstrip(" -_") + "…" for end in range(len(text) - 1, 0, -1))
    return next((each for each in (text, *cuts) if big_width(each) <= width), "")


def wrap_big(text: str, width: int) -> Iterator[str]:
    """Lines of at most that width, which break after a space or a dash where there is one."""
    while len(text) > 1 and big_width(text) > width:
        fitting = [end for end in range(1, len(text)) if big_width(text[:end].rstrip()) <= width]
        end = max(fitting, key=lambda end: (text[end - 1] in " -_", end), default=1)
        yield text[:end].rstrip()
        text = text[end:]
    yield text


def centre_big(canvas: Canvas, area: Area, y: int, text: str, style: str = "") -> None:
    text = fit_big(text, area.width)
    put_big(canvas, area.middle - big_width(text) // 2, y, text, style)


def put_big(canvas: Canvas, x: int, y: int, text: str, style: str = "") -> None:
    for below, row in enumerate(big_rows(text)):
        canvas.put(x, y + below, row, style)
