"""Drops, returns and stand-ins, on a fake clock."""

import pytest

from president.protocol import limits
from president.rules import PRESETS
from president.server.interfaces import THINKING_TIME
from tests.support.stage import Stage, types


def two_people(**settings):
    """A match with Ana (seat 0, the owner) to play, Bea, and two bots."""
    stage = Stage(**settings)
    ana, bea = stage.start("Ana Bea")
    stage.play_to_turn_of(ana, [bea])
    del ana.heard[:-1]
    bea.heard = [bea.state]
    return stage, ana, bea


def test_seat_hand_and_turn_come_back_and_the_clock_has_run():
    stage, ana, bea = two_people()
    turn = ana.turn
    ana.drop()
    assert bea.statuses == ["away", "present", "bot", "bot"]
    stage.wait(10)
    assert types(ana.come_back()) == ["welcome", "state", "turn"]
    assert ana.turn == turn | {"seconds": 50}
    assert bea.statuses[0] == "present"


@pytest.mark.parametrize("first_arrived", [False, True])
def test_a_resent_move_is_applied_once(first_arrived):
    _, ana, bea = two_people()
    move = {"id": ana.turn["id"], "cards": ana.turn["legal"][0]}
    if first_arrived:
        ana.say("play", **move)
    ana.come_back()
    answer = ana.say("play", **move)[0]
    assert answer.get("code") == ("stale_turn" if first_arrived else None)
    assert len(bea.moves_of(0)) == 1


def test_a_name_alone_never_takes_a_seat_and_a_latecomer_gets_a_bots():
    stage, ana, _ = two_people(seats=3, door="open")
    ana.drop()
    stage.wait(20)
    namesake, too_late = stage.seat("Ana Dan")
    assert (namesake.name, namesake.state["seat"]) == ("Ana 2", 2)
    assert namesake.state["history"][0]["hand"] and namesake.statuses[0] == "covered"
    assert too_late.last("error")["code"] == "table_full"


def test_a_latecomer_is_asked_to_play_if_it_was_the_bots_turn():
    stage, ana, bea = two_people(seats=3, door="open")
    stage.play_until([ana, bea], lambda: stage.table.state.game.acting().seat == 2)
    (cyd,) = stage.seat("Cyd")
    stage.wait(59)
    assert cyd.turn["seconds"] == 60


def test_the_owner_gives_a_dead_laptops_seat_to_its_player():
    stage, ana, bea = two_people()
    turn = stage.play_to_turn_of(bea, [ana])
    (again,) = stage.seat("Bea", watch=True)
    assert ana.refusal("give_seat", seat=1, name="Bea 2") == "seat_not_held"
    bea.drop()
    assert again.refusal("give_seat", seat=1, name="Bea 2") == "not_owner"
    ana.say("give_seat", seat=1, name="Bea 2")
    assert (again.state["seat"], again.state["watchers"], again.turn) == (1, [], turn)
    assert again.state["players"][1]["name"] == "Bea"
    assert stage.greet("Bea").name == "Bea 2"
    stage.restart()
    assert bea.come_back()[0]["table"] is None
    assert again.come_back()[1]["seat"] == 1


def test_a_bot_steps_in_after_the_grace_and_everyone_sees_it():
    stage, ana, bea = two_people()
    ana.drop()
    stage.wait(14.9)
    assert bea.statuses[0] == "away" and not bea.all("played")
    stage.wait(0.2)
    assert bea.statuses[0] == "covered"
    stage.wait(3)
    assert bea.moves_of(0)


def test_the_seat_is_taken_back_while_the_bot_is_thinking():
    stage, ana, bea = two_people()
    stage.thinker.slow = True
    ana.drop()
    stage.play_until([], lambda: stage.thinker.questions)
    ana.come_back()
    view, answer = stage.thinker.questions.pop()
    answer(view.legal[0])
    stage.wait(30)
    assert not bea.all("played") and ana.turn["seconds"] == 60 - 15 - 1
    assert ana.play()[0]["type"] == "played"


def test_leave_hands_over_at_once():
    stage, ana, bea = two_people(pace=0.0)
    assert ana.say("leave") == [{"type": "notice", "code": "left"}]
    stage.wait(0)
    assert bea.statuses[0] == "left" and bea.moves_of(0)
    assert bea.state["owner"] == 1


