"""What each computer's history says after a split, on the fake network."""

import asyncio

from president.history.index import Index
from president.history.matches import distinct_matches
from president.history.scan import Scan
from tests.support.evening.people import Person
from tests.support.evening.stories import (
    assert_sound,
    ends,
    gather,
    go_home,
    plays_on,
    rounds_of,
    takes_over,
)
from tests.support.evening.world import simulate


def matches_of(person):
    scan = Scan(person.folder, index := Index())
    scan.begin()
    while scan.unread:
        scan.read_next()
    scan.close()
    assert not scan.problems
    return distinct_matches(copy for copies in index.copies.values() for copy in copies)


def test_a_longer_half_against_stand_ins_is_played_apart():
    async def story(world):
        ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
        world.cut([ben])
        await plays_on(world, ana, 1)
        ana.type("pause")
        await takes_over(world, ben)
        await plays_on(world, ben, 5)
        world.heal()
        await world.until(lambda: ben.session.table.evening.other_table)
        await asyncio.sleep(1)
        ben.has_agreed = ben.has_chosen = True
        ben.type("yes")
        await world.until(lambda: ben.session and not ben.session.host and ben.session.link.is_up)
        ana.type("resume", 1)
        await plays_on(world, ben, 1)
        await ends(world, ana)
        length = rounds_of(ana)
        await go_home(world, cleo, ben, ana)
        (true,), (together, apart) = matches_of(ana), matches_of(ben)
        assert (together.length, together.winners) == (length, true.winners) and true.winners
        assert apart.is_apart and apart.length > length and not apart.winners

    assert_sound(simulate(story, 1, is_scripted=True))
