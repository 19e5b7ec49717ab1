"""A host who quits with a full disk is told what their journal really holds."""

import sys

import pytest

from president.server.journal.files import unfinished_match
from tests.support.processes import PRESIDENT, Process

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
resource = pytest.importorskip("resource")
HOST = "host --bind 127.0.0.1 --port 0 --no-announce --start-at 1"


def play_into_round(game, number):
    """Play until the first turn of that round, and give the answer to it."""
    answer, round = "", 0
    while True:
        found = game.expect(r"^Round (\d+)|^Your hand: (\S+)|^You can: ([^,]+)|^(Your turn)")
        round, answer = int(found[1] or round), found[2] or found[3] or answer
        if found[4] and round == number:
            return answer
        if found[4]:
            game.type(answer)


@pytest.mark.parametrize(("command", "is_freed"), [("solo", False), (HOST, False), (HOST, True)])
def test_quitting_says_where_the_match_would_resume(command, is_freed, tmp_path, ending):
    usual = "--plain --lang en --name Ana --pace 0 --bots lowest --seats 3 --seed 1 --data-dir"
    game = Process(*PRESIDENT, *command.split(), *usual.split(), tmp_path)
    ending.callback(game.kill)
    answer = play_into_round(game, 2)
    limits = resource.prlimit(game.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(game.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    game.type(answer)
    play_into_round(game, 3)
    game.type("quit")
    if command == HOST:
        game.expect("Saving has failed, so the latest moves will be lost")
        if is_freed:
            resource.prlimit(game.pid, resource.RLIMIT_FSIZE, limits)
        game.type("yes")
    game.expect("The match is saved. To resume" if is_freed else "saved only up to round 2")
    assert game.wait() == 0
    saved = unfinished_match(tmp_path, "lan" if command == HOST else "solo")
    assert saved.round.number == (3 if is_freed else 2)
