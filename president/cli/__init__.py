"""The `president` command. Each subcommand is imported only when it runs, to start fast."""

import importlib
import io
import sys

import click

# name: module, in the order that --help lists them
_COMMANDS = {
    "solo": "solo",
    "host": "host",
    "join": "join",
    "serve": "serve",
    "replay": "replay",
    "bot": "bot",
    "arena": "arena",
    "pipe": "pipe",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="president-lan")
@click.pass_context
def president(ctx: click.Context) -> None:
    """Président, the French shedding game. With no command: the home screen."""


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    president(prog_name="president")
