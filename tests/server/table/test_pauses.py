"""Who can stop a match's clocks, what waits meanwhile, and who starts them again."""

import pytest

from president.server.table.pauses import LONGEST_UNSEEN_PAUSE
from tests.support.stage import Stage, types


def three_people(**settings):
    stage = Stage(**settings)
    return stage, *stage.start("Ana Ben Cléo")


def test_a_pause_holds_the_turns_clock_where_it_was():
    stage, ana, ben, cleo = three_people()
    stage.play_to_turn_of(ben, [ana, cleo])
    stage.wait(20)
    cleo.say("pause")
    assert ana.state["phase"] == "paused" and ana.evening["paused"] == {
        "why": "asked",
        "by": "Cléo",
    }
    heard = len(ana.heard)
    stage.wait(3000)
    assert len(ana.heard) == heard
    assert ben.say("resume")[0]["reason"] == "resume"
    cleo.say("resume")
    assert ben.state["acting"]["seconds"] == 40
    stage.wait(40)
    assert ben.last("notice")["code"] == "late"


def test_bots_and_deals_wait_too():
    stage = Stage()
    (ana,) = stage.start("Ana")
    for moment in (lambda: ana.last("acting")["seat"] != 0, lambda: ana.all("round_over")):
        stage.play_until([ana], moment)
        ana.say("pause")
        heard = len(ana.heard)
        stage.wait(100)
        assert len(ana.heard) == heard
        ana.say("resume")
    stage.wait(20)
    assert ana.last("dealt")["round"] == 2


def test_a_programs_answer_is_taken_but_the_next_turn_waits():
    stage = Stage(seats=3)
    (ana,) = stage.seat("Ana")
    programs = stage.seat("One Two")
    ana.say("start")
    stage.play_to_turn_of(programs[0], [ana, programs[1]])
    ana.say("pause")
    assert "played" in types(programs[0].play())
    assert not any(guest.turn for guest in (ana, *programs))
    turns = sum(len(guest.all("turn")) for guest in (ana, *programs))
    ana.say("resume")
    assert sum(len(guest.all("turn")) for guest in (ana, *programs)) == turns + 1


def test_whoever_the_owner_overrules_cannot_pause_again_in_that_round():
    stage, ana, ben, cleo = three_people()
    ben.say("pause")
    ana.say("resume")
    assert ben.say("pause")[0]["reason"] == "overruled"
    stage.play_to_next_deal([ana, ben, cleo])
    assert ben.say("pause")[0]["phase"] == "paused"


def test_watchers_and_programs_cannot_pause():
    stage, *guests = three_people()
    assert stage.seat("Wes", watch=True)[0].refusal("pause") == "wrong_phase"
    program = stage.greet("Program", bot=True)
    program.say("join")
    stage.play_to_next_deal(guests)
    assert program.refusal("pause") == "wrong_phase"


def test_a_pause_outlasts_a_closed_lid_and_then_anyone_may_end_it():
    stage, ana, ben, _ = three_people()
    ana.say("pause")
    ana.drop()
    stage.wait(100)
    assert ben.state["phase"] == "paused" and ben.statuses[0] == "away"
    assert ben.say("resume")[0]["phase"] == "playing"


def test_the_table_pauses_once_all_its_people_are_idle():
    stage, ana, ben, _ = three_people()
    stage.wait(3600)
    assert ana.evening["paused"]["why"] == "idle" and not ana.all("round_over")
    ben.say("sync")
    assert ana.state["phase"] == "playing" and ana.statuses[:3] == ["idle", "present", "idle"]


def minimal_client(stage, name="Script"):
    guest = stage.greet(name, versions=[1], sees_pauses=False)
    guest.say("join")
    return guest


def test_a_client_that_sees_no_pause_is_played_for_to_the_end_and_the_sheet_says_so():
    stage = Stage(rounds=1, turn_time=1.0, start_at=1)
    mute = minimal_client(stage, "Mute")
    stage.wait(3600)
    row = stage.table.company.sheet.row("Mute")
    assert mute.all("match_over") and row.stand_in_moves == row.moves > 0


def test_a_resumed_match_waits_for_its_people_or_for_the_owners_word():
    stage, ana, ben, cleo = three_people()
    for _ in range(2):
        stage.restart()
        ana.come_back()
        ben.come_back()
        heard = len(ana.all("played"))
        stage.wait(300)
        assert ana.evening["paused"]["why"] == "gathering" and len(ana.all("played")) == heard
        assert ana.statuses[:3] == ["present", "present", "away"]
        if cleo.link.closed and not cleo.all("welcome")[1:]:
            cleo.come_back()
        else:
            assert ben.refusal("resume") == "not_owner"
            ana.say("resume")
            stage.wait(15)
            assert ana.statuses[2] == "covered"
        assert ana.state["phase"] == "playing"


@pytest.mark.parametrize("why", ["asked", "gathering"])
def test_a_client_that_sees_no_pause_is_not_left_alone_in_one(why):
    stage = Stage(rounds=1)
    (ana,) = stage.seat("Ana")
    script = minimal_client(stage)
    ana.say("start")
    if why == "asked":
        ana.say("pause")
        stage.wait(1000)
        ana.drop()
    else:
        stage.restart()
        script.come_back()
    stage.wait(LONGEST_UNSEEN_PAUSE - 1)
    assert script.evening["paused"]["why"] == why
    stage.wait(1)
    assert script.evening["paused"] is None
    stage.finish([script])


def test_a_pause_and_who_was_overruled_outlast_a_restart():
    stage, *guests = three_people()
    ana, ben, cleo = guests
    ben.say("pause")
    ana.say("resume")
    cleo.say("pause")
    stage.restart()
    for guest in guests:
        guest.come_back()
    stage.wait(1000)
    assert ana.evening["paused"] == {"why": "asked", "by": "Cléo"}
    cleo.say("resume")
    assert ben.say("pause")[0]["reason"] == "overruled"
