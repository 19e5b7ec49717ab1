"""`replay --watch` as a command, in lines and in a real terminal."""

import subprocess
from contextlib import closing

from tests.support.past import FRIENDS, keep, played
from tests.support.processes import PRESIDENT
from tests.support.terminal import Terminal


def test_with_no_input_it_tells_every_move_then_the_standings(tmp_path):
    rounds = played(FRIENDS[:4], 2, 1)
    command = [*PRESIDENT, "replay", keep(tmp_path, rounds), "--pace", "0", "--data-dir", tmp_path]
    told = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
    moves = sum(len(round.moves) for round in rounds)
    assert told.count(" plays ") + told.count(" passes") == moves
    assert "  1. " in told.partition("End of the match.")[2]


def test_in_plain_it_pauses_and_goes_where_it_is_told(tmp_path):
    file = keep(tmp_path, played(FRIENDS[:4], 2, 1))
    with closing(Terminal("replay", file, "--watch", "--plain", "--data-dir", tmp_path)) as plain:
        plain.expect("Yanis: ")
        for typed, answer in [("", "Paused"), ("2", "Round 2"), ("+", "between moves: 0.4")]:
            plain.send(f"{typed}\r")
            plain.expect(answer)
        plain.expect(r"(?s)between moves: 0\.4.* plays ")


def test_on_the_screen_it_reaches_the_podium_by_itself(tmp_path):
    file = keep(tmp_path, played(FRIENDS[:3], 1, 1))
    with closing(Terminal("replay", file, "--pace", "0,001", "--data-dir", tmp_path)) as screen:
        screen.expect(r"\w+ wins!")
