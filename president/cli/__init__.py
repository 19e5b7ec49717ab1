"""The `president` command. Each subcommand is imported only when it runs, to start fast."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click

from president.cli.bug_log import BUG_LOG
from president.cli.click_texts import TranslatedContext, translated_errors
from president.cli.closed_pipes import reporting_a_closed_pipe
from president.cli.file_arguments import expand_file_arguments
from president.cli.options import HELP_WORDS, PlayerOptions, parameters
from president.system.imports import no_garbage_collection

# In the order that --help lists them.
_COMMANDS = (
    "learn",
    "solo",
    "practice",
    "host",
    "join",
    "serve",
    "history",
    "replay",
    "bot",
    "arena",
    "tournament",
    "pipe",
)


class _LazyGroup(click.Group):
    context_class = TranslatedContext

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with translated_errors():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with translated_errors():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """click's own would import every command, for the line that describes it."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, HELP_WORDS(f"about.{name}")) for name in _COMMANDS])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # it knows no names to suggest
            raise click.NoSuchCommand(error.command_name, None, _COMMANDS, ctx) from None

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        with no_garbage_collection():
            module = importlib.import_module(f"{__name__}.{cmd_name.replace('solo', 'host')}")
        command: click.Command = getattr(module, f"{cmd_name}_command", None) or module.command
        command.short_help = HELP_WORDS(f"about.{cmd_name}")
        command.context_class = TranslatedContext
        expand_file_arguments(command)
        return command


@click.group(
    cls=_LazyGroup,
    params=parameters(PlayerOptions),
    help=HELP_WORDS("about.president"),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="president-lan", help=HELP_WORDS("flag.version"))
@click.pass_context
def president(ctx: click.Context, /, **given: Any) -> None:
    if ctx.invoked_subcommand:
        # So that `president --lang fr solo` means what it says.
        ctx.default_map = {ctx.invoked_subcommand: {k: v for k, v in given.items() if v}}
        return
    # Like a subcommand, the home screen is imported only when it runs: it needs most of them.
    with no_garbage_collection():
        from president.cli.home import home
        from president.cli.terminal_command import run_in_terminal

    run_in_terminal(home, PlayerOptions(**given))


def main() -> None:
    gc.set_threshold(10_000)  # the game makes many objects, and few cycles
    atexit.register(gc.freeze)  # what is left at the end need not be collected
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.stdout, sys.stderr = map(reporting_a_closed_pipe, (sys.stdout, sys.stderr))
    with BUG_LOG.watching():
        # On Windows, click would rewrite the $, %, ~, * and ? of passwords and names.
        president(prog_name="president", windows_expand_args=False)
