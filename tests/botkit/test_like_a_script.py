"""A bot file behaves as it would alone under `python bot.py`."""

import multiprocessing
import socket
import subprocess
import sys
from contextlib import suppress
from textwrap import dedent

import pytest

# `check` is given its folder's name, and must find that folder's things. Python is the referee.
BOT = """
from pathlib import Path
HERE = Path(__file__).resolve().parent
{source}
class Bot:
    checks = 0
    def play(self, view):
        if Bot.checks < {times}:
            Bot.checks += 1
            check(HERE.name)
        return view.legal[0]
if __name__ == "__main__":
    check(HERE.name)
    print("script part")
"""
NEIGHBOUR = "NAME = {name!r}\ncalls = []\nclass Plan: name = NAME\ndef plan(): return Plan()"
NEIGHBOURS = ("strategy", "kit/__init__", "kit/part", "loose/part", "lib/extra")

IMPORTS = """
    import os, pickle, sys
    sys.path.append(str(HERE / "lib"))
    os.chdir(HERE)
    class Model: pass
    def check(name):
        import importlib, importlib.util, strategy, kit.part, loose.part, extra, __main__
        for module in strategy, kit, kit.part, loose.part, extra:
            assert module.NAME == name and importlib.import_module(module.__name__) is module
            assert type(pickle.loads(pickle.dumps(module.Plan()))) is module.Plan
        assert pickle.loads(b"cstrategy\\nPlan\\n.").name == name
        assert pickle.loads(b"c__main__\\nModel\\n.") is Model is __main__.Model
        assert type(pickle.loads(pickle.dumps(Model()))) is Model
        assert sys.modules[__name__].check is check
        assert Path(sys.path[0]) == Path.cwd() == HERE
        assert [Path(word).name for word in sys.argv] == ["bot.py"]
        assert bool(importlib.util.find_spec("only_new")) == (name == "new")
        assert sys.modules.setdefault("by_hand", Model) is Model
"""
SHADOWS = """
    def check(name):
        import difflib, json, queue, colorsys
        for module in difflib, json, queue, colorsys:
            assert getattr(module, "NAME", "old") == name
"""
PROCESSES = """
    import multiprocessing, subprocess, sys
    multiprocessing.set_start_method({methods}[HERE.name], force=True)
    def work():
        import strategy
        return HERE.name, strategy.plan()
    def check(name):
        assert multiprocessing.get_start_method() == {methods}[name]
        with multiprocessing.Pool(1) as pool:
            folder, plan = pool.apply(work)
        assert folder == plan.name == name
"""


@pytest.fixture
def play_two_versions(write, arena):
    def play(source, times, rivals=""):
        for name in ("new", "old"):
            write(BOT.format(source=dedent(source), times=times), f"{name}/bot.py")
            for neighbour in NEIGHBOURS:
                write(NEIGHBOUR.format(name=name), f"{name}/{neighbour}.py")
        write("", "new/only_new.py")
        assert "script part" in subprocess.check_output([sys.executable, "new/bot.py"], text=True)
        result = arena(f"new/bot.py old/bot.py {rivals} --deals 1 --move-time 60")
        assert "fault" not in result.stdout and not result.stderr, result.output

    return play


def test_each_has_its_own_modules_path_and_main(play_two_versions):
    play_two_versions(IMPORTS, times=20)


def test_a_neighbour_hides_a_library_from_its_own_bot_alone(write, play_two_versions):
    for library in ("difflib", "json", "queue", "colorsys", "struct", "pkgutil", "bisect"):
        write("NAME = 'new'", f"new/{library}.py")
    play_two_versions(SHADOWS, times=20, rivals="expert random")


def test_our_own_late_imports_are_not_taken_from_a_bots_folder(write, results):
    for library in ("asyncio", "selectors", "ast", "unicodedata", "tokenize", "random"):
        write("raise SystemExit('a neighbour')", f"{library}.py")
    write("async def play(view): return view.legal[0] + 1")
    (fault,) = results("bot.py lowest --deals 1")["bots"][0]["fault_reports"]
    assert fault["message"] == "It raised TypeError." and "~^~" in fault["traceback"]


@pytest.mark.parametrize(("new", "old"), [("spawn", "fork"), ("forkserver", "forkserver")])
def test_each_starts_processes_in_its_own_way(play_two_versions, new, old):
    known = multiprocessing.get_all_start_methods()
    methods = {"new": new if new in known else "spawn", "old": old if old in known else "spawn"}
    play_two_versions(PROCESSES.format(methods=methods), times=1)


def test_a_bot_gets_to_close_its_files(write, arena, tmp_path):
    write("notes = open('notes', 'w')\ndef play(view): notes.write('x'); return view.legal[0]")
    arena("bot.py lowest --deals 1")
    assert (tmp_path / "notes").read_text().startswith("x")


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_fork_neither_plays_on_nor_hides_a_crash_nor_outlives_its_bot(write, results):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        write(f"""
            import os, signal, socket, sys
            def play(view):
                if not os.path.exists("crashed"):
                    open("crashed", "w").close()
                    if not (fork := os.fork()):
                        sys.exit(5)
                    assert os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) == 5
                    line = socket.create_connection({listener.getsockname()})
                    os._exit(1) if os.fork() else signal.pause()
                return view.legal[0]
        """)
        assert results("bot.py lowest --deals 1 --move-time 0")["bots"][0]["faults"] == {"crash": 1}
        with listener.accept()[0] as line, suppress(ConnectionResetError):
            line.settimeout(60)
            assert line.recv(1) == b""
