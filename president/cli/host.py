"""`president host`: the server and the host's own seat. `solo` is the same with no port open."""

from typing import TYPE_CHECKING

from president.cli.options import (
    BadFlag,
    NetworkOptions,
    PlayerOptions,
    TableOptions,
    flag,
    options_class,
)
from president.cli.table_command import local_player, table_command
from president.cli.table_flags import listening, table_settings
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.evening.hosting import HostingConfig
from president.evening.own_table import play_as_host, play_solo

if TYPE_CHECKING:
    from president.botkit.loading import BotSpec


@options_class
class _OwnSeatOptions(PlayerOptions, TableOptions):
    bot: tuple[str, ...] = flag("FILE", multiple=True)


@options_class
class SoloOptions(_OwnSeatOptions):
    """The flags of `solo`. It never listens, but accepts an address, as `host` does."""

    bind: str | None = flag(hidden=True)
    port: str | None = flag(hidden=True)
    no_ssh: bool = flag(is_flag=True, hidden=True)


@options_class
class HostOptions(NetworkOptions, _OwnSeatOptions):
    """The flags of `host`."""


async def solo(options: SoloOptions, terminal: ProcessTerminal) -> None:
    bots, rules = _bots(options, terminal), terminal.preferences.rules
    settings = table_settings(options, rules, terminal.words, start_at=1 + len(bots))
    config = HostingConfig(settings, terminal.data_dir, journal_kind="solo")
    await play_solo(local_player(options, terminal), config, bots, _command("solo", options))


async def host(
    options: HostOptions, terminal: ProcessTerminal, *, any_port: bool = False, anew: bool = False
) -> None:
    bots = _bots(options, terminal)
    config = HostingConfig(
        table_settings(options, terminal.preferences.rules, terminal.words),
        terminal.data_dir,
        listening=listening(options, or_any_port=any_port),
        password=options.password,
        language=terminal.words.language,
    )
    command = _command("host", options)
    if options.bind:
        command += ["--bind", options.bind]
    if options.port:
        command += ["--port", str(options.port)]
    if options.no_ssh:
        command.append("--no-ssh")
    await play_as_host(local_player(options, terminal), config, bots, command, anew=anew)


def _bots(options: _OwnSeatOptions, terminal: ProcessTerminal) -> list["BotSpec"]:
    if not options.bot:
        return []
    from president.botkit.loading import BotLoadError, parse_spec  # heavy, and only for --bot

    if len(options.bot) >= (options.seats or 8):
        raise BadFlag(terminal.words("cli.too_many_bots", n=len(options.bot)))
    try:
        return list(map(parse_spec, options.bot))
    except BotLoadError as error:
        raise BadFlag(str(error)) from None


def _command(name: str, options: _OwnSeatOptions) -> list[str]:
    """How the command that resumes this match begins."""
    return [name, *(word for bot in options.bot for word in ("--bot", bot))]


solo_command = table_command("solo", SoloOptions, solo)
host_command = table_command("host", HostOptions, host)
