"""The seats of `host --bot` and `solo --bot`, which are played within the host's own process."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from president.botkit.faults import in_one_line
from president.botkit.loading import BotLoadError, BotSpec
from president.botkit.process import BotProcess
from president.client.bot.seat import BotSeat
from president.client.bot.supervisor import Supervisor
from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.link.reconnecting import Locate
from president.protocol.text import clean
from president.system.tasks import log_bug, spawn, stopping_at_bugs


@asynccontextmanager
async def seated_bot(
    spec: BotSpec, locate: Locate, data_dir: Path, slot: int, tell: Callable[..., object]
) -> AsyncIterator[None]:
    """Run one of the host's `--bot` seats. It loads and sits in the background, and keeps its seat.

    `tell(key, **details)` hears of each match's first fault, and of a stop. All else goes to a
    log: OSError if that cannot be opened.
    """
    path = data_dir / f"bot-{slot}.log"

    def say(text: str, end: str = "\n") -> None:
        with suppress(OSError, ValueError):  # a full disk must not stop the bot
            log.write(f"{text}{end}".encode(errors="backslashreplace"))

    async def play() -> None:
        try:
            process = BotProcess(spec, on_output=partial(say, end=""))
            async with stopping_at_bugs(), aclosing(process):
                bot = Supervisor(process, data_dir, None, say)
                bot.on_first_fault = partial(tell, "cli.bot_fault", bot=spec.text, log=path)
                await bot.load()
                client = await Client.open(locate, spec.player_name, bot=True)
                async with client:
                    await BotSeat(client, bot, say).play(await client.join(), rematches=True)
        except Exception as error:  # whatever ends this seat, the host's game goes on
            if not isinstance(error, BotLoadError | ConnectionEnded | OSError):
                log_bug(error)
            text = str(error) or repr(error)
            say(text)
            tell("cli.bot_stopped", bot=spec.text, why=clean(in_one_line(text), 200), log=path)

    with path.open("wb", buffering=0) as log:
        playing = spawn(play())
        try:
            yield
        finally:
            playing.cancel()
            await asyncio.wait([playing])
