"""Keeps a bot's token on disk, so that after a kill the same command gets its seat back."""

import json
from pathlib import Path

from president.botkit.child import Say
from president.botkit.loading import BotSpec
from president.client.discovery import probe
from president.client.tickets import HeldTicket, Ticket
from president.protocol.address import Address
from president.protocol.limits import DEFAULT_TABLE
from president.protocol.messages import Welcome


class BotTicket:
    """That of one bot, under one name at one table. A copy that is running keeps its own locked."""

    def __init__(self, data_dir: Path, spec: BotSpec, name: str, table: str | None) -> None:
        # Apart from people's tickets, so that `president join` never offers one of these.
        self._folder = data_dir / "bots"
        self._held = HeldTicket.new(self._folder)
        which = [str(spec.file), spec.name, spec.command.words if spec.command else None]
        self._holder = json.dumps([*which, name, (table or DEFAULT_TABLE).casefold()])

    async def find(self, address: Address) -> str | None:
        """The token that a killed run left for this server."""
        free = HeldTicket.all_free(self._folder)
        try:
            own = {h: h.ticket for h in free if h.ticket and h.ticket.name == self._holder}
            host = await probe([address]) if own else None
            for held, ticket in own.items():
                is_here = ticket.address == str(address)
                if ticket.server == host.info.server if host else is_here:
                    self._held = held
                    return ticket.token
                if is_here:  # another game runs there now
                    held.discard()
            return None
        finally:
            for held in free:
                if held is not self._held:
                    held.release()

    def save(self, welcome: Welcome, address: Address, warn: Say) -> None:
        def cannot_write(_path: Path, error: OSError) -> None:
            warn(
                f"Its seat cannot be noted in {self._folder} ({error.strerror}), so a new run "
                "would not get it back: set --data-dir."
            )

        ticket = Ticket(
            server=welcome.server, address=str(address), name=self._holder, token=welcome.token
        )
        self._held.save(ticket, cannot_write)

    def discard(self) -> None:
        self._held.discard()

    def close(self) -> None:
        self._held.release()
