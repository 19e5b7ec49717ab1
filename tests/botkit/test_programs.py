"""Bots in any language, as `cmd:COMMAND`."""

import json
import shlex
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event

import pytest

from president.arena.plan import Plan
from president.arena.referee import Referee
from president.botkit import program_bot
from president.botkit.commands import split_words
from president.botkit.loading import BotLoadError, parse_spec
from president.protocol.prompts import json_line
from president.protocol.wire import server_message
from tests.support.program_bots import ARENA, EXAMPLES, cmd, compile_c_example, needs, program
from tests.support.raw import PATIENCE

# It leaves a child behind, whose connection to the test ends only when that child does.
LEAVES_A_CHILD = """
    import subprocess
    def leave_a_child():
        source = "import socket; s = socket.create_connection({address}); print(); s.recv(1)"
        child = subprocess.Popen([sys.executable, "-Suc", source], stdout=subprocess.PIPE)
        child.stdout.readline()
"""


def scores_of(report):
    return [(bot["points"], bot["interval"], bot["roles"], bot["faults"]) for bot in report["bots"]]


def assert_has_ended(listener):
    with listener.accept()[0] as line, suppress(ConnectionResetError):
        line.settimeout(PATIENCE)
        assert line.recv(1) == b""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        yield server


def test_it_hears_the_wires_messages_and_scores_exactly_as_lowest(write, results):
    write(program("with open(f'heard-{os.getpid()}', 'a') as log: log.write(line)"))
    flags = ["--deals", "2", "--rounds", "2", "--preset", "lycee", "--move-time", "50"]
    report = results(["random", "normal", cmd("bot.py"), *flags])
    assert scores_of(report) == scores_of(results(["random", "normal", "lowest", *flags]))

    logs = [path.read_text().splitlines(keepends=True) for path in Path().glob("heard-*")]
    assert len(logs) == 2  # one process a seat, for all the games
    heard = [json.loads(line) for log in logs for line in log]
    assert [json_line(message).decode() for message in heard] == logs[0] + logs[1]
    assert all(map(server_message, heard))
    kinds = [message.get("kind", message["type"]) for message in heard]
    assert kinds[:3] == ["welcome", "state", "dealt"] and kinds[-2:] == ["round_over", "match_over"]
    assert kinds.count("state") == kinds.count("match_over") == kinds.count("dealt") / 2 == 16
    assert {"play", "give", "offer", "exchanged", "played", "trick_over", "out"} < set(kinds)
    names = sorted(player["name"] for player in heard[1]["players"])
    assert (names, heard[1]["rounds"]) == (["bot", "bot 2", "normal", "random"], 2)
    assert heard[1]["rules"]["square"] == "anytime"


@needs("node", "cc")
def test_the_examples_in_javascript_and_c_play(write, results):
    compile_c_example("c_bot")
    javascript = f'cmd:node "{EXAMPLES / "program_bot.mjs"}"'
    flags = ["--deals", "3", "--rounds", "2", "--preset", "lycee", "--move-time", "50"]
    report = results([javascript, "cmd:./c_bot", "--baseline", "lowest", *flags])
    assert [bot["faults"] for bot in report["bots"]] == [{}, {}, {}]
    # Among copies of the C bot, `lowest` is one more.
    assert report["bots"][2]["interval"] == [1.5, 1.5] != report["bots"][0]["interval"]


FAULTS = {
    "junk": ("protocol", "'Hello \\x1b[2J', which is not JSON"),
    "twice": ("protocol", "answer each turn once"),
    "shapeless": ("protocol", "an answer is like"),
    "endless": ("protocol", "no end of line"),
    "chatty": ("protocol", "more than 1,000 lines on standard output"),
    "noisy": ("protocol", "lines on standard error"),
}


def test_each_way_to_break_the_protocol_is_explained_and_retires_it(write, results):
    write(
        program("""
            if asked:
                if mode == "junk": print("Hello \\x1b[2J")
                if mode == "twice": answer()
                if mode == "shapeless": answer("7C")
                while mode == "endless": print("x" * 999, end="")
                while mode == "chatty": print('{"type": "chat", "text": "hi"}')
                while mode == "noisy": os.write(2, b"hi\\n" * 999)
        """)
    )
    report = results([*(cmd("bot.py", mode) for mode in FAULTS), "--deals=1", "--move-time=50"])
    for bot, (kind, message) in zip(report["bots"], FAULTS.values(), strict=True):
        assert (bot["faults"], bot["retired_at_deal"], bot["points"]) == ({kind: 3}, 1, 2.5)
        assert message in bot["fault_reports"][0]["message"]


