"""`president serve`: the server with no screen."""

import asyncio
from typing import Any

import click

from president.cli import hosting
from president.cli.options import EARLY, Player, data_flags
from president.cli.running import run
from president.rules import Rules
from president.server.announce import reachable_at
from president.server.journal_files import open_journal


@click.command("serve", help=EARLY("about.serve"))
@hosting.table_flags
@hosting.network_flags
@data_flags
def command(**given: Any) -> None:
    run(_serve(given, Player.from_flags(given, remember=False)))


async def _serve(given: dict[str, Any], player: Player) -> None:
    settings = hosting.table_settings(given, player, Rules())
    with hosting.open_port(given, player) as port, open_journal(player.data_dir, "lan") as journal:
        async with hosting.serving(settings, journal, given["password"]) as server:
            kept_password = server.resume()
            address = server.listen(port)
            player.write(f"listening on {address}")
            for best in reachable_at(address)[:1]:
                player.write(player.words("room.invite", address=best.short), err=True)
            if resumed := len(server.lobby.tables):
                player.write(player.words.count("cli.resumed", resumed), err=True)
            if kept_password:
                player.write(player.words("cli.kept_password"), err=True)
            async with hosting.announced(server, address, not given["no_announce"]):
                await asyncio.Event().wait()
