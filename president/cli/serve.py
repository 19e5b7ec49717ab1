"""`president serve`: the server with no screen."""

from president.cli.options import FolderOptions, NetworkOptions, TableOptions, flag, options_class
from president.cli.running import terminal_command
from president.cli.table_flags import listening, table_settings
from president.client.ui.terminal.keyboard import Keyboard
from president.evening import serving
from president.evening.computer import Computer
from president.evening.hosting import HostingConfig
from president.rules import Rules


@options_class
class ServeOptions(FolderOptions, NetworkOptions, TableOptions):
    """The flags of `serve`."""

    fixed: bool = flag(is_flag=True)


async def serve(options: ServeOptions, keyboard: Keyboard) -> None:
    config = HostingConfig(
        table_settings(options, Rules(), keyboard.words, fixed=options.fixed),
        keyboard.data_dir,
        listening=listening(options),
        password=options.password,
        language=keyboard.words.language,
    )
    await serving.serve(config, Computer(use_mdns=not options.no_announce), keyboard)


command = terminal_command("serve", ServeOptions, serve)
