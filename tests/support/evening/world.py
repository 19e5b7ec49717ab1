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

from president import match
from president.client.seats.tickets import HeldTicket
from president.client.ui.session.table_session import TableSession
from president.evening import visit
from president.protocol.checkpoint import TableSettings
from president.server.table import game, services
from president.server.table.table import Table
from tests.support.evening.fake_network import Lan
from tests.support.evening.people import Person
from tests.support.evening.referee import Referee
from tests.support.evening.virtual_loop import PROCESS, VirtualLoop

_CARDS_IN_A_HAND = 3  # so that an evening has many rounds, and few moves
_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


class World:
    def __init__(self, seed, folder, is_scripted):
        self.rng, self.is_scripted = random.Random(seed), is_scripted
        self.lan = Lan(self.rng, has_mdns=self.rng.random() < 0.5)
        self.settings = TableSettings(bots="lowest", pace=0.1, grace=3.0, turn_time=8.0)
        self.referee = Referee(self.note)
        self.participants, self.programs, self.story = [], [], []
        self._folder, self._numbers = folder, count()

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


def _watched(world):
    """The patches by which the referee sees tables and sessions."""
    referee, save, restore, move = world.referee, Table.save, Table.restore, Table.move
    leave = HeldTicket.leave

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
        patch.object(HeldTicket, "leave", leaving),
        patch.object(visit, "TableSession", WatchedSession),
    ]


def _repeatable(loop, rng):
    """The patches that take the real clock, chance and disk out, and make the hands short."""

    def short_deal(*arguments):
        deal = match.shuffle(*arguments)
        hands = (sorted(rng.sample(range(len(hand)), _CARDS_IN_A_HAND)) for hand in deal.hands)
        short = (tuple(hand[i] for i in kept) for hand, kept in zip(deal.hands, hands, strict=True))
        return match.Deal(tuple(short), deal.leader)

    random.seed(rng.random())
    return [
        patch.multiple(time, monotonic=loop.time, time=lambda: 1.8e9 + loop.time()),
        patch.object(secrets, "token_hex", lambda size: rng.randbytes(size).hex()),
        patch.object(game, "SystemRandom", lambda: rng),
        patch.object(services, "shuffle", short_deal),
        patch.object(match, "is_whole_deck", lambda *_: True),
        patch.object(os, "fsync", lambda descriptor: None),
    ]


def simulate(script, seed, *, is_scripted=False):
    """The world after `script(world)`. Its referee has the violations, crashes included."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=_MEMORY)))
        world, loop = World(seed, folder, is_scripted), VirtualLoop()
        for each in (*_repeatable(loop, random.Random(f"chance {seed}")), *_watched(world)):
            stack.enter_context(each)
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
