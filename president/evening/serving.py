"""A server with no screen, which prints its address, its invitation and each match's result."""

import asyncio
from contextlib import suppress

from msgspec import structs

from president.client.ui.narration.invitation import Invitation
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.evening.computer import Computer
from president.evening.hosting import FromJournal, Hosting, HostingConfig
from president.scores.match_standings import match_standings
from president.scores.sheet import Row, Sheet


def _result(table: str, sheet: Sheet, words: Words) -> str:
    def describe(row: Row) -> str:
        if not row.stand_in_moves:
            return f"{row.name} {row.points}"
        stood_in = words("cli.stood_in", n=row.stand_in_moves, moves=row.moves)
        return f"{row.name} {row.points} ({stood_in})"

    rows = [standing.row for standing in match_standings(sheet) if standing.row.rounds]
    rounds, totals = words.count("replay.rounds", sheet.round), ", ".join(map(describe, rows))
    return words("cli.result", table=table, rounds=rounds, totals=totals or "-")


async def serve(config: HostingConfig, computer: Computer, terminal: Terminal) -> None:
    """Run a server with nobody at its keyboard, until cancelled."""
    words, loop = terminal.words, asyncio.get_running_loop()

    def print_result(table: str, sheet: Sheet) -> None:
        with suppress(OSError):  # a script may have closed our output once it had the port
            terminal.write(_result(table, sheet, words))

    def on_result(table: str, sheet: Sheet) -> None:
        loop.call_soon_threadsafe(print_result, table, sheet)

    def invite(invitation: Invitation) -> None:
        terminal.write(
            "\n".join([*invitation.lines(words), *invitation.details(words)]), aside=True
        )

    config = structs.replace(config, on_result=on_result)
    async with Hosting(config, FromJournal(), computer) as hosting:
        await hosting.open_doors()
        terminal.write(f"listening on {hosting.bound_to}")
        invite(hosting.invitation)
        if advice := hosting.invitation.advice(words):
            terminal.warn(advice)
        if hosting.resumed_tables:
            terminal.write(words.count("cli.resumed", hosting.resumed_tables), aside=True)
        if hosting.kept_its_password:
            terminal.write(words("cli.kept_password"), aside=True)
        async for invitation in hosting.invitations():
            invite(invitation)
