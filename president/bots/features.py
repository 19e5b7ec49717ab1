"""The facts that the expert's network reads, each as the number of a row of weights.

Ranks are told by strength, so that what is learnt also serves during a revolution.
training/features.h is a second form of this file: change both, and train again.
"""

from math import prod

from msgspec import Struct

from president.bots.counting import Outlook, held, partner_of, size_of
from president.bots.habits import Habits
from president.cards import JOKER_RANK, TWO, ranks_in
from president.moves import AT_LEAST, JOKER_SHIFT, MAX_PLAY, ONLY, Move, strength
from president.position import next_seat
from president.rank_order import RankOrder
from president.roles import Role, trades
from president.view import View

KINDS = ("play", "give", "offer")
EQUALS = ("skip", "match", "plain", "forbidden")
SQUARES = ("off", "closes", "anytime")
ROLES = (None, "president", "vice_president", "neutral", "vice_pigeon", "pigeon")
# Rivals are told apart as the next, the previous, the next but one, and all the others.
PLACES = 4
# Ways to play that change what a card is worth, so each has rows of its own for cards: jokers as a
# rank, an open top, more cards allowed, more cards beating, and two seats.
VARIANTS = 5

_block_sizes: list[int] = []


def _block(*shape: int) -> int:
    """Reserve one row for each combination of values, and return the first."""
    _block_sizes.append(prod(shape))
    return sum(_block_sizes[:-1])


# The table.
KIND = _block(3)
SEATS = _block(13)
RIVALS = _block(12)
EQUAL = _block(4)
SQUARE = _block(3)
SWITCH = _block(7)
ROLE = _block(6)
UNSEEN = _block(14, 6)  # strength, copies
PILE = _block(5, 13)  # size, strength
WAITING = _block(2, 5)  # whether the lead falls to us if all pass, rivals yet to answer
SURPRISES = _block(6, 7)  # tenths of the deck played, surprises from all rivals

# Each rival, by place.
RIVAL_CARDS = _block(PLACES, 16)
RIVAL_STATE = _block(PLACES, 4, 4)  # part in this trick, cards
RIVAL_ROLE = _block(PLACES, 6)
RIVAL_SHUNNED = _block(PLACES, 3, 13)  # situation, strength
RIVAL_SURPRISES = _block(PLACES, 3, 3)  # situation, how many
RIVAL_SPLITS = _block(PLACES, 3)

# The move.
PASSES = _block(1)
GIVES = _block(14)
PLAYS = _block(4, 13)  # size, strength
SPENDS = _block(2, 4, 3)  # lead, jokers, copies left behind
ANSWERS = _block(2, 4, 8)  # lead, size, unseen sets that answer it
MATCHES = _block(4, 4)  # the rule on equal plays, rivals
RUN = _block(3, 4, 4)  # the rule on carrés, cards in a row, unseen copies
EFFECT = _block(4)
THREAT = _block(PLACES, 3, 3, 4)  # its cards against the size, two counts of likely answers

# The hand that the move leaves.
KEEPS = _block(14, 5)  # strength, copies
KEEPS_SET = _block(4, 8)  # size, unseen sets that answer it
KEEPS_CARDS = _block(19)
KEEPS_SHAPE = _block(10, 6)  # sets that can be answered, sure winners

