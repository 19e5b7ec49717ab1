"""The table as one client knows it, kept up to date from the server's messages.

Nothing from a server is trusted: its text is cleaned, and a message that does not fit the
table raises `ConnectionEnded` before any face can trip over it.
"""

import time
from collections.abc import Sequence

from msgspec import structs

from president.cards import Card, sort_cards, without
from president.client.link.connection import ConnectionEnded
from president.client.link.reconnecting import Disconnected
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
from president.legality import IllegalPlay, read_move
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.text import clean, is_renumbered
from president.rank_order import RankOrder, rank_order
from president.roles import Role, Trade, trades
from president.rules import MIN_SEATS, Rules, RulesError
from president.scores.sheet import Sheet
from president.view import Kind, View

_MAX_HAND = 32
_NO_TABLE = m.State("", None, "waiting", 0, Rules(), (), (), (), ())


def _require(fits: bool) -> None:
    if not fits:
        raise ConnectionEnded("bad_server", "The server sent a game that makes no sense.")


def _name(text: str) -> str:
    return clean(text, limits.NAME_CHARS)


def _cleaned_move(moved: m.Moved) -> m.Moved:
    return structs.replace(moved, name=_name(moved.name), address=clean(moved.address, 64))


class TableModel:
    """The latest `state`, moved on by each message since."""

    def __init__(self) -> None:
        self.name = ""
        self.state = _NO_TABLE  # the latest `state`; what moves on since is kept below
        self.phase: m.Phase = "waiting"
        self.round = 0
        self.hand: list[Card] = []
        self.top: tuple[Card, ...] = ()
        self.counts: list[int] = []
        self.roles: list[Role | None] = []
        self.scores: list[int] = []
        self.history: list[Event] = []
        self.evening = m.Evening()
        self.checkpoint: m.Checkpoint | None = None
        self.sheet = Sheet()
        self.rankings: list[tuple[str, ...]] = []
        self.reveal: m.Reveal | None = None  # only while there is a `result`
        self.acting: m.Acting | None = None
        self.turn: m.Turn | None = None
        self.offer: m.Offer | None = None
        self._deadline: float | None = None

    @property
    def seat(self) -> int | None:
        return self.state.seat

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.state.players]

    @property
    def has_company(self) -> bool:
        """Whether another person has a seat here, or waits for one."""
        others = (p for seat, p in enumerate(self.state.players) if seat != self.seat)
        return any(player.status not in ("bot", "empty", "left") for player in others) or any(
            entry.name != self.name for entry in self.evening.waiting
        )

    @property
    def has_audience(self) -> bool:
        """Whether anyone could read our chat."""
        return self.has_company or any(name != self.name for name in self.state.watchers)

    @property
    def is_owner(self) -> bool:
        return self.name == self.evening.owner

    @property
    def why_waiting(self) -> str | None:
        """Why we have no seat, or will have none next round."""
        return next((entry.why for entry in self.evening.waiting if entry.name == self.name), None)

    @property
    def is_member(self) -> bool:
        """Whether we play, or have a place held."""
        return self.seat is not None or self.why_waiting not in (None, "door")

    @property
    def is_gathering(self) -> bool:
        """Whether the match waits for people, and can be started anyway."""
        return bool(self.evening.paused and self.evening.paused.why in ("gathering", "following"))

    @property
    def missing(self) -> list[str]:
        return [player.name for player in self.state.players if player.status == "away"]

    @property
    def in_match(self) -> bool:
        return self.phase in ("playing", "paused")

    @property
    def result(self) -> RoundOver | None:
        """The ranking, between the end of a round and the next deal."""
        last = self.history[-1] if self.history else None
        return last if isinstance(last, RoundOver) else None

    @property
    def reversed(self) -> bool:
        return sum(isinstance(event, Revolution) for event in self.history) % 2 == 1

    @property
    def seconds(self) -> float | None:
        """The time left to whoever must act."""
        if self.phase == "paused" and self.acting:
            return self.acting.seconds
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    @property
    def rules(self) -> Rules:
        rules = self.state.rules
        return rules if rules.decks or not self.history else rules.for_seats(len(self.counts))

    @property
    def rank_order(self) -> RankOrder:
        return rank_order(self.rules, self.reversed)

    @property
    def trades(self) -> tuple[Trade, ...]:
        """The exchanges that the roles call for."""
        return trades(self.roles, self.rules.exchange)

    @property
    def cards_set_aside(self) -> int:
        """How many cards this round's deal has left out."""
        return self.rules.cards_set_aside(len(self.counts)) if self.history else 0

    @property
    def claims(self) -> dict[str, str]:
        """Watchers who go by the name of a player who is away, with that name."""
        if not self.in_match:
            return {}
        players, watchers = self.state.players, self.state.watchers
        here = {*watchers, *(player.name for player in players)}
        away = [player.name for player in players if player.status in ("away", "covered")]
        away += [entry.name for entry in self.evening.waiting if entry.name not in here]
        return {
            watcher: name for watcher in watchers for name in away if is_renumbered(watcher, name)
        }

    def view(self) -> View:
        """This seat's view, as a bot gets it."""
        if self.seat is None or not self.history:
            raise ValueError("There is a view only for a seated player, once cards are dealt.")
        kind: Kind = "wait"
        legal: Sequence[Sequence[Card]] = ()
        if self.turn:
            kind, legal = self.turn.kind, self.turn.legal
        elif self.offer:
            kind, legal = "offer", (*self.offer.legal, ())
        return View(
            seat=self.seat,
            kind=kind,
            hand=self.hand[:],
            top=list(self.top),
            legal=[list(cards) for cards in legal],
            counts=self.counts[:],
            roles=tuple(self.roles),
            scores=tuple(self.scores),
            round=self.round,
            rules=self.rules,
            history=self.history[:],
            received=self.turn.received if self.turn else (),
            seconds=self.seconds if self.turn else None,
        )

    def apply(self, message: Tagged) -> Tagged:
        """Take a message in, and return it with its text cleaned."""
        match message:
            case m.Welcome():
                self.name = _name(message.name)
                self.turn = self.offer = None
                if message.table is None:
                    self.checkpoint = None
            case Disconnected():
                self.evening = structs.replace(self.evening, other_table=None)
            case m.State():
                return self._load(message)
            case m.Turn():
                self._check_prompt(message.hand, message.legal)
                _require(len(message.counts) == len(self.counts))
                if message.kind == "give":
                    _require(any(trade.high == self.seat for trade in self.trades))
                self.turn, self.offer = message, None
                self.hand, self.counts = sort_cards(message.hand), list(message.counts)
                self._act(m.Acting(self.seat or 0, message.kind, message.seconds))
            case m.Offer():
                self._check_prompt(self.hand, message.legal)
                self.offer = message
            case m.Acting():
                self._act(message)
            case m.MatchOver():
                _require(len(message.scores) == len(self.scores))
                self.phase, self.scores = "over", list(message.scores)
                self._end_turn()
            case m.Reveal():
                self._take_reveal(message)
            case m.Chat(name, text):
                return m.Chat(_name(name), clean(text, limits.CHAT_CHARS))
            case m.Checkpoint():
                self.checkpoint = message
            case m.Moved():
                return _cleaned_move(message)
            case m.Watchers(names):
                self.state = structs.replace(self.state, watchers=tuple(map(_name, names)))
            case m.Error():
                why, who = clean(message.message, 300), message.name and _name(message.name)
                return structs.replace(message, message=why, name=who)
            case m.Notice("saving" | "not_saving" as code):
                self.state = structs.replace(self.state, saving=code == "saving")
            case _ if isinstance(message, Event):
                self._happen(message)
        return message

    def _load(self, state: m.State) -> m.State:
        seats = len(state.players)
        _require(all(s is None or s < seats for s in (state.seat, state.owner)))
        _require(all(sorted(order) == list(range(seats)) for order in state.sheet))
        _require(len(state.hand) <= _MAX_HAND)
        self.state = state = structs.replace(
            state,
            table=clean(state.table, limits.TABLE_NAME_CHARS),
            players=tuple(structs.replace(p, name=_name(p.name)) for p in state.players),
            watchers=tuple(map(_name, state.watchers)),
            bots=_name(state.bots),
        )
        if state.seat is not None:
            self.name = state.players[state.seat].name  # a seat that is given has its own
        turn, offer = self.turn, self.offer
        self.history, self.top = [], ()
        self.counts = [player.cards for player in state.players]
        self.roles = [player.role for player in state.players]
        for event in state.history:
            self._happen(event)
        self.phase, self.round = state.phase, state.round
        self.scores = [player.score for player in state.players]
        self._load_evening(state.evening or m.Evening())
        self._take_reveal(self.evening.reveal)
        self.hand = sort_cards(state.hand)
        self.counts = [player.cards for player in state.players]  # a gift may be ahead of its event
        self._end_turn()
        if state.acting:
            self._act(state.acting)
        # `state` does not repeat a pending turn, and does not end it.
        if self.history and self.seat is not None and self.in_match:
            still_mine = state.acting is None or state.acting.seat == self.seat
            if turn and still_mine and sort_cards(turn.hand) == self.hand:
                self.turn, self.counts = turn, list(turn.counts)
            if offer and all(not without(cards, self.hand) for cards in offer.legal):
                self.offer = offer
        return state

    def _load_evening(self, evening: m.Evening) -> None:
        _require(all(len(ranking) >= MIN_SEATS for ranking in evening.rankings))
        sheet, paused, plan = evening.sheet, evening.paused, evening.handing_over
        other = evening.other_table
        rows = tuple(structs.replace(row, name=_name(row.name)) for row in sheet.rows)
        self.sheet = Sheet(sheet.round, rows, tuple(map(_name, sheet.ranking)))
        self.rankings = [tuple(map(_name, ranking)) for ranking in evening.rankings]
        self.evening = structs.replace(
            evening,
            waiting=tuple(m.Waiting(_name(entry.name), entry.why) for entry in evening.waiting),
            paused=paused and m.Paused(paused.why, _name(paused.by)),
            owner=evening.owner and _name(evening.owner),
            door=_name(evening.door),
            can_host=tuple(map(_name, evening.can_host)),
            handing_over=plan
            and structs.replace(plan, host=_name(plan.host), heir=_name(plan.heir)),
            other_table=other and structs.replace(other, where=_cleaned_move(other.where)),
        )
        self.name = _name(evening.you) or self.name

    def _take_reveal(self, reveal: m.Reveal | None) -> None:
        self.reveal = reveal if self.result else None
        if self.reveal:
            _require(self.reveal.seat < len(self.counts) == len(self.reveal.was))
            _require(len(self.reveal.cards) <= _MAX_HAND)

    def _check_prompt(self, hand: Sequence[Card], legal: Sequence[Sequence[Card]]) -> None:
        _require(self.seat is not None and bool(self.history) and len(hand) <= _MAX_HAND)
        _require(all(not without(cards, hand) for cards in legal))

    def _act(self, acting: m.Acting) -> None:
        _require(acting.seat < len(self.counts))
        self.acting = acting
        self._deadline = None if acting.seconds is None else time.monotonic() + acting.seconds

    def _end_turn(self) -> None:
        self.turn = self.offer = self.acting = self._deadline = None

    def _happen(self, event: Event) -> None:
        seats = len(self.counts)
        _require(isinstance(event, Dealt) or 0 < len(self.history) < limits.SERVER_ITEMS)
        match event:
            case Dealt():
                _require(len(event.counts) == seats > event.leader)
                _require(_can_be_dealt(self.state.rules, seats))
                _require(len(event.hand) <= _MAX_HAND)
                self.history, self.top, self.reveal = [], (), None
                self.phase, self.round = "playing", event.round
                self.hand, self.counts = sort_cards(event.hand), list(event.counts)
                self._end_turn()
            case Exchanged(gave, got):
                _require(len(gave) == len(got) <= 2)
                dealt = self.history[0]
                assert isinstance(dealt, Dealt)
                self.hand = sort_cards(without([*dealt.hand, *got], gave))
                self.counts = list(dealt.counts)
                self._end_turn()
            case Played(seat, cards):
                _require(seat < seats and _is_a_play(cards, self.state.rules))
                self.counts[seat] -= len(cards)
                self.top = cards or self.top
                if seat == self.seat:
                    self.hand = without(self.hand, cards)
                self._end_turn()
            case Skipped(seat) | Out(seat):
                _require(seat < seats)
            case TrickOver(leader):
                _require(leader < seats)
                self.top = ()
            case RoundOver(order, roles, scores):
                _require(sorted(order) == list(range(seats)) and len(roles) == len(scores) == seats)
                self.roles, self.scores = list(roles), list(scores)
                ranking = tuple(self.names[seat] for seat in order)
                self.sheet = self.sheet.after(ranking)
                self.rankings = [*self.rankings[-limits.SERVER_ITEMS :], ranking]
        self.history.append(event)


def _can_be_dealt(rules: Rules, seats: int) -> bool:
    try:
        rules.for_seats(seats)
    except RulesError:
        return False
    return True


def _is_a_play(cards: Sequence[Card], rules: Rules) -> bool:
    try:
        read_move(cards, rank_order(rules, False))
    except IllegalPlay:
        return False
    return True
