"""Puts what happens at the table into sentences, for the screen's log and the plain client."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from president.client.model import TableModel
from president.client.reconnect import Disconnected, Reconnected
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
from president.legality import move_of
from president.moves import MAX_PLAY, spell
from president.protocol import messages as m
from president.sheet import Sheet
from president.view import View, pile_of


class Line(NamedTuple):
    """A sentence of the log. `kind` is also its style."""

    text: str
    kind: str = "news"  # or: move, quiet, chat, warning


def tell_event(event: Event, names: Sequence[str], me: int | None, words: Words) -> Line:
    def about(seat: int, key: str, **values: object) -> str:
        return words(f"{'you' if seat == me else 'they'}.{key}", name=names[seat], **values)

    match event:
        case Dealt(round, leader):
            return Line(about(leader, "deal", n=round))
        case Exchanged(gave, got):
            return Line(words("news.exchange", gave=words.cards(gave), got=words.cards(got)))
        case Played(seat, cards) if cards:
            return Line(about(seat, "play", cards=words.cards(cards)), "move")
        case Played(seat):
            return Line(about(seat, "pass"), "quiet")
        case Skipped(seat):
            return Line(about(seat, "skipped"))
        case Revolution(reversed):
            return Line(words("news.revolution" if reversed else "news.restoration"), "warning")
        case TrickOver(leader):
            return Line(about(leader, "lead"))
        case Out(seat, demoted):
            return Line(about(seat, "demoted" if demoted else "out"))
        case RoundOver(order):
            return Line(words("news.round_over", first=names[order[0]], last=names[order[-1]]))


def tell(message: Tagged, table: TableModel, words: Words) -> Iterator[Line]:
    """`table` has taken the message in. What a `state` brings is for `company_news`."""
    match message:
        case m.Chat(name, text):
            yield Line(words("news.chat", name=name, text=text), "chat")
        case m.MatchOver():
            yield Line(tell_winners(table.sheet, words))
        case m.Notice(code):
            if text := words.get(f"notice.{code}", ""):
                yield Line(text, "warning")
        case m.Error(code, text) if code != "stale_turn":
            general = words.get(f"refused.{code}", text)
            yield Line(words.get(f"refused.{message.reason}", general), "warning")
        case Disconnected():
            yield Line(words("news.disconnected"), "warning")
        case Reconnected():
            yield Line(words("news.reconnected"))
        case _ if isinstance(message, Event):
            if won_by_carre(table):
                yield Line(words("news.carre"))
            yield tell_event(message, table.names, table.seat, words)


def won_by_carre(table: TableModel) -> bool:
    """Whether the latest event is the end of a trick that four of a rank closed."""
    if table.rules.square == "off" or not isinstance(table.history[-1], TrickOver):
        return False
    pile = pile_of(table.history[:-1])
    ranks = [move_of(play.cards, table.reversed).rank for play in pile for _ in play.cards]
    return len(ranks) >= MAX_PLAY and len(set(ranks[-MAX_PLAY:])) == 1


def tell_winners(sheet: Sheet, words: Words) -> str:
    best = max((row.points for row in sheet.rows), default=0)
    if not best:
        return words("news.match_stopped")
    winners = [row.name for row in sheet.rows if row.points == best]
    points = words.count("unit.points", best)
    return words.count("news.match_over", len(winners), names=", ".join(winners), points=points)


def ask(view: View, words: Words) -> str:
    """What this seat is asked to do."""
    if view.kind == "give":
        got = words.cards(view.received)
        return words.count("prompt.give", len(view.legal[0]), got=got)
    if view.kind == "offer":
        return words("prompt.offer", cards=words.cards(view.legal[0]))
    if not view.top:
        return words("prompt.lead")
    if view.legal == [[]]:
        return words("prompt.cannot")
    position = view.position
    if position.bound:
        how = "only"
    else:
        how = "below" if position.reversed else "above"
        how = f"strictly_{how}" if view.rules.equal == "forbidden" else how
    size = words.count("unit.cards", len(view.top))
    asked = words(f"prompt.{how}", size=size, rank=words.rank_name(position.rank))
    if closing := position.closing(view.seat):
        asked += " " + words("prompt.or_carre", cards=words.cards(spell(closing[0], view.hand)))
    return asked


def seat_status(table: TableModel, seat: int, words: Words) -> str:
    """Where a seat stands in the trick, or in the round once it is out."""
    outs = [event for event in table.history if isinstance(event, Out)]
    place = 0
    for out in outs:
        place += not out.demoted
        if out.seat == seat:
            return words("status.demoted") if out.demoted else words.count("status.out", place)
    if table.acting and table.acting.seat == seat:
        return ""
    for event in reversed(table.history):
        if isinstance(event, TrickOver):
            break
        if isinstance(event, Skipped) and event.seat == seat:
            return words("status.skipped")
        if isinstance(event, Played) and event.seat == seat:
            return "" if event.cards else words("status.passed")
    return ""


def presence(player: m.PlayerInfo, words: Words) -> str:
    return words.get(f"status.{player.status}", "")
