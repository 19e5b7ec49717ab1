"""What counting the cards proves, with no guess about who holds which."""

from typing import NamedTuple

from president.cards import JOKER_RANK, RANK_OF, pack
from president.events import Exchanged, Played
from president.moves import ABOVE, AT_LEAST, JOKER_SHIFT, MAX_PLAY, ONLY, Move, boss_rank
from president.position import Position
from president.roles import trades
from president.rules import Rules
from president.view import View

_EVERY_RANK = sum(ONLY) >> 3
_EVEN_COUNTS = 0x0F_0F0F_0F0F_0F0F


def held(hand: int, rank: int) -> int:
    return hand >> 4 * rank & 15


def size_of(hand: int) -> int:
    """How many cards a packed hand holds."""
    # A number and the sum of its bytes leave the same remainder by 255.
    return ((hand & _EVEN_COUNTS) + (hand >> 4 & _EVEN_COUNTS)) % 255


def ranks_held(hand: int) -> int:
    """How many different ranks a packed hand holds, jokers aside."""
    return (hand + AT_LEAST[1] & _EVERY_RANK << 3).bit_count()


def unseen_by(view: View) -> int:
    """`view.unseen`, packed, at a fraction of its cost."""
    if view.deck:
        return pack(view.unseen)
    rules = view.rules
    deck = rules.decks * (4 * _EVERY_RANK + (rules.jokers << JOKER_SHIFT))
    played = [card for event in view.history if type(event) is Played for card in event.cards]
    return deck - pack(view.hand) - pack(played)


class Partner(NamedTuple):
    """What a seat's own exchange proves about the other seat in it."""

    seat: int
    holds: int  # packed: cards that it was given and cannot have parted with
    ceiling: int  # none of its other cards has a higher rank


def partner_of(view: View) -> Partner | None:
    """The other seat of our exchange. None without a finished one, or once that seat is out."""
    trade = next((t for t in trades(view.roles) if view.seat in (t.high, t.low)), None)
    done = trade and next((event for event in view.history if type(event) is Exchanged), None)
    if not trade or not done:
        return None
    if view.seat == trade.high:
        seat, gone, ceiling = trade.low, 0, min(RANK_OF[card] for card in done.got)
    else:
        seat, gone, ceiling = trade.high, pack(done.got), JOKER_RANK
    if not view.counts[seat]:
        return None
    gone += sum(pack(e.cards) for e in view.history if type(e) is Played and e.seat == seat)
    gave = pack(done.gave)
    ranks = {RANK_OF[card] for card in done.gave}
    holds = sum(max(held(gave, rank) - held(gone, rank), 0) << 4 * rank for rank in ranks)
    return Partner(seat, holds, ceiling)


class Outlook(NamedTuple):
    """A seat's hand, and what it faces."""

    rules: Rules
    hand: int
    unseen: int
    rivals: list[int]  # the card counts of the other seats still in, from the left
    reversed: bool
    rank: int  # of the pile; -1 on a lead
    run: int

    @classmethod
    def of_view(cls, view: View) -> "Outlook":
        position, seat = view.position, view.seat
        rivals = [count for count in view.counts[seat + 1 :] + view.counts[:seat] if count]
        return cls(
            view.rules,
            position.hands[seat],
            unseen_by(view),
            rivals,
            position.reversed,
            position.rank,
            position.run,
        )

    @classmethod
    def of_position(cls, position: Position) -> "Outlook":
        """The outlook of the seat to act, with only what it could count of the other hands."""
        hands, seat = position.hands, position.turn
        others = hands[seat + 1 :] + hands[:seat]
        return cls(
            position.rules,
            hands[seat],
            sum(others),
            [size_of(hand) for hand in others if hand],
            position.reversed,
            position.rank,
            position.run,
        )

    def reversed_after(self, play: Move) -> bool:
        return self.reversed != (play.size == MAX_PLAY and self.rules.revolution)

    def run_after(self, play: Move) -> int:
        return play.size + self.run if play.rank == self.rank else play.size

    def is_boss(self, play: Move) -> bool:
        return play.rank == boss_rank(self.reversed)

    def closes_square(self, play: Move) -> bool:
        return self.rules.square != "off" and self.run_after(play) >= MAX_PLAY

    def demotes(self, play: Move) -> bool:
        """Whether this play goes out in the way that `no-two-finish` ranks last."""
        return play.packed == self.hand and self.rules.no_two_finish and self.is_boss(play)

    def risk(self, play: Move) -> str | None:
        """A play's danger: it `demotes`, or `strands` us with nothing else to go out on."""
        if not (self.rules.no_two_finish and play.size):
            return None
        if not (rest := self.hand - play.packed):
            return "demotes" if self.is_boss(play) else None
        top = held(rest, boss_rank(self.reversed_after(play)))
        can_reverse = self.rules.revolution and top and size_of(rest) > MAX_PLAY
        return (
            "strands" if top + (rest >> JOKER_SHIFT) == size_of(rest) and not can_reverse else None
        )

    def goes_out(self, play: Move) -> bool:
        return play.packed == self.hand and not self.demotes(play)

    def is_sure(self, play: Move) -> bool:
        """Whether this play wins the trick wherever the unseen cards lie."""
        if self.is_boss(play) or self.closes_square(play):
            return True
        rules, unseen, rank = self.rules, self.unseen, play.rank
        reversed = self.reversed_after(play)
        jokers = unseen >> JOKER_SHIFT
        if rules.two_trumps and (jokers or held(unseen, boss_rank(reversed))):
            return False
        if rules.square == "anytime" and (copies := held(unseen, rank)):
            missing = MAX_PLAY - self.run_after(play)
            if missing <= min(copies + jokers, max(self.rivals)):
                return False
        if play.size > max(self.rivals):
            return True
        if jokers >= play.size:
            return False
        ranks = ABOVE[reversed][rank] | (0 if rules.equal == "forbidden" else ONLY[rank])
        return not unseen + AT_LEAST[play.size - jokers] & ranks
