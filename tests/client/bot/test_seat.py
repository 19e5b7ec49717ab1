"""The runner at a scripted table, for moments that a real match seldom brings."""

import re
import time

import pytest

from president.protocol.limits import REACTION_TIME

HAND = ["5C", "7C", "7D", "7H"]
DEALT = {"type": "dealt", "round": 1, "leader": 1, "hand": HAND, "counts": [4, 4, 4]}
LEAD = {"type": "played", "seat": 1, "cards": ["7S"]}
TURN = {"kind": "play", "hand": HAND, "top": ["7S"], "counts": [4, 3, 4], "legal": [["7C"], []]}


def state(history, status="present", pace=0.0):
    players = [{"name": name, "cards": 4, "role": None, "score": 0} for name in "ABC"]
    players[0]["status"] = status
    return {
        **{"table": "salon", "seat": 0, "phase": "playing", "round": 1, "pace": pace},
        **{"rules": {"square": "anytime", "decks": 1}, "hand": HAND, "top": []},
        **{"players": players, "history": history},
    }


def greet(table, history, **changes):
    hello = table.expect("hello")
    table.send("welcome", version=2, name="A", token="secret", table="salon", server="mock")
    table.send("state", **state(history, **changes))
    return hello


def end_match(table, history):
    table.send("match_over", scores=[2, 1, 0])
    table.send("state", **state(history) | {"phase": "over"})


@pytest.fixture
def seat(president, write_bot, mock_server):
    def seat_bot(source, *flags, **changes):
        address, accept = mock_server
        bot = president("bot", write_bot(source), address, *flags)
        table = accept()
        assert greet(table, [DEALT], **changes)["bot"] is True
        return bot, table

    return seat_bot


def test_it_lets_people_close_a_carre_first_and_takes_an_idle_seat_back(seat):
    _, table = seat("def play(view): return view.legal[0]", pace=0.8, status="idle")
    table.expect("sync")
    before = time.monotonic()
    table.send(**LEAD)
    table.send("offer", id=5, legal=[HAND[1:]])
    assert table.expect("play") == {"type": "play", "id": 5, "cards": HAND[1:]}
    assert time.monotonic() - before > REACTION_TIME - 0.1  # a busy machine only adds to it


def test_a_stuck_hook_costs_neither_the_pings_nor_the_turn(seat):
    source = """
        import time

        class Stuck:
            def on_played(self, event):
                print("stuck")
                time.sleep(1000)

            def play(self, view):
                return []
    """
    bot, table = seat(source, "--move-time", "0")
    table.send(**LEAD)
    bot.expect("stuck")
    table.send("ping")
    table.expect("pong")
    table.send("turn", id=6, seconds=0.2, **TURN)
    assert table.expect("play") == {"type": "play", "id": 6, "cards": ["7C"]}


def test_turns_played_for_a_busy_bot_are_counted(seat, tmp_path):
    source = """
        import os, time

        class Slow:
            def on_played(self, event):
                while not os.path.exists("go"):
                    time.sleep(0.01)

            def play(self, view):
                return []
    """
    bot, table = seat(source, "--move-time", "0")
    table.send(**LEAD)
    table.send("turn", id=6, seconds=0.05, **TURN)
    table.expect("play")
    (tmp_path / "go").touch()
    end_match(table, [DEALT, LEAD])
    assert "Faults: 1 missed." in bot.expect("Match over")


def test_the_view_has_the_time_that_the_bot_may_really_use(seat):
    bot, table = seat(
        "def play(view): print('seconds', view.seconds); return []", "--move-time=500"
    )
    table.send(**LEAD)
    table.send("turn", id=6, seconds=100.0, **TURN)
    assert 0 < float(bot.expect("seconds").split()[1]) <= 98.5
    assert table.expect("play")["cards"] == []


def test_hooks_catch_up_after_a_drop_and_after_a_crash(seat, mock_server):
    source = """
        import os

        class Crasher:
            def on_event(self, event):
                print("heard", type(event).__name__)

            def on_play(self, event):
                pass

            def play(self, view):
                os._exit(1)
    """
    bot, table = seat(source)
    bot.expect("heard Dealt")
    table.close()
    table = mock_server[1]()
    table.expect("probe")
    table.send("tables", server="mock", versions=[2], locked=False, tables=[])
    assert greet(table, [DEALT, LEAD])["token"] == "secret"
    table.send("turn", id=6, seconds=None, **TURN)
    assert table.expect("play")["cards"] == ["7C"]
    table.send("played", seat=0, cards=["7C"])
    end_match(table, [])
    table.expect("leave")
    heard = [line.split()[1] for line in bot.finish().splitlines() if line.startswith("heard")]
    assert heard == ["Dealt", "Played", "Dealt", "Played", "Played"]
    assert bot.output.count("Did you mean on_played?") == 1  # though it was loaded twice


def test_a_new_seat_makes_a_new_instance_and_the_matchs_faults_still_count(seat):
    source = """
        class Bot:
            def on_match_start(self, event):
                assert not hasattr(self, "seat")
                self.seat = event.seat
                print("told of seat", event.seat)

            def play(self, view):
                raise ValueError
    """
    bot, table = seat(source)
    table.send(**LEAD)
    table.send("turn", id=6, seconds=None, **TURN)
    table.expect("play")
    for round, its_seat in ((2, 0), (3, 2)):
        table.send("state", **state([]) | {"seat": its_seat})
        table.send(**DEALT | {"round": round})
    end_match(table, [])
    assert "Faults: 1 exception." in bot.finish()
    assert re.findall(r"told of seat (\d)", bot.output) == ["0", "2"]
