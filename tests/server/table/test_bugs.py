"""After a bug that no client caused, a table tells its people, and goes on from its journal."""

from unittest.mock import patch

import pytest

from president.server.table.game import Game
from president.server.table.table import REST_AFTER_A_BUG
from tests.support.stage import Stage


def bug_in(method):
    return patch.object(Game, method, side_effect=ZeroDivisionError("planted"))


def check_that_it_goes_on(stage, guests, stray_bugs):
    assert [type(bug) for bug in stray_bugs] == [ZeroDivisionError]
    stray_bugs.clear()
    for guest in guests:
        assert guest.last("notice")["code"] == "failed" and guest.link.closed
    for guest in guests:
        seat = guest.state["seat"]
        guest.come_back()
        assert guest.state["seat"] == seat
    stage.finish(guests)
    assert stage.table.company.sheet.round == 2


@pytest.mark.parametrize("method", ["apply", "deal", "_tell_events"])
def test_a_bug_in_a_timer(method, stray_bugs):
    stage = Stage(rounds=2)
    guests, (other,) = stage.start("Ana Bea"), stage.start("Cléo", table="other")
    stage.play_to_turn_of(other, guests)
    if method == "deal":
        stage.play_until(guests, lambda: stage.table.company.sheet.round == 1)
    else:
        stage.play_until(guests, lambda: stage.table.state.game.acting().seat > 1)
    with bug_in(method):
        stage.wait(15)
    assert not other.link.closed
    check_that_it_goes_on(stage, guests, stray_bugs)


def test_a_bug_in_a_bots_late_answer(stray_bugs):
    stage = Stage(rounds=2)
    stage.thinker.slow = True
    guests = stage.start("Ana Bea")
    stage.play_until(guests, lambda: stage.thinker.questions)
    view, answer = stage.thinker.questions.pop()
    stage.thinker.slow = False
    with bug_in("apply"):
        answer(view.legal[0])
    stage.flush()
    check_that_it_goes_on(stage, guests, stray_bugs)


def test_a_bug_that_comes_back_does_so_slowly(stray_bugs):
    stage = Stage(pace=0)
    (ana,) = stage.start("Ana")
    stage.play_until([ana], lambda: not ana.turn)
    with bug_in("apply"):
        stage.wait(0)
        ana.come_back()
        stage.wait(REST_AFTER_A_BUG - 0.1)
        assert len(stray_bugs) == 1 and not ana.link.closed
        stage.wait(0.2)
    assert len(stray_bugs) == 2 and ana.link.closed
    stray_bugs.clear()


def test_a_bug_on_waking(stray_bugs):
    stage = Stage(rounds=2)
    guests = stage.start("Ana Bea")
    with bug_in("restart_clocks"):
        stage.table.woke()
    stage.flush()
    check_that_it_goes_on(stage, guests, stray_bugs)
