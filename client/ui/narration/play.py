"""Puts what happens at the table into sentences, for the screen's log and the plain client."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from president.cards import Card
from president.client.link.reconnecting import Disconnected, Reconnected
from president.client.model import TableModel
from president.client.ui.narration.trick import Trick, how_roles_came, makes_new_president
from president.client.ui.words import Words
from president.events import (
    Dealt,
    Event,
    Exchanged,
    Out,
    Played,
    Revolution,
    RoundOver,
    Skipped,
    Tagged,
    TrickOver,
)
from president.moves import ONLY, spell
from president.position import Position
from president.protocol import messages as m
from president.roles import Role
from president.rules import Rules
from president.scores.sheet import Sheet
from president.view import View

# A lost race, and a round from before a change of host that `MatchKeeper` asked for.
_NOT_THE_PLAYERS_CONCERN = ("stale_turn", "no_record")


class Line(NamedTuple):
    """A sentence of the log. `kind` is also its style."""

    text: str
    kind: str = "news"  # or: move, quiet, chat, pause, setting, last_round, alert, warning


def tell_event(
    event: Event, names: Sequence[str], me: int | None, rules: Rules, words: Words
) -> Line:
    def about(seat: int, key: str, **values: object) -> str:
        return words(f"{'you' if seat == me else 'they'}.{key}", name=names[seat], **values)

    shown = words.shown_cards
    match event:
        case Dealt(round, leader):
            return Line(about(leader, "deal", n=round))
        case Exchanged(gave, got):
            return Line(words("news.exchange", gave=shown(gave), got=shown(got)))
        case Played(seat, cards) if cards:
            return Line(about(seat, "play", cards=shown(cards)), "move")
        case Played(seat):
            return Line(about(seat, "pass"), "quiet")
        case Skipped(seat):
            return Line(about(seat, "skipped"))
        case Revolution(reversed):
            key = "news.revolution" if reversed else "news.restoration"
            return Line(words.under(rules, key), "alert")
        case TrickOver(leader):
            return Line(about(leader, "lead"))
        case Out(seat, demoted):
            return Line(about(seat, "demoted" if demoted else "out"))
        case RoundOver(order):
            return Line(words("news.round_over", first=names[order[0]], last=names[order[-1]]))


def tell(message: Tagged, table: TableModel, words: Words) -> Iterator[Line]:
    """The lines for a message that `table` has taken in. A `state` is for `tell_changes`."""
    match message:
        case m.Chat(name, text):
            yield Line(words("news.chat", name=name, text=text), "chat")
        case m.MatchOver():
            yield Line(tell_winners(table.sheet, words))
        case m.Notice(code):
            if text := words.get(f"notice.{code}", ""):
                yield Line(text, "warning")
        case m.Error(reason="outdated"):
            yield Line(words("refused.outdated", name=message.name), "warning")
        case m.Error(code, text) if code not in _NOT_THE_PLAYERS_CONCERN:
            general = words.get(f"refused.{code}", text)
            yield Line(words.get(f"refused.{message.reason}", general), "warning")
        case Disconnected():
            yield Line(words("news.disconnected"), "warning")
        case Reconnected():
            yield Line(words("news.reconnected"))
        case m.Acting() if Trick(table).binding_rank is not None:
            yield Line(words("news.bound"))
        case _ if isinstance(message, Event):
            if isinstance(message, TrickOver) and Trick(table).closed_by_carre:
                yield Line(words("news.carre"))
            yield from tell_events([message], table, words)
            if isinstance(message, Out) and makes_new_president(table, message):
                who = "you" if message.seat == table.seat else "they"
                yield Line(words(f"{who}.president", name=table.names[message.seat]), "alert")


def tell_events(events: Sequence[Event], table: TableModel, words: Words) -> Iterator[Line]:
    """The lines for events of this round."""
    for event in events:
        yield tell_event(event, table.names, table.seat, table.rules, words)
        # Once the round is over, the table's roles are no longer those of its deal.
        if isinstance(event, Dealt) and not table.result:
            yield from _tell_deal(table, words)


def _tell_deal(table: TableModel, words: Words) -> Iterator[Line]:
    """What all see of a deal: that there is an exchange, or cards set aside, but not the cards."""
    names, roles, how = table.names, table.roles, how_roles_came(table)
    if how == "drawn_roles":
        told = (
            words("news.has_role", name=names[roles.index(role)], role=words.role(role))
            for role in get_args(Role)
            if role in roles and role != "neutral"
        )
        yield Line(words("news.drawn_roles", roles=", ".join(told)))
    elif how == "seated_by_rank":
        yield Line(words("news.seated_by_rank", names=", ".join(names)), "quiet")
    if table.cards_set_aside:
        yield Line(words.count("news.set_aside", table.cards_set_aside), "quiet")
    for high, low, size in table.trades:
        if table.seat not in (high, low):
            yield Line(words.count("news.trade", size, low=names[low], high=names[high]), "move")


def tell_winners(sheet: Sheet, words: Words) -> str:
    best = max((row.points for row in sheet.rows), default=0)
    if not best:
        return words("news.match_stopped")
    winners = [row.name for row in sheet.rows if row.points == best]
    points = words.count("unit.points", best)
    return words.count("news.match_over", len(winners), names=", ".join(winners), points=points)


def ask(view: View, words: Words) -> str:
    """What this seat is asked to do."""
    shown = words.shown_cards
    if view.kind == "give":
        got = shown(view.received)
        return words.count("prompt.give", len(view.legal[0]), got=got)
    if view.kind == "offer":
        return words("prompt.offer", cards=_to_close_with(view.legal[0], words))
    if view.legal == [[]]:
        return words("prompt.cannot")
    position = view.position
    if view.top:
        return " ".join([_ask_for_answer(position, words), *_other_answers(view, words)])
    if position.opening is not None:
        return words("prompt.open", rank=words.so_many(1, position.opening))
    return words("prompt.lead")


def _to_close_with(cards: Sequence[Card], words: Words) -> str:
    """The cards of a carré. With no key for it, they are given as they are typed."""
    return words.shown_cards(cards) if words.face.shows_suits else words.cards(cards)


def _ask_for_answer(position: Position, words: Words) -> str:
    order, same_rank = position.rank_order, ONLY[position.rank]
    ways = order.ways_to_answer[position.rank][position.size]
    if position.bound or all(ranks == same_rank for _, ranks in ways):
        how = "only"
    else:
        how = "below" if position.reversed else "above"
        how = how if order.answering[position.rank] & same_rank else f"strictly_{how}"
    size = words.count("unit.cards", position.size)
    if any(cards > position.size for cards, _ in ways):
        size = words("prompt.or_more", size=size)
    rank = words.so_many(1 if position.size == 1 else None, position.rank)
    if words.face.is_read_by_scripts and words.language == "en":
        rank = words.rank_name(position.rank)
    return words(f"prompt.{how}", size=size, rank=rank)


def _other_answers(view: View, words: Words) -> Iterator[str]:
    """The legal answers that the size and the rank to beat would not suggest."""
    position, shown = view.position, words.shown_cards
    closing = position.closing(view.seat)
    plays = [move for move in view.moves if move.size and move not in closing]
    answering = position.rank_order.answering[position.rank]
    if not position.bound and any(not answering & ONLY[play.rank] for play in plays):
        yield words("prompt.or_more_cards")
    if trumps := [play for play in plays if play.size < position.size]:
        yield words("prompt.or_trump", cards=shown(spell(trumps[0], view.hand)))
    if closing:
        yield words("prompt.or_carre", cards=_to_close_with(spell(closing[0], view.hand), words))


def presence(player: m.PlayerInfo, words: Words) -> str:
    return words.get(f"status.{player.status}", "")
