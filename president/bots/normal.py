"""The `normal` bot: a few rules of thumb, of the kind that a careful player follows."""

from collections.abc import Sequence

from msgspec.structs import replace

from president.bots.counting import Outlook, held, ranks_held
from president.cards import JOKER_RANK, Card, ranks_in
from president.moves import AT_LEAST, JOKER_SHIFT, MAX_PLAY, PASS, Move, strength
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
    plays = moves[:-1] if moves[-1] is PASS else moves
    for play in plays:
        if play.packed == outlook.hand and not outlook.demotes(play):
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


def _weak_sets(outlook: Outlook) -> int:
    """Our whole sets below the 2 that someone might beat if we led them, as a packed hand."""
    hand, order, most = outlook.hand, outlook.order, max(outlook.rivals)
    weak = 0
    ranks = hand + AT_LEAST[1] & order.below[order.two]
    # All the sets of one size at once: `ranks` are those held at least `size` times.
    for size in (1, 2, 3):
        larger = hand + AT_LEAST[size + 1] & ranks
        if sets := ranks ^ larger:
            weak += size * ((sets & outlook.contested_ranks(order, size, size, most)) >> 3)
        if not (ranks := larger):
            return weak
    on_lead = replace(outlook, rank=-1)
    fours = order.plays(hand % (1 << JOKER_SHIFT), MAX_PLAY, ranks)
    return weak + sum(four.packed for four in fours if not _trusts(on_lead, four))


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
    return not play.jokers and play.size in (held(outlook.hand, play.rank), MAX_PLAY)


def _lead(outlook: Outlook, plays: Sequence[Move]) -> Move:
    sets = _weak_sets(outlook)
    weak = [play for play in plays if play.packed == sets & 15 << 4 * play.rank]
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


def _follow(outlook: Outlook, plays: Sequence[Move]) -> Move:
    hand, order, weak = outlook.hand, outlook.order, _weak_sets(outlook)
    weak_count = ranks_held(weak)
    if weak_count <= 2:
        # Take the lead when all that is left then plays itself: one weak set at most.
        for play in plays:
            sheds_one = held(weak, play.rank) and not held(hand - play.packed, play.rank)
            if (weak_count <= 1 or sheds_one) and _trusts(outlook, play):
                return play
    ordinary, strong = [], []
    for play in plays:
        if outlook.spends_best(play):
            strong.append(play)
        elif _is_whole(outlook, play):
            return play
        else:
            ordinary.append(play)
    for play in ordinary:
        if strength(play.rank, order.reversed) >= _HIGH:
            return play
    winners = held(hand, order.two) + held(hand, JOKER_RANK)
    in_danger = min(outlook.rivals) <= _NEARLY_OUT
    if strong and (in_danger or weak_count - winners <= _SPARE_SETS):
        return strong[0]
    return ordinary[-1] if ordinary and in_danger else PASS


def _give(outlook: Outlook, gifts: Sequence[Move]) -> Move:
    """The gift to make: low cards, and lone ones rather than part of a set."""

    def worth(gift: Move) -> int:
        rest = outlook.hand - gift.packed
        return sum(rank + 4 if held(rest, rank) else rank for rank in ranks_in(gift.packed))

    return min(gifts, key=worth)
