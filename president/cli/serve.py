"""`president serve`: the server with no screen."""

from president.cli.options import FolderOptions, NetworkOptions, TableOptions, flag, options_class
from president.cli.table_command import table_command
from president.cli.table_flags import listening, table_settings
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.evening import serving
from president.evening.computer import Computer
from president.evening.hosting import HostingConfig
from president.rules import Rules


@options_class
class ServeOptions(FolderOptions, NetworkOptions, TableOptions):
    """The flags of `serve`."""

    fixed: bool = flag(is_flag=True)


async def serve(options: ServeOptions, terminal: ProcessTerminal) -> None:
    config = HostingConfig(
        table_settings(options, Rules(), terminal.words, fixed=options.fixed),
        terminal.data_dir,
        listening=listening(options),
        password=options.password,
        language=terminal.words.language,
    )
    await serving.serve(config, Computer(use_mdns=not options.no_announce), terminal)


command = table_command("serve", ServeOptions, serve)
