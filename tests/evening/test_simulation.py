"""Evenings on a fake network: random ones, and five stories that each put one old fault to use."""

import asyncio

import pytest

from president.client.seats.following import Follower
from tests.support.evening.old_faults import OLD_FAULTS
from tests.support.evening.people import Caller, Person, Server
from tests.support.evening.random_evening import random_evening
from tests.support.evening.stories import (
    assert_caught,
    assert_sound,
    gather,
    has_read,
    plays_on,
    rounds_of,
    takes_over,
)
from tests.support.evening.world import simulate


@pytest.mark.parametrize("seeds", [range(n, n + 10) for n in (0, 10)], ids=str)
def test_random_evenings_keep_the_rule(seeds):
    changes = 0
    for seed in seeds:
        assert_sound(world := simulate(random_evening, seed))
        changes += world.referee.counts["changes of host"]
    assert changes


async def a_host_restarts_with_nothing(world):
    ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
    world.kill(ana)
    ana.lose("journals", "seats", "checkpoints")
    ana.start("host")
    await asyncio.sleep(10)
    if not world.referee.violations:
        assert has_read(cleo, "Your host has opened another game")
        await takes_over(world, ben)
        await plays_on(world, cleo, 1)
        assert rounds_of(cleo) == 2


async def a_host_with_two_callers_sleeps(world):
    ana, ben, cleo, *_ = await gather(world, Ben=Person, Cléo=Person, Dan=Caller, Inès=Caller)
    ana.computer.is_asleep = True
    await takes_over(world, ben)
    await plays_on(world, cleo, 2)
    ana.computer.wake()
    await asyncio.sleep(10)
    assert world.referee.violations or rounds_of(cleo) >= 3


async def a_stale_table_catches_up(world):
    ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
    world.cut([ben])
    await plays_on(world, cleo, 2)
    world.kill(ana)
    await takes_over(world, ben)
    world.heal()
    await plays_on(world, ben, 4)
    assert world.referee.violations or has_read(cleo, "do not count there")


async def the_last_card_falls_during_a_handover(world):
    ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
    world.lan.times_to_start = (1.0,)
    ana.type("handover Ben")
    await world.until(lambda: ben.session.questions.current)
    ben.agree_at_a_last_card()
    await world.until(lambda: not ana.is_running, within=600)
    if not world.referee.violations:
        await plays_on(world, cleo, 1)


async def a_guest_plays_apart_and_rejoins(world):
    ana, ben, _ = await gather(world, Ben=Person, Cléo=Person)
    world.cut([ben])
    await takes_over(world, ben)
    await plays_on(world, ben, 2)
    world.kill(ben)
    await world.until(lambda: rounds_of(ana) >= 3)
    world.heal()
    ben.start(f"join {ana.ip}")
    await world.until(lambda: has_read(ben, "Go over"))
    ben.has_agreed = True
    ben.type("1")
    await world.until(lambda: ben.session)
    await plays_on(world, ben, 2)
    assert world.referee.violations or len(list(ben.folder.glob("matches/*"))) <= 2


STORIES = {
    "checkpoints_deleted_on_a_servers_word": a_host_restarts_with_nothing,
    "more_people_win": a_host_with_two_callers_sleeps,
    "rounds_compared_by_number": a_stale_table_catches_up,
    "play_goes_on_during_a_handover": the_last_card_falls_during_a_handover,
    "kept_rounds_joined_by_number": a_guest_plays_apart_and_rejoins,
}


@pytest.mark.parametrize("fault", STORIES, ids=lambda fault: STORIES[fault].__name__)
def test_a_story_keeps_the_rule_unless_its_fault_is_put_back(fault):
    assert_caught(STORIES[fault], OLD_FAULTS[fault])


