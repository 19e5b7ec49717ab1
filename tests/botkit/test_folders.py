"""Which file of a folder plays, and what is said when none can."""

import sys
from pathlib import Path

import pytest

from president.botkit.loading import BotLoadError, parse_spec
from tests.support.program_bots import program

PLAY = "def play(view): return view.legal[0]\n"
CLASS = "class Base:\n    def play(self, view): return view.legal[0]\n"
NODE = "class Node:\n    def __init__(self, state): ...\n    def play(self, move): ...\n"


def folder_of(write, files):
    Path("ana").mkdir()
    for name, source in files.items():
        write(source, f"ana/{name}")
    return "ana"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/b/c/joueur.py": CLASS, "util.py": "x = 1"}, "a/b/c/joueur.py"),
        ({"bot (1).py": PLAY, "bot.py": PLAY}, "bot.py"),
        ({"bot.py": PLAY, "main.py": "from bot import play"}, "bot.py"),
        ({"bot.py": PLAY, "search.py": NODE, "demo.py": "def play(): ..."}, "bot.py"),
        ({"bot.py": PLAY, "try.py": f"if __name__ == '__main__':\n    {PLAY}"}, "bot.py"),
        ({"bot.py": PLAY, ".ipynb_checkpoints/bot.py": CLASS, "._bot.py": CLASS}, "bot.py"),
        ({"bot.py": "from plan import choose as play", "plan.py": "choose = 1"}, "bot.py"),
        ({"bot.py": PLAY, "old/command.txt": "node bot.js"}, "bot.py"),
        ({"bot.py": "def play(view)", "util.py": ""}, "bot.py"),
        ({"bot.py": "def jouer(view): ..."}, "bot.py"),
    ],
)
def test_the_only_python_file_that_holds_a_bot_plays(write, files, expected):
    spec = parse_spec(folder_of(write, files))
    assert (spec.path, spec.player_name) == (Path("ana", expected).absolute(), "ana")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "ana has no file in it"),
        ({"bot.zip": ""}, "unpack bot.zip"),
        ({"Bot.java": ""}, "holds no bot, only Bot.java: define play(view)"),
        ({"v1.py": PLAY, "v2.py": CLASS}, "several bots (v1.py, v2.py)"),
        ({"old.py": PLAY, "new.py": "def play(view)"}, "several bots (new.py, old.py)"),
        ({"base.py": CLASS, "mine.py": "import base\nclass A(base.Base): ..."}, "several bots"),
        ({"base.py": PLAY, "mine.py": "from president.bots import normal as play"}, "several"),
        ({"command.txt": "\r\n", "bot.py": PLAY}, "command.txt cannot be run. It is empty"),
        ({"command.txt": "make\n./bot"}, "It has 2 lines"),
        ({"command.txt": "cc bot.c && ./a.out"}, "No shell reads it, so && does nothing"),
        ({"command.txt": "./bot"}, "There is no program ./bot"),
        ({"command.txt": "bot.js", "bot.js": ""}, "name what runs it, as in node bot.js"),
        ({"command.txt": "{\\rtf1 node bot.js}"}, "save it as plain text"),
        ({"command.txt": "x" * 70_000}, "over 64 KiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_folder_that_cannot_play_is_told_why(write, files, expected):
    with pytest.raises(BotLoadError) as refusal:
        parse_spec(folder_of(write, files))
    assert expected in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_command_in_another_encoding_is_told_to_be_saved_as_utf_8(write, encoding):
    Path(write("", "ana/command.txt")).write_text("python élève.py", encoding)
    with pytest.raises(BotLoadError, match="save it as UTF-8"):
        parse_spec("ana")


@pytest.mark.skipif(sys.platform == "win32", reason="reads a command as POSIX does")
@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ('\ufeff sh  "src\\my bot.sh" \r\n', ["src/my bot.sh"]),
        ("# how to run it\ncmd:sh src/my\\ bot.sh", ["src/my bot.sh"]),
        ("sh\u00a0“src/my bot.sh”", ["src/my bot.sh"]),
        ("sh l'ia.sh src", ["l'ia.sh", "src"]),
        ("sh -c './bot 2>log'", ["-c", "./bot 2>log"]),
    ],
)
def test_a_command_is_read_as_its_author_meant(write, line, arguments):
    write("", "ana/src/my bot.sh")
    Path("ana/command.txt").write_bytes(line.encode())
    command = parse_spec("ana").command
    assert (Path(command.words[0]).name, list(command.words[1:])) == ("sh", arguments)
    assert command.folder == Path("ana").absolute()


@pytest.mark.skipif(sys.platform == "win32", reason="needs scripts that can be run")
@pytest.mark.parametrize(
    ("file", "content", "expected"),
    [
        ("bot", b"#!/bin/sh\r\ncat\r\n", "Its lines end as on Windows"),
        ("bot", b"#!/home/ana/python\n", "names /home/ana/python, which is not here"),
        ("bot", b"\xcf\xfa\xed\xfe", "compile it for this computer"),
        ("bot.exe", b"MZ", "./bot is made for Windows"),
    ],
)
def test_a_program_that_cannot_start_is_told_the_true_cause(write, arena, file, content, expected):
    path = Path(write("./bot", "ana/command.txt")).with_name(file)
    path.write_bytes(content)
    path.chmod(0o755)
    assert expected in arena("ana lowest", 1).stderr


def test_in_the_arena_a_folder_has_its_name_and_runs_in_place(write, results):
    write(f"open('learnt', 'w')\n{PLAY}", "class/Inès/src/bot.py")
    write(program("open('learnt', 'w')"), "class/ben/bot.py")
    write(f'"{sys.executable}" -S bot.py', "class/ben/command.txt")
    bots = results("class/Inès class/ben --deals 1 --move-time 50")["bots"]
    assert [(bot["name"], bot["faults"]) for bot in bots] == [("Inès", {}), ("ben", {})]
    assert Path("class/Inès/src/learnt").exists() and Path("class/ben/learnt").exists()