def test_a_crash_is_no_strike_until_the_program_does_nothing_else(write, monkeypatch):
    monkeypatch.setattr(program_bot, "_MOST_CRASHES_IN_A_ROW", 5)
    write(program("""if asked: os.write(2, "last words ♠\\x07".encode()); sys.exit(7)"""))
    plan = Plan((parse_spec(cmd("bot.py")), parse_spec("lowest")), move_time=50)
    with Referee(plan, subprocess.DEVNULL, Event()) as referee:
        score = referee.play(1, (0, 0)).scores[0]
    assert (score.faults, score.strikes) == ({"crash": 5 + 3}, 3)
    (report,) = score.reports.values()
    assert "exit status 7" in report.message and report.traceback == "last words ♠\\x07"


def test_a_wrong_move_costs_no_strike_and_a_replay_shows_it_with_its_prints(write, arena, results):
    write(
        program("""
            if message["type"] == "welcome":
                print('\\ufeff{"type": "join"}\\r\\n')
            if asked and not message["top"]:
                print("leading ♠", file=sys.stderr)
                answer([] if mode == "passes" else ["10H"])
                continue
        """)
    )
    passes, invents, _ = results(
        [cmd("bot.py", "passes"), cmd("bot.py"), "lowest", "--deals=1", "--move-time=50"]
    )["bots"]
    assert (*passes["faults"], *invents["faults"]) == ("illegal", "nonsense")
    assert passes["retired_at_deal"] is invents["retired_at_deal"] is None
    if sys.platform != "win32":
        shown = arena(shlex.split(passes["fault_reports"][0]["command"])[2:])
        assert "passes: It passed. You lead, so you cannot pass." in shown.stdout
        assert "leading ♠\n" in shown.stderr


def test_a_hung_program_is_killed_with_its_children_and_its_heir_hears_the_round(
    write, results, listener
):
    hangs = """
    if turns == 2 and not os.path.exists("hung"):
        open("hung", "w").close()
        leave_a_child()
        sys.stdin.read()
    if os.path.exists("hung"):
        with open("hung", "a") as log: print(message["type"], file=log)
    """
    write(program(LEAVES_A_CHILD.format(address=listener.getsockname()) + hangs))
    bot = results([cmd("bot.py"), "lowest", "--deals=1", "--move-time=2"])["bots"][0]
    assert (bot["faults"], bot["points"]) == ({"timeout": 1}, 1.5)
    assert "flush its standard output" in bot["fault_reports"][0]["traceback"]
    assert Path("hung").read_text().split()[:4] == ["welcome", "state", "dealt", "played"]
    assert_has_ended(listener)


def test_a_program_may_finish_at_the_end_but_its_children_may_not_stay(write, results, listener):
    starts = "    if message['type'] == 'welcome': leave_a_child()"
    source = program(LEAVES_A_CHILD.format(address=listener.getsockname()) + starts)
    write(f"{source}open('finished', 'w').close()")
    assert not results([cmd("bot.py"), "lowest", "--deals=1", "--move-time=50"])["bots"][0][
        "faults"
    ]
    assert Path("finished").exists()
    assert_has_ended(listener)


def test_a_program_and_its_children_end_when_the_arena_is_killed(write, listener):
    hangs = "    if asked: leave_a_child(); __import__('threading').Event().wait()"
    write(program(LEAVES_A_CHILD.format(address=listener.getsockname()) + hangs))
    line = [*ARENA, cmd("bot.py"), "lowest", "--workers=1", "--move-time=0"]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        try:
            child = listener.accept()[0]
        finally:
            process.kill()
    with child, suppress(ConnectionResetError):
        child.settimeout(PATIENCE)
        assert child.recv(1) == b""


def test_a_program_that_stops_at_match_over_is_started_again_without_a_fault(write, arena):
    write(
        program("""
            if message["type"] == "match_over":
                if mode == "exits": break
                print("Final scores:", message["scores"], flush=True)
        """)
    )
    bots = [cmd("bot.py", "exits"), cmd("bot.py", "talks"), "lowest"]
    result = arena([*bots, "--deals=2", "--move-time=50", "--json"])
    assert [bot["faults"] for bot in json.loads(result.stdout)["bots"]] == [{}, {}, {}]
    assert result.stderr.count("started again") == 2


