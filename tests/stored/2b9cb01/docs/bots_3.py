import asyncio
import sys

from president import RoundOver
from president.client import MatchOver, Turn, connect


async def main(address):
    async with await connect(address, name="Script") as client:
        await client.join()
        await client.chat("Bonne chance !")
        await client.start()
        async for message in client:
            if isinstance(message, Turn):
                await client.play(client.view.legal[0])
            elif isinstance(message, RoundOver):
                print("Scores:", message.scores)
            elif isinstance(message, MatchOver):
                await client.leave()


asyncio.run(main(sys.argv[1]))