def test_a_server_and_a_takeover_that_both_went_on_are_told_of_each_other():
    async def story(world):
        _, ben, cleo = await gather(world, Server, Ben=Person, Cléo=Person)
        world.cut([ben])
        await takes_over(world, ben)
        await plays_on(world, ben, 1)
        await world.until(lambda: rounds_of(cleo) >= 2)
        world.heal()
        await world.until(
            lambda: ben.session.questions.standing_offer and cleo.session.questions.standing_offer
        )
        assert "the server 10.0.0.1" in ben.session.questions.standing_offer.text
        ben.go_over()
        await world.until(lambda: not ben.session.host and ben.session.link.is_up)
        await plays_on(world, ben, 1)
        await world.until(lambda: ben.session.table.sheet == cleo.session.table.sheet, within=1)
        assert sum("also goes on" in line for line in ben.lines) == 1
        assert len(list(ben.folder.glob("matches/*"))) == 2

    assert_sound(simulate(story, 1, is_scripted=True))


def test_a_table_that_misses_nobody_still_hears_of_one_that_asks_after_it():
    async def story(world):
        ana, ben = await gather(world, Ben=Person)
        cleo = world.add(Person, "Cléo")
        world.cut([ben, cleo])
        await takes_over(world, ben)
        cleo.start(f"join {ben.ip}")
        await world.until(lambda: cleo.session)
        await plays_on(world, cleo, 2)
        world.kill(ben)
        world.cut([cleo])
        world.lan.cuts -= {(ana.ip, ben.ip), (ben.ip, ana.ip)}
        ben.has_agreed = True
        ben.start(f"join {ana.ip}")
        await world.until(lambda: has_read(ben, "Go over"))
        ben.type("1")
        await takes_over(world, cleo)
        await plays_on(world, ben, 1)
        world.heal()
        await world.until(lambda: ana.session.questions.standing_offer, within=20)

    assert_sound(simulate(story, 1, is_scripted=True))


def test_whoever_goes_over_to_a_host_that_dies_just_then_can_still_continue(monkeypatch):
    async def story(world):
        ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
        world.cut([ben])
        await takes_over(world, ben)
        await plays_on(world, ben, 1)
        await world.until(lambda: rounds_of(cleo) >= 2)
        world.heal()
        await world.until(lambda: ben.session.questions.standing_offer)

        def go_as_the_host_dies(follower, reply, go_to=Follower.go_to):
            monkeypatch.setattr(Follower, "go_to", go_to)
            world.kill(ana)
            return go_to(follower, reply)

        monkeypatch.setattr(Follower, "go_to", go_as_the_host_dies)
        ben.go_over()
        await world.until(lambda: not ana.is_running)
        rounds = rounds_of(ben)
        await takes_over(world, ben)
        assert rounds_of(ben) == rounds >= 2

    assert_sound(simulate(story, 1, is_scripted=True))


def test_a_hosts_sleep_costs_each_player_a_few_lines():
    async def story(world):
        ana, *guests = await gather(world, Ben=Person, Cléo=Person, Dan=Person)
        ana.computer.is_asleep = True
        await asyncio.sleep(10)
        ana.computer.wake()
        await plays_on(world, ana, 1)
        for person in (ana, *guests):
            news = [line for line in person.lines if "lost" in line or "is back" in line]
            assert len(news) <= 6, news

    assert_sound(simulate(story, 1, is_scripted=True))


def test_the_printed_way_back_works_after_two_handovers():
    async def story(world):
        ana, ben, cleo, dan = await gather(world, Ben=Person, Cléo=Person, Dan=Person)
        for host, heir in ((ana, ben), (ben, cleo)):
            host.type(f"handover {heir.name}")
            await world.until(lambda heir=heir: heir.session.questions.current)
            heir.type("yes")
            await world.until(lambda host=host: not host.is_running)
            await plays_on(world, dan, 1)
        assert ana.comes_back_with == f"join {ben.ip}"
        ana.start(ana.comes_back_with)
        await world.until(lambda: ana.session)
        assert ana.session.table.name == "Ana" and ana.session.table.sheet.row("Ana").rounds

    for seed in (1, 2):  # with mDNS, and without
        assert_sound(simulate(story, seed, is_scripted=True))
