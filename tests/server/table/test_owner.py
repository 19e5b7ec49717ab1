"""The waiting room and the owner's commands."""

import pytest

from president.server.table.absences import WAITING_SEAT_KEPT
from tests.support.stage import Guest, Stage, types


def test_the_room_grows_as_friends_arrive_unless_its_size_was_chosen():
    guests = Stage().seat(" ".join("abcdefghijklm"))
    assert len(guests[0].state["players"]) == 12
    assert guests[-1].last("error")["code"] == "table_full"
    assert Stage(seats=3).seat("a b c d")[-1].last("error")["code"] == "table_full"


def test_everyone_sees_what_the_owner_sets_and_the_match_follows_it():
    stage = Stage()
    ana, bea = stage.seat("Ana Bea")
    ana.say("configure", seats=5, rounds=2, bots="random", rules={"jokers": 0}, hints=False)
    assert bea.statuses == ["present"] * 2 + ["empty"] * 3
    assert bea.state.items() >= {"rounds": 2, "bots": "random", "hints": False}.items()
    ana.say("start")
    stage.finish([ana, bea])
    assert [sum(dealt["counts"]) for dealt in bea.all("dealt")] == [52, 52]
    ana.say("configure", rounds=0)
    assert (bea.state["phase"], bea.state["rounds"]) == ("waiting", None)


def test_start_at_counts_a_player_who_comes_back():
    stage = Stage(start_at=2)
    (ana,) = stage.seat("Ana")
    ana.drop()
    (bea,) = stage.seat("Bea")
    assert not bea.all("dealt")
    ana.come_back()
    assert bea.all("dealt")


def test_a_table_never_restarts_by_itself_but_can_play_again():
    stage = Stage(start_at=1, rounds=1)
    (ana,) = stage.seat("Ana")
    stage.finish([ana])
    (bea,) = stage.seat("Bea")
    ana.say("configure", rounds=2)
    (cyd,) = stage.seat("Cyd")
    stage.wait(3600)
    assert not bea.all("dealt")
    ana.say("start")
    assert cyd.last("dealt")["round"] == 1
    assert {player["score"] for player in cyd.state["players"]} == {0}
    assert ana.all("dealt")[0] != ana.all("dealt")[1]


def test_a_waiting_seat_is_kept_for_a_while():
    stage = Stage()
    ana, bea = stage.seat("Ana Bea")
    ana.drop()
    stage.wait(stage.settings.grace + WAITING_SEAT_KEPT - 1)
    assert bea.statuses[0] == "away"
    stage.wait(2)
    assert bea.statuses[0] == "empty" and bea.state["owner"] == 1


def test_the_host_cannot_be_removed():
    stage = Stage()
    (ana,) = stage.seat("Ana")
    host = Guest(stage, address=None)
    host.hello("Hal")
    host.say("join")
    assert ana.say("remove", name="Hal")[0]["reason"] == "host"
    assert not host.link.closed


def test_stop_keeps_the_finished_rounds_and_only_their_records_are_given():
    stage = Stage()
    (ana,) = stage.start("Ana")
    (watcher,) = stage.seat("Wes", watch=True)
    stage.play_until([ana], lambda: len(ana.all("dealt")) == 2)
    assert ana.refusal("get_record", round=2) == "no_record"
    ana.say("stop")
    assert ana.last("match_over")["scores"] == ana.last("round_over")["scores"]
    (told,) = ana.say("get_record", round=1)
    assert told["record"]["deal"]["hands"][0] == ana.all("dealt")[0]["hand"]
    assert ana.refusal("get_record", round=2) == "no_record"
    assert watcher.refusal("get_record", round=1) == "no_record"
    before = len(ana.heard)
    stage.wait(3600)
    assert len(ana.heard) == before


def test_the_next_deal_comes_early_once_every_person_is_ready():
    stage = Stage()
    ana, bea = stage.start("Ana Bea")
    stage.play_until([ana, bea], lambda: ana.all("round_over"))
    ana.say("ready")
    stage.wait(1)
    assert len(ana.all("dealt")) == 1
    bea.say("ready")
    stage.wait(0)
    assert len(ana.all("dealt")) == 2


@pytest.mark.parametrize("watch", [False, True])
def test_remove(watch):
    stage = Stage()
    (ana,) = stage.start("Ana")
    (bea,) = stage.seat("Bea", watch=watch)
    ana.say("remove", name="Bea")
    assert bea.heard[-1]["code"] == "removed" and bea.link.closed
    assert ana.say("sync")[0]["watchers"] == [] and ana.statuses[1] == "bot"
    assert types(bea.come_back()) == ["welcome"]


