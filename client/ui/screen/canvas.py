"""A grid of styled cells. All text reaches the terminal through it, as text and never markup."""

from collections.abc import Callable
from typing import NamedTuple

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.styles import Style
from prompt_toolkit.utils import get_cwidth

from president.client.ui.words import to_ascii

LIGHT = "╭╮╰╯─│"
HEAVY = "┏┓┗┛━┃"

# Text keeps the terminal's own colours, so light and dark themes both work; cards and the felt
# bring their own background. Whatever a colour says, a word or a shape says too.
_FELT = "bg:#005f00"
STYLE = Style.from_dict(
    {
        "bar": "reverse",
        "strong": "bold",
        "quiet": "#808080",
        "move": "",
        "news": "bold",
        "pause": "bold",
        "chat": "#0087af",
        "warning": "bold #d75f00",
        "turn": "bold #00875f",
        "chosen": "reverse bold",
        "key": "bold",
        "felt": f"{_FELT} #ffffff",
        "felt-edge": f"{_FELT} #5faf87",
        "felt-news": f"{_FELT} #ffd75f bold",
        "edge": "bg:#ffffff #9e9e9e",
        "black": "bg:#ffffff #000000 bold",
        "red": "bg:#ffffff #d70000 bold",
        "joker": "bg:#ffffff #8700af bold",
        "picked": "bg:#ffffaf",
        "faded": "bg:#bcbcbc nobold",
        "dimmed": "bg:default #808080 nobold",
    }
)


def width_of(text: str) -> int:
    # Character by character, as the renderer counts.
    return len(text) if text.isascii() else sum(map(get_cwidth, text))


def fit(text: str, width: int) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    if width_of(text) <= width:
        return text
    return _head(text, width - 1).rstrip() + "…" if width > 0 else ""


def _head(text: str, width: int) -> str:
    used = 0
    for index, char in enumerate(text):
        used += get_cwidth(char)
        if used > width:
            return text[:index]
    return text


def pad(text: str, width: int) -> str:
    text = fit(text, width)
    return text + " " * (width - width_of(text))


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Lines of at most `width` columns. `textwrap` would count a wide character as one."""
    width, lines = max(width, len(indent) + 2), []
    while width_of(text) > width:
        head = _head(text, width)
        space = text.rfind(" ", len(indent) + 1, len(head) + 1)
        cut = space if space > 0 else len(head)
        lines.append(text[:cut])
        text = indent + text[cut:].lstrip(" ")
    return [*lines, text]


class Area(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def centred(self, width: int, height: int) -> "Area":
        width, height = min(width, self.width), min(height, self.height)
        x, y = self.x + (self.width - width) // 2, self.y + (self.height - height) // 2
        return Area(x, y, width, height)


class Canvas:
    """One frame, with the buttons that can be clicked in it."""

    def __init__(self, width: int, height: int, ascii: bool = False) -> None:
        self.width, self.height = width, height
        self._ascii = ascii
        # The cell after a wide character holds "".
        self._chars = [[" "] * width for _ in range(height)]
        self._styles = [[""] * width for _ in range(height)]
        self._buttons: list[tuple[Area, Callable[[], object]]] = []

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Write what fits, and return the column after it."""
        if not 0 <= y < self.height:
            return x
        chars, styles = self._chars[y], self._styles[y]
        text = text.replace("\u00a0", " ")
        for char in to_ascii(text) if self._ascii else text:
            if char < " " or "\x7f" <= char < "\xa0":
                continue
            size = 1 if char < "\x7f" else get_cwidth(char)
            if size == 0 and 0 < x <= self.width:
                chars[x - 1 - (chars[x - 1] == "")] += char
            elif 0 <= x <= self.width - size and size:
                if chars[x] == "":
                    chars[x - 1] = " "
                if x + size < self.width and chars[x + size] == "":
                    chars[x + size] = " "
                chars[x], styles[x] = char, style
                if size == 2:
                    chars[x + 1], styles[x + 1] = "", style
            x += size
        return x

    def centre(self, area: Area, y: int, text: str, style: str = "") -> None:
        text = fit(text, area.width)
        self.put(area.x + (area.width - width_of(text)) // 2, y, text, style)

    def put_right(self, right: int, y: int, text: str, style: str = "") -> int:
        """Write so as to end at `right`, and return the column where it begins."""
        self.put(right - width_of(text), y, text, style)
        return right - width_of(text)

    def fill(self, area: Area, style: str = "") -> None:
        for y in range(area.y, area.bottom):
            self.put(area.x, y, " " * area.width, style)

    def box(self, area: Area, style: str = "", lines: str = LIGHT, inside: str = "") -> None:
        top_left, top_right, bottom_left, bottom_right, across, down = list(lines)
        self.fill(area, inside)
        self.put(area.x, area.y, top_left + across * (area.width - 2) + top_right, style)
        for y in range(area.y + 1, area.bottom - 1):
            self.put(area.x, y, down, style)
            self.put(area.right - 1, y, down, style)
        last = bottom_left + across * (area.width - 2) + bottom_right
        self.put(area.x, area.bottom - 1, last, style)

    def button(self, area: Area, action: Callable[[], object]) -> None:
        self._buttons.append((area, action))

    def forget_buttons(self) -> None:
        self._buttons.clear()

    def click(self, index: int, y: int) -> None:
        """Press the topmost button under the row's `index`-th character."""
        if not 0 <= y < self.height:
            return
        x = width_of("".join(self._chars[y])[:index])
        for area, action in reversed(self._buttons):
            if area.x <= x < area.right and area.y <= y < area.bottom:
                action()
                return

    def fragments(self, y: int) -> StyleAndTextTuples:
        chars, styles = self._chars[y], self._styles[y]
        fragments: StyleAndTextTuples = []
        start = 0
        for end in range(1, self.width + 1):
            if end == self.width or styles[end] != styles[start]:
                style = f"class:{styles[start]}" if styles[start] else ""
                fragments.append((style, "".join(chars[start:end])))
                start = end
        return fragments
