"""What really happened at an evening's tables, noted as it happens and never read from a file."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

SPELLINGS = {
    "Ana": ("ana", "ANA"),
    "Ben": ("ben", "BEN"),
    "Cléo": ("cléo", "Cleo", "CLEO"),
    "Dan": ("dan", "DAN"),
    "Inès": ("inès", "ines", "INÈS"),
    "Fred": ("fred", "Fréd"),
}
_MEANT = {typed: name for name, others in SPELLINGS.items() for typed in (name, *others)}


def person_of(name):
    """Who is meant by that name, or None for a table's bot. `Ben 2` is not `Ben`."""
    typed, number = re.fullmatch(r"(.*?)((?: \d+)*)", name).groups()
    return _MEANT[typed] + number if typed in _MEANT else None


class TrueRound(NamedTuple):
    match: tuple[str, int]  # the evening, and the match's number in it
    number: int
    ranking: tuple[str, ...]
    stood_in: frozenset[str]
    digest: str


class TrueEnd(NamedTuple):
    rounds: tuple[TrueRound, ...]
    present: int

    @property
    def winners(self):
        points = Counter()
        for round in self.rounds:
            points.update({name: n for n, name in enumerate(reversed(round.ranking))})
        return {name for name, total in points.items() if total == max(points.values())}

    def is_earned_by(self, name):
        played = [round for round in self.rounds if name in round.ranking]
        return 2 * sum(name in round.stood_in for round in played) <= len(played)


class TrueMatches:
    def __init__(self):
        self.rounds = {}  # by digest
        self.ends = defaultdict(list)  # by match: one for each table that ended it
        self._moves = defaultdict(dict)  # by deal and then by number: the seat, and if a bot moved

    def moved(self, record, seat, *, by_bot):
        self._moves[record.deal.hands][len(record.moves)] = seat, by_bot

    def scored(self, company, record):
        by_bot = Counter()
        for number in range(len(record.moves)):
            seat, is_bots = self._moves[record.deal.hands][number]
            by_bot[record.lineup.names[seat]] += 1 if is_bots else -1
        last, match = company.rankings[-1], (company.match.id, company.match.number)
        digest = last.mark.digest
        self.rounds[digest] = TrueRound(
            match, last.mark.round, last.names, frozenset(+by_bot), digest
        )

    def ended(self, company, present):
        rounds = tuple(self.rounds[ranking.mark.digest] for ranking in company.rankings_of_match)
        self.ends[company.match.id, company.match.number].append(TrueEnd(rounds, present))

    def ends_with(self, rounds):
        """The ends that these rounds led to."""
        return [end for end in self.ends[rounds[0].match] if set(rounds) <= set(end.rounds)]
