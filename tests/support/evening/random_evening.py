"""An evening of random mishaps, after which the network heals; and sometimes the next day's.

Run many with: python -m tests.support.evening.random_evening COUNT [FIRST_SEED [FAULT_TO_PUT_BACK]]
"""

import asyncio
import gc
import sys
from collections import Counter
from contextlib import nullcontext

from msgspec import structs
from msgspec.inspect import type_info

from president.rules import Rules
from tests.support.evening.old_faults import OLD_FAULTS
from tests.support.evening.people import Bot, Caller, Person, Server
from tests.support.evening.true_matches import SPELLINGS
from tests.support.evening.world import simulate

_NAMES = tuple(SPELLINGS)
_LOSSES = (
    ("journals",),
    ("journals", "seats", "checkpoints"),
    ("journals", "seats", "checkpoints", "matches", "ssh"),
)
_TIME_TO_SETTLE = 25
_EVENINGS_BETWEEN_REPORTS = 100


async def random_evening(world):
    rng = world.rng
    host = world.add(Server if rng.random() < 0.2 else Person, _NAMES[0])
    seats = 2 if rng.random() < 0.1 else None
    others = isinstance(host, Server) if seats else rng.randint(1, 4)
    kinds = [Person, *rng.choices((Person, Bot, Caller), (4, 1, 2), k=others)]
    guests = [world.add(kind, name) for kind, name in zip(kinds, _NAMES[1:], strict=False)]
    if len(guests) > 2 and rng.random() < 0.4:
        guests.pop()  # a latecomer
    world.settings = structs.replace(
        world.settings,
        start_at=len(guests) + isinstance(host, Person),
        seats=seats,
        rules=_house_rules(rng) if rng.random() < 0.3 else Rules(),
        rounds=rng.choice((None, None, None, None, 2, 4)),
        target=rng.choice((None, None, None, None, 8)),
    )
    counts = world.referee.counts
    counts["evenings for two"] += bool(seats)
    counts["evenings with a target"] += bool(world.settings.target)
    counts["evenings with house rules"] += world.settings.rules != Rules()
    host.start("host")
    await asyncio.sleep(1)
    for guest in guests:
        await asyncio.sleep(0.3)
        guest.start(f"join {host.ip}")
    for _ in range(rng.randint(3, 8)):
        await asyncio.sleep(rng.choice((1, 4, 8, 15)) * rng.uniform(0.5, 1.5))
        rng.choices(list(_MISHAPS), list(_MISHAPS.values()))[0](world, rng)
    await asyncio.sleep(rng.uniform(0, 15))
    world.heal()
    for participant in world.participants:
        participant.computer.wake()
    for person in world.people:
        if not person.is_running and rng.random() < 0.7:
            _start_again(world, person, rng)
    await asyncio.sleep(10)
    world.is_scripted = True  # nobody decides anything more
    await asyncio.sleep(_TIME_TO_SETTLE)
    _check_that_nobody_is_stranded(world)
    if rng.random() < 0.7:
        await _end_everywhere(world)
    if rng.random() < 0.3:
        await _next_day(world, rng, host)
    if rng.random() < 0.5:
        world.change_time_zone()


def _house_rules(rng):
    """Any but two decks, which need six seats."""
    rules = {}
    for field in type_info(Rules).fields:
        values = getattr(field.type.type, "values", (False, True))
        rules[field.name] = rng.choice(values)
    return Rules(**rules | {"decks": 0})


def _owners(world):
    return [each for each in world.people if each.session and each.session.table.is_owner]


async def _end_everywhere(world):
    for owner in _owners(world):
        owner.confirm("stop")
    await asyncio.sleep(3)


async def _next_day(world, rng, first_host):
    """Everyone goes home. They meet again in another time zone, and type their names anew."""
    host = rng.choice((first_host, *_hosts(world)))
    for person in world.people:
        if person.session:
            person.quit()
    await asyncio.sleep(2)
    for participant in world.participants:
        if participant.is_running:
            world.kill(participant)
        if rng.random() < 0.5:
            participant.rename_files()
        if rng.random() < 0.5:
            participant.typed_name = rng.choice(SPELLINGS[participant.name])
    world.days_gone, world.is_scripted = 1, False
    world.change_time_zone()
    world.referee.counts["next days"] += 1
    host.start("host")
    await asyncio.sleep(6)
    for guest in world.participants:
        if guest is not host:
            await asyncio.sleep(0.3)
            guest.start(f"join {host.ip}")
    await asyncio.sleep(5)
    for owner in _owners(world):
        owner.type("resume" if owner.session.table.in_match else "start")
    await asyncio.sleep(12)
    world.is_scripted = True
    await _end_everywhere(world)


