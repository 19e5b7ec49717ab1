"""Explains each thing in one line, the first time that it happens to a player."""

from collections.abc import Iterator

from president.cards import JOKER, RANK_OF, Card
from president.client.model import TableModel
from president.client.ui.picks import usual_pick
from president.client.ui.terminal import Terminal
from president.client.ui.trick import Trick
from president.events import (
    Dealt,
    Exchanged,
    Played,
    Revolution,
    RoundOver,
    Skipped,
    Tagged,
    TrickOver,
)
from president.legality import move_of
from president.moves import MAX_PLAY, boss_rank
from president.protocol import messages as m
from president.view import View


class Guide:
    """A topic is a key under `tip.` in the texts, or a house rule's under `rule_help.`."""

    is_lesson = False

    def __init__(self, terminal: Terminal, table: TableModel) -> None:
        self._terminal, self._table, self._words = terminal, table, terminal.words
        self._topics: list[str] = []  # the first is in view, until the player's next move

    @property
    def notes(self) -> list[str]:
        """What a screen keeps in view."""
        return [self._text(topic) for topic in self._topics[:1]]

    @property
    def instruction(self) -> str:
        """What to do now, in place of the usual prompt."""
        return ""

    def pick(self, view: View) -> list[Card]:
        return usual_pick(view)

    def moved(self) -> None:
        del self._topics[:1]

    def take(self, message: Tagged) -> Iterator[str]:
        """What there is to explain now. A script is told nothing."""
        if not self._terminal.interactive or self._table.seat is None:
            return
        if isinstance(message, Dealt) and self._topics[:1] != ["goal"]:
            self.moved()
        if self._table.hand and self._is_new("goal"):
            yield self._explain("goal")
        for topic in filter(self._is_new, self._happened(message)):
            yield self._explain(topic)
        # What a turn brings up will come up again, so it can wait for a turn of its own.
        if isinstance(message, m.Turn) and not self._topics:
            for topic in filter(self._is_new, self._at_turn(self._table.view())):
                yield self._explain(topic)
                break

    def _is_new(self, topic: str) -> bool:
        return topic not in self._terminal.preferences.explained

    def _note_as_known(self, topic: str) -> None:
        if self._is_new(topic):
            self._terminal.remember(explained=(*self._terminal.preferences.explained, topic))

    def _explain(self, topic: str) -> str:
        self._note_as_known(topic)
        self._topics.insert(self._topics[:1] == ["goal"], topic)
        return self._text(topic)

    def _text(self, topic: str) -> str:
        words = self._words
        return words.get(f"tip.{topic}", "") or words("tip.house", rule=words(f"rule_help.{topic}"))

    def _happened(self, message: Tagged) -> Iterator[str]:
        table, rules = self._table, self._table.rules
        match message:
            case Dealt(round):
                if round == 1 and rules.opener != "left":
                    yield f"opener.{rules.opener}"
                if round > 1 and rules.president_leads:
                    yield "president-leads"
                if rules.decks == 2:
                    yield "two_decks"
            case Exchanged():
                yield "exchange"
            case Played(seat, ()) if seat == table.seat:
                yield "pass-locks" if rules.pass_locks else "pass"
            case Skipped(seat) if table.seat in (seat, Trick(table).top_seat):
                yield "skip"
            case Revolution():
                yield "revolution"
            case TrickOver() if (trick := Trick(table)).plays:
                *earlier, last = trick.plays
                if trick.closed_by_carre:
                    yield f"square.{rules.square}"
                elif earlier and len(last.cards) < len(earlier[-1].cards):
                    yield "two-trumps"
                elif move_of(last.cards, table.reversed).rank == boss_rank(table.reversed):
                    yield from ["two"] * (not table.reversed)
                elif last.seat == table.seat and table.hand:
                    yield "trick"
            case RoundOver():
                yield "roles"
            case m.Turn(kind="give"):
                yield "free-return"
            case m.Turn() if Trick(table).binding_rank is not None:
                yield "equal.match"
            case m.Offer():
                yield "square.anytime"

    def _at_turn(self, view: View) -> Iterator[str]:
        rules, ranks = view.rules, {RANK_OF[card] for card in view.hand}
        if view.kind == "give":
            return
        if view.top:
            yield "follow"
        elif len(ranks) < len(view.hand):
            yield "sets"
        if rules.no_two_finish and (JOKER in view.hand or boss_rank(view.reversed) in ranks):
            yield "no-two-finish"
        if rules.pass_locks and view.top:
            yield "pass-locks"
        if rules.revolution and any(len(cards) == MAX_PLAY for cards in view.legal):
            yield "revolution"
        if rules.two_trumps and any(0 < len(cards) < len(view.top) for cards in view.legal):
            yield "two-trumps"
        if rules.equal in ("plain", "forbidden") and view.position.rank in ranks:
            yield f"equal.{rules.equal}"
        if JOKER in view.hand:
            yield "joker"