def test_only_everyone_leaving_ends_a_match():
    stage, ana, bea = two_people()
    (watcher,) = stage.seat("Wes", watch=True)
    ana.drop()
    bea.say("leave")
    assert watcher.state["phase"] == "paused"
    ana.come_back()
    ana.say("leave")
    assert watcher.all("match_over") and watcher.state["phase"] == "over"


def test_a_late_turn_is_played_and_the_player_told():
    stage, ana, bea = two_people()
    turn = ana.turn
    stage.wait(59.9)
    assert not bea.all("played")
    stage.wait(0.2)
    assert bea.moves_of(0) and ana.last("notice")["code"] == "late"
    assert ana.refusal("play", id=turn["id"], cards=turn["legal"][0]) == "stale_turn"


def let_a_turn_run_out(stage, late, others):
    told = len(late.all("notice"))
    stage.play_until(others, lambda: len(late.all("notice")) > told)
    return late.last("notice")["code"]


@pytest.mark.parametrize("act", [{"type": "sync"}, {"type": "play", "id": 0, "cards": []}])
def test_after_two_late_turns_the_bot_carries_on_until_they_act(act):
    stage, ana, bea = two_people()
    assert [let_a_turn_run_out(stage, ana, [bea]) for _ in range(2)] == ["late", "idle"]
    assert bea.statuses[0] == "idle"
    began = stage.clock.now
    stage.play_until([bea], lambda: len(bea.moves_of(0)) == 4)
    assert stage.clock.now - began < 30
    ana.say(**act)
    assert bea.statuses[0] == "present"
    stage.play_to_turn_of(ana, [bea])
    assert ana.turn["seconds"] == 15, "only a move makes up for lateness"
    assert let_a_turn_run_out(stage, ana, [bea]) == "idle"
    ana.say(**act)
    stage.play_to_turn_of(ana, [bea])
    ana.play()
    assert stage.play_to_turn_of(ana, [bea])["seconds"] == 60
    assert let_a_turn_run_out(stage, ana, [bea]) == "late"


def test_lateness_ends_with_the_match():
    stage, ana, bea = two_people(rounds=1)
    stage.play_until([bea], lambda: bea.all("match_over"))
    assert ana.last("notice")["code"] == "idle"
    assert bea.statuses[0] == "present"


def test_a_newcomer_at_a_finished_table_hears_the_end_of_their_own_match_only():
    stage, ana, bea = two_people(rounds=1)
    stage.finish([ana, bea])
    (late,) = stage.seat("Cy")
    assert late.state["phase"] == "over" and not late.all("match_over")
    ana.say("start")
    stage.finish([ana, bea, late])
    assert late.all("match_over") == [ana.last("match_over")]


def test_late_turns_count_only_in_a_row():
    stage, ana, bea = two_people()
    let_a_turn_run_out(stage, ana, [bea])
    stage.play_to_turn_of(ana, [bea])
    ana.play()
    assert let_a_turn_run_out(stage, ana, [bea]) == "late"


@pytest.mark.parametrize(
    ("names", "turn_time", "seconds"),
    [("Ana", None, None), ("Ana Bea", None, 60), ("Ana", 5.0, 5), ("Ana Bea", 0.0, None)],
)
def test_turn_time(names, turn_time, seconds):
    stage = Stage(turn_time=turn_time)
    ana, *others = stage.start(names)
    assert stage.play_to_turn_of(ana, others)["seconds"] == seconds
    stage.wait(3600)
    assert bool(ana.all("notice")) == bool(seconds)


def test_the_clock_starts_when_company_comes_and_stops_when_it_goes():
    stage = Stage()
    (ana,) = stage.start("Ana")
    stage.play_to_turn_of(ana)
    (bea,) = stage.seat("Bea")
    assert ana.state["acting"]["seconds"] == 60
    bea.say("leave")
    stage.wait(3600)
    assert not ana.all("notice")


def test_with_everyone_away_the_table_pauses_even_if_watched():
    stage, ana, bea = two_people()
    (watcher,) = stage.seat("Wes", watch=True)
    ana.drop()
    bea.drop()
    stage.wait(3600)
    assert watcher.state["phase"] == "paused" and not watcher.all("played")
    bea.come_back()
    stage.wait(14)
    assert watcher.state["phase"] == "playing" and not watcher.all("played")
    stage.wait(5)
    assert watcher.moves_of(0)


