"""The `normal` bot: a few rules of thumb, of the kind that a careful player follows."""

from collections.abc import Sequence

from president.bots.counting import Outlook, held
from president.cards import JOKER_RANK, TWO, Card, ranks_in
from president.moves import JOKER_SHIFT, MAX_PLAY, PASS, Move, play_of, strength
from president.position import Position
from president.view import View

# A rival with this many cards or fewer is about to go out.
_NEARLY_OUT = 2
# From the ace up, a card is worth more as a trick winner than as part of a set.
_HIGH = 11
# The lead is worth a 2 when our weak sets outnumber our sure winners by no more than this.
_SPARE_SETS = 1


def normal(view: View) -> Sequence[Card]:
    """The `normal` bot. It keeps its sets whole, and its best cards for when they win the lead."""
    if len(view.legal) == 1:
        return view.legal[0]
    outlook = Outlook.of_view(view)
    pick = _give if view.kind == "give" else choose
    return view.legal[view.moves.index(pick(outlook, view.moves))]


def normal_policy(position: Position) -> Move:
    """The same player, for `Position.playout`."""
    moves = position.legal()
    if len(moves) == 1:
        return moves[0]
    pick = _give if position.returns else choose
    return pick(Outlook.of_position(position), moves)


def choose(outlook: Outlook, moves: Sequence[Move]) -> Move:
    """A play or a pass, in or out of turn."""
    plays = [move for move in moves if move.size]
    for play in plays:
        if outlook.goes_out(play):
            return play
    if outlook.rules.no_two_finish:
        plays = [play for play in plays if _leaves_a_last_play(outlook, play)]
    if not plays:
        return moves[-1]
    return _lead(outlook, plays) if outlook.rank < 0 else _follow(outlook, plays)


def _leaves_a_last_play(outlook: Outlook, play: Move) -> bool:
    """Whether a card is left that we may go out on."""
    rest = (outlook.hand - play.packed) % (1 << JOKER_SHIFT)
    return bool(rest & ~(15 << 4 * outlook.order.after(play).two))


def _weak_sets(outlook: Outlook) -> list[Move]:
    """Our whole sets below the 2 that someone might beat if we led them, weakest first."""
    hand = outlook.hand
    on_lead = outlook if outlook.rank < 0 else outlook._replace(rank=-1)
    sets = [
        play_of(rank, min(count, MAX_PLAY), 0)
        for rank in outlook.order.weakest_first[:TWO]
        if (count := hand >> 4 * rank & 15)
    ]
    return [play for play in sets if not _trusts(on_lead, play)]


def _trusts(outlook: Outlook, play: Move) -> bool:
    """Whether we count on this play to win the trick."""
    is_sure = outlook.is_sure(play)
    if not is_sure or play.size < MAX_PLAY:
        return is_sure
    order = outlook.order.after(play)
    if order is outlook.order or play.rank != order.top or outlook.closes_square(play):
        return True
    # Four cards that turn the ranks over and so come out on top. We fear trumps and four jokers
    # even where `equal=forbidden` bars them: par depends on this bot's moves, so they must stay.
    jokers, copies = held(outlook.unseen, JOKER_RANK), held(outlook.unseen, play.rank)
    if outlook.rules.two_trumps and (jokers or copies):
        return False
    return min(jokers, max(outlook.rivals)) < MAX_PLAY


def _is_whole(outlook: Outlook, play: Move) -> bool:
    return not play.jokers and play.size >= min(held(outlook.hand, play.rank), MAX_PLAY)


def _lead(outlook: Outlook, plays: list[Move]) -> Move:
    weak = [play for play in _weak_sets(outlook) if play in plays]
    if len(weak) <= 1:
        # Cash the sure winners, and go out on what is left.
        for play in plays:
            if play not in weak and _trusts(outlook, play) and _spares(play, weak, outlook):
                return play
    if not weak:
        return plays[0]
    fewest = min(outlook.rivals)
    if fewest <= _NEARLY_OUT:
        # Lead a number of cards that it cannot go out on; failing that, keep the worst for last.
        awkward = [play for play in weak if play.size != fewest]
        return awkward[0] if awkward else weak[min(1, len(weak) - 1)]
    return weak[0]


def _spares(play: Move, weak: list[Move], outlook: Outlook) -> bool:
    """Whether this play leaves the weak sets alone, and breaks no other."""
    if outlook.order.is_two_or_joker(play.rank):
        return True
    return _is_whole(outlook, play) and all(play.rank != other.rank for other in weak)


def _follow(outlook: Outlook, plays: list[Move]) -> Move:
    weak = _weak_sets(outlook)
    for play in plays:
        # Take the lead when all that is left then plays itself.
        left = [other for other in weak if held(outlook.hand - play.packed, other.rank)]
        if len(left) <= 1 and _trusts(outlook, play):
            return play
    ordinary = [play for play in plays if not outlook.spends_best(play)]
    for play in ordinary:
        if _is_whole(outlook, play):
            return play
    for play in ordinary:
        if strength(play.rank, outlook.order.reversed) >= _HIGH:
            return play
    winners = held(outlook.hand, outlook.order.two) + held(outlook.hand, JOKER_RANK)
    in_danger = min(outlook.rivals) <= _NEARLY_OUT
    if in_danger or len(weak) - winners <= _SPARE_SETS:
        strong = [play for play in plays if play not in ordinary]
        if strong:
            return strong[0]
    return ordinary[-1] if ordinary and in_danger else PASS


def _give(outlook: Outlook, gifts: Sequence[Move]) -> Move:
    """The gift to make: low cards, and lone ones rather than part of a set."""

    def worth(gift: Move) -> int:
        rest = outlook.hand - gift.packed
        return sum(rank + 4 if held(rest, rank) else rank for rank in ranks_in(gift.packed))

    return min(gifts, key=worth)
