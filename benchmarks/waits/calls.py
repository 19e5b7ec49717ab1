"""The library's calls, as the docs show them. It prints one's seconds, and its seconds of CPU.

python calls.py NAME SIZE SEED ARGUMENT

Any checkout's Python runs this file, so each call imports what it needs: an older one lacks some.
"""

import asyncio
import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from president import Match, Rules, View
from president.bots import normal


@contextmanager
def timed() -> Iterator[None]:
    began, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    print(time.perf_counter() - began, sum(os.times()[:4]) - cpu)


def views_of_play() -> Iterator[View]:
    """The view at each move of a match between four `normal` bots."""
    match, rng = Match(Rules(), 4), random.Random(random.random())
    while True:
        round = match.start_round(match.shuffle(rng))
        while not round.over:
            yield round.view(round.turn)
            match.play(round.turn, normal(round.view(round.turn)))


def match(moves: int, _: str) -> None:
    with timed():
        for _view in islice(views_of_play(), moves):
            pass


def sample(samples: int, _: str) -> None:
    views = list(islice(views_of_play(), samples // 50))
    with timed():
        for view in views:
            for _sample in range(50):
                view.sample()


def playout(playouts: int, _: str) -> None:
    positions = [view.sample() for view in islice(views_of_play(), playouts // 50)]
    rng = random.Random(random.random())
    with timed():
        for position in positions:
            for _playout in range(50):
                position.copy().playout(rng)


def environment(steps: int, _: str) -> None:
    from president.env import env

    table = env()
    with timed():
        while steps:
            table.reset(seed=random.getrandbits(32))
            for _agent in table.agent_iter(steps):
                seen, _reward, terminated, _truncated, _info = table.last()
                table.step(None if terminated else random.choice(seen["action_mask"].nonzero()[0]))
                steps -= 1


def view_at(rounds: int, file: str) -> None:
    from president import replay

    with timed():
        replay.view_at(file, round=rounds, move=10)


def arena_run(deals: int, _: str) -> None:
    from president.arena import run

    with timed():
        run(["normal", "lowest"], deals=deals, seed=random.getrandbits(32))


def client(_: int, address: str) -> None:
    from president.client import MatchOver, Turn, connect

    async def play() -> None:
        async with await connect(address, name="Script") as script:
            await script.join()
            await script.start()
            async for message in script:
                if isinstance(message, Turn):
                    await script.play(script.view.legal[0])
                elif isinstance(message, MatchOver):
                    await script.leave()

    with timed():
        asyncio.run(play())


if __name__ == "__main__":
    name, size, seed, argument = sys.argv[1:]
    random.seed(seed)
    globals()[name](int(size), argument)
