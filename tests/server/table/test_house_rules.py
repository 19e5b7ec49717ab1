"""The rules that a table, and not a round, must keep: drawn roles, seats by rank, hidden cards."""

import pytest
from msgspec.structs import replace

from president import Rules
from president.cards import deck
from president.match import Deal
from president.protocol.wire import server_message
from president.roles import roles_for
from tests.support.stage import Stage, types

BY_RANK = Rules(seat_by_rank=True)


def roles(guest):
    return [player["role"] for player in guest.state["players"]]


def test_everyone_sees_the_drawn_roles_before_the_deal_and_they_score_nothing():
    stage = Stage(rules=Rules(drawn_roles=True, opener="three-of-clubs"))
    guests = stage.seat("Ana Ben Cléo Dan")
    (watcher,) = stage.seat("Eve", watch=True)
    assert roles(watcher) == [None] * 4
    guests[0].say("start")
    drawn = roles(watcher)
    assert sorted(drawn) == sorted(roles_for(range(4)))
    assert watcher.last("dealt")["leader"] == drawn.index("pigeon")
    assert [player["score"] for player in watcher.state["players"]] == [0] * 4
    for guest, role in zip(guests, drawn, strict=True):
        assert roles(guest) == drawn and guest.state["history"] == []
        assert len(guest.last("exchanged")["got"]) == (1 if role.startswith("vice") else 2)


def test_each_match_has_its_own_draw():
    stage, draws = Stage(rules=Rules(drawn_roles=True), seed=None), set()
    (ana,) = stage.seat("Ana")
    for _ in range(12):
        ana.say("start")
        draws.add(tuple(roles(ana)))
        ana.say("stop")
    assert len(draws) > 1


def test_a_new_host_deals_again_but_does_not_draw_again():
    stage = Stage(rules=Rules(drawn_roles=True), seats=8, seed=None)
    ana = stage.greet("Ana", can_host=True)
    ana.say("join")
    ana.say("start")
    elsewhere = Stage()
    elsewhere.lobby.take_over(server_message(ana.last("checkpoint")), at_once=True)
    (watcher,) = elsewhere.seat("Eve", watch=True)
    assert roles(watcher) == roles(ana)


def test_people_and_bots_move_to_the_seat_of_their_rank_with_newcomers_in_the_middle():
    stage = Stage(rules=BY_RANK)
    guests = stage.start("Ana Ben Cléo Dan")
    guests += stage.seat("Eve")
    stage.play_to_next_deal(guests)
    ranking = guests[0].evening["rankings"][-1]
    assert guests[0].names == [*ranking[:2], "Eve", *ranking[2:]]
    for guest in guests[2:]:
        guest.say("leave")
    for _ in range(3):
        stage.play_to_next_deal(guests[:2])
        ana = guests[0]
        ranking = ana.evening["rankings"][-1]
        stayers = [name for name in ana.names if name in ranking]
        assert stayers == [name for name in ranking if name in ana.names]
        assert roles(ana) == list(roles_for(range(4)))
        assert ana.names[ana.state["seat"]] == "Ana"


def test_a_token_finds_the_seat_that_moved_while_a_bot_stood_in_and_the_server_restarted():
    stage = Stage(rules=BY_RANK)
    ana, ben = stage.start("Ana Ben")
    ben.drop()
    while ana.names.index("Ben") == 1:
        stage.play_to_next_deal([ana])
    names = ana.names
    stage.restart()
    ben.come_back()
    assert ben.names == names and ben.state["seat"] == names.index("Ben")
    assert ben.state["hand"] == stage.table.state.game.round.hands[names.index("Ben")]


def test_nothing_that_a_player_hears_in_a_round_depends_on_what_is_set_aside():
    cards = deck(1, 2)

    def heard_by_ana(bens_hand):
        stage, deal = Stage(seats=2), Deal((tuple(cards[:15]), tuple(bens_hand)), leader=0)
        stage.lobby.services = replace(stage.lobby.services, dealer=lambda lineup, rng: deal)
        ana, ben = stage.start("Ana Ben")
        while not ana.all("round_over"):
            ana.play() if ana.turn else ben.say("play", id=ben.turn["id"], cards=[])
        kinds = types(ana.heard)
        return ana.heard[kinds.index("dealt") : kinds.index("record")]

    assert heard_by_ana(cards[15:30]) == heard_by_ana(cards[-15:])


BEYOND_OLDER_GAMES = [{"seats": 2}, {"rules": Rules(joker_is="top")}, {"rules": BY_RANK}]


@pytest.mark.parametrize("settings", BEYOND_OLDER_GAMES)
@pytest.mark.parametrize("watch", [False, True])
def test_an_older_game_is_told_to_update_and_a_script_plays(settings, watch):
    stage = Stage(rounds=2, **settings)
    older = stage.greet("Ben", checks_rules=False)
    assert older.refusal("join", watch=watch) == "unsupported_version" and older.link.closed
    script = stage.greet("Script", checks_rules=False, sees_pauses=False)
    script.say("join")
    script.say("start")
    stage.finish([script])
    assert script.evening["sheet"]["round"] == 2


@pytest.mark.parametrize("change", [{"seats": 2}, {"rules": {"top-open": True}}])
def test_the_owner_is_told_who_must_update_and_they_cannot_come_back_unawares(change):
    stage = Stage()
    (ana,) = stage.seat("Ana")
    ben = stage.greet("Ben", checks_rules=False)
    ben.say("join")
    assert types(ana.say("configure", rules={"revolution": True})) == ["state"]
    ana.say("start")
    (error,) = ana.say("configure", **change)
    assert (error["reason"], error["name"]) == ("outdated", "Ben")
    ben.drop()
    assert "error" not in types(ana.say("configure", **change))
    assert [answer["code"] for answer in ben.come_back()] == ["unsupported_version"]
    ben.dial()
    assert ben.hello("Ben", token=ben.token)[0]["table"] == "salon"
