"""Prints each public name and member, such as "president.Match.play", with its parameters.

Its argument is a server's address, as some members exist only on an instance.
"""

import asyncio
import importlib.util
import inspect
import json
import pkgutil
import sys
from random import Random

import president
import president.client
from president import IllegalPlay, Match, Rules
from president.client import ConnectionEnded, connect

# Of these modules, the docs show only a few names.
NAMES = (
    "president.bots.at_random",
    "president.bots.lowest",
    "president.bots.normal",
    "president.bots.expert.expert",
    "president.cards.unpack",
)
LEARNING_NAMES = (
    "president.env.env",
    "president.env.ACTIONS",
    "president.env.action_of",
    "president.env.observation_of",
)


async def instances(address):
    match = Match(Rules(), 4)
    deal = match.shuffle(Random(1))
    round = match.start_round(deal)
    view = round.view(round.turn)
    found = [match, deal, round, view, view.position, view.moves[0]]
    try:
        view.check([])
    except IllegalPlay as error:
        found.append(error)
    try:
        await connect(address, token="forged")
    except ConnectionEnded as error:
        found.append(error)
    async with await connect(address) as client:
        found.append(client)
    return {type(instance): instance for instance in found}


def parameters(value):
    """None if it cannot be called."""
    try:
        signature = inspect.signature(value)
    except (TypeError, ValueError):
        return None
    return {
        name: {
            "position": index if p.kind <= p.POSITIONAL_OR_KEYWORD else None,
            "by_name": p.kind != p.POSITIONAL_ONLY,
            "required": p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD),
            "default": p.default if isinstance(p.default, int | float | str | None) else "other",
        }
        for index, (name, p) in enumerate(signature.parameters.items())
    }


def main(address):
    samples = asyncio.run(instances(address))
    names = NAMES + LEARNING_NAMES if importlib.util.find_spec("pettingzoo") else NAMES
    values = {name: pkgutil.resolve_name(name) for name in names}
    for module in (president, president.client):
        values |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for name, value in list(values.items()):
        if isinstance(value, type):
            for member in dir(samples.get(value, value)):
                if not member.startswith("_"):
                    values[f"{name}.{member}"] = getattr(value, member, None)
    print(json.dumps({name: parameters(value) for name, value in values.items()}))


main(*sys.argv[1:])
