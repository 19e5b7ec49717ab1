"""A match played to a score."""

import pytest

from president.protocol.wire import server_message
from tests.support.stage import Stage


def best_after_each_round(guest):
    return [max(result["scores"]) for result in guest.all("round_over")]


@pytest.mark.parametrize("target", [1, 3, 4, 9])
def test_the_match_ends_with_the_round_in_which_someone_reaches_the_target(target):
    stage = Stage(target=target)
    (ana,) = stage.start("Ana")
    stage.finish([ana])
    *earlier, last = best_after_each_round(ana)
    assert max(earlier, default=0) < target <= last


@pytest.mark.parametrize(("rounds", "target", "played"), [(2, 100, 2), (5, 3, 1), (2, 0, 2)])
def test_the_first_of_the_two_limits_ends_the_match(rounds, target, played):
    stage = Stage(target=1)
    (ana,) = stage.seat("Ana")
    ana.say("configure", rounds=rounds, target=target)
    assert ana.evening["target"] == (target or None)
    ana.say("start")
    stage.finish([ana])
    assert len(ana.all("round_over")) == played


def test_a_target_that_is_already_reached_is_refused_until_the_match_is_over():
    stage = Stage()
    (ana,) = stage.start("Ana")
    stage.play_to_next_deal([ana])
    assert ana.say("configure", target=3)[0]["reason"] == "target"
    ana.say("configure", target=4)
    stage.finish([ana])
    ana.say("configure", target=3)
    assert (ana.state["phase"], ana.evening["target"]) == ("waiting", 3)


def test_a_rematch_starts_from_no_points():
    stage = Stage(target=4)
    (ana,) = stage.start("Ana")
    stage.finish([ana])
    ana.say("start")
    stage.play_to_next_deal([ana])
    assert ana.last("dealt")["round"] == 2


def test_the_target_and_the_word_outlast_a_restart_and_a_change_of_host():
    stage = Stage()
    ana = stage.greet("Ana", can_host=True)
    ana.say("join")
    ana.say("configure", target=5, last_place="trou-du-cul")
    ana.say("start")
    stage.play_to_next_deal([ana])
    handed_over = server_message(ana.last("checkpoint")).company.settings
    assert (handed_over.target, handed_over.last_place) == (5, "trou-du-cul")
    stage.restart()
    ana.come_back()
    assert (ana.evening["target"], ana.evening["last_place"]) == (5, "trou-du-cul")
    stage.finish([ana])
    *earlier, last = best_after_each_round(ana)
    assert max(earlier) < 5 <= last
