"""Explains each thing in one line, the first time that it happens to a player."""

from collections.abc import Iterator

from president.cards import JOKER, RANK_OF, Card
from president.client.link.reconnecting import Disconnected
from president.client.model import TableModel
from president.client.ui.narration.trick import Trick
from president.client.ui.session.picks import usual_pick
from president.client.ui.terminal.terminal import Terminal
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
from president.legality import read_move
from president.moves import MAX_PLAY
from president.protocol import messages as m
from president.rules import Rules
from president.view import View


class Guide:
    """The tips of one player. A topic is a key under `tip.`, or a house rule's under `rule_help.`.

    A tip comes with what it explains, or not at all. The screen has room for one, so a topic that
    finds the place taken waits until it happens again.
    """

    is_lesson = False

    def __init__(self, terminal: Terminal, table: TableModel) -> None:
        self._terminal, self._table, self._words = terminal, table, terminal.words
        self._in_view: str | None = None  # a topic
        self._has_outlived_a_trick = False

    @property
    def notes(self) -> list[str]:
        """What a screen keeps in view."""
        return [self._text(self._in_view)] if self._in_view else []

    @property
    def instruction(self) -> str:
        """What to do now, in place of the usual prompt."""
        return ""

    def pick(self, view: View) -> list[Card]:
        return usual_pick(view)

    def note_move(self) -> None:
        """The player has sent a move, so they have had their chance to read."""
        self._in_view = None

    def take(self, message: Tagged) -> Iterator[str]:
        """What there is to explain now. A script is told nothing."""
        if not self._terminal.interactive or self._table.seat is None:
            return
        self._drop_stale_tip(message)
        topics = ["goal"] if self._table.hand and self._table.in_match else []
        topics += self._happened(message)
        for topic in filter(self._is_new, topics):
            if self._in_view is None or not self._terminal.face.shows_one_tip_at_a_time:
                yield self._explain(topic, message)
        if isinstance(message, m.Turn) and message.legal != ((),) and self._in_view is None:
            topic_now = next(filter(self._is_new, self._at_turn(self._table.view())), None)
            if topic_now:
                yield self._explain(topic_now, message)

    def _drop_stale_tip(self, message: Tagged) -> None:
        """A tip goes at the player's next move, or at the latest with the trick after its own."""
        match message:
            case Played(seat) if seat == self._table.seat:
                self._in_view = None  # also when the move was made for them
            case TrickOver() if self._has_outlived_a_trick and self._in_view != "goal":
                self._in_view = None
            case TrickOver():
                self._has_outlived_a_trick = True
            case Dealt() | RoundOver() | m.MatchOver() | Disconnected():
                self._in_view = None

    def _is_new(self, topic: str) -> bool:
        return topic not in self._terminal.preferences.explained

    def _note_as_known(self, topic: str) -> None:
        if self._is_new(topic):
            self._terminal.remember(explained=(*self._terminal.preferences.explained, topic))

    def _explain(self, topic: str, cause: Tagged) -> str:
        self._note_as_known(topic)
        self._in_view, self._has_outlived_a_trick = topic, isinstance(cause, TrickOver)
        return self._text(topic)

    def _text(self, topic: str) -> str:
        words, rules = self._words, self._table.rules
        if words.get(f"tip.{topic}", ""):
            return words.under(rules, f"tip.{topic}")
        return words("tip.house", rule=words.under(rules, f"rule_help.{topic}"))

    def _happened(self, message: Tagged) -> Iterator[str]:
        table, rules = self._table, self._table.rules
        match message:
            case Dealt(round):
                yield from self._at_deal(round)
            case Exchanged():
                yield "exchange"
            # Between two players, a pass gives the trick up.
            case Played(seat, ()) if seat == table.seat and len(table.counts) > 2:
                yield "pass-locks" if rules.pass_locks else "pass"
            case m.Acting() if (trick := Trick(table)).plays and not trick.is_won:
                yield from self._at_play(trick)
            case Skipped(seat) if table.seat in (seat, Trick(table).top_seat):
                yield "skip"
            case Revolution():
                yield "revolution"
            case TrickOver() if (trick := Trick(table)).plays:
                yield from self._at_end_of(trick)
            case RoundOver():
                yield "roles"
            case m.Turn(kind="give"):
                yield "free-return"
            case m.Turn() if Trick(table).binding_rank is not None:
                yield "equal.match"
            case m.Offer():
                yield "square.anytime"

    def _at_deal(self, round: int) -> Iterator[str]:
        table, rules = self._table, self._table.rules
        if rules.opener_card(round):
            yield f"opener.{rules.opener}"
        if rules.opening_rank(round) is not None:
            yield "opening-card"
        if any(table.roles) and rules.president_leads:
            yield "president-leads"
        if any(table.roles) and rules.exchange != "classic":
            yield f"exchange.{rules.exchange}"
        if rules.decks == 2:
            yield "two_decks"
        if table.cards_set_aside:
            yield "set_aside"

    def _at_play(self, trick: Trick) -> Iterator[str]:
        """The house rules that the last play of the trick shows."""
        rules, order = self._table.rules, self._table.rank_order
        *earlier, last = (play.cards for play in trick.plays)
        if earlier and len(last) != len(earlier[-1]):
            yield _rule_on_size(rules, len(last), len(earlier[-1]))
        if rules.top_open and read_move(last, order).rank == order.top:
            yield "top-open"

    def _at_end_of(self, trick: Trick) -> Iterator[str]:
        table = self._table
        if trick.closed_by_carre:
            yield f"square.{table.rules.square}"
        elif topics := list(self._at_play(trick)):
            yield from topics
        elif trick.end == "top_rank":
            if not table.rank_order.jokers_are_wild:
                yield "joker_wins"
            elif not (table.reversed or trick.ended_with_a_revolution):
                yield "two"
        elif trick.top_seat == table.seat and table.hand:
            yield "trick"

    def _at_turn(self, view: View) -> Iterator[str]:
        rules, ranks = view.rules, {RANK_OF[card] for card in view.hand}
        if view.kind == "give":
            return
        order, size = view.position.rank_order, view.position.size
        if size and rules.more_cards == "off" and not (view.reversed or view.position.bound):
            yield "beat" if rules.equal == "forbidden" else "follow"
        if not size and rules.more_cards == "off" and len(ranks) < len(view.hand):
            yield "sets"
        if any(map(order.bars_finish, ranks)):
            yield "no-two-finish"
        if rules.pass_locks and view.top and len(view.counts) > 2:
            yield "pass-locks"
        if rules.revolution and any(len(cards) == MAX_PLAY for cards in view.legal):
            yield "revolution"
        for move in view.moves:
            if size and move.size not in (0, size) and move not in view.position.closing(view.seat):
                yield _rule_on_size(rules, move.size, size)
        if rules.equal in ("plain", "forbidden") and view.position.rank in ranks:
            yield f"equal.{rules.equal}"
        if JOKER in view.hand and not order.jokers_are_wild:
            yield f"joker-is.{rules.joker_is}"
        elif JOKER in view.hand and not view.reversed:
            yield "joker"


def _rule_on_size(rules: Rules, cards: int, size: int) -> str:
    """The topic that explains why that many cards answer a play of another size."""
    if cards > size:
        return f"more-cards.{rules.more_cards}"
    return "two-trumps" if rules.two_trumps else "joker-is.trump"
