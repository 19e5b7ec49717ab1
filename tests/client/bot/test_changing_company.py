"""People come and go, and the rules change, at a `host` where every kind of bot has a seat."""

import json
import re
import sys
import time

from tests.support.friends import Friend
from tests.support.program_bots import EXAMPLES, program
from tests.support.raw import PATIENCE

# It notes what it was told at the start, and fails if a view ever says otherwise.
TRUSTING = """
    import json

    class Trusting:
        def on_match_start(self, event):
            assert not hasattr(self, "start")
            self.start = event
            print(json.dumps(["start", event.seat, len(event.names), event.rules.pass_locks]))

        def on_dealt(self, event):
            self.is_new_round = True

        def play(self, view):
            start = self.start
            assert start.names[view.seat] == "trusting"
            assert (view.seat, len(view.counts)) == (start.seat, len(start.names))
            assert view.rules == start.rules
            if self.is_new_round:
                print(json.dumps(["roles", view.round, view.roles]))
            self.is_new_round = False
            return view.legal[0]
"""
SHOWN = {
    "president": "Président",
    "vice_president": "Vice-Président",
    "vice_pigeon": "Vice-Pigeon",
    "pigeon": "Pigeon",
    "neutral": "Neutral",
}
FOUR_ROLES = list(SHOWN)[:4]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines() if line[:1] in ("[", "{")]


def finished_log(path):
    deadline = time.monotonic() + PATIENCE
    while "Match over" not in (text := path.read_text("utf-8")):
        assert time.monotonic() < deadline, text
        time.sleep(0.01)
    return text


def test_friends_come_and_go_and_the_rules_change_around_bots(lan, write_bot, tmp_path, stack):
    machine = lan.machine("10.9.0.1")

    def friend(name, line, rests_at):
        started = Friend(machine, tmp_path, name, f"{line} --no-announce", rests_at)
        stack.callback(started.kill)
        return started

    def play_until(round, *friends):
        for each in friends:
            each.play_until(round)
        for each in friends:
            each.until_dealt(round)
        seated[round] = ana.roles

    heard = tmp_path / "heard"
    source = program(f"with open({str(heard)!r}, 'a') as log: log.write(line)")
    listener = tmp_path / write_bot(f"#!{sys.executable} -S{source}", "listener")
    listener.chmod(0o700)
    trusting = tmp_path / write_bot(TRUSTING, "trusting.py")
    flags = "--pace 0 --turn-time 0 --bots lowest --start-at 4 --seed 1"
    ana = friend("Ana", f"host {flags} --bot {trusting} --bot cmd:{listener}", 1)
    ana.expect("president join")
    raw = machine.run(sys.executable, EXAMPLES / "raw_client.py", "127.0.0.1")
    seated = {}
    ana.expect("^Round 1: .* leads?")

    ben, cleo = (friend(name, "join 10.9.0.1", 2) for name in ("Ben", "Cléo"))
    for latecomer in (ben, cleo):
        latecomer.expect("next round")
    play_until(2, ana, ben, cleo)
    ben.type("leave")
    ana.expect("Ben")
    assert ben.wait() == 0
    play_until(3, ana, cleo)
    ana.type("rule pass-locks")
    cleo.expect("next round")
    play_until(4, ana, cleo)
    play_until(5, ana, cleo)
    totals = ana.totals
    ana.type("stop")
    ana.expect("Match over")
    # Ben left before his first move. No bot of a user's needed a stand-in.
    bens = ana.expect(r"A stand-in played 1 round of \d for Ben\.")[0]
    assert raw.wait() == 0 and "Final scores" in raw.output
    assert not re.search("stand-in|fault|has stopped", ana.output.partition(bens)[0])
    rounds = {name: played for name, (_, played) in totals.items()}
    assert rounds == {"Ana": 4, "trusting": 4, "listener": 4, "Python": 4, "Cléo": 3, "Ben": 1}
    logs = [finished_log(tmp_path / f"Ana/bot-{slot}.log") for slot in (1, 2)]
    assert all(log.count("Fault") == 1 and "Faults: none." in log for log in logs)

    # Each change of size or rules makes a new instance, and brings the program a new `state`.
    tables = [[4, False], [6, False], [5, False], [5, True]]
    notes, messages = json_lines(logs[0]), json_lines(heard.read_text())
    assert [note[2:] for note in notes if note[0] == "start"] == tables
    states = [message for message in messages if message["type"] == "state"]
    assert [[len(state["players"]), state["rules"]["pass-locks"]] for state in states] == tables

    roles_in_views = {note[1]: note[2] for note in notes if note[0] == "roles"}
    orders = [message["order"] for message in messages if message["type"] == "round_over"]
    for round in (2, 3, 4):
        earlier, names = ([p["name"] for p in states[n]["players"]] for n in (round - 2, round - 1))
        stayers = [earlier[seat] for seat in orders[round - 2] if earlier[seat] in names]
        role_of = dict(zip(stayers[:2] + stayers[-2:], FOUR_ROLES, strict=True))
        expected = [role_of.get(name, "neutral") for name in names]
        assert [player["role"] for player in states[round - 1]["players"]] == expected
        assert roles_in_views[round] == expected
        assert seated[round] == [(name, SHOWN[role_of.get(name, "neutral")]) for name in names]