def _check_that_nobody_is_stranded(world):
    referee = world.referee
    for person in world.people:
        if person.comes_back_with:
            referee.require(person.has_a_way_on(), f"{person.name} is stranded")
    referee.check_rivals_know(world.lan.has_mdns)


def _hosts(world):
    computers = [computer for _, computer in world.referee.live_tables()]
    return [each for each in world.participants if each.computer in computers and each.is_running]


def _someone(world, rng):
    """A host more often than not."""
    running = [each for each in world.participants if each.is_running]
    return rng.choice((rng.random() < 0.65 and _hosts(world)) or running or [None])


def _kill(world, rng):
    if victim := _someone(world, rng):
        world.kill(victim, power_too=rng.random() < 0.5)
        if rng.random() < 0.35:
            world.note(f"{victim.name} loses: {(lost := rng.choice(_LOSSES))}")
            victim.lose(*lost)
        if rng.random() < 0.4:
            _start_again(world, victim, rng)


def _start_again(world, participant, rng):
    if rng.random() < 0.15:
        participant.typed_name = rng.choice(SPELLINGS[participant.name])
    if rng.random() < 0.2:
        participant.rename_files()
    if rng.random() < 0.2:
        world.change_time_zone()
    command = getattr(participant, "comes_back_with", None)
    if command is None or rng.random() < 0.2:
        command = f"join {rng.choice(_hosts(world) or world.participants).ip}"
    elif rng.random() < 0.2:
        command = "join"
    participant.start(command)


def _come(world, rng):
    if absent := [each for each in world.participants if not each.is_running]:
        _start_again(world, rng.choice(absent), rng)


def _sleep(world, rng):
    if sleeper := _someone(world, rng):
        seconds = rng.choice((3, 10, 25, 40))
        world.note(f"{sleeper.name} sleeps for {seconds} s")
        sleeper.computer.is_asleep = True
        asyncio.get_running_loop().call_later(seconds, sleeper.computer.wake)


def _cut(world, rng):
    out, back = rng.choice(((True, True), (True, True), (True, False), (False, True)))
    world.cut(rng.sample(world.participants, rng.choice((1, 1, 2))), out=out, back=back)


def _split(world, rng):
    """A guest is cut off and goes on at once. The others pause, end the match, or play on."""
    guests = [person for person in world.people if person.session and not person.session.host]
    if not guests:
        return
    guest, owners = rng.choice(guests), _owners(world)
    session = guest.session
    world.cut([guest])
    guest.type("continue", 4.5, lambda: session.host_change.can_continue)
    guest.type("resume", 6)
    for owner in (each for each in owners if each is not guest):
        if (chance := rng.random()) < 0.3:
            owner.confirm("stop", 1)
        elif chance < 0.6:
            owner.type("pause", rng.choice((1, 8)))
            owner.type("resume", 25)


def _hand_over(world, rng):
    for host in world.people:
        if host.session and (heirs := host.session.host_change.heirs):
            host.type(f"{rng.choice(('handover', 'handover-later'))} {rng.choice(heirs)}")


def _end(world, rng):
    """At one of the tables. A rematch often follows."""
    if owners := _owners(world):
        owner = rng.choice(owners)
        owner.confirm("stop")
        if rng.random() < 0.6:
            owner.confirm("start", rng.choice((1, 10)))


def _go_home(world, rng):
    if present := [person for person in world.people if person.session]:
        rng.choice(present).quit()


_MISHAPS = {
    _kill: 5,
    _come: 3,
    _sleep: 3,
    _cut: 3,
    _split: 3,
    lambda world, rng: world.heal(): 2,
    _hand_over: 4,
    _end: 4,
    _go_home: 1,
}


def main(evenings, first_seed="0", fault=None):
    counts, failed = Counter(), []
    gc.freeze()
    gc.set_threshold(100_000)  # looking for cycles any sooner takes a good part of the time
    for seed in range(int(first_seed), int(first_seed) + int(evenings)):
        if counts["evenings"] and counts["evenings"] % _EVENINGS_BETWEEN_REPORTS == 0:
            print(f"{len(failed)} broke the rule so far. In all: {dict(counts)}", flush=True)
        counts["evenings"] += 1
        with OLD_FAULTS[fault]() if fault else nullcontext():
            world = simulate(random_evening, seed)
        counts += world.referee.counts
        if int(evenings) == 1:
            print("\n".join(world.story))
        if violations := world.referee.violations:
            failed.append(seed)
            print(f"seed {seed}: {violations[0][:300]}", flush=True)
    print(f"{len(failed)} of {evenings} evenings broke the rule. In all: {dict(counts)}")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main(*sys.argv[1:])
