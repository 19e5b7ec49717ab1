"""A match: deals, rounds one after the other, and the record that replays them."""

from collections.abc import Sequence
from itertools import chain
from random import Random

from msgspec import Struct, field

from president.cards import Card, deck, is_whole_deck, sort_cards
from president.events import Cards, RoundOver, Seat
from president.moves import Move
from president.roles import Role
from president.round import Round
from president.rules import Rules
from president.sampling import OPENING_CARDS


class Deal(Struct, frozen=True):
    """The hands before any exchange, and who leads."""

    hands: tuple[Cards, ...]
    leader: Seat


class RoundRecord(Struct):
    """A deal and its moves, each as (seat, cards): all it takes to play a round again.

    `by_bot` has the indexes of the moves that a table's own bot made.
    """

    deal: Deal
    moves: list[tuple[Seat, Cards]]
    by_bot: list[int] = field(default_factory=list)


def shuffle(rules: Rules, roles: Sequence[Role | None], number: int, rng: Random) -> Deal:
    """A deal for round `number`, to seats that have these roles."""
    seats, cards = len(roles), deck(rules.decks, rules.jokers)
    rng.shuffle(cards)
    leading: Role = "president" if rules.president_leads else "pigeon"
    first = roles.index(leading) if leading in roles else rng.randrange(seats)
    hands = tuple(tuple(sort_cards(cards[(s - first) % seats :: seats])) for s in range(seats))
    opening = OPENING_CARDS.get(rules.opener) if number == 1 else None
    around = [(first + step) % seats for step in range(seats)]
    return Deal(hands, next(seat for seat in around if not opening or opening in hands[seat]))


def check_deal(deal: Deal, rules: Rules, seats: int) -> None:
    sizes = [len(hand) for hand in deal.hands]
    if (
        not is_whole_deck(chain.from_iterable(deal.hands), rules.decks, rules.jokers)
        or len(sizes) != seats
        or max(sizes) - min(sizes) > 1
        or not 0 <= deal.leader < seats
    ):
        raise ValueError("This is not a whole deck dealt evenly to the seats.")


class Match:
    """A match of `rounds` rounds, or with None of as many as the table wants."""

    def __init__(self, rules: Rules, seats: int, rounds: int | None = None) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(
                f"rules cannot be {rules!r:.40}: give Rules, as parse_rules makes them."
            )
        self.rules = rules.for_seats(seats)
        self.seats = seats
        self.rounds = rounds
        self.round: Round | None = None
        self.records: list[RoundRecord] = []
        self.results: list[RoundOver] = []

    @property
    def scores(self) -> tuple[int, ...]:
        return self.results[-1].scores if self.results else (0,) * self.seats

    @property
    def over(self) -> bool:
        return self.rounds is not None and len(self.results) >= self.rounds

    def shuffle(self, rng: Random) -> Deal:
        """A deal for the next round. It changes nothing."""
        roles = self.results[-1].roles if self.results else (None,) * self.seats
        return shuffle(self.rules, roles, len(self.results) + 1, rng)

    def start_round(self, deal: Deal) -> Round:
        if self.over or (self.round and not self.round.over):
            raise ValueError("A round starts only after the one before, and within the match.")
        check_deal(deal, self.rules, self.seats)
        self.round = Round(
            self.rules,
            deal.hands,
            deal.leader,
            roles=self.results[-1].roles if self.results else None,
            number=len(self.results) + 1,
            scores=self.scores,
        )
        self.records.append(RoundRecord(deal, []))
        return self.round

    def play(self, seat: int, cards: Sequence[Card] | Move, *, by_bot: bool = False) -> None:
        """Make a move as `Round.play` does, and keep the record and the scores."""
        round = self.round
        if round is None:
            raise ValueError("No round has been dealt yet.")
        if isinstance(cards, Move):
            cards = round.cards_of(seat, cards)
        declines = not cards and seat != round.position.turn
        round.play(seat, cards)
        if declines:
            return
        record = self.records[-1]
        if by_bot:
            record.by_bot.append(len(record.moves))
        record.moves.append((seat, tuple(cards)))
        if round.result:
            self.results.append(round.result)
