"""What the events of a round say of the trick on the table, and of who has gone out."""

from functools import cached_property
from typing import Literal

from president.client.model import TableModel
from president.client.ui.words import Words
from president.events import Cards, Dealt, Event, Out, Played, Revolution, Skipped, TrickOver
from president.position import Position, TrickEnd
from president.view import public_position


class Trick:
    """The trick in progress, or the one just won until the next lead."""

    def __init__(self, table: TableModel) -> None:
        self._table = table
        history = table.history
        self.is_won = bool(history) and isinstance(history[-1], TrickOver)
        start = len(history) - 1 if self.is_won else len(history)
        while start and not isinstance(history[start - 1], TrickOver):
            start -= 1
        self.plays: list[Played] = []
        self.actions: dict[int, Cards | str] = {}  # by seat: cards, `passed` or `skipped`
        self._since_last_play: list[Event] = []
        for event in history[start:]:
            self._since_last_play.append(event)
            if isinstance(event, Skipped):
                self.actions[event.seat] = "skipped"
            elif isinstance(event, Played):
                self.actions[event.seat] = event.cards or "passed"
                if event.cards:
                    self.plays.append(event)
                    self._since_last_play = []

    @property
    def top_seat(self) -> int | None:
        return self.plays[-1].seat if self.plays else None

    @cached_property
    def _position(self) -> Position:
        return public_position(self._table.rules, self._table.history)

    @property
    def end(self) -> TrickEnd | None:
        """Why the trick ended, once it is won."""
        return self._position.trick_end if self.is_won else None

    @property
    def closed_by_carre(self) -> bool:
        return self.end == "square"

    @property
    def ended_with_a_revolution(self) -> bool:
        """Whether its last play turned the order of the ranks, either way."""
        return any(isinstance(event, Revolution) for event in self._since_last_play)

    @property
    def binding_rank(self) -> int | None:
        """Under "ou rien", the only rank that the seat to act may play."""
        return self._position.rank if self.plays and self._position.bound else None

    def headlines(self, words: Words) -> list[str]:
        """A few words for each thing that the last play brought about, the rarest first."""
        table, found = self._table, []

        def about(seat: int, key: str) -> str:
            who = "you" if seat == table.seat else "they"
            return words(f"{who}.{key}", name=table.names[seat])

        for event in self._since_last_play:
            match event:
                case Dealt() if key := how_roles_came(table):
                    found.append(words(f"screen.{key}"))
                case Revolution(reversed):
                    found.append(words(f"screen.{'revolution' if reversed else 'restoration'}"))
                case Out(seat, demoted):
                    found.append(about(seat, "ranks_last" if demoted else "is_out"))
                case Skipped(seat) if not self.is_won:
                    found.append(about(seat, "skipped"))
        if self.closed_by_carre:
            found.insert(0, words("news.carre"))
        if (rank := self.binding_rank) is not None:
            found.append(words("screen.bound", rank=words.rank_name(rank)))
        if self.is_won and self.top_seat is not None:
            found.append(about(self.top_seat, "wins_trick"))
        return found


def how_roles_came(table: TableModel) -> Literal["drawn_roles", "seated_by_rank"] | None:
    """What a house rule did to the table just before this round's deal, if anything."""
    if table.round == 1:
        return "drawn_roles" if table.rules.drawn_roles else None
    return "seated_by_rank" if table.rules.seat_by_rank and any(table.roles) else None


def makes_new_president(table: TableModel, out: Out) -> bool:
    """Whether this seat, which has just gone out, is first and was not the Président already."""
    first = next((e for e in table.history if isinstance(e, Out) and not e.demoted), None)
    return out == first and table.roles[out.seat] != "president"


def finishing_place(table: TableModel, seat: int, words: Words) -> str:
    """How the seat has finished the round, or nothing while it holds cards."""
    if table.counts[seat]:
        return ""
    outs = [event for event in table.history if isinstance(event, Out)]
    in_order = [out.seat for out in outs if not out.demoted]
    if seat in in_order:
        return words.count("status.out", in_order.index(seat) + 1)
    return words("status.demoted") if any(out.seat == seat for out in outs) else ""


def seat_status(table: TableModel, seat: int, words: Words) -> str:
    """Where a seat stands in the trick, or in the round once it is out."""
    trick = Trick(table)
    action = trick.actions.get(seat)
    is_over = trick.is_won or (table.acting and table.acting.seat == seat)
    in_trick = words(f"status.{action}") if isinstance(action, str) and not is_over else ""
    return finishing_place(table, seat, words) or in_trick
