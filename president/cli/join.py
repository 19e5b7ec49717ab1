"""`president join`: find the table, take a seat or get it back, and play."""

from president.cli.options import PlayerOptions, argument, flag, options_class, typed_address
from president.cli.table_command import local_player, table_command
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.evening.joining import JoinRequest, join_any, join_at


@options_class
class JoinOptions(PlayerOptions):
    """The address and the flags of `join`."""

    address: str | None = argument(required=False)
    watch: bool = flag(is_flag=True)
    table: str | None = flag("NAME")
    password: str | None = flag(envvar="PRESIDENT_PASSWORD")


async def join(options: JoinOptions, terminal: ProcessTerminal) -> None:
    player = local_player(options, terminal)
    request = JoinRequest(options.name, options.table, options.watch, options.password)
    if options.address is None:
        await join_any(player, request)
    else:
        address = typed_address(options.address, terminal.words)
        await join_at(player, address, request._replace(address_was_typed=True))


command = table_command("join", JoinOptions, join)
