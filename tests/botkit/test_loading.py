from pathlib import Path

import pytest

from president.botkit import loading
from president.botkit.bot_file import load_file
from president.botkit.loading import BotLoadError, parse_spec
from president.bots import LEVELS

pytestmark = pytest.mark.usefixtures("load_here")

TWO_LINES = "def play(view):\n    return view.legal[0]\n"


def load(text):
    spec = parse_spec(text)
    return load_file(text.partition(":")[0], spec.path, spec.name)


def make(text):
    return load(text)[0]()


@pytest.mark.parametrize("level", LEVELS)
def test_built_in_levels(level):
    assert (parse_spec(level.upper()).text, parse_spec(level).file) == (level, None)


def test_a_name_picks_the_bot_and_one_class_needs_none(write):
    write("class A:\n    def play(self, view): ...\ndef play(view): return 'function'")
    write("from bot import A\nclass B(A): ...\nclass Helper: ...\nAlias = B", "other.py")
    assert make("bot.py:play")(None) == "function"
    assert type(make("bot.py:A")).__name__ == "A"
    assert type(make("other.py")).__name__ == "B"


MINE = "class Mine:\n    def play(self, view): return 'mine'\n"


@pytest.mark.parametrize(
    "source",
    [
        f"from template import *\n{MINE}",
        f"from template import *\n{MINE}    def __init__(self, name): ...",
        f"def play(view): ...\n{MINE}",
    ],
)
def test_a_file_with_a_play_and_a_class_that_plays_must_say_which(write, source):
    write(TWO_LINES, "template.py")
    with pytest.raises(BotLoadError, match=r"both a play and a class.*`play = Mine`.*bot.py:Mine"):
        make(write(source))


@pytest.mark.parametrize("choice", ["Mine", "Mine()", "Mine().play"])
def test_it_can_say_so_itself(write, choice):
    write(TWO_LINES, "template.py")
    bot = make(write(f"from template import *\n{MINE}play = {choice}"))
    assert getattr(bot, "play", bot)(None) == "mine"


def test_a_helper_that_has_a_play_is_no_rival_and_a_borrowed_play_is_pointed_out(write):
    write("""
        class Node:
            def __init__(self, state): ...
            def play(self, move): ...
        class Table:
            def play(self, seat, cards): ...
        def play(view): return 'function'
    """, "template.py")  # fmt: skip
    assert make("template.py")(None) == "function"
    (warning,) = load(write("from template import *\ndef Play(view): ..."))[1]
    assert "has no play of its own" in warning


def test_a_class_gives_a_new_instance_each_time_and_its_file_runs_once(write, capsys):
    write("print('loaded')\nclass A:\n    def play(self, view): ...")
    new_bot, _ = load("bot.py")
    first, second = new_bot(), new_bot()
    assert first is not second
    assert type(first) is type(second)
    assert capsys.readouterr().out == "loaded\n"


@pytest.mark.parametrize(
    ("text", "file", "name"),
    [
        (r"C:\bots\mine.py", r"C:\bots\mine.py", None),
        (r"C:\bots\mine.py:Bold", r"C:\bots\mine.py", "Bold"),
        ("C:mine.PY:go", "C:mine.PY", "go"),
        ("a.py:b/mine.py:", "a.py:b/mine.py", None),
    ],
)
def test_a_drive_letter_is_not_a_name(monkeypatch, text, file, name):
    monkeypatch.setattr(loading, "_is_file", lambda path: True)
    spec = parse_spec(text)
    assert (spec.path, spec.name) == (Path(file).resolve(), name)


def test_dataclasses_work_in_a_bot_file(write):
    write("""
        from __future__ import annotations
        from dataclasses import dataclass, field

        @dataclass
        class Counter:
            seen: list[str] = field(default_factory=list)
            def play(self, view): ...
    """)
    assert make("bot.py").seen == []


def test_a_bot_may_be_named_like_a_standard_module(write):
    write("import random\ndef play(view): return random.choice([7])", "random.py")
    assert make("random.py")(None) == 7