@pytest.mark.parametrize(
    ("source", "start_time", "expected"),
    [
        ("x = = 1", 30, "did not load. It ended its process (exit status 1).\n  File"),
        ("import threading; threading.Event().wait()", 0.1, "raise --start-time.\nIt did not read"),
    ],
)
def test_a_program_that_does_not_start_stops_the_arena(write, arena, source, start_time, expected):
    write(source)
    assert expected in arena([cmd("bot.py"), f"--start-time={start_time}"], status=1).stderr


def test_what_a_program_prints_as_it_loads_is_shown_once_whether_or_not_it_does(write, arena):
    lines = [f"step {number}." for number in range(30)]
    prints = f"import sys\nprint(*{lines}, sep='\\n', file=sys.stderr)\n"
    for rest, status, workers in (("sys.exit(1)", 1, 2), (program(), 0, 1)):
        bots = [cmd(write(prints + rest)), "lowest"]
        shown = arena([*bots, "--deals=2", f"--workers={workers}"], status).stderr
        assert [shown.count(line) for line in lines] == [1] * 30


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cmd:", "Put a command after it"),
        ("cmd:no-such-program x", "There is no program no-such-program"),
        ("cmd:bot.js", "name what runs it"),
        ('cmd:node "bot.js', "check its quotes"),
        ("cmd:" + "x" * 5000, "There is no program"),
        ("bot.js", '"cmd:node bot.js"'),
    ],
    ids=lambda text: text[:20],
)
def test_a_command_that_cannot_be_run_gets_a_cause_and_a_remedy(write, text, expected):
    write("", "bot.js")
    with pytest.raises(BotLoadError) as refusal:
        parse_spec(text)
    assert expected in str(refusal.value)


def test_no_shell_reads_the_command_and_windows_keeps_its_backslashes():
    assert split_words("a $HOME|b; 'c d' #e\\ f", False) == ["a", "$HOME|b;", "c d", "#e f"]
    text = r""""C:\Program Files\nodejs\node.exe" \\nas\l'école\bot.js C:\bots\ """
    expected = [r"C:\Program Files\nodejs\node.exe", r"\\nas\l'école\bot.js", "C:\\bots\\"]
    assert split_words(text, True) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs an executable script")
@pytest.mark.parametrize(
    ("text", "folder", "words", "name"),
    [
        ("ana/player --fast", "ana", ["--fast"], "player"),
        ("ana/player ben/bot.js", "ben", ["{}/ben/bot.js"], "bot"),
        ("sh -e ben/bot.js 3", "ben", ["-e", "{}/ben/bot.js", "3"], "bot"),
        ("/bin/sh -cp ben Bot", "ben", ["-cp", "{}/ben", "Bot"], "ben"),
        ("/bin/sh -c true", ".", ["-c", "true"], "sh"),
        ("ana/my bot", "ana", [], "my bot"),
        ("ana/player ben", "ana", ["ben"], "ben"),
        ("sh ben/bot.js ana ./ana", "ben", ["{}/ben/bot.js", "ana", "{}/ana"], "bot"),
        ("sh -m ana ben/bot.js", ".", ["-m", "ana", "ben/bot.js"], "ana"),
        ("sh", ".", [], "sh"),
    ],
)
def test_a_commands_own_folder_is_that_of_the_bots_file(write, text, folder, words, name):
    for file in ("ana/player", "ana/my bot", "ben/bot.js"):
        Path(write("", file)).chmod(0o755)
    spec = parse_spec(f"cmd:{text}", own_folder=True)
    assert (spec.command.folder, spec.player_name) == (Path(folder).absolute(), name)
    assert list(spec.command.words[1:]) == [word.format(Path.cwd()) for word in words]
    assert parse_spec(f"cmd:{text}").command.folder == Path.cwd()


def test_a_python_bot_named_as_a_program_is_told_to_drop_the_cmd(write, arena):
    bot = cmd(write("def play(view): return view.legal[0]"))
    assert "name that file alone" in arena([bot, "lowest"], 1).stderr


def test_an_answer_on_several_lines_is_told_to_keep_to_one(write, arena):
    bot = cmd(write(program("if asked: print(json.dumps({'type': 'play'}, indent=1), flush=True)")))
    assert "keep an answer on one line" in arena([bot, "lowest", "--deals", "1"]).stdout
