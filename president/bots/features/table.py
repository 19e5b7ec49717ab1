"""The features of the table, which are the same for every move."""

from functools import lru_cache

from president.bots.counting import size_of
from president.bots.features import blocks
from president.bots.features.blocks import cap
from president.bots.features.knowledge import Knowledge, play_strength
from president.cards import JOKER_RANK, TWO, ranks_in
from president.moves import ONLY, strength
from president.position import next_seat
from president.rank_order import RankOrder
from president.roles import Role, trades

# By direction and then by rank: where its copies are in a packed hand, and the row of each number.
_UNSEEN_ROWS = [
    [
        (4 * rank, [blocks.UNSEEN + strength(rank, reversed) * 6 + cap(n, 5) for n in range(9)])
        for rank in range(JOKER_RANK + 1)
    ]
    for reversed in (False, True)
]


def table_rows(known: Knowledge) -> list[int]:
    view, outlook = known.view, known.outlook
    order, unseen = outlook.order, outlook.unseen
    roles = _roles_that_traded(order, tuple(view.roles))
    rows = [
        *_rules(order, known.variants, roles),
        blocks.KIND + blocks.KINDS.index(view.kind),
        blocks.RIVALS + len(known.rivals),
        blocks.ROLE + roles[view.seat],
        *_pile(known),
    ]
    rows += [row_of[unseen >> shift & 15] for shift, row_of in _UNSEEN_ROWS[order.reversed]]
    if set_aside := known.unseen_cards - sum(outlook.rivals):
        rows.append(blocks.SET_ASIDE + 10 * set_aside // known.unseen_cards)
    deck = view.rules.decks * (52 + view.rules.jokers)
    progress = cap(10 * (deck - len(view.hand) - known.unseen_cards) // deck, 5)
    surprises = -sum(known.habits[view.seat].surprises)
    for habits in known.habits:
        surprises += sum(habits.surprises)
    rows.append(blocks.SURPRISES + progress * 7 + cap(surprises, 6))
    nearly_out = outlook.rivals.count(1) + outlook.rivals.count(2)
    rows.append(blocks.FEWEST + (cap(min(outlook.rivals), 6) - 1) * 4 + cap(nearly_out, 3))
    for index in range(len(known.rivals)):
        rows += _rival(known, index, roles)
    return rows + _partner(known)


@lru_cache
def _roles_that_traded(order: RankOrder, roles: tuple[Role | None, ...]) -> tuple[int, ...]:
    """A role tells of a hand only through the exchange, so a seat outside it counts as neutral."""
    traders = [seat for trade in trades(roles, order.rules.exchange) for seat in trade[:2]]
    other: Role | None = "neutral" if traders else None
    return tuple(
        blocks.ROLES.index(role if seat in traders else other) for seat, role in enumerate(roles)
    )


@lru_cache
def _rules(order: RankOrder, variants: tuple[int, ...], roles: tuple[int, ...]) -> list[int]:
    rules = order.rules
    switches = (
        rules.no_two_finish,
        rules.revolution,
        rules.pass_locks,
        rules.two_trumps,
        rules.decks == 2,
        order.reversed,
    )
    rows = [
        blocks.SEATS + max(len(roles), 3),
        blocks.EQUAL + blocks.EQUALS.index(rules.equal),
        blocks.SQUARE + blocks.SQUARES.index(rules.square),
    ]
    rows += [blocks.SWITCH + index for index, on in enumerate(switches) if on]
    rows += [blocks.VARIANT + variant for variant in variants]
    if rules.joker_is == "trump" and not order.jokers_are_wild:
        rows.append(blocks.JOKER_TRUMPS)
    if rules.exchange == "one" and any(roles):
        rows.append(blocks.EXCHANGED_ONE)
    return rows


def _pile(known: Knowledge) -> list[int]:
    seat, position = known.view.seat, known.view.position
    if not position.size:
        return [blocks.PILE]
    heir = next_seat(position.holding, position.last - 1)
    waiting = (position.waiting & ~(1 << seat)).bit_count()
    rows = [
        blocks.PILE + position.size * 13 + play_strength(position.rank, position.rank_order),
        blocks.WAITING + (heir == seat) * 5 + cap(waiting, 4),
    ]
    if heir != seat:
        rows.append(blocks.HEIR + _place(known, heir) * 2 + (heir != position.last))
    if position.bound:
        rows.append(blocks.BOUND)
    if position.rank == JOKER_RANK:
        rows.append(blocks.PILE_OF_JOKERS)
    return rows


def _place(known: Knowledge, seat: int) -> int:
    return next(rival.place for rival in known.rivals if rival.seat == seat)


def _rival(known: Knowledge, index: int, roles: tuple[int, ...]) -> list[int]:
    rival, position = known.rivals[index], known.view.position
    seat, place, cards, habits = rival.seat, rival.place, rival.cards, rival.habits
    if not position.size or position.waiting >> seat & 1:
        part = 0
    elif seat == position.last:
        part = 1
    else:
        part = 2 + (position.locked >> seat & 1)
    rows = [
        blocks.RIVAL_CARDS + place * 16 + cap(cards, 16) - 1,
        blocks.RIVAL_STATE + (place * 4 + part) * 4 + cap(cards, 4) - 1,
        blocks.RIVAL_ROLE + place * 6 + roles[seat],
    ]
    if place == blocks.PLACES - 1:
        if index == 2:
            where = 0
        elif index == len(known.rivals) - 2:
            where = 1
        else:
            where = 2
        return [*rows, blocks.FAR_RIVAL + (where * 4 + part) * 6 + cap(cards, 6) - 1]
    rows.append(blocks.RIVAL_SPLITS + place * 3 + cap(habits.splits, 2))
    reversed = position.rank_order.reversed
    for situation in range(3):
        block = place * 3 + situation
        rows.append(blocks.RIVAL_SURPRISES + block * 3 + cap(habits.surprises[situation], 2))
        if shunned := habits.shunned[situation] & known.unseen_sets[situation or 1]:
            rows += _shunned(block, shunned, reversed)
    return rows


@lru_cache(maxsize=4096)
def _shunned(block: int, ranks: int, reversed: bool) -> list[int]:
    return [
        blocks.RIVAL_SHUNNED + block * 13 + strength(rank, reversed)
        for rank in range(TWO + 1)
        if ranks & ONLY[rank]
    ]


def _partner(known: Knowledge) -> list[int]:
    if not (partner := known.partner):
        return []
    view, reversed = known.view, known.outlook.order.reversed
    higher = view.roles[view.seat] in ("president", "vice_president")
    block = _place(known, partner.seat) * 2 + higher
    rows = [blocks.PARTNER + block * 3 + size_of(partner.holds)]
    rows += [blocks.PARTNER_HOLDS + strength(rank, reversed) for rank in ranks_in(partner.holds)]
    if partner.ceiling < JOKER_RANK:
        rows.append(blocks.PARTNER_CEILING + reversed * 13 + partner.ceiling)
    return rows
