"""The record of a match. Each round stands alone, as the company and the rules may change."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from president.events import Cards, Seat
from president.match import Match, RoundRecord, check_deal
from president.roles import roles_for
from president.round import Round
from president.rules import Rules
from president.scores.identity import MatchEnd, MatchIdentity
from president.scores.sheet import LastPlace, Lineup, is_bot

Orders = dict[bytes, tuple[Seat, ...]]  # the seats as they finished, by a round's `course`

# Those of the rounds last played back, as a match's file and its journal hold the same ones.
_known_orders: Orders = {}
_MOST_KNOWN_ORDERS = 5000


def note_orders(orders: Orders) -> None:
    """For whoever has played these rounds back, so that `finishing_order` need not."""
    if len(_known_orders) >= _MOST_KNOWN_ORDERS:
        _known_orders.clear()
    _known_orders.update(orders)


class Takeover(NamedTuple):
    """A seat that changed hands. Until this move it was that of `name`, who does not score."""

    move: int
    seat: Seat
    name: str


class RecordedRound(RoundRecord, kw_only=True):
    """A deal and its moves, with who played them."""

    lineup: Lineup
    takeovers: list[Takeover] = msgspec.field(default_factory=list)

    def start(self) -> Round:
        lineup = self.lineup
        return Round(
            lineup.rules,
            self.deal.hands,
            self.deal.leader,
            roles=lineup.roles,
            number=lineup.round,
            scores=lineup.scores,
        )

    def steps(self) -> Iterator[tuple[int, Round, Seat, Cards]]:
        """Each move, by its index, with the round just before it. The round is played in place."""
        round = self.start()
        for index, (seat, cards) in enumerate(self.moves):
            yield index, round, seat, cards
            round.play(seat, cards)

    def played(self) -> Round:
        """The round after its moves. ValueError if any of the record breaks the rules."""
        self.check_start()
        round = self.start()
        for seat, cards in self.moves:
            if not 0 <= seat < len(round.hands):
                raise ValueError(f"There is no seat {seat}.")
            round.play(seat, cards)
        return round

    def finishing_order(self) -> tuple[Seat, ...]:
        """The seats as they finished, or none if it is unfinished. It fails as `played` does."""
        if (order := _known_orders.get(course := self.course())) is None:
            result = self.played().result
            order = result.order if result else ()
            note_orders({course: order})
        return order

    def course(self) -> bytes:
        """A digest of all that `played` goes by."""
        return hashlib.sha256(msgspec.json.encode((self.lineup, self.deal, self.moves))).digest()

    def check_start(self) -> None:
        lineup, seats = self.lineup, len(self.lineup.names)
        check_deal(self.deal, lineup.rules.for_seats(seats), seats)
        possible = (["None"] * seats, sorted(roles_for(range(seats))))
        if len(lineup.scores) != seats or sorted(map(str, lineup.roles)) not in possible:
            raise ValueError("The roles or the scores do not fit the seats.")

    def name_at(self, index: int, seat: int) -> str:
        """Who had the seat at the move of this index."""
        earlier = (t.name for t in self.takeovers if t.seat == seat and index < t.move)
        return next(earlier, self.lineup.names[seat])

    def moves_by_name(self) -> dict[str, tuple[int, int]]:
        """How many moves each name had to make, and how many of them a stand-in made."""
        names, by_bot = self.lineup.names, self.by_bot
        movers = [names[seat] for seat, _ in self.moves]
        if self.takeovers:
            movers = [self.name_at(index, seat) for index, (seat, _) in enumerate(self.moves)]
        stood_in = [movers[index] for index in by_bot]
        return {n: (movers.count(n), 0 if is_bot(n) else stood_in.count(n)) for n in names}

    def is_own(self, seat: int) -> bool:
        """Whether the name that scores for this seat made at least half of its moves."""
        name = self.lineup.names[seat]
        by_stand_in = set() if is_bot(name) else set(self.by_bot)
        moves = [index for index, (mover, _) in enumerate(self.moves) if mover == seat]
        own = {index for index in moves if self.name_at(index, seat) == name}
        return 2 * len(own - by_stand_in) >= len(moves)

    def stood_in(self) -> tuple[str, ...]:
        """The people whose round was a stand-in's: someone else made most of their seat's moves."""
        doubtful = {self.moves[index][0] for index in self.by_bot}
        doubtful.update(takeover.seat for takeover in self.takeovers)
        return tuple(
            name
            for seat, name in enumerate(self.lineup.names)
            if seat in doubtful and not is_bot(name) and not self.is_own(seat)
        )


def with_fixed_company(
    rules: Rules, names: Sequence[str], records: Sequence[RoundRecord]
) -> list[RecordedRound]:
    """The rounds of a match whose seats and rules never changed. ValueError if one is illegal."""
    match, rounds = Match(rules, len(names)), []
    for record in records:
        round = match.start_round(record.deal)
        for move in record.moves:
            match.play(*move)
        lineup = Lineup(round.number, round.rules, tuple(names), round.roles, round.scores)
        rounds.append(RecordedRound(record.deal, record.moves, record.by_bot, lineup=lineup))
    return rounds


@dataclass
class MatchRecord:
    """Rounds in order, of which some may be missing. `kept_by` is a name.

    What an older release stored has no `identity`. The `date` is for people, in local time.
    """

    table: str = ""
    date: str = ""
    rounds: list[RecordedRound] = field(default_factory=list)
    kept_by: str | None = None
    identity: MatchIdentity | None = None
    end: MatchEnd | None = None
    target: int = 0
    last_place: LastPlace = "pigeon"

    @property
    def names(self) -> list[str]:
        """Everyone who played, in order of arrival."""
        by_round = ([*(t.name for t in r.takeovers), *r.lineup.names] for r in self.rounds)
        return list(dict.fromkeys(name for names in by_round for name in names))
