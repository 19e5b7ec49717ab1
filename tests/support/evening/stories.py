"""The steps of which scripted evenings are made."""

import asyncio

from msgspec import structs

from tests.support.evening.people import Person
from tests.support.evening.world import simulate


def assert_sound(world):
    assert not world.referee.violations, "\n".join(world.story)


def assert_caught(story, fault):
    """The story keeps the rule, and with that fault put back it breaks it, without a crash."""
    assert_sound(simulate(story, 1, is_scripted=True))
    with fault():
        violations = simulate(story, 1, is_scripted=True).referee.violations
    assert violations and not any(text.startswith("crash") for text in violations), violations


def rounds_of(person):
    return person.session.table.sheet.round if person.session else 0


def has_read(person, text):
    return any(text in line for line in person.lines)


async def gather(world, host_kind=Person, **guests):
    """A host and their guests, who have played a round."""
    host = world.add(host_kind, "Ana")
    others = [world.add(kind, name) for name, kind in guests.items()]
    world.settings = structs.replace(world.settings, start_at=len(others) + (host_kind is Person))
    host.start("host")
    await asyncio.sleep(2)
    for guest in others:
        guest.start(f"join {host.ip}")
    await world.until(lambda: all(rounds_of(person) == 1 for person in world.people))
    return host, *others


async def takes_over(world, person):
    await world.until(lambda: person.session.questions.current)
    person.type("continue")
    await world.until(lambda: person.session.host and person.session.link.is_up)
    person.type("resume", 1)


async def plays_on(world, person, rounds):
    goal = rounds_of(person) + rounds
    await world.until(lambda: rounds_of(person) >= goal)


async def ends(world, owner):
    owner.confirm("stop")
    await world.until(lambda: not owner.session.table.in_match)
    await asyncio.sleep(3)


async def go_home(world, *people):
    for person in people:
        person.quit()
        await world.until(lambda person=person: not person.is_running)
