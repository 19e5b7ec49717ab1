"""Puts what happens at the table into sentences, for the screen's log and the plain client."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from president.client.link.reconnecting import Disconnected, Reconnected
from president.client.model import TableModel
from president.client.ui.narration.trick import Trick, makes_new_president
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
from president.moves import spell
from president.protocol import messages as m
from president.roles import trades
from president.scores.sheet import Sheet
from president.view import View

# A lost race, and a round from before a change of host that `MatchKeeper` asked for.
_NOT_THE_PLAYERS_CONCERN = ("stale_turn", "no_record")


class Line(NamedTuple):
    """A sentence of the log. `kind` is also its style."""

    text: str
    kind: str = "news"  # or: move, quiet, chat, pause, setting, last_round, alert, warning


def tell_event(event: Event, names: Sequence[str], me: int | None, words: Words) -> Line:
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
            return Line(words("news.revolution" if reversed else "news.restoration"), "alert")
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
    """The lines for events of this round. Everyone hears of an exchange, but not of its cards."""
    names = table.names
    for event in events:
        yield tell_event(event, names, table.seat, words)
        if not isinstance(event, Dealt):
            continue
        for high, low, size in trades(table.roles):
            if table.seat not in (high, low):
                yield Line(
                    words.count("news.trade", size, low=names[low], high=names[high]), "move"
                )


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
        return words("prompt.offer", cards=shown(view.legal[0]))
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
    rank = words.so_many(1 if len(view.top) == 1 else None, position.rank)
    if words.face.is_read_by_scripts and words.language == "en":
        rank = words.rank_name(position.rank)
    asked = words(f"prompt.{how}", size=size, rank=rank)
    if closing := position.closing(view.seat):
        asked += " " + words("prompt.or_carre", cards=shown(spell(closing[0], view.hand)))
    return asked


def presence(player: m.PlayerInfo, words: Words) -> str:
    return words.get(f"status.{player.status}", "")