def test_the_owner_has_a_deputy_through_a_long_drop():
    stage, ana, bea = two_people()
    ana.drop()
    stage.wait(14)
    assert bea.state["owner"] == 0
    stage.wait(2)
    assert bea.state["owner"] == 1
    assert ana.come_back()[1]["owner"] == 0


def test_a_person_owns_the_table_rather_than_a_program():
    stage = Stage()
    program = stage.greet("Script", bot=True)
    assert program.say("join")[0]["owner"] == 0
    assert stage.seat("Ana")[0].state["owner"] == 1


@pytest.mark.parametrize("reply", [None, ["2C", "3C"], ["nonsense"], "never"])
def test_a_bot_that_fails_or_overruns_is_replaced_by_a_legal_move(reply, caplog):
    stage, ana, bea = two_people()
    stage.thinker.slow = True
    stage.play_until([ana, bea], lambda: stage.thinker.questions)
    view, answer = stage.thinker.questions.pop()
    if reply == "never":
        stage.wait(THINKING_TIME)
    else:
        answer(reply)
    answer(view.legal[-1])
    stage.flush()
    assert [move["cards"] for move in bea.moves_of(view.seat)] == view.legal[:1]
    assert [record.code for record in caplog.records] == ["bot_failed"]


def test_bots_leave_people_time_to_close_a_carre():
    stage = Stage(rules=PRESETS["lycee"], pace=0.1)
    (ana,) = stage.start("Ana")

    def a_bot_could_close():
        return set(stage.table.state.game.round.offers()) - {0} and ana.turn

    stage.play_until([ana], a_bot_could_close)
    before = len(ana.all("played"))
    stage.wait(0.5)
    assert len(ana.all("played")) == before
    stage.wait(limits.REACTION_TIME)
    assert ana.all("played")[before]["cards"]


def test_no_bot_lays_cards_before_people_have_had_time_to_close_a_carre():
    stage = Stage(rules=PRESETS["lycee"], pace=0.1)
    (ana,) = stage.start("Ana")
    laid_at, gaps = None, []
    while not ana.all("out"):
        heard = len(ana.heard)
        stage.play_until([ana], lambda heard=heard: len(ana.heard) > heard)
        for message in ana.heard[heard:]:
            if message["type"] == "played" and message["cards"]:
                gaps += [stage.clock.now - laid_at] if laid_at and message["seat"] else []
                laid_at = stage.clock.now
            elif message["type"] == "trick_over":
                laid_at = None
    assert len(gaps) > 5 and min(gaps) > limits.REACTION_TIME - 0.001


def test_watchers_come_and_go_without_touching_the_match():
    stage, ana, _ = two_people()
    stage.wait(30)
    (watcher,) = stage.seat("Wes", watch=True)
    watcher.drop()
    assert [told["names"] for told in ana.all("watchers")] == [["Wes"], []]
    stage.wait(30)
    assert ana.last("notice")["code"] == "late"


def test_a_watcher_takes_a_free_seat():
    stage, ana, _ = two_people(door="open")
    (watcher,) = stage.seat("Wes", watch=True)
    assert watcher.say("join")[0]["seat"] == 2
    assert ana.state["watchers"] == []


def test_a_watcher_leaves_a_finished_table_to_its_absent_players():
    stage, ana, bea = two_people(rounds=1)
    stage.finish([ana, bea])
    ana.drop()
    bea.drop()
    stage.seat("Wes", watch=True)
    assert ana.come_back()[-1] == bea.last("match_over")
    stage.restart()
    stage.seat("Wes", watch=True)
    assert ana.come_back()[-1] == bea.last("match_over")


def test_a_watcher_does_not_keep_a_finished_table_full():
    stage = Stage(seats=3, rounds=1)
    guests = stage.start("Ana Bea Cy")
    stage.seat("Wes", watch=True)
    stage.finish(guests)
    for guest in guests:
        guest.drop()
    (dan,) = stage.seat("Dan")
    assert dan.evening["owner"] == "Dan"
    dan.say("start")
    assert dan.state["seat"] == 0


def test_the_record_tells_a_stand_ins_moves_from_the_players_own():
    stage, ana, bea = two_people(rounds=1)
    let_a_turn_run_out(stage, ana, [bea])
    stage.finish([ana, bea])
    stage.restart()
    ana.come_back()
    record = ana.say("get_record", round=1)[0]["record"]
    movers = [record["moves"][index][0] for index in record["by_bot"]]
    assert movers.count(0) == 1 and 1 not in movers
    assert movers.count(2) == len(ana.moves_of(2))
