"""The guided first game: two short set deals, and what to say whatever the player does in them."""

from collections.abc import Iterator
from random import Random

from president.cards import JOKER, Card
from president.client.model import TableModel
from president.client.ui.session.guide import Guide
from president.client.ui.terminal.terminal import Terminal
from president.events import Dealt, Exchanged, Out, RoundOver, Tagged
from president.match import Deal
from president.protocol import messages as m
from president.scores.sheet import Lineup
from president.view import View

# The player's hand, then the bots'. Against `lowest`, the advised moves meet every topic in turn.
DEALS = (
    (
        "3D 4C 4H 7S TD QH AS 2H XX",
        "7H 8C 8D 9S TC TS JH KC KH",
        "3C 3S 4D 4S 5C 5H 6D 6S QC",
        "5D 6H 7C 7D TH JC JS KD KS",
    ),
    ("3H 5S 9C 9D JD KH", "4C 6C 6H TS QD 2C", "3S 7D 8H 8S KS AC", "5D 7S TH QS AD 2D"),
)


def deal(lineup: Lineup, rng: Random) -> Deal:
    hands = tuple(tuple(hand.split()) for hand in DEALS[lineup.round - 1])
    return Deal(hands, lineup.roles.index("pigeon") if lineup.round > 1 else 0)


def chances(view: View) -> Iterator[tuple[str, list[Card]]]:
    """Each topic that a legal move could show now, with that move. The most pressing is first."""
    plays = [(move, cards) for move, cards in zip(view.moves, view.legal, strict=True) if cards]
    ordinary = [(move, cards) for move, cards in plays if cards[0][0] not in "2X"]
    natural = [(move, cards) for move, cards in ordinary if JOKER not in cards]
    if len(view.history) == 1:
        yield "goal", view.legal[0]
    yield from (("last", cards) for _, cards in plays if len(cards) == len(view.hand))
    if not view.top:
        yield from (("sets", cards) for _, cards in natural if len(cards) > 1)
    elif natural:
        yield from (("skip", cards) for move, cards in natural if move.rank == view.position.rank)
        yield "follow", natural[0][1]
    elif not plays:
        yield "pass", []
    else:
        yield from (("joker", cards) for _, cards in ordinary)
        yield from (("two", cards) for _, cards in plays if cards[0][0] == "2")


class Lesson(Guide):
    """The lesson's guide. It advises from the position, so that no legal move can lose it."""

    is_lesson = True

    def __init__(self, terminal: Terminal, table: TableModel) -> None:
        super().__init__(terminal, table)
        self._taught: set[str] = set()
        self._remarked: set[str] = set()
        self._remarks: list[str] = []  # on what has happened since the player's last move
        self._advice: tuple[str, list[Card]] | None = None
        self._advised_for: m.Turn | None = None

    @property
    def notes(self) -> list[str]:
        return self._remarks[-2:]

    def pick(self, view: View) -> list[Card]:
        return self._advice[1] if self._advice else super().pick(view)

    def note_move(self) -> None:
        self._remarks, self._advice = [], None

    def take(self, message: Tagged) -> Iterator[str]:
        table = self._table
        if isinstance(message, Dealt | RoundOver | m.MatchOver):
            self.note_move()
        for topic in self._happened(message):
            if topic not in self._remarked:
                self._remarked.add(topic)
                self._note_as_known(topic)
                self._remarks.append(self._remark(topic, message))
                yield self._remarks[-1]
        if table.turn and table.turn is not self._advised_for:
            self._advised_for, view = table.turn, table.view()
            fresh = (chance for chance in chances(view) if chance[0] not in self._taught)
            # The second round is the player's own, but for what the first did not bring up.
            free = ("choose", super().pick(view)) if table.round == 1 else None
            self._advice = next(fresh, free)
            if self._advice:
                self._taught.add(self._advice[0])
                self._note_as_known(self._advice[0])
                yield self.instruction

    def _happened(self, message: Tagged) -> Iterator[str]:
        yield from super()._happened(message)
        if message == Out(self._table.seat or 0):
            yield "out"
        elif isinstance(message, m.MatchOver):
            yield "end"

    def _remark(self, topic: str, message: Tagged) -> str:
        words, table = self._words, self._table
        role = table.roles[table.seat or 0]
        if isinstance(message, Exchanged):
            keys = f"exchange.{role}", f"how_{words.face.name}.alone"
            return " ".join(words(f"lesson.{key}") for key in keys)
        return words(f"lesson.remark.{topic}", role=words.role(role))

    @property
    def instruction(self) -> str:
        if not (self._advice and self._table.turn):
            return ""
        (topic, cards), words = self._advice, self._words
        if topic == "choose" and not cards:
            topic = "cannot"
        why = words(f"lesson.advice.{topic}", cards=words.shown_cards(cards))
        action = "choose" if topic == "choose" else "play"
        how = f"lesson.how_{words.face.name}.{action if cards else 'pass'}"
        return f"{why} {words(how, typed=words.cards(cards))}"
