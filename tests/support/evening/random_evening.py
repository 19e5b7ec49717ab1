"""An evening of random mishaps, after which the network heals.

Run many with: python -m tests.support.evening.random_evening COUNT [FIRST_SEED [FAULT_TO_PUT_BACK]]
"""

import asyncio
import sys
from collections import Counter
from contextlib import nullcontext

from msgspec import structs

from tests.support.evening.old_faults import OLD_FAULTS
from tests.support.evening.people import Bot, Caller, Person, Server
from tests.support.evening.world import simulate

_NAMES = ("Ana", "Ben", "Cléo", "Dan", "Eve", "Fred")
_LOSSES = (
    ("journals",),
    ("journals", "seats", "checkpoints"),
    ("journals", "seats", "checkpoints", "matches", "ssh"),
)
_TIME_TO_SETTLE = 25


async def random_evening(world):
    rng = world.rng
    host = world.add(Server if rng.random() < 0.2 else Person, _NAMES[0])
    kinds = [Person, *rng.choices((Person, Bot, Caller), (4, 1, 2), k=rng.randint(1, 4))]
    guests = [world.add(kind, name) for kind, name in zip(kinds, _NAMES[1:], strict=False)]
    if len(guests) > 2 and rng.random() < 0.4:
        guests.pop()  # a latecomer
    world.settings = structs.replace(
        world.settings, start_at=len(guests) + isinstance(host, Person)
    )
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


def _hand_over(world, rng):
    for host in world.people:
        if host.session and (heirs := host.session.host_change.heirs):
            host.type(f"{rng.choice(('handover', 'handover-later'))} {rng.choice(heirs)}")


def _rematch(world, rng):
    for owner in world.people:
        if owner.session and owner.session.table.is_owner:
            owner.confirm("stop")
            owner.confirm("start", rng.choice((1, 10)))
            return


_MISHAPS = {
    _kill: 5,
    _come: 3,
    _sleep: 3,
    _cut: 4,
    lambda world, rng: world.heal(): 2,
    _hand_over: 4,
    _rematch: 1,
}


def main(evenings, first_seed="0", fault=None):
    counts, failed = Counter(), []
    for seed in range(int(first_seed), int(first_seed) + int(evenings)):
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
