"""The person at this computer: their terminal, their files and their seats."""

from pathlib import Path

from msgspec import Struct

from president.client.seats.held_seats import HeldSeats
from president.client.seats.tickets import Ticket
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.evening.computer import Computer
from president.protocol.text import clean
from president.system.command_line import shell_command


class CannotPlay(Exception):
    """The command cannot go on. The message is one sentence that says what to do."""


class LocalPlayer(Struct, frozen=True):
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

    def seats(self, name: str | None = None, *, address_was_typed: bool = False) -> HeldSeats:
        """The seats that this computer holds under that name, or under any."""
        folded, terminal = clean(name or "", 64).casefold(), self.terminal

        def has_name(ticket: Ticket) -> bool:
            return folded in ("", ticket.name.casefold(), ticket.seated_as.casefold())

        return HeldSeats(
            self.computer,
            self.data_dir,
            has_name,
            terminal.not_utf8,
            terminal.cannot_write,
            address_was_typed=address_was_typed,
        )