def test_a_probe_lists_tables_and_hides_names_behind_a_password():
    for password, names in ((None, ["Ana"]), ("secret", [])):
        stage = Stage(password)
        stage.greet(password=password).say("join", table="Cave")
        (listing,) = Guest(stage).say("probe")
        assert listing["locked"] == bool(password)
        (table,) = listing["tables"]
        assert (table["name"], table["players"], table["people"]) == ("Cave", names, 1)


# (phase, who, message, code). Ana owns the table, Bea sits in seat 3, Wes watches, Out is at none.
REFUSALS = [
    ("waiting", "Bea", {"type": "start"}, "not_owner"),
    ("waiting", "Wes", {"type": "configure", "rounds": 1}, "not_owner"),
    ("waiting", "Ana", {"type": "stop"}, "wrong_phase"),
    ("waiting", "Ana", {"type": "play", "id": 1, "cards": []}, "not_your_turn"),
    ("waiting", "Ana", {"type": "configure", "rounds": 2, "seats": 13}, "bad_settings"),
    ("waiting", "Ana", {"type": "configure", "rules": {"decks": 2}}, "bad_settings"),
    ("waiting", "Ana", {"type": "configure", "rules": {"equal": "win"}}, "bad_message"),
    ("waiting", "Ana", {"type": "configure", "rounds": -1}, "bad_message"),
    ("waiting", "Out", {"type": "sync"}, "not_joined"),
    ("playing", "Out", {"type": "join"}, "table_full"),
    ("playing", "Wes", {"type": "join"}, "table_full"),
    ("playing", "Bea", {"type": "join", "table": "other"}, "already_joined"),
    ("playing", "Bea", {"type": "join", "watch": True}, "already_joined"),
    ("playing", "Bea", {"type": "hello", "versions": [1], "name": "B"}, "bad_message"),
    ("playing", "Bea", {"type": "stop"}, "not_owner"),
    ("playing", "Bea", {"type": "remove", "name": "Ana"}, "not_owner"),
    ("playing", "Bea", {"type": "play", "id": 1, "cards": []}, "not_your_turn"),
    ("playing", "Bea", {"type": "chat", "text": " \x1b "}, "bad_message"),
    ("playing", "Bea", {"type": "chat", "text": "a" * 201}, "bad_message"),
    ("playing", "Ana", {"type": "start"}, "wrong_phase"),
    ("playing", "Ana", {"type": "configure", "seats": 3}, "bad_settings"),
    ("playing", "Ana", {"type": "admit", "name": "Wes"}, "table_full"),
    ("playing", "Ana", {"type": "remove", "name": "Ana"}, "no_such_player"),
    ("playing", "Ana", {"type": "give_seat", "seat": 1, "name": "Bea"}, "no_such_player"),
    ("playing", "Ana", {"type": "give_seat", "seat": 11, "name": "Wes"}, "seat_not_held"),
    ("playing", "Ana", {"type": "play", "id": -1, "cards": []}, "stale_turn"),
    ("playing", "Ana", {"type": "play", "cards": ["3C", "4C"]}, "illegal_play"),
    ("over", "Ana", {"type": "configure", "seats": 3}, "bad_settings"),
    ("over", "Ana", {"type": "configure", "seats": 5, "bots": "genius"}, "bad_settings"),
    ("over", "Ana", {"type": "get_record", "round": 0}, "no_record"),
]


@pytest.mark.parametrize(("phase", "who", "message", "code"), REFUSALS)
def test_a_refusal_changes_nothing(phase, who, message, code):
    stage = Stage(seats=4, rounds=1)
    players = stage.seat("Ana Cyd Dan Bea")
    guests = [*players, *stage.seat("Wes", watch=True), stage.greet("Out")]
    if phase != "waiting":
        players[0].say("start")
        message = {"id": stage.play_to_turn_of(players[0], players)["id"]} | message
    if phase == "over":
        stage.finish(players)
    stage.wait(5)

    def everything():
        states = [guest.say("sync") for guest in guests]
        return states, list(stage.db.iterdump()), list(stage.lobby.tables)

    before = everything()
    heard = sum(len(guest.heard) for guest in guests)
    sender = next(guest for guest in guests if guest.name == who)
    assert sender.refusal(**message) == code
    assert sum(len(guest.heard) for guest in guests) == heard + 1
    assert everything() == before