# New blocks go last, so that training can seat and measure weights that have fewer inputs.
FAR_RIVAL = _block(3, 4, 6)  # third from us, last but one or between; part in this trick; cards
HEIR = _block(PLACES, 2)  # who leads if all pass, whether the pile's owner is out
FEWEST = _block(6, 4)  # cards in the smallest rival hand, rivals with one or two
PARTNER = _block(PLACES, 2, 3)  # whether we have the higher role, cards that it is known to hold
PARTNER_HOLDS = _block(14)
PARTNER_CEILING = _block(2, 13)  # reversed, rank
PARTNER_ANSWER = _block(PLACES, 3)  # it cannot, it may, it can
ORDER = _block(2, 5, 5)  # lead, ranks that we keep below the play, and above
STRONGER = _block(2, 3, 10)  # lead, size, band of stronger unseen cards
RETAKES = _block(2, 4, 2, 4)  # lead, size, whether we keep several higher sets, answers to the best
NEXT = _block(3, 5, 2)  # size, cards of the seat that answers first, whether it is bound
OPEN = _block(3, 6, 7)  # size, unseen sets that answer, share of the cards that may answer
LIKELY = _block(4, 3)  # rivals that are likely to answer, those that would go out by it
KEEPS_TWINS = _block(4, 4, 4)  # the rule on equal plays, size, unseen copies
KEEPS_STRONGER = _block(4, 10)  # size, band of stronger unseen cards
KEEPS_WEAKEST = _block(3, 3, 6)  # order from the weakest set, size, share of stronger unseen cards
KEEPS_BEST = _block(3, 10)  # order from the best set, band of stronger unseen cards
KEEPS_MIX = _block(6, 4, 3)  # singles, pairs, larger sets
VARIANT = _block(VARIANTS)
VARIANT_PLAYS = _block(VARIANTS, 4, 7)  # size, tier
VARIANT_KEEPS = _block(VARIANTS, 7, 4)  # tier, copies
DETAIL = _block(3)  # a joker trumps, the pile is of jokers, a single card was exchanged
SET_ASIDE = _block(10)  # tenths of the unseen cards
RESIZES = _block(4, 4, 2)  # the pile's size, the play's, whether its rank is weaker
LARGER_ANSWERS = _block(3, 8)  # size, unseen sets that answer it with one more card

FEATURES = sum(_block_sizes)

# A count of cards, told exactly when it is small and roughly when it is large.
_BANDS = (0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 9)
# A strength, told exactly from the king up.
_TIERS = (0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6)
_CARDS_OF = [15 << 4 * rank for rank in range(JOKER_RANK)]  # masks of a packed hand


def _cap(value: int, most: int) -> int:
    """`min` for two numbers, in a third of its time. A move's features need dozens."""
    return value if value < most else most


def _band(count: int) -> int:
    return _BANDS[count if count < len(_BANDS) else -1]


def _play_strength(rank: int, order: RankOrder) -> int:
    """Where a block has no row for a play of jokers, they share that of the 2."""
    return _cap(strength(rank, order.reversed), TWO)


def _strongest(ranks: int, order: RankOrder) -> int:
    return next(rank for rank in reversed(order.weakest_first) if ranks & ONLY[rank])


def _roles_that_traded(view: View) -> list[Role | None]:
    """A role tells of a hand only through the exchange, so a seat outside it counts as neutral."""
    traders = [seat for trade in trades(view.roles, view.rules.exchange) for seat in trade[:2]]
    other: Role | None = "neutral" if traders else None
    return [role if seat in traders else other for seat, role in enumerate(view.roles)]


class _KeptSet(Struct, frozen=True):
    """The cards of one rank in the hand that a move leaves."""

    rows: list[int]
    size: int  # 3 for more too
    is_answerable: bool  # by an unseen set
    stronger_band: int  # of the unseen cards that are stronger
    stronger_share: int  # in sixths of all the unseen cards


