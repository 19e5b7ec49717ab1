"""The `president` command. Each subcommand is imported only when it runs, to start fast."""

import importlib
import io
import sys
from typing import Any

import click

from president.cli.options import EARLY, Player, no_announce, player_flags
from president.client.ui.words import catalog

# In the order that --help lists them.
_COMMANDS = ("solo", "host", "join", "serve", "replay", "bot", "arena", "pipe")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        command.short_help = EARLY(f"about.{cmd_name}")
        return command


@click.group(
    cls=_LazyGroup,
    help=EARLY("about.president"),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="president-lan", help=EARLY("flag.version"))
@player_flags
@no_announce
@click.pass_context
def president(ctx: click.Context, /, **given: Any) -> None:
    if ctx.invoked_subcommand:
        # So that `president --lang fr solo` means what it says.
        ctx.default_map = {ctx.invoked_subcommand: {k: v for k, v in given.items() if v}}
        return
    from president.cli.home import home
    from president.cli.running import run

    run(home(given, Player.from_flags(given)))


def _translate_click() -> None:
    """Click words its help and errors through gettext: lend it our texts instead of a .mo file."""
    texts = {
        key.removeprefix("click."): text
        for key, text in catalog(EARLY.language).items()
        if key.startswith("click.")
    }

    def translate(text: str) -> str:
        return texts.get(text, text)

    for module in (click.core, click.decorators, click.exceptions, click.formatting, click.parser):
        vars(module).update(
            _=translate, ngettext=lambda one, many, n: translate(one if n == 1 else many)
        )


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    _translate_click()
    president(prog_name="president")