@pytest.mark.parametrize(
    ("spec", "source", "expected"),
    [
        ("lowset", "", "Did you mean lowest?"),
        ("bot", "", "Did you mean bot.py?"),
        ("", "", "Name a built-in bot"),
        ("nowhere.py", "", "There is no file nowhere.py: check"),
        ("x" * 300 + ".py", "", "There is no file"),
        ("bot.py", "", "has no bot called play: define play(view)"),
        ("bot.py", "def choose(view): ...", "as in bot.py:choose"),
        ("bot.py:paly", TWO_LINES, "has no bot called paly"),
        ("bot.py", "class A:\n def play(s, v): ...\nclass B(A): ...", "several bots (A, B)"),
        ("bot.py", "play = 3", "play in bot.py is not a bot"),
        ("bot.py:A", "class A: ...", "A in bot.py is not a bot"),
        ("bot.py", "def play(): ...", "must take one argument"),
        ("bot.py", "class A:\n def __init__(s, n): ...\n def play(s, v): ...", "default values"),
        ("bot.py", "\nx = 1\ndef play(view)\n    pass", "bot.py is not valid Python: mend line 2"),
        ("bot.py", "x = 1\0", "null bytes"),
        ("bot.py", "import not_installed_here", "install not_installed_here for"),
        ("bot.py", "x = 1\n1 / 0", "line 2, in <module>\n    1 / 0"),
        ("bot.py", "def f(): 1 / 0\nf()", "failed while it loaded: mend line 1 of bot.py.\n"),
        ("bot.py", "raise SystemExit", "__main__"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bot_that_cannot_load_gets_a_cause_and_a_remedy(write, spec, source, expected):
    write(source)
    with pytest.raises(BotLoadError) as refusal:
        make(spec)
    assert expected in str(refusal.value)
    assert "bot_file.py" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("file", ["bot.py", "helper.py"])
def test_a_file_in_another_encoding_is_told_to_be_saved_as_utf_8(write, encoding, file):
    write(f"import helper\n{TWO_LINES}")
    Path(file).write_text(f"name = 'Inès'\n{TWO_LINES}", encoding)
    with pytest.raises(BotLoadError) as refusal:
        make("bot.py")
    sentence = str(refusal.value).splitlines()[0]
    assert sentence.endswith("save it as UTF-8.")
    assert ("imports" in sentence) == (file == "helper.py")


@pytest.mark.parametrize(("start", "encoding"), [("", "utf-8-sig"), ("# coding: cp1252", "cp1252")])
def test_a_file_that_says_its_encoding_loads(write, start, encoding):
    Path("bot.py").write_text(f"{start}\ndef play(view): return 'Inès'", encoding, newline="\r\n")
    assert make("bot.py")(None) == "Inès"


CLASS = "class Bot:\n    def play(self, view): return view.legal[0]\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (CLASS + "    def on_play(self, event): ...", "Did you mean on_played?"),
        (CLASS + "    async def on_trick_end(self, event): ...", "Did you mean on_trick_over?"),
        (CLASS + "    def onRoundOver(self, event): ...", "Did you mean on_round_over?"),
        (CLASS + "    def on_something(self): ...", "Hooks are on_event, on_dealt"),
        (CLASS + "def on_deal(event): ...", "the methods play and on_dealt"),
        (TWO_LINES + "def on_played(event): ...", "the methods play and on_played"),
        (CLASS + "    def on_out(self, event): ...\nplay = Bot().play", "play and on_out"),
        (CLASS + "    def on_out(self, event): ...\n    def _on_play(self): ...", None),
        (CLASS + "    on_lead = True\n    on_play = property(lambda self: 1 / 0)", None),
        (TWO_LINES + "def on_lead(view): ...\ndef only(view): ...", None),
    ],
)
def test_a_hook_that_would_never_be_called_is_pointed_out(write, source, expected):
    warnings = load(write(source))[1]
    assert [expected in warning for warning in warnings] == ([True] if expected else [])


def test_the_arena_warns_once_and_plays_on(write, arena):
    write(CLASS + "    def on_play(self, event): ...")
    result = arena("bot.py bot.py --deals 4 --workers 2 --json")
    assert result.stderr.count("Did you mean on_played?") == 1
    assert result.stdout.startswith("{")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def play(:", "ana/bot.py is not valid Python: mend line 1"),
        ("import helper", "ana/bot.py imports helper.py, which is not valid Python"),
        ("open('w.json')", "Path(__file__).parent / 'w.json'"),
        ("def choose(view): ...", "as in ana/bot.py:choose"),
    ],
)
def test_a_load_error_says_whose_file_it_is(write, arena, source, expected):
    write("(", "ana/helper.py")
    write("{}", "ana/w.json")
    assert expected in arena([write(source, "ana/bot.py"), "lowest"], 1).stderr
