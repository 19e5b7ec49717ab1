"""What there is to say once a round is over: who was left with what, and who rose or fell."""

from typing import NamedTuple, get_args

from president.cards import JOKER_RANK, RANK_OF, Card, sort_cards
from president.client.model import TableModel
from president.client.ui.words import Words
from president.events import Played
from president.roles import Role

_ROLES = get_args(Role)  # from the Président down
_A_COLLECTION = 5


class RoundEnd(NamedTuple):
    """The last `cards`, and what is said of them. `steps` is above 0 for a name that rose."""

    cards: list[Card]
    left_with: str
    remark: str
    steps: dict[str, int]
    upsets: list[str]  # a sentence for each change from one end of the table to the other


def round_end(table: TableModel, words: Words) -> RoundEnd | None:
    reveal, result = table.reveal, table.result
    if not (reveal and result and reveal.cards):
        return None
    cards, who = sort_cards(reveal.cards), "you" if reveal.seat == table.seat else "they"
    shown = words.cards_in_words(cards)
    left_with = words(f"{who}.left_with", name=table.names[reveal.seat], cards=shown)
    steps = {
        name: _ROLES.index(was) - _ROLES.index(now)
        for name, was, now in zip(table.names, reveal.was, result.roles, strict=True)
        if was and was != now
    }
    # Between two players, every change is from one end to the other.
    upsets = [
        words(f"round_end.{key}", name=name)
        for key, direction in (("leap", 1), ("fall", -1))
        for name, step in steps.items()
        if step == direction * (len(_ROLES) - 1) and len(table.names) > 2
    ]
    remark = words(f"round_end.{_remark(table, reveal.seat, cards)}")
    return RoundEnd(cards, left_with, remark, steps, upsets)


def _remark(table: TableModel, seat: int, cards: list[Card]) -> str:
    """The key of the rarest thing that is true of these cards."""
    order, ranks = table.rank_order, {RANK_OF[card] for card in cards}
    if not any(isinstance(e, Played) and e.seat == seat and e.cards for e in table.history):
        return "untouched"
    if table.result and table.result.order[-1] != seat:
        return "not_last"
    if all(map(order.bars_finish, ranks)):
        return "too_good"
    if ranks & {order.top, JOKER_RANK}:
        return "best_kept"
    if len(cards) >= _A_COLLECTION:
        return "collection"
    if len(cards) == 1:
        return "so_close"
    return "inseparable" if len(ranks) == 1 else "souvenirs"
