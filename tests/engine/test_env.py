import subprocess
import sys
from random import Random

import pytest

from president import Match, Rules
from president.bots import at_random
from president.rules import PRESETS
from tests.support.docs import examples
from tests.support.notation import random_rules, table
from tests.support.reference_rules import letters


@pytest.fixture
def learning():
    pytest.importorskip("pettingzoo", reason="the `env` extra is not installed")
    import president.env

    return president.env


# PettingZoo warns of any observation with a mask, but for those of its own games.
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("preset", PRESETS)
def test_pettingzoos_own_tests_pass(learning, preset):
    from pettingzoo.test import api_test, seed_test

    api_test(learning.env(rules=PRESETS[preset]), num_cycles=100)
    seed_test(lambda: learning.env(5, PRESETS[preset], rounds=2), num_cycles=30)


def test_a_human_is_shown_each_position(learning, capsys):
    from pettingzoo.test import render_test

    render_test(learning.env)
    capsys.readouterr()
    shown = []
    for mode in ("ansi", "human"):
        env = learning.env(render_mode=mode)
        env.reset(seed=1)
        shown.append(env.render())
        env.step(env.last()[0]["action_mask"].argmax())
        shown.append(env.render())
    dealt, played, *printed = shown
    assert printed == [None, None] and dealt != played
    assert capsys.readouterr().out == f"{dealt}\n{dealt}\n{played}\n{played}\n"


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 7, 12])
def test_an_episode_is_the_librarys_match_under_any_rules(learning, seats):
    chosen = {4: PRESETS["lycee"], 5: Rules(seat_by_rank=True, joker_is="top", more_cards="beats")}
    rules = chosen.get(seats) or random_rules(Random(seats), seats)
    env, match = learning.env(seats, rules, rounds=2), Match(rules, seats, 2)
    env.reset(seed=seats)
    dealer, rng, earned = Random(seats), Random(0), [0] * seats

    def step(player, action):
        assert env.agent_selection == f"player_{player}"
        earned[player] += env.last(observe=False)[1]
        env.step(action)

    while not match.over:
        round = match.start_round(match.shuffle(dealer))
        while not round.over:
            for seat in [*round.offers(), round.turn]:
                player = match.players[seat]
                view, seen = round.view(seat), env.observe(f"player_{player}")
                assert env.observation_space(f"player_{player}").contains(seen)
                allowed = {learning.ACTIONS[action] for action in seen["action_mask"].nonzero()[0]}
                assert allowed == set(map(letters, view.legal))
                match.play(seat, cards := at_random(view, rng))
                step(player, learning.action_of(cards))
                if cards:
                    break
    for agent in env.agent_iter():
        step(int(agent.removeprefix("player_")), None)
    assert tuple(earned) == match.scores


def test_the_actions_and_the_observation_keep_their_places(learning):
    assert (len(learning.ACTIONS), *learning.ACTIONS[:5]) == (213, "", "3", "33", "3X", "333")
    env = learning.env(render_mode="ansi")
    env.reset(seed=1)
    leader, before = env.agent_selection, env.view(env.agent_selection)
    env.step(learning.action_of(cards := before.legal[0]))
    view, seen = env.view(env.agent_selection), list(env.last()[0]["observation"])

    def counts(cards):
        return [letters(cards).count(rank) for rank in "3456789TJQKA2X"]

    assert seen[:42] == counts(view.hand) + counts(view.unseen) + counts(cards)
    assert seen[70:76] == [1, 0, 0, 0, 0, len(cards)]
    assert seen[-23:] == [*counts(cards), view.counts[before.seat], 0, 0, 1, 0, 0, 0, 0, 0]
    assert not env.observe(leader)["action_mask"].any()
    assert letters(view.hand) in env.render()


def test_what_is_refused(learning):
    env = learning.env()
    env.reset(seed=1)
    for call, why in (
        (lambda: env.step(0), "follow its action_mask"),
        (lambda: learning.action_of(["3C", "4C", "5C"]), "no play or gift"),
        (lambda: learning.env(seats=1), "2 to 12 seats"),
        (lambda: learning.env(rounds=0), "at least one round"),
        (lambda: learning.env(render_mode="rgb_array"), "'ansi' or None"),
    ):
        with pytest.raises(ValueError, match=why):
            call()
    with pytest.raises(TypeError, match="parse_rules"):
        learning.env(rules="lycee")


def test_the_pages_code_runs(learning):
    names = {}
    for example in examples("bots/learning.md"):
        exec(example, names)
    assert sum(names["points"].values()) == 6
    view = table("79 / 47 / 68").view(0)
    assert names["play"](view) in view.legal


def test_players_do_without_the_extra_and_learners_are_told_of_it():
    source = """
import sys
sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)
import president.cli.host, president.cli.bot, president.cli.tournament, president.bots.expert
import president.env
"""
    errors = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True).stderr
    assert "president.env needs numpy: install the game with its extra" in errors


def test_a_move_has_the_action_of_its_cards_and_a_view_needs_a_deal_and_an_agent(learning):
    table, action_of = learning.env(), learning.action_of
    with pytest.raises(ValueError, match="call reset"):
        table.view("player_0")
    table.reset(seed=1)
    with pytest.raises(ValueError, match="such as 'player_0'"):
        table.view(0)
    view = table.view(table.agent_selection)
    assert list(map(action_of, view.moves)) == list(map(action_of, view.legal))
