"""Who sits where in the games of a deal, and under which names.

In every mode, each bot holds every hand of the deal, as often as it holds any other.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq

from president.arena.plan import Plan
from president.botkit.loading import BotSpec
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean, with_suffix

# Meetings are evened out within so many deals, so that any deal can be replayed at once.
_BLOCK = 100
_LONGEST_FILE_NAME = 255
_LEAST_KEPT = 5  # letters at the start of a name that is shortened in its middle
_WORD_START = re.compile(r"(?<=[\W_])[^\W_]")


def seatings(plan: Plan, deal: int) -> list[list[int]]:
    """The bots of each game, by seat."""
    if plan.mode == "tournament":
        block, index = divmod(deal - 1, _BLOCK)
        circle, steps = _block(plan, block)
        return [
            [circle[(game + step) % len(circle)] for step in steps[index]]
            for game in range(len(circle))
        ]
    # Rotation keeps neighbours, and who plays after whom matters: each deal draws an order.
    lineup = plan.lineup
    plan.rng("seating", deal).shuffle(lineup)
    games = [lineup[game:] + lineup[:game] for game in range(plan.seats)]
    if plan.mode == "baseline":
        candidate, baseline = 0, len(plan.bots) - 1
        games += [[baseline if bot == candidate else bot for bot in seated] for seated in games]
    return games


@lru_cache(maxsize=2)
def _block(plan: Plan, block: int) -> tuple[list[int], list[list[int]]]:
    """The entrants in a circle, and for each deal the seats' steps along it.

    A deal's games move those steps once round the circle. So two entrants meet as often as their
    distance occurs between two steps, and each step is chosen to use the rarest distances.
    """
    rng, circle = plan.rng("seating", block), plan.lineup
    rng.shuffle(circle)
    size = len(circle)
    met, followed = [0] * size, [0] * size

    def next_step(steps: list[int]) -> int:
        def cost(step: int) -> tuple[int, float]:
            meetings = sum(met[(step - earlier) % size] for earlier in steps)
            closing = followed[-step % size] if len(steps) == plan.seats - 1 else 0
            return meetings + followed[(step - steps[-1]) % size] + closing, rng.random()

        return min((step for step in range(size) if step not in steps), key=cost)

    deals = []
    for _ in range(_BLOCK):
        steps = [0]
        while len(steps) < plan.seats:
            step = next_step(steps)
            for earlier in steps:
                met[(step - earlier) % size] += 1
                met[(earlier - step) % size] += 1
            followed[(step - steps[-1]) % size] += 1
            steps.append(step)
        followed[-steps[-1] % size] += 1
        deals.append(steps)
    return circle, deals


def waves(games: Sequence[Sequence[int]]) -> list[list[int]]:
    """The games' indexes, in groups that have no bot in common and so can be played at once."""
    groups: list[tuple[set[int], list[int]]] = []
    for index, seated in enumerate(games):
        for busy, indexes in groups:
            if busy.isdisjoint(seated):
                busy.update(seated)
                indexes.append(index)
                break
        else:
            groups.append((set(seated), [index]))
    return [indexes for _, indexes in groups]


def table_names(plan: Plan, seated: Sequence[int]) -> tuple[str, ...]:
    """The names by seat: short and distinct, as a server would make them."""
    names, seen = _short_names(plan), Counter[int]()
    by_seat = []
    for bot in seated:
        by_seat.append(names[bot][seen[bot]])
        seen[bot] += 1
    return tuple(by_seat)


@lru_cache(maxsize=2)
def _short_names(plan: Plan) -> list[list[str]]:
    """The names of each bot: one for each seat that it may take."""
    wanted = [wanted_name(bot, plan.bots) for bot in plan.bots]
    taken: set[str] = set()

    def free(name: str) -> str:
        number, found = 1, (name := clean(name, NAME_CHARS) or "bot")
        while found.casefold() in taken:
            number += 1
            found = with_suffix(name, f" {number}", NAME_CHARS)
        taken.add(found.casefold())
        return found

    firsts = list(map(free, wanted))
    return [
        [first, *(free(name) for _ in range(1, plan.copies(bot)))]
        for bot, (first, name) in enumerate(zip(firsts, wanted, strict=True))
    ]


def wanted_name(bot: BotSpec, bots: Sequence[BotSpec]) -> str:
    return shortened(_whole_name(bot, bots), _whole_names(tuple(bots)))


def _letters_in_common(first: str, second: str) -> int:
    """How many letters two names begin with alike."""
    return sum(takewhile(bool, map(eq, first, second)))


def shortened(name: str, names: Collection[str]) -> str:
    """The name in a table's width. If another begins like it, what tells them apart stays."""
    others = {other.lower() for other in names} - {name.lower()}
    shared = max((_letters_in_common(name.lower(), other) for other in others), default=0)
    if len(name) <= NAME_CHARS or shared <= _LEAST_KEPT:
        return name[:NAME_CHARS]
    room = NAME_CHARS - _LEAST_KEPT - len(". ")
    shared = min(shared, len(name) - 1)
    words = [found.start() for found in _WORD_START.finditer(name, 0, shared + 1)]
    start = words[-1] if words and shared - words[-1] < room else max(shared - room // 2, 0)
    if start <= _LEAST_KEPT + len(". "):
        return name[:NAME_CHARS]
    end = name[start:][:room]
    return f"{name[: NAME_CHARS - len(end) - len('. ')].rstrip(' -_.')}. {end}"


@lru_cache(maxsize=2)
def _whole_names(bots: tuple[BotSpec, ...]) -> set[str]:
    return {_whole_name(bot, bots) for bot in bots}


def _whole_name(bot: BotSpec, bots: Sequence[BotSpec]) -> str:
    # Everyone's file may be called bot.py, and then their folders tell them apart.
    is_shared = any(b.player_name == bot.player_name and b.file != bot.file for b in bots)
    if bot.file and is_shared and not bot.table_name:
        return clean(bot.file.parent.name, _LONGEST_FILE_NAME)
    return clean(bot.player_name, _LONGEST_FILE_NAME)
