"""What a server gives all its tables."""

from collections.abc import Callable
from random import Random

from msgspec import Struct

from president.match import Deal, shuffle
from president.scores.sheet import Lineup, Sheet
from president.server.interfaces import Bots, Clock, Dealer
from president.server.journal.writing import Journal


def deal_at_random(lineup: Lineup, rng: Random) -> Deal:
    return shuffle(lineup.rules, lineup.roles, lineup.round, rng)


class Services(Struct):
    """The clock, the journal, the bots and the dealer. `on_result` hears of each match's end."""

    clock: Clock
    journal: Journal
    bots: Bots
    dealer: Dealer = deal_at_random
    on_result: Callable[[str, Sheet], None] = lambda table, sheet: None
    answers_ssh: bool = False
