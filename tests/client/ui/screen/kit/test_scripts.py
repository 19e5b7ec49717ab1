"""Text in any script keeps its letters, and leaves nothing behind when it goes."""

import io
import shutil
import subprocess
import unicodedata
from random import Random

import pyte
import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.output.vt100 import Vt100_Output
from wcwidth import wcwidth

from president.client.ui.screen.kit.canvas import Area, Canvas, fit, width_of, wrap
from president.client.ui.screen.kit.painter import Painter
from president.client.ui.screen.kit.text_field import TextField
from president.protocol.text import clean
from tests.support.raw import PATIENCE
from tests.support.scenes import rows_of

TEXTS = {
    "hindi": "किसकी बारी है भाई क्षत्रिय पढ\u093cूँ",
    "tamil": "யாருடைய முறை கொடு",
    "thai": "ตาใครเล่นน้ำที่นี่",
    "arabic": "دَوْرُ مَنْ الآن لا",
    "burmese": "ကျွန်ုပ် လျှော့",
    "chinese": "轮到谁了 こんにちは 안녕",
    "emoji": "🎉🙂 ⚡ ok",
    "accents": "Việt q\u0323\u0301 x\u0302",
}
WIDTH, HEIGHT = 40, 8
each_script = pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)


def painted(frames):
    stream = io.StringIO()
    painter = Painter(Vt100_Output(stream, lambda: Size(HEIGHT, WIDTH), "xterm"))
    for frame in frames:
        painter.paint(frame)
    return stream.getvalue()


def busy_frames(count):
    """Texts that move about, cover each other in part, and run off both edges."""
    rng = Random(1)
    for _ in range(count):
        canvas = Canvas(WIDTH, HEIGHT)
        for text in [*TEXTS.values(), *["plain words", "│"] * 4]:
            x, y = rng.randint(-5, WIDTH - 3), rng.randrange(HEIGHT)
            canvas.put(x, y, text, rng.choice(["", "strong"]))
        for y in range(HEIGHT):
            canvas.put(WIDTH - 2, y, "│ ")
        yield canvas


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_tmux_shows_every_letter_in_its_column_and_no_debris(tmp_path):
    frames = list(busy_frames(40))
    (tmp_path / "frames").write_text(painted(frames) + "\x1b]2;done\x07", "utf-8")

    def tmux(*arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", "socket", *map(str, arguments)]
        options = {"cwd": tmp_path, "check": True, "timeout": PATIENCE, "encoding": "utf-8"}
        return subprocess.run(command, stdout=subprocess.PIPE, **options).stdout

    # The title comes last, and tells that all before it has been drawn.
    hook = ["set-hook", "-g", "pane-title-changed", "wait-for -S drawn", ";"]
    tmux(*hook, "new-session", "-d", "-x", WIDTH, "-y", HEIGHT, "cat frames; read line")
    try:
        tmux("wait-for", "drawn")
        shown = tmux("capture-pane", "-p").splitlines()
    finally:
        tmux("kill-server")
    assert shown == [row.rstrip() for row in rows_of(frames[-1])]


class NarrowScreen(pyte.Screen):
    """A terminal that gives no mark a column, and an emoji only one."""

    def draw(self, data):
        for char in data:
            if not unicodedata.category(char).startswith("M"):
                super().draw("?" if wcwidth(char) == 2 else char)


def test_a_terminal_that_counts_otherwise_keeps_its_columns_and_no_debris():
    def shown(frames):
        screen = NarrowScreen(WIDTH, HEIGHT)
        pyte.Stream(screen).feed(painted(frames))
        return screen.display

    frames = list(busy_frames(20))
    assert shown(frames) == shown(frames[-1:])
    assert {row[-2:] for row in shown(frames)} == {"│ "}
    assert "".join(shown([*frames, Canvas(WIDTH, HEIGHT)])).isspace()


@each_script
def test_cleaning_wrapping_and_cutting_part_no_letter_from_its_marks(text):
    assert clean(text, 200) == unicodedata.normalize("NFC", text)
    for width in range(8, 30):
        rows = wrap(f"{text} {text.replace(' ', '') * 2}", width, "  ")
        assert "".join(rows).replace(" ", "") == text.replace(" ", "") * 3
        assert max(map(width_of, rows)) <= width
        assert not any(unicodedata.category(row.strip()[0]).startswith("M") for row in rows)
        cut = fit(text, width)
        rest = text.removeprefix(cut.removesuffix("…")) + " "
        assert width_of(cut) <= width and not unicodedata.category(rest[0]).startswith("M")


@pytest.mark.parametrize("text", ["क" + "ि" * 199, "क्" * 100], ids=["vowels", "conjunct"])
def test_one_endless_syllable_is_wrapped_too(text):
    rows = wrap(text, 20, "  ")
    assert "".join(rows).replace(" ", "") == text and max(map(width_of, rows)) <= 20


@each_script
def test_a_field_shows_its_text_whole_wherever_the_cursor_is(text):
    field = TextField("> ", lambda text: True)
    for char in text:
        field.press(char)
    for key in ["left"] * len(text) + ["right"] * len(text):
        field.press(key)
        canvas = Canvas(WIDTH, 1)
        field.draw(canvas, Area(0, 0, WIDTH, 1))
        assert rows_of(canvas)[0].strip() == f"> {text}"
    assert canvas.cursor == (3 + width_of(text), 0)
