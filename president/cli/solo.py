"""`president solo`: against bots at once."""

from typing import Any

import click

from president.cli.host import bot_flag, play_at_home
from president.cli.hosting import table_flags
from president.cli.options import EARLY, Player, player_flags
from president.cli.running import run


@click.command("solo", help=EARLY("about.solo"))
@table_flags
@bot_flag
@player_flags
# Accepted so that one set of flags serves every command. Solo never listens or announces.
@click.option("--no-announce", is_flag=True, hidden=True)
@click.option("--bind", hidden=True)
@click.option("--port", hidden=True)
def command(**given: Any) -> None:
    run(play_at_home(given, Player.from_flags(given), solo=True))
