"""`breakpoint()` in a bot, at a real terminal and away from one."""

import sys
from contextlib import closing
from random import Random

import pytest

from president import Match, Rules
from president.botkit.calls import Ask
from president.client.bot.fault_files import SavedFault, save_fault

needs_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

BOT = """
    def play(view):
        secret = 6 * 7
        breakpoint()
        secret += 1
        return view.legal[0]
"""
REPLAY = ("bot.py", "lowest", "lowest", "lowest", "--seed=1", "--replay=1:1", "--move-time=0.3")


def terminal_of(*words):
    from tests.support.terminal import Terminal

    return closing(Terminal(*words, size=(120, 50)))


def outlast_the_limit(terminal):
    terminal.expect(r"\(Pdb\)")
    terminal.send("p __import__('time').sleep(0.7) or f'<{secret}>'\n")
    terminal.expect("<42>")


@needs_terminal
@pytest.mark.parametrize("command", ["arena", "tournament"])
def test_a_replay_stops_at_a_prompt_where_no_limit_runs(write, command):
    write(BOT)
    with terminal_of(command, *REPLAY) as terminal:
        outlast_the_limit(terminal)
        terminal.send("until 5\np f'<{secret}>'\n")
        terminal.expect("<43>")
        terminal.send("next\nnext\np f'<{secret + 2}>'\n")  # out of this move, and into the next
        terminal.expect("<44>")
        terminal.send("quit\n")
        terminal.expect("No fault in this replay")
        assert terminal.wait() == 0 and b"driver.py" not in terminal.raw


@needs_terminal
def test_ctrl_c_at_the_prompt_ends_the_replay(write):
    write(BOT)
    with terminal_of("arena", *REPLAY) as terminal:
        terminal.expect(r"\(Pdb\)")
        terminal.send("\x03")
        assert terminal.wait() == 130


@needs_terminal
def test_a_saved_fault_stops_there_too(write, tmp_path):
    write(BOT)
    match = Match(Rules(), 4)
    round = match.start_round(match.shuffle(Random(1)))
    save_fault(SavedFault(2, 0, [Ask(round.view(round.turn))]), tmp_path, "bot.py", 1)
    (file,) = tmp_path.glob("fault-*")
    flags = ("--replay", file, "--move-time=0.3", "--data-dir", tmp_path)
    with terminal_of("bot", "bot.py", *flags) as terminal:
        outlast_the_limit(terminal)
        terminal.send("continue\n")
        terminal.expect("No fault: it answered")
        assert terminal.wait() == 0


def test_elsewhere_a_breakpoint_is_skipped_and_that_is_said_once(write, arena):
    result = arena([write(BOT), "lowest", "--deals=2"])
    assert result.stderr.count("breakpoint() is skipped") == 1 and "fault" not in result.stdout
