"""What people expect of any program in a terminal, and of its messages."""

import os
import re
import signal

import psutil
import pytest

from tests.support.menus import choose
from tests.support.scenes import dealing, seated
from tests.support.tables_in_terminals import SOLO, choose_in_menu, host
from tests.support.terminal import ENTER, ESCAPE, PRESIDENT, RIGHT, Terminal, play_on

CTRL_L, CTRL_Z = "\x0c", "\x1a"


@pytest.fixture
def shell(tmp_path):
    """Types a command of the game in a shell with job control."""
    terminal = Terminal(command=("bash", "--norc", "-i"), env={"PS1": "shell> ", "HISTFILE": ""})

    def start(line):
        terminal.expect("shell>")
        terminal.send(f"{' '.join(PRESIDENT)} {line} --data-dir {tmp_path}{ENTER}")
        return terminal

    yield start
    for child in psutil.Process(terminal.process.pid).children():
        child.kill()
    terminal.close()


def test_ctrl_l_draws_everything_again(run):
    table = run(SOLO)
    table.expect("Your turn: lead")
    table.screen.reset()
    table.send(CTRL_L)
    table.expect(r"Bot Léon(.|\n)*Your turn: lead")


@pytest.mark.parametrize("from_outside", [False, True])
def test_the_keys_work_after_a_stop_and_fg(shell, from_outside):
    table = shell(SOLO)
    table.expect("Your turn: lead")
    if from_outside:
        os.kill(psutil.Process(table.process.pid).children()[0].pid, signal.SIGSTOP)
    else:
        table.send(CTRL_Z)
    table.expect("Stopped")
    assert from_outside or table.raw.rfind(b"?1049l") > table.raw.rfind(b"?1049h")
    table.screen.reset()
    table.send("fg" + ENTER)
    table.expect("Your turn: lead")
    table.send(RIGHT)
    table.until(lambda: table.raised == "5")
    assert "^[" not in table.text


@pytest.mark.parametrize("face", ["", "--plain"])
def test_a_host_is_asked_before_suspending_their_friends(shell, run, face):
    ana = shell(f"host {face} --bind 127.0.0.1 --port 0 --no-announce --name Ana")
    run(f"join {ana.expect(r'127.0.0.1:[1-9][0-9]+')[0]} --name Ben", computer="b")
    ana.expect("Ben")
    ana.send(CTRL_Z)
    ana.expect("suspending stops the game")
    assert "Stopped" not in ana.text


def test_the_mouse_is_let_go_where_there_is_something_to_copy(run):
    ana, _ = host(run)

    def has_the_mouse():
        return ana.raw.rfind(b"?1000h") > ana.raw.rfind(b"?1000l")

    ana.expect("To copy this")
    assert has_the_mouse()
    ana.send("i")
    ana.expect("the mouse selects text")
    assert not has_the_mouse()
    ana.send(ESCAPE)
    ana.until(has_the_mouse)


async def test_a_complaint_goes_when_it_stops_being_true(tmp_path):
    async with seated(tmp_path, start_at=2, seats=3, given=dealing("3K 45 46")) as ana:
        ben = await ana.friend("Ben")
        await ana.decision()
        ana.send(ENTER)
        await ben.until(lambda: ben.playing.must_act)
        ana.send(ENTER)
        await ana.expect("It is not your turn")
        ben.playing.play([])
        await ana.expect("Your turn")
        assert "not your turn" not in ana.text


async def test_how_to_take_over_stays_while_a_bot_plays_for_us(tmp_path):
    async with seated(tmp_path, start_at=2, seats=3, turn_time=0.2) as ana:
        ben = await ana.friend("Ben")
        while not ana.session.playing.is_stood_in_for:
            await ben.until(lambda: ben.playing.must_act or ben.playing.is_stood_in_for)
            ben.playing.note_activity()
            ben.playing.play(ben.table.turn.legal[-1] if ben.playing.must_act else [])
            await ben.next_message()
        for _ in range(5):
            assert "Press Enter to take over" in ana.text
            ben.playing.note_activity()
            ben.playing.play(ben.table.turn.legal[-1] if ben.playing.must_act else [])
            await ana.session.next_message()
        ana.send(ENTER)
        await ana.session.until(lambda: not ana.session.playing.is_stood_in_for)
        assert "take over" not in ana.text


async def test_the_kept_files_path_breaks_only_between_folders(tmp_path):
    folder = tmp_path / "a-rather-long-folder" / "and-another-one-below-it" / "documents"
    async with seated(folder, rounds=1) as ana:
        await ana.play_until(lambda: False)
        ana.send("k")
        await ana.expect("president replay")
        assert all(part in ana.text for part in ana.session.keeper.path.parts), ana.text


def test_the_final_standings_stay_in_view_when_the_host_goes(run):
    ana, address = host(run, "--start-at 2")
    ben = run(f"join {address} --name Ben", computer="b")
    ben.expect("Ben · 1")
    play_on([ana, ben], "round 2")
    choose_in_menu(ana, "End the match")
    choose(ana, "Yes")
    ben.expect("─ Match over")
    ana.close()
    ben.expect("Reconnecting|Waiting")
    assert len(re.findall(r"(Ana|Ben|Bot \w+) +\d+ +1 +\d +\d", ben.text)) == 4, ben.text


@pytest.mark.parametrize(("seats", "size"), [(3, (80, 24)), (12, (80, 24)), (6, (160, 48))])
def test_without_colour_every_seat_and_whose_turn_it_is_can_be_read(run, seats, size):
    table = run(f"{SOLO} --seats {seats}", size=size, env={"NO_COLOR": "1"})
    table.expect("▸ Ana · (.|\n)*Your turn")
    codes = {code for sgr in re.findall(rb"\x1b\[([\d;]*)m", table.raw) for code in sgr.split(b";")}
    assert codes <= {b"", b"0", b"1", b"7"}
    assert len(re.findall(r"\d ▮", table.text)) == seats - 1