class Situation:
    """One decision, ready to be described."""

    def __init__(self, view: View, outlook: Outlook, habits: list[Habits]) -> None:
        self._view = view
        self._outlook = outlook
        self._habits = habits
        seats = len(view.counts)
        around = [(view.seat + step) % seats for step in range(1, seats)]
        rivals = [seat for seat in around if view.counts[seat]]
        places = [0, 2, *[3] * seats][: len(rivals)]
        if len(rivals) > 1:
            places[-1] = 1
        self._rivals = list(zip(rivals, places, strict=True))
        # By size, the ranks of which that many copies are unseen.
        self._unseen_sets = [outlook.unseen + bias for bias in AT_LEAST]
        self._unseen_cards = size_of(outlook.unseen)
        self._partner = partner_of(view)
        self._roles = _roles_that_traded(view)
        rules = view.rules
        variants = (
            not outlook.order.jokers_are_wild,
            rules.top_open,
            rules.more_cards == "allowed",
            rules.more_cards == "beats",
            seats == 2,
        )
        self._variants = [index for index, on in enumerate(variants) if on]
        # Most moves leave most sets as they are. By whether the order is reversed, and by cards.
        self._kept_sets: tuple[dict[int, _KeptSet], ...] = ({}, {})

    def shared(self) -> list[int]:
        """What is the same for every move."""
        view, outlook = self._view, self._outlook
        rules, position, reversed = view.rules, view.position, outlook.order.reversed
        switches = (
            rules.no_two_finish,
            rules.revolution,
            rules.pass_locks,
            rules.two_trumps,
            rules.decks == 2,
            reversed,
            position.bound,
        )
        rows = [
            KIND + KINDS.index(view.kind),
            SEATS + max(len(view.counts), 3),
            RIVALS + len(self._rivals),
            EQUAL + EQUALS.index(rules.equal),
            SQUARE + SQUARES.index(rules.square),
            ROLE + ROLES.index(self._roles[view.seat]),
        ]
        rows += [SWITCH + index for index, on in enumerate(switches) if on]
        rows += self._variant()
        rows += [
            UNSEEN + strength(rank, reversed) * 6 + _cap(held(outlook.unseen, rank), 5)
            for rank in range(JOKER_RANK + 1)
        ]
        place_of = dict(self._rivals)
        if position.size:
            heir = next_seat(position.holding, position.last - 1)
            waiting = (position.waiting & ~(1 << view.seat)).bit_count()
            rows.append(PILE + position.size * 13 + _play_strength(position.rank, outlook.order))
            rows.append(WAITING + int(heir == view.seat) * 5 + _cap(waiting, 4))
            if heir != view.seat:
                rows.append(HEIR + place_of[heir] * 2 + int(heir != position.last))
        else:
            rows.append(PILE)
        deck = rules.decks * (52 + rules.jokers)
        progress = _cap(10 * (deck - len(view.hand) - self._unseen_cards) // deck, 5)
        surprises = sum(
            sum(habits.surprises) for seat, habits in enumerate(self._habits) if seat != view.seat
        )
        rows.append(SURPRISES + progress * 7 + _cap(surprises, 6))
        nearly_out = sum(cards <= 2 for cards in outlook.rivals)
        rows.append(FEWEST + (min(*outlook.rivals, 6) - 1) * 4 + _cap(nearly_out, 3))
        for index in range(len(self._rivals)):
            rows += self._rival(index)
        if partner := self._partner:
            higher = view.roles[view.seat] in ("president", "vice_president")
            rows.append(
                PARTNER + (place_of[partner.seat] * 2 + higher) * 3 + size_of(partner.holds)
            )
            rows += [PARTNER_HOLDS + strength(rank, reversed) for rank in ranks_in(partner.holds)]
            if partner.ceiling < JOKER_RANK:
                rows.append(PARTNER_CEILING + reversed * 13 + partner.ceiling)
        return rows

    def _variant(self) -> list[int]:
        outlook = self._outlook
        details = (
            outlook.rules.joker_is == "trump" and not outlook.order.jokers_are_wild,
            outlook.rank == JOKER_RANK,
            outlook.rules.exchange == "one" and any(self._roles),
        )
        rows = [VARIANT + variant for variant in self._variants]
        rows += [DETAIL + index for index, on in enumerate(details) if on]
        if set_aside := self._unseen_cards - sum(outlook.rivals):
            rows.append(SET_ASIDE + 10 * set_aside // self._unseen_cards)
        return rows

    def _rival(self, index: int) -> list[int]:
        seat, place = self._rivals[index]
        view, habits = self._view, self._habits[seat]
        position, cards = view.position, view.counts[seat]
        if not position.size or position.waiting >> seat & 1:
            part = 0
        elif seat == position.last:
            part = 1
        else:
            part = 2 + (position.locked >> seat & 1)
        rows = [
            RIVAL_CARDS + place * 16 + _cap(cards, 16) - 1,
            RIVAL_STATE + (place * 4 + part) * 4 + _cap(cards, 4) - 1,
            RIVAL_ROLE + place * 6 + ROLES.index(self._roles[seat]),
        ]
        if place == PLACES - 1:
            if index == 2:
                where = 0
            elif index == len(self._rivals) - 2:
                where = 1
            else:
                where = 2
            return [*rows, FAR_RIVAL + (where * 4 + part) * 6 + _cap(cards, 6) - 1]
        rows.append(RIVAL_SPLITS + place * 3 + _cap(habits.splits, 2))
        for situation in range(3):
            block = place * 3 + situation
            rows.append(RIVAL_SURPRISES + block * 3 + _cap(habits.surprises[situation], 2))
            shunned = habits.shunned[situation] & self._unseen_sets[max(situation, 1)]
            rows += [
                RIVAL_SHUNNED + block * 13 + strength(rank, position.reversed)
                for rank in range(TWO + 1)
                if shunned & ONLY[rank]
            ]
        return rows

    def of_move(self, move: Move) -> list[int]:
        outlook = self._outlook
        if move.size:
            rows = self._play(move)
        else:
            rows = [GIVES + rank for rank in ranks_in(move.packed)] or [PASSES]
        return rows + self._hand(outlook.hand - move.packed, outlook.order.after(move))

    def _answers(self, rank: int, size: int, order: RankOrder) -> int:
        """The unseen ranks that answer such a play without a joker."""
        return self._unseen_sets[size] & order.answering[rank]

    def _stronger(self, rank: int, order: RankOrder) -> int:
        """How many unseen cards are stronger than this rank, jokers included."""
        ranks = (order.above[rank] >> 3) * 15 | 15 << JOKER_SHIFT
        return size_of(self._outlook.unseen & ranks)

    def _play(self, play: Move) -> list[int]:
        outlook, rules = self._outlook, self._view.rules
        rank, size = play.rank, play.size
        lead, order = outlook.rank < 0, outlook.order.after(play)
        sure = outlook.is_sure(play)
        answers = 0 if sure else self._answers(rank, size, order)
        left = held(outlook.hand - play.packed, rank)
        run = SQUARES.index(rules.square) * 4 + _cap(outlook.run_after(play), MAX_PLAY) - 1
        rows = [
            PLAYS + (size - 1) * 13 + _play_strength(rank, outlook.order),
            SPENDS + (lead * 4 + _cap(play.jokers, 3)) * 3 + _cap(left, 2),
            ANSWERS + (lead * 4 + size - 1) * 8 + _cap(answers.bit_count(), 7),
            RUN + run * 4 + _cap(held(outlook.unseen, rank), 3),
        ]
        rows += self._variant_play(play, sure)
        if rank == outlook.rank:
            rows.append(MATCHES + EQUALS.index(rules.equal) * 4 + _cap(len(self._rivals), 4) - 1)
        effects = sure, order is not outlook.order, outlook.goes_out(play), outlook.demotes(play)
        rows += [EFFECT + index for index, on in enumerate(effects) if on]
        kept = outlook.hand - play.packed + AT_LEAST[1]
        below, above = ((kept & side[rank]).bit_count() for side in (order.below, order.above))
        rows.append(ORDER + (lead * 5 + _cap(below, 4)) * 5 + _cap(above, 4))
        if sure:
            return rows
        if play.packed != outlook.hand:
            rows += self._sequel(play, answers)
        situation = _cap(size, 3)
        for seat, place in self._rivals:
            cards, shunned = self._view.counts[seat], self._habits[seat].shunned
            likely = answers & ~shunned[situation]
            likeliest = likely
            for smaller in shunned[:situation]:
                likeliest &= ~smaller
            block = (place * 3 + int(cards >= size) + int(cards > size)) * 3
            block += _cap(likeliest.bit_count(), 2)
            rows.append(THREAT + block * 4 + _cap(likely.bit_count(), 3))
        return rows

    def _variant_play(self, play: Move, sure: bool) -> list[int]:
        outlook, pile_size = self._outlook, self._view.position.size
        rank, size = play.rank, play.size
        tier = _TIERS[strength(rank, outlook.order.reversed)]
        rows = [VARIANT_PLAYS + (variant * 4 + size - 1) * 7 + tier for variant in self._variants]
        if pile_size not in (0, size):
            is_weaker = bool(outlook.order.below[outlook.rank] & ONLY[rank])
            rows.append(RESIZES + ((pile_size - 1) * 4 + size - 1) * 2 + is_weaker)
        if outlook.rules.more_cards != "off" and size < MAX_PLAY and not sure:
            ranks = outlook.order.ranks_answering(rank, size, size + 1)
            larger = (self._unseen_sets[size + 1] & ranks).bit_count()
            rows.append(LARGER_ANSWERS + (size - 1) * 8 + _cap(larger, 7))
        return rows

    def _sequel(self, play: Move, answers: int) -> list[int]:
        """How the trick may go on after a play that is neither sure nor our last."""
        view, outlook = self._view, self._outlook
        after = view.position.copy()
        after.play(play, view.seat)
        rank, size, order = play.rank, play.size, after.rank_order
        lead, situation = outlook.rank < 0, _cap(size, 3)
        rows = [STRONGER + (lead * 3 + situation - 1) * 10 + _band(self._stronger(rank, order))]
        if higher := after.hands[view.seat] + AT_LEAST[size] & order.above[rank]:
            block = (lead * 4 + size - 1) * 2 + int(higher.bit_count() > 1)
            beaten = self._unseen_sets[size] & order.above[_strongest(higher, order)]
            rows.append(RETAKES + block * 4 + _cap(beaten.bit_count(), 3))
        if after.waiting:
            block = (situation - 1) * 5 + _cap(view.counts[after.turn], 5) - 1
            rows.append(NEXT + block * 2 + after.bound)
        open_cards = likely = leaving = 0
        for seat, place in self._rivals:
            cards, habits = view.counts[seat], self._habits[seat]
            if cards < size or not after.waiting >> seat & 1:
                continue
            open_cards += cards
            possible = answers
            if (partner := self._partner) and partner.seat == seat:
                known = partner.holds + AT_LEAST[size] & answers
                possible = known | answers & (16 << 4 * partner.ceiling) - 1
                certainty = 2 if known else _cap(possible, 1)
                rows.append(PARTNER_ANSWER + place * 3 + certainty)
            if possible & ~(habits.shunned[situation] | habits.played):
                likely += 1
                if cards == size:
                    leaving += 1
        share = open_cards and 1 + 5 * open_cards // self._unseen_cards
        rows.append(OPEN + ((situation - 1) * 6 + _cap(answers.bit_count(), 5)) * 7 + share)
        rows.append(LIKELY + _cap(likely, 3) * 3 + _cap(leaving, 2))
        return rows

    def _hand(self, hand: int, order: RankOrder) -> list[int]:
        rows = [KEEPS_CARDS + _cap(size_of(hand), 18)]
        known = self._kept_sets[order.reversed]
        sets = []  # below the top rank, weakest first
        for rank in order.weakest_first[:TWO]:
            if cards := hand & _CARDS_OF[rank]:
                if not (kept := known.get(cards)):
                    kept = known[cards] = self._kept_set(rank, held(hand, rank), order)
                rows += kept.rows
                sets.append(kept)
        twos, jokers = held(hand, order.two), hand >> JOKER_SHIFT
        if twos:
            rows += self._copies(TWO, twos)
        if jokers:
            rows += self._copies(JOKER_RANK, jokers)
        weak, by_size = 0, [0, 0, 0, 0]
        for kept in sets:
            weak += kept.is_answerable
            by_size[kept.size] += 1
        rows.append(KEEPS_SHAPE + _cap(weak, 9) * 6 + _cap(twos + jokers, 5))
        for place, kept in enumerate(sets[:3]):
            rows.append(KEEPS_WEAKEST + (place * 3 + kept.size - 1) * 6 + kept.stronger_share)
            rows.append(KEEPS_BEST + place * 10 + sets[-1 - place].stronger_band)
        _, singles, pairs, larger = by_size
        rows.append(KEEPS_MIX + (_cap(singles, 5) * 4 + _cap(pairs, 3)) * 3 + _cap(larger, 2))
        return rows

    def _copies(self, power: int, copies: int) -> list[int]:
        rows = [KEEPS + power * 5 + _cap(copies, 5) - 1]
        for variant in self._variants:
            rows.append(VARIANT_KEEPS + (variant * 7 + _TIERS[power]) * 4 + _cap(copies, 4) - 1)
        return rows

    def _kept_set(self, rank: int, copies: int, order: RankOrder) -> _KeptSet:
        size = _cap(copies, MAX_PLAY)
        answers = self._answers(rank, size, order).bit_count()
        stronger = self._stronger(rank, order)
        band = _band(stronger)
        block = EQUALS.index(self._view.rules.equal) * 4 + size - 1
        rows = [
            *self._copies(strength(rank, order.reversed), copies),
            KEEPS_SET + (size - 1) * 8 + _cap(answers, 7),
            KEEPS_TWINS + block * 4 + _cap(held(self._outlook.unseen, rank), 3),
            KEEPS_STRONGER + (size - 1) * 10 + band,
        ]
        share = 6 * stronger // (self._unseen_cards + 1)
        return _KeptSet(rows, _cap(size, 3), answers > 0, band, share)
