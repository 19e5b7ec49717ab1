"""The features of a play: what it spends, and who may answer it."""

from msgspec import Struct

from president.bots.counting import held
from president.bots.features import blocks
from president.bots.features.blocks import band, cap
from president.bots.features.knowledge import Knowledge, Rival, play_strength
from president.moves import AT_LEAST, MAX_PLAY, ONLY, Move, strength
from president.rank_order import RankOrder


class _Threat(Struct, frozen=True):
    """A rival, as it faces plays of one size. Sets of ranks are those that it may hold."""

    rival: Rival
    row: int  # if it has no answer
    likely: int  # it has not passed them over at this size
    likeliest: int  # nor at a smaller one
    unplayed: int  # likely, and it has played none of them


class PlayRows:
    """Describes the plays of one decision."""

    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._square = blocks.SQUARES.index(known.view.rules.square)
        self._threats: dict[int, list[_Threat]] = {}  # by size

    def of(self, play: Move) -> list[int]:
        known = self._known
        outlook = known.outlook
        rank, size, kept = play.rank, play.size, outlook.hand - play.packed
        lead, order = int(outlook.rank < 0), outlook.order.after(play)
        sure = outlook.is_sure(play)
        # The unseen ranks that answer it without a joker.
        answers = 0 if sure else known.unseen_sets[size] & order.answering[rank]
        run = self._square * 4 + cap(outlook.run_after(play), MAX_PLAY) - 1
        kept_ranks = kept + AT_LEAST[1]
        below = (kept_ranks & order.below[rank]).bit_count()
        above = (kept_ranks & order.above[rank]).bit_count()
        rows = [
            blocks.PLAYS + (size - 1) * 13 + play_strength(rank, outlook.order),
            blocks.SPENDS + (lead * 4 + cap(play.jokers, 3)) * 3 + cap(held(kept, rank), 2),
            blocks.ANSWERS + (lead * 4 + size - 1) * 8 + cap(answers.bit_count(), 7),
            blocks.RUN + run * 4 + cap(held(outlook.unseen, rank), 3),
            blocks.ORDER + (lead * 5 + cap(below, 4)) * 5 + cap(above, 4),
        ]
        if known.variants or order.size_may_change or known.view.position.size not in (0, size):
            rows += self._in_variant(play, sure)
        if rank == outlook.rank:
            rows.append(blocks.MATCHES + known.equal * 4 + cap(len(known.rivals), 4) - 1)
        if order is not outlook.order:
            rows.append(blocks.REVOLTS)
        if not kept:
            rows.append(blocks.DEMOTES if outlook.demotes(play) else blocks.GOES_OUT)
        if sure:
            rows.append(blocks.IS_SURE)
            return rows
        threats = self._threats.get(size) or self._list_threats(size)
        for threat in threats:
            likely = cap((answers & threat.likely).bit_count(), 3)
            likeliest = cap((answers & threat.likeliest).bit_count(), 2)
            rows.append(threat.row + likeliest * 4 + likely)
        if kept:
            rows += self._sequel(play, answers, threats)
        return rows

    def _list_threats(self, size: int) -> list[_Threat]:
        situation = cap(size, 3)
        threats = self._threats[size] = []
        for rival in self._known.rivals:
            habits = rival.habits
            likely = likeliest = ~habits.shunned[situation]
            for shunned in habits.shunned[:situation]:
                likeliest &= ~shunned
            block = rival.place * 3 + (rival.cards >= size) + (rival.cards > size)
            row = blocks.THREAT + block * 12
            threats.append(_Threat(rival, row, likely, likeliest, likely & ~habits.played))
        return threats

    def _in_variant(self, play: Move, sure: bool) -> list[int]:
        known = self._known
        outlook, pile_size = known.outlook, known.view.position.size
        rank, size = play.rank, play.size
        tier = blocks.TIERS[strength(rank, outlook.order.reversed)]
        rows = [
            blocks.VARIANT_PLAYS + (variant * 4 + size - 1) * 7 + tier for variant in known.variants
        ]
        if pile_size not in (0, size):
            is_weaker = bool(outlook.order.below[outlook.rank] & ONLY[rank])
            rows.append(blocks.RESIZES + ((pile_size - 1) * 4 + size - 1) * 2 + is_weaker)
        if outlook.rules.more_cards != "off" and size < MAX_PLAY and not sure:
            ranks = outlook.order.ranks_answering(rank, size, size + 1)
            larger = (known.unseen_sets[size + 1] & ranks).bit_count()
            rows.append(blocks.LARGER_ANSWERS + (size - 1) * 8 + cap(larger, 7))
        return rows

    def _sequel(self, play: Move, answers: int, threats: list[_Threat]) -> list[int]:
        """How the trick may go on after a play that is neither sure nor our last."""
        known = self._known
        view, partner = known.view, known.partner
        after = view.position.copy()
        after.play(play, view.seat)
        rank, size, order = play.rank, play.size, after.rank_order
        lead, situation = int(known.outlook.rank < 0), cap(size, 3) - 1
        rows = [blocks.STRONGER + (lead * 3 + situation) * 10 + band(known.stronger(rank, order))]
        if higher := after.hands[view.seat] + AT_LEAST[size] & order.above[rank]:
            block = (lead * 4 + size - 1) * 2 + (higher.bit_count() > 1)
            beaten = known.unseen_sets[size] & order.above[_strongest(higher, order)]
            rows.append(blocks.RETAKES + block * 4 + cap(beaten.bit_count(), 3))
        if after.waiting:
            block = situation * 5 + cap(view.counts[after.turn], 5) - 1
            rows.append(blocks.NEXT + block * 2 + after.bound)
        open_cards = likely = leaving = 0
        for threat in threats:
            rival = threat.rival
            if rival.cards < size or not after.waiting >> rival.seat & 1:
                continue
            open_cards += rival.cards
            possible = answers
            if partner and partner.seat == rival.seat:
                certain = partner.holds + AT_LEAST[size] & answers
                possible = certain | answers & (16 << 4 * partner.ceiling) - 1
                certainty = 2 if certain else cap(possible, 1)
                rows.append(blocks.PARTNER_ANSWER + rival.place * 3 + certainty)
            if possible & threat.unplayed:
                likely += 1
                if rival.cards == size:
                    leaving += 1
        share = open_cards and 1 + 5 * open_cards // known.unseen_cards
        rows.append(blocks.OPEN + (situation * 6 + cap(answers.bit_count(), 5)) * 7 + share)
        rows.append(blocks.LIKELY + cap(likely, 3) * 3 + cap(leaving, 2))
        return rows


def _strongest(ranks: int, order: RankOrder) -> int:
    """Of a set of ranks. Jokers stay on top during a revolution."""
    if order.reversed and ranks < ONLY[-1]:
        ranks &= -ranks
    return ranks.bit_length() // 4 - 1
