"""Settings, seats and faults that a release saved. Kept matches are in test_mixed_tables.py."""

import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tests.release.commands import LOOPBACK, NO_STAND_INS, PROGRAMS, port_of
from tests.release.comparisons import without_additions
from tests.release.plain import play_into_round_two, play_on_to_round_three
from tests.support.raw import RawClient


def test_settings_are_used_and_survive_a_change(release, head, stack):
    def watch(host):
        watcher = stack.enter_context(closing(RawClient(port_of(host))))
        watcher.hello("Watcher")
        state = watcher.join(watch=True)
        host.type("start")
        watcher.expect("dealt")
        watcher.send("chat", text="Bravo")
        host.expect("Bravo")
        return state

    host = f"host {LOOPBACK} {NO_STAND_INS} --plain --bots lowest --pace 60"
    old = release.start(f"{host} --name Inès --lang fr --preset english --rule jokers=3")
    old.type("bell no")
    old.type("autopass no")
    rules = watch(old)["rules"]
    old.kill()
    shutil.rmtree("data/journals")
    file = Path("data/settings.json")
    saved = json.loads(file.read_bytes()) | {"show_unseen": True}  # only the full screen sets it
    assert (saved["bell"], saved["auto_pass"], rules["jokers"]) == (False, False, 3)
    file.write_text(json.dumps(saved))

    new = head.start(host)
    state = watch(new)
    assert state["players"][0]["name"] == "Inès"
    assert without_additions(state["rules"], rules) == rules
    assert not re.search(r"(?m)^(Round 1|Your hand)", new.output)
    new.type("lang en")
    new.type("hand")
    new.expect("^Your hand: ")
    del saved["version"]
    assert without_additions(json.loads(file.read_bytes()), saved) == saved | {"language": "en"}


@pytest.mark.parametrize("host", ["still released", "updated too"])
def test_join_returns_to_the_seat_of_a_seat_file(release, head, host):
    server = release.serve("--seats 3 --rounds 3 --start-at 1 --seed 1 --password pw")
    old = release.start(f"join {server.address} --plain --no-announce --name Ana --password pw")
    hand = play_into_round_two(old)
    old.kill()

    # Without the password, nothing but the file's token opens the door.
    if host == "still released":
        new = head.start("join --plain --no-announce")  # the file has the address too
    else:
        server.kill()
        new = head.start(f"join {head.serve().address} --plain --no-announce")
    assert play_on_to_round_three(new) == hand


def test_a_saved_fault_is_put_to_the_bot_again(release, head):
    def calls():
        log = Path("calls.jsonl")
        lines = log.read_text("utf-8").splitlines()
        log.unlink()
        return list(map(json.loads, lines))

    shutil.copy(PROGRAMS / "failing_bot.py", ".")
    server = release.serve("--preset lycee --seats 3 --rounds 2 --start-at 1 --seed 1")
    release.run(f"bot failing_bot.py {server.address} --no-announce")
    (fault,) = Path("data/faults").iterdir()
    at_the_table = calls()
    deal = max(n for n, call in enumerate(at_the_table) if call["type"] == "Dealt")
    failure = next(n for n, call in enumerate(at_the_table) if call.get("fails"))
    expected = at_the_table[deal : failure + 1]
    assert {"Exchanged", "Played", "View"} <= {call["type"] for call in expected}

    assert "a planned failure" in head.run(f"bot failing_bot.py --replay {fault}", status=1)
    assert without_additions(calls(), expected) == expected
