"""What a restart, a sleep or leaving memory does to a match, on a fake clock."""

import gc
import weakref

import pytest

from president.protocol import limits
from president.rules import PRESETS
from president.server.table.absences import ABANDONED_TABLE_KEPT, FINISHED_TABLE_KEPT
from tests.support.stage import Stage, types


def test_a_restarted_table_waits_then_gives_a_fresh_grace():
    stage = Stage()
    ana, bea = stage.start("Ana Bea")
    stage.play_to_turn_of(ana, [bea])
    ana.drop()
    stage.wait(14)
    before = bea.say("sync")[0]
    stage.restart()
    stage.wait(300)
    assert bea.come_back()[1]["phase"] == "paused"
    after = bea.say("resume")[0]
    assert after == before | {"acting": before["acting"] | {"seconds": 60}}
    stage.wait(14)
    assert bea.statuses[0] == "away"
    stage.wait(2)
    assert bea.statuses[0] == "covered"


def test_a_restart_between_rounds_deals_on_and_one_in_the_exchange_asks_again():
    stage = Stage(rules=PRESETS["english"], seats=3)
    guests = stage.start("Ana Bea Cyd")
    stage.play_until(guests, lambda: guests[0].all("round_over"))
    president = guests[guests[0].last("round_over")["order"][0]]
    stage.restart()
    for guest in guests:
        guest.come_back()
    gift = stage.play_to_turn_of(president)
    assert gift["kind"] == "give"
    stage.restart()
    for guest in guests:
        guest.come_back()
    assert president.turn == gift
    assert president.play()[0]["type"] == "exchanged"


def test_a_match_keeps_its_own_settings_and_owner():
    stage = Stage()
    ana, bea, cyd = stage.seat("Ana Bea Cyd")
    ana.say("configure", rounds=7, rules={"revolution": True})
    ana.say("start")
    ana.say("leave")
    stage.restart()
    assert types(ana.come_back()) == ["welcome"]
    state = cyd.come_back()[1]
    assert (state["rounds"], state["rules"]["revolution"], state["owner"]) == (7, True, 1)
    assert bea.come_back()[1]["seat"] == 1


def test_a_token_from_the_waiting_room_is_still_welcome():
    stage = Stage()
    (ana,) = stage.seat("Ana")
    stage.restart()
    assert ana.come_back() == ana.heard[:1]
    assert Stage().greet(token=ana.token).heard[0]["code"] == "unknown_token"


def test_tokens_are_not_in_the_journal():
    stage = Stage()
    (ana,) = stage.start("Ana")
    assert "Ana" in (dump := "".join(stage.db.iterdump())) and ana.token[:32] not in dump


def test_after_a_sleep_nobody_has_lost_time():
    stage = Stage()
    ana, bea, cyd = stage.start("Ana Bea Cyd")
    stage.play_to_turn_of(ana, [bea, cyd])
    cyd.drop()
    stage.clock.now += 3600
    stage.table.woke()
    stage.wait(14)
    assert ana.turn and bea.statuses[2] == "away"


def test_an_abandoned_match_leaves_memory_and_a_token_brings_it_back():
    stage = Stage()
    (ana,) = stage.start("Ana")
    turn = stage.play_to_turn_of(ana)
    table = weakref.ref(stage.table)
    ana.drop()
    stage.wait(ABANDONED_TABLE_KEPT)
    gc.collect()
    assert table() is None and not stage.lobby.table_of
    stage.restart()
    assert not stage.lobby.tables
    (newcomer,) = stage.start("Bea")
    welcome, _, again = ana.come_back()
    assert (welcome["table"], again) == ("salon 2", turn)
    assert stage.play_to_turn_of(newcomer)["id"] != turn["id"]


def test_a_finished_table_leaves_memory_and_still_tells_its_end():
    stage = Stage(rounds=1)
    (ana,) = stage.start("Ana")
    stage.finish([ana])
    end = ana.last("match_over")
    ana.drop()
    stage.wait(FINISHED_TABLE_KEPT)
    assert not stage.lobby.tables
    assert ana.come_back()[-1] == end


def test_a_shelved_match_does_not_catch_returning_friends():
    stage = Stage()
    (ana,) = stage.start("Ana")
    ana.drop()
    stage.wait(ABANDONED_TABLE_KEPT)
    stage.lobby.shelve()
    stage.seat("Host")
    assert ana.come_back()[0]["table"] is None


@pytest.mark.parametrize("away", [False, True])
def test_at_the_table_limit_only_a_deserted_table_makes_room(away, monkeypatch):
    assert limits.MAX_TABLES >= 250
    monkeypatch.setattr(limits, "MAX_TABLES", 2)
    stage = Stage()
    (ana,) = stage.start("Ana", table="one")
    stage.start("Bea", table="two")
    if away:
        ana.drop()
    (cyd,) = stage.seat("Cyd", table="three")
    assert cyd.heard[-1].get("code") == (None if away else "server_full")
    if away:
        assert ana.come_back()[0]["code"] == "server_full"
        cyd.say("leave")
        assert ana.come_back()[0]["table"] == "one"


def test_timers_do_not_pile_up():
    stage = Stage(pace=0.0, turn_time=86400.0)
    (ana,) = stage.start("Ana")
    stage.play_until([ana], lambda: len(ana.all("dealt")) == 4)
    assert stage.clock.pending == 1


def test_a_match_is_never_resumed_from_before_moves_that_could_not_be_saved():
    stage = Stage(rounds=1)
    (ana,) = stage.start("Ana")
    (bea,) = stage.start("Bea", table="unfinished")
    stage.db.execute("PRAGMA query_only = ON")
    turn = stage.play_to_turn_of(bea)
    bea.drop()
    stage.finish([ana])
    ana.drop()
    stage.wait(2 * ABANDONED_TABLE_KEPT)
    assert types(ana.come_back()) == ["welcome"]
    assert bea.come_back()[-1] == turn
