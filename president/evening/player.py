"""One player's means for an evening: their terminal, their computer, and their way back."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from president.client.link.reconnecting import Destination
from president.client.seats.tickets import HeldTicket
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.evening.computer import Computer
from president.system.command_line import shell_command


class CannotPlay(Exception):
    """The command cannot go on. The message is one sentence that says what to do."""


@dataclass(frozen=True)
class LocalPlayer:
    """The person at this computer. `flags` are those that a command needs to come back here."""

    terminal: Terminal
    computer: Computer
    data_dir: Path
    flags: tuple[str, ...] = ()

    @property
    def words(self) -> Words:
        return self.terminal.words

    def command(self, *start: str) -> str:
        return shell_command([*start, *self.flags])

    def hold(self, held: HeldTicket | None = None) -> HeldTicket:
        """That ticket, or a new one, with the player warned if it cannot be written."""
        held = held or HeldTicket.new(self.data_dir)
        held.cannot_write = self.terminal.cannot_write
        return held


class Directions:
    """Hands a client the destinations that the roles find. `wanted` is set while it waits."""

    def __init__(self, first: Destination) -> None:
        self.wanted = asyncio.Event()
        self._next: asyncio.Queue[Destination] = asyncio.Queue()
        self.give(first)

    def give(self, destination: Destination) -> None:
        self.wanted.clear()
        self._next.put_nowait(destination)

    async def locate(self) -> Destination:
        if self._next.empty():
            self.wanted.set()
        return await self._next.get()
