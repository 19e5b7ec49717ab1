"""Programs keep the table's pace while a person is there, and lose nothing by the wait."""

from itertools import pairwise

import pytest

from president.server.table.turn_clock import AFTER_DEAL
from tests.support.stage import Stage


def programs_at(stage, watched=True):
    programs = [stage.greet(name, bot=True, sees_pauses=False) for name in ("One", "Two", "Six")]
    for program in programs:
        program.say("join")
    watcher = stage.greet("Ana", bot=not watched)
    watcher.say("join", watch=True)
    programs[0].say("start")
    return programs, watcher


def times_of_moves(stage, guests, count):
    times = []

    def note():
        if len(guests[0].all("played")) > len(times):
            times.append(stage.clock.now)
        return len(times) == count

    stage.play_until(guests, note)
    return times


def turns_sent(programs):
    return [turn for program in programs for turn in program.all("turn")]


def test_a_watcher_sees_each_move_for_the_whole_pace():
    stage = Stage(seats=3, pace=2.0)
    times = times_of_moves(stage, programs_at(stage)[0], 30)
    assert min(after - before for before, after in pairwise(times)) == pytest.approx(2.0)


def test_a_person_who_plays_is_not_held_back_but_the_programs_are():
    stage = Stage(seats=3)
    (ana,) = stage.seat("Ana")
    programs = [stage.greet(name, bot=True) for name in ("One", "Two")]
    for program in programs:
        program.say("join")
    ana.say("start")
    times = times_of_moves(stage, [ana, *programs], 20)
    for played, (before, after) in zip(ana.all("played")[1:], pairwise(times), strict=True):
        assert (after == before) == (played["seat"] == ana.state["seat"])


@pytest.mark.parametrize(("pace", "watched"), [(1.0, False), (0.0, True)])
def test_with_nobody_there_or_no_pace_nothing_waits(pace, watched):
    stage = Stage(seats=3, pace=pace)
    assert len(set(times_of_moves(stage, programs_at(stage, watched)[0], 30))) == 1


def test_once_the_watcher_has_gone_they_are_quick_again():
    stage = Stage(seats=3)
    programs, watcher = programs_at(stage)
    watcher.drop()
    assert len(set(times_of_moves(stage, programs, 30))) == 1


def test_a_pause_longer_than_the_turn_makes_nobody_late():
    stage = Stage(seats=3, pace=5.0, turn_time=1.0, rounds=1)
    programs, watcher = programs_at(stage)
    assert watcher.last("acting")["seconds"] == 1 + 5 * AFTER_DEAL
    stage.finish(programs)
    assert {turn["seconds"] for turn in turns_sent(programs)} == {1.0}
    assert len(turns_sent(programs)) == len(watcher.all("played"))
    assert not any(program.all("notice") or program.all("error") for program in programs)


def test_a_program_that_never_answers_is_late_after_the_pause_and_its_time():
    stage = Stage(seats=3, turn_time=10.0)
    _, watcher = programs_at(stage)
    stage.wait(AFTER_DEAL + 9.9)
    assert not watcher.all("played")
    stage.wait(0.2)
    assert len(watcher.all("played")) == 1


@pytest.mark.parametrize("upset", ["drop", "sleep", "arrival"])
@pytest.mark.parametrize("is_asked", [False, True])
def test_the_turn_comes_once_whatever_happens_around_the_pause(upset, is_asked):
    stage = Stage(seats=3)
    programs, watcher = programs_at(stage)
    leader = programs[watcher.last("acting")["seat"]]
    stage.wait(AFTER_DEAL + 1 if is_asked else 1)
    if upset == "drop":
        leader.drop()
        leader.heard.clear()
        leader.come_back()
    elif upset == "sleep":
        stage.table.woke()
    else:
        stage.greet("Ben").say("join", watch=True)
    assert len(turns_sent(programs)) == is_asked
    stage.wait(AFTER_DEAL + 1)
    assert len(turns_sent(programs)) == 1 and leader.turn


def test_a_restart_during_the_pause_loses_no_turn():
    stage = Stage(seats=3, rounds=1)
    programs, _ = programs_at(stage)
    stage.restart()
    for program in programs:
        program.come_back()
    stage.finish(programs)
    assert not any(program.all("notice") for program in programs)
