"""A match: deals, rounds one after the other, and the record that replays them."""

from collections.abc import Sequence
from itertools import chain
from random import Random

from msgspec import Struct, field

from president.cards import Card, deck, is_whole_deck, sort_cards
from president.events import Cards, RoundOver, Seat
from president.moves import Move
from president.roles import Role, roles_for
from president.round import Round
from president.rules import Rules


class Deal(Struct, frozen=True, omit_defaults=True):
    """The hands before any exchange, and who leads. Any other card is set aside.

    `drawn` is the seats as a lot ranked them, Président first, if this deal drew the roles.
    """

    hands: tuple[Cards, ...]
    leader: Seat
    drawn: tuple[Seat, ...] = ()


class RoundRecord(Struct):
    """A deal and its moves, each as (seat, cards): all it takes to play a round again.

    `by_bot` has the indexes of the moves that a table's own bot made.
    """

    deal: Deal
    moves: list[tuple[Seat, Cards]]
    by_bot: list[int] = field(default_factory=list)


def draw_ranking(seats: int, rng: Random) -> tuple[int, ...]:
    """The seats in an order drawn by lot, Président first."""
    return tuple(rng.sample(range(seats), seats))


def shuffle(rules: Rules, roles: Sequence[Role | None], number: int, rng: Random) -> Deal:
    """A deal for round `number`, to seats that have these roles, or that it draws them for."""
    seats, cards = len(roles), deck(rules.decks, rules.jokers)
    drawn: tuple[int, ...] = ()
    if rules.drawn_roles and number == 1 and not any(roles):
        drawn = draw_ranking(seats, rng)
        roles = roles_for(drawn)
    opening, dealt = rules.opener_card(number), len(cards) - rules.cards_set_aside(seats)
    rng.shuffle(cards)
    while opening in cards[dealt:]:
        rng.shuffle(cards)
    leading: Role = "president" if rules.president_leads else "pigeon"
    first = roles.index(leading) if leading in roles else rng.randrange(seats)
    hands = tuple(
        tuple(sort_cards(cards[(seat - first) % seats : dealt : seats])) for seat in range(seats)
    )
    around = [(first + step) % seats for step in range(seats)]
    leader = next(seat for seat in around if not opening or opening in hands[seat])
    return Deal(hands, leader, drawn)


def check_deal(deal: Deal, rules: Rules, seats: int) -> None:
    sizes, set_aside = [len(hand) for hand in deal.hands], rules.cards_set_aside(seats)
    if (
        not is_whole_deck(chain.from_iterable(deal.hands), rules.decks, rules.jokers, set_aside)
        or len(sizes) != seats
        or max(sizes) - min(sizes) > (0 if rules.even_deal else 1)
        or not 0 <= deal.leader < seats
    ):
        raise ValueError("This is not a whole deck dealt evenly to the seats.")
    if deal.drawn and sorted(deal.drawn) != list(range(seats)):
        raise ValueError("The draw for the roles does not rank each seat once.")


class Match:
    """A match of `rounds` rounds, or with None of as many as the table wants.

    A player's number is their seat in round 1. `players` has those numbers by seat, for the round
    last dealt: only `seat-by-rank` changes it.
    """

    def __init__(self, rules: Rules, seats: int, rounds: int | None = None) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(
                f"rules cannot be {rules!r:.40}: give Rules, as parse_rules makes them."
            )
        self.rules = rules.for_seats(seats)
        self.seats = seats
        self.rounds = rounds
        self.players = tuple(range(seats))
        self.round: Round | None = None
        self.records: list[RoundRecord] = []
        self.results: list[RoundOver] = []

    @property
    def scores(self) -> tuple[int, ...]:
        """The totals, by player."""
        if self.round is None:
            return (0,) * self.seats
        by_seat = (self.round.result or self.round).scores
        return tuple(by_seat[self.players.index(player)] for player in range(self.seats))

    @property
    def over(self) -> bool:
        return self.rounds is not None and len(self.results) >= self.rounds

    def _next_seating(self) -> tuple[tuple[int, ...], tuple[Role | None, ...]]:
        """The next round's players and roles, by seat."""
        if not self.results:
            return self.players, (None,) * self.seats
        result = self.results[-1]
        if not self.rules.seat_by_rank:
            return self.players, result.roles
        return tuple(self.players[seat] for seat in result.order), roles_for(range(self.seats))

    def shuffle(self, rng: Random) -> Deal:
        """A deal for the next round. It changes nothing."""
        _, roles = self._next_seating()
        return shuffle(self.rules, roles, len(self.results) + 1, rng)

    def start_round(self, deal: Deal) -> Round:
        if self.over or (self.round and not self.round.over):
            raise ValueError("A round starts only after the one before, and within the match.")
        check_deal(deal, self.rules, self.seats)
        if bool(deal.drawn) != (self.rules.drawn_roles and not self.results):
            raise ValueError("Only round 1 under drawn-roles has a `drawn` ranking, and it must.")
        scores = self.scores
        self.players, roles = self._next_seating()
        self.round = Round(
            self.rules,
            deal.hands,
            deal.leader,
            roles=roles_for(deal.drawn) if deal.drawn else roles,
            number=len(self.results) + 1,
            scores=[scores[player] for player in self.players],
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
