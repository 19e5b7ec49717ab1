"""A guest's first step at a server: a seat, or a place to watch from."""

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.ui.faces import YES_OR_NO, choose
from president.client.ui.terminal.terminal import Terminal
from president.protocol import limits
from president.protocol.text import clean


async def sit_down(
    client: Client, terminal: Terminal, name: str, table: str | None, watch: bool
) -> None:
    words = terminal.words
    renamed = client.table.name != clean(name, limits.NAME_CHARS)
    if renamed and not watch and client.welcome.table is None:
        # Our name is taken, perhaps by ourselves on a laptop that died. Look before sitting.
        await client.join(table, watch=True)
        if client.table.name in client.table.claims:
            return
    try:
        await client.join(table, watch=watch)
    except ConnectionEnded as error:
        if error.code != "table_full" or watch or not terminal.interactive:
            raise
        answers = [words("list.watch"), words("menu.no")]
        if await choose(terminal, words("list.full"), answers, YES_OR_NO):
            raise ConnectionEnded("no_seat", "") from None
        await client.join(table, watch=True)
