"""Bot files at the host's table: each is an ordinary client, in a process of its own."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from president.cli.options import BadFlag, Player, Problem
from president.protocol.address import Address
from president.protocol.text import clean

# How `president bot` begins the report of a match's first fault.
_FIRST_FAULT = b"Fault 1 ("
_TAIL_BYTES = 1024


def check_names(specs: tuple[str, ...]) -> None:
    from president.botkit.loading import BotLoadError, parse_spec  # most games have no bot

    try:
        for spec in specs:
            parse_spec(spec)
    except BotLoadError as error:
        raise BadFlag(str(error)) from None


@asynccontextmanager
async def seated_bot(
    spec: str, slot: int, token: str, address: Address, player: Player
) -> AsyncIterator[None]:
    """What it prints goes to a log, and the player is told when it fails or stops."""
    if address.host in ("::", "0.0.0.0"):
        address = Address("127.0.0.1", address.port)
    words, path = player.words, player.data_dir / f"bot-{slot}.log"
    try:
        log = path.open("wb", buffering=0)
    except OSError as error:
        raise Problem(words("warn.cannot_write", path, words.os_error(error))) from None
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "president", "bot", spec, str(address), "--attached"),
        *("--data-dir", player.data_dir),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env=os.environ | {"PRESIDENT_TOKEN": token},
    )

    async def follow() -> None:
        assert process.stdout
        tail = b""
        while output := await process.stdout.read(65536):
            with suppress(OSError):  # a full disk must not stop the bot
                log.write(output)
            if _FIRST_FAULT in tail[1 - len(_FIRST_FAULT) :] + output:
                player.warn(words("cli.bot_fault", bot=spec, log=path))
            tail = (tail + output)[-_TAIL_BYTES:]
        last = "".join(tail.decode(errors="replace").strip().splitlines()[-1:])
        player.warn(words("cli.bot_stopped", bot=spec, why=clean(last, 200), log=path))

    following = asyncio.create_task(follow())
    try:
        yield
    finally:
        following.cancel()
        await asyncio.wait([following])
        with suppress(ProcessLookupError):
            process.kill()
        # Its own worker may hold the pipe open for a moment longer.
        with suppress(TimeoutError):
            await asyncio.wait_for(process.communicate(), 2)
        log.close()
