"""One simulated evening: the real roles, tables and files, on a fake network and clock."""

import asyncio
import logging
import os
import random
import secrets
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from traceback import format_exception
from unittest.mock import patch

from msgspec import structs

from president import match
from president.cards import sort_cards
from president.client.seats.tickets import HeldTicket
from president.client.ui.session.table_session import TableSession
from president.evening import visit
from president.protocol.checkpoint import TableSettings
from president.server.table import changes, game, services
from president.server.table.table import Table
from tests.support.evening.fake_network import Lan
from tests.support.evening.people import Person, Server
from tests.support.evening.referee import Referee
from tests.support.evening.virtual_loop import PROCESS, VirtualLoop

_CARDS_IN_A_HAND = 3  # so that an evening has many rounds, and few moves
_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
_ZONES = ("UTC0", "CET-1", "PST8", "NPT-5:45", "NZDT-13")
_DAY = 86400


def _read_time_zone():
    if hasattr(time, "tzset"):  # Windows keeps its own
        time.tzset()


class World:
    def __init__(self, seed, folder, is_scripted):
        self.rng, self.is_scripted = random.Random(seed), is_scripted
        self.lan = Lan(self.rng, has_mdns=self.rng.random() < 0.5)
        self.settings = TableSettings(bots="lowest", pace=0.1, grace=3.0, turn_time=8.0)
        self.referee = Referee(self.note)
        self.participants, self.programs, self.story = [], [], []
        self._folder, self._numbers = folder, count()
        self.days_gone = 0

    def note(self, text):
        self.story.append(f"{time.monotonic() - 1000:7.2f} {text}")

    def new_folder(self):
        (folder := self._folder / str(next(self._numbers))).mkdir()
        return folder

    def add(self, kind, name):
        self.participants.append(kind(self, name, f"10.0.0.{len(self.participants) + 1}"))
        return self.participants[-1]

    @property
    def people(self):
        return [each for each in self.participants if isinstance(each, Person)]

    def cut(self, group, *, out=True, back=True):
        """Cut these participants off from all the others, in either direction or in both."""
        self.note(f"cut off (out: {out}, back: {back}): {[each.name for each in group]}")
        for inside in group:
            for outside in (each for each in self.participants if each not in group):
                if out:
                    self.lan.cuts.add((inside.ip, outside.ip))
                if back:
                    self.lan.cuts.add((outside.ip, inside.ip))

    def heal(self):
        self.note("the network heals")
        self.lan.cuts.clear()

    def change_time_zone(self):
        os.environ["TZ"] = zone = self.rng.choice([z for z in _ZONES if z != os.environ["TZ"]])
        self.note(f"the time zone is {zone}")
        _read_time_zone()

    def kill(self, participant, power_too=False):
        self.note(f"{participant.name} is killed (power too: {power_too})")
        participant.kill(power_too)
        if isinstance(participant, Person):
            self.referee.check_files(participant, participant.folder)

    async def until(self, condition, within=120):
        async with asyncio.timeout(within):
            while not condition():
                await asyncio.sleep(0.05)

    async def finish(self):
        for participant in self.participants:
            if participant.is_running:
                self.kill(participant)
            elif isinstance(participant, Person):
                self.referee.check_files(participant, participant.folder)
        for result in await asyncio.gather(*self.programs, return_exceptions=True):
            if isinstance(result, Exception):
                self.referee.require(False, f"crash: {''.join(format_exception(result)[-3:])}")
        for participant in self.participants:
            if isinstance(participant, Person | Server):
                await self.referee.check_history(participant)


def _watched(world):
    """The patches by which the referee sees tables and sessions."""
    referee, save, restore, move = world.referee, Table.save, Table.restore, Table.move
    leave, apply, end_match = HeldTicket.leave, game.Game.apply, changes.end_match

    def saving(table, **options):
        referee.table_saved(table)
        save(table, **options)

    def restoring(table, *arguments):
        restore(table, *arguments)
        referee.table_saved(table)

    def moving(table, news):
        hosts = [person for person in world.people if person.computer is PROCESS.get()]
        referee.table_moves(table, news, by_choice=any(host.has_chosen for host in hosts))
        for host in hosts:
            host.has_chosen = False
        move(table, news)

    def applying(played, seat, cards, mover):
        if not PROCESS.get().is_killed:
            referee.truth.moved(played.record, seat, by_bot=mover is None)
        apply(played, seat, cards, mover)

    def ending(table):
        if not PROCESS.get().is_killed:
            referee.truth.ended(table.company, sum(bool(p.link) for p in table.attendance.seated))
        end_match(table)

    async def leaving(held):
        for person in world.people:
            if person.computer is PROCESS.get():
                person.knows, person.was_told = [], set()
        await leave(held)

    class WatchedSession(TableSession):
        def __init__(self, client, terminal, *rest):
            super().__init__(client, terminal, *rest)
            terminal.session = self
            if client.welcome.table is None:
                terminal.person.has_agreed = True  # they have typed this table's address
            self._witness(client.table.state)

        def take(self, message):
            self._witness(message)
            super().take(message)

        def _witness(self, message):
            if not self.terminal.computer.is_killed:
                self.terminal.person.witness(self.client, message)

    return [
        patch.multiple(Table, save=saving, restore=restoring, move=moving),
        patch.object(game.Game, "apply", applying),
        patch.object(changes, "end_match", ending),
        patch.object(HeldTicket, "leave", leaving),
        patch.object(visit, "TableSession", WatchedSession),
    ]


def _repeatable(world, loop, rng):
    """The patches that take the real clock, chance and disk out, and make the hands short."""

    def short_deal(rules, roles, number, chance):
        deal, opening = match.shuffle(rules, roles, number, chance), rules.opener_card(number)

        def shortened(hand):
            mixed = sorted(rng.sample(hand, len(hand)), key=lambda card: card != opening)
            return tuple(sort_cards(mixed[:_CARDS_IN_A_HAND]))

        return structs.replace(deal, hands=tuple(map(shortened, deal.hands)))

    def now():
        return 1.8e9 + world.days_gone * _DAY + loop.time()

    random.seed(rng.random())
    return [
        patch.multiple(time, monotonic=loop.time, time=now),
        patch.dict(os.environ, TZ=_ZONES[0]),
        patch.object(secrets, "token_hex", lambda size: rng.randbytes(size).hex()),
        patch.object(game, "SystemShuffler", lambda: rng),
        patch.object(services, "shuffle", short_deal),
        patch.object(match, "is_whole_deck", lambda *_: True),
        patch.object(os, "fsync", lambda descriptor: None),
    ]


def simulate(script, seed, *, is_scripted=False):
    """The world after `script(world)`. Its referee has the violations, crashes included."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=_MEMORY)))
        world, loop = World(seed, folder, is_scripted), VirtualLoop()
        stack.callback(_read_time_zone)
        for each in (*_repeatable(world, loop, random.Random(f"chance {seed}")), *_watched(world)):
            stack.enter_context(each)
        _read_time_zone()
        logging.disable(logging.WARNING)
        stack.callback(logging.disable, logging.NOTSET)
        loop.set_exception_handler(
            lambda _, details: world.referee.require(False, f"crash: {details}")
        )

        async def evening():
            try:
                await script(world)
            finally:
                await world.finish()

        try:
            loop.run_until_complete(evening())
            while left := asyncio.all_tasks(loop):
                for task in left:
                    task.cancel()
                loop.run_until_complete(asyncio.wait(left))
        finally:
            loop.close()
    return world
