"""A person at a table. The full screen and the plain client are two faces of this."""

import asyncio
import random
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from president.cards import Card
from president.client.client import Client
from president.client.link.reconnecting import Disconnected, Reconnected
from president.client.ui.narration.invitation import OwnServer
from president.client.ui.narration.narrator import TableNews
from president.client.ui.narration.play import Line
from president.client.ui.past.ending import Ending
from president.client.ui.session.guide import Guide
from president.client.ui.session.host_questions import HostQuestions
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.match_keeper import MatchKeeper
from president.client.ui.session.picks import risk, usual_pick
from president.client.ui.session.questions import Question
from president.client.ui.session.standings_and_luck import LookBack
from president.client.ui.terminal.terminal import Terminal
from president.events import Dealt, Tagged
from president.legality import IllegalPlay
from president.moves import spell
from president.protocol import messages as m
from president.protocol.address import Address
from president.scores.record import MatchRecord
from president.system.tasks import guarded

_LOG_LINES = 2000
# As long as a person takes, so that a quick pass does not show that there was no choice.
_PASS_AFTER = (0.8, 2.2)


class Continuing(Protocol):
    """What a session can ask of whatever keeps its evening going when the host is lost."""

    def take_over(self) -> None: ...

    def look_at(self, address: Address) -> None: ...


class TableSession:
    """What one person knows and has asked for at a table, whichever face shows it."""

    def __init__(
        self,
        client: Client,
        terminal: Terminal,
        host: OwnServer | None = None,
        guide: type[Guide] = Guide,
    ) -> None:
        self.client, self.table = client, client.table
        self.terminal, self.host = terminal, host
        self.words = terminal.words
        self.finished = asyncio.Event()
        self.change_is_pending = False  # the server has yet to answer a `configure` or a `start`
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self.chat: deque[Line] = deque(maxlen=_LOG_LINES)
        self.on_line: Callable[[Line], None] = lambda line: None
        self.on_message: Callable[[Tagged], None] = lambda message: None
        self.on_change: Callable[[], None] = lambda: None  # that no message brings
        self.continuing: Continuing | None = None
        self.link = LinkState.CONNECTED
        self.destination: m.Moved | None = None  # where the table went, until we are there
        self.leaving_for_good = False
        self.face = "plain" if terminal.plain else "screen"
        self.guide = guide(terminal, self.table)
        self.keeper = MatchKeeper(client, terminal)
        self.news = TableNews(self.table, terminal.words, self.face)
        self.look_back = LookBack(
            self.table, terminal, self.finished_record, lambda: self.on_change()
        )
        self._has_news = asyncio.Event()
        self.agreed_to_host = False  # no server can open our port by its word alone
        self._questions: list[Question] = []
        self._host_questions = HostQuestions(self.words, self.ask, self.withdraw)
        self._risky_play: tuple[object, Question] | None = None  # a turn, and what it made us ask
        self._attentive = True
        self._passing: asyncio.TimerHandle | None = None
        self.log.extend(self.news.on_arrival())
        self.keeper.take(self.table.state)

    async def follow(self) -> None:
        """Keep up with the table until the client is closed, or `ConnectionEnded`."""
        try:
            self._look_back()
            async for message in self.client:
                self.take(message)
        finally:
            self.look_back.stop()
            if self._passing:
                self._passing.cancel()

    def _look_back(self) -> None:
        if not self.guide.is_lesson:
            self.look_back.follow()

    async def until(self, condition: Callable[[], bool]) -> None:
        """Wait for a message that makes the condition true."""
        while not condition():
            await self.next_news()

    async def next_news(self) -> None:
        self._has_news.clear()
        await self._has_news.wait()

    def say(self, line: Line) -> None:
        (self.chat if line.kind == "chat" else self.log).append(line)
        self.on_line(line)

    def take(self, message: Tagged) -> None:
        table, is_moving = self.table, self.destination is not None
        for line in self.news.take(message, is_moving=is_moving, has_answered=self.client.answered):
            self.say(line)
        for text in self.guide.take(message):
            self.on_line(Line(text, "tip"))
        self.keeper.take(message)
        if isinstance(message, m.State | m.Error | Disconnected):
            self.change_is_pending = False
        self.link = self.link.after(message)
        match message:
            case Reconnected():
                self.destination = None
            case m.Moved():
                self.destination = message
            case m.Notice("late" | "idle"):
                self._attentive = False
            case m.Turn():
                self._plan_pass(message)
            case Dealt(round=1) if table.is_owner and not table.evening.fixed:
                self.terminal.remember(rules=table.evening.next_rules)
            case m.State() if table.turn and not table.evening.paused:
                self._plan_pass(table.turn)
        if self._risky_play and self._risky_play[0] is not (table.turn or table.offer):
            self.withdraw(self._risky_play[1])
        self._follow_handover()
        self._follow_lost_host()
        self._look_back()
        self._has_news.set()
        self.on_message(message)

    # Questions

    @property
    def question(self) -> Question | None:
        """The question that waits for an answer now: the latest, unless it is a standing offer."""
        return next((q for q in reversed(self._questions) if q.kind != "standing"), None)

    @property
    def standing_offer(self) -> Question | None:
        return next((q for q in reversed(self._questions) if q.kind == "standing"), None)

    def ask(self, question: Question) -> None:
        """Put a question, in either face. It replaces one that the player had brought up."""
        if question.kind != "standing":
            self._questions = [q for q in self._questions if not q.was_asked_for]
        self._questions.append(question)
        if question.kind == "standing" and not self.terminal.plain:
            self.say(Line(question.text, "alert"))
        self.on_change()

    def withdraw(self, question: Question | None) -> None:
        """Take a question back, if it is still open."""
        if question in self._questions:
            self._questions.remove(question)
            self.on_change()

    def answer(self, question: Question, yes: bool) -> None:
        """Act on an answer to an open question. To a standing offer, no means not now."""
        if question not in self._questions or (question.kind == "standing" and not yes):
            return
        self.withdraw(question)
        if then := question.on_yes if yes else question.on_no:
            then()

    # A change of host

    def give_host_up(self) -> None:
        """Stop expecting the host to answer soon. The client still dials it."""
        self.link = self.link.given_up()
        self._follow_lost_host()
        self.on_change()

    def _follow_lost_host(self) -> None:
        # After a match, the screen keeps its ending in view, and a note says how to continue.
        is_wanted = self.link.host_is_gone and (self.table.in_match or self.terminal.plain)
        self._host_questions.follow_lost_host(self.link, is_wanted and self.can_continue)

    def _follow_handover(self) -> None:
        if self.table.evening.handing_over is None:
            self.agreed_to_host = False
        self._host_questions.follow_handover(self.table, self._answer_to_hosting)

    def _answer_to_hosting(self, yes: bool) -> None:
        self.agreed_to_host = yes
        self.request(m.WillHost(yes))

    @property
    def can_continue(self) -> bool:
        return (
            not self.link.is_up
            and self.continuing is not None
            and self.table.checkpoint is not None
            and not self.host
        )

    @property
    def heirs(self) -> list[str]:
        """The players that this host can hand the table to."""
        evening = self.table.evening
        return (
            [name for name in evening.can_host if name != self.table.name]
            if self.host and evening.match
            else []
        )

    # Playing

    @property
    def must_act(self) -> bool:
        table = self.table
        return table.turn is not None and not self.client.answered and table.phase != "paused"

    @property
    def will_pass(self) -> bool:
        turn = self.table.turn
        only_pass = turn is not None and turn.legal == ((),)
        is_wanted = self.terminal.preferences.auto_pass and not self.guide.is_lesson
        return only_pass and is_wanted and self._attentive

    @property
    def has_company(self) -> bool:
        others = (p for seat, p in enumerate(self.table.state.players) if seat != self.table.seat)
        return any(player.status not in ("bot", "empty", "left") for player in others) or any(
            entry.name != self.table.name for entry in self.table.evening.waiting
        )

    @property
    def has_audience(self) -> bool:
        """Whether anyone could read our chat."""
        return self.has_company or any(
            name != self.table.name for name in self.table.state.watchers
        )

    @property
    def is_stood_in_for(self) -> bool:
        """Whether a bot plays our seat until we do something."""
        table = self.table
        is_idle = table.seat is not None and table.state.players[table.seat].status == "idle"
        return is_idle and table.in_match

    @property
    def carre(self) -> list[Card] | None:
        """The cards with which this seat can close a carré now, in or out of turn."""
        table = self.table
        if not (table.turn or table.offer) or table.rules.square != "anytime":
            return None
        view = table.view()
        closing = view.position.closing(view.seat)
        return spell(closing[0], view.hand) if closing else None

    def _plan_pass(self, turn: m.Turn) -> None:
        def pass_now() -> None:
            if self.table.turn is turn and self.must_act and self.will_pass:
                self.client.play_now([])

        if self.will_pass:
            if self._passing:
                self._passing.cancel()
            pace = self.table.state.pace
            wait = random.uniform(*_PASS_AFTER) if pace and self.has_company else min(pace, 1.0)
            wait = min(wait, (turn.seconds or float("inf")) / 2)
            self._passing = asyncio.get_running_loop().call_later(wait, guarded(pass_now))

    def note_activity(self) -> bool:
        """The player did something. If they had been late, any stand-in gives the seat back."""
        if self._attentive and self.table.evening.paused != m.Paused("idle"):
            return False
        self._attentive = True
        self.client.send(m.Sync())
        if self.table.turn:
            self._plan_pass(self.table.turn)
        return True

    def objection(self, cards: Sequence[Card]) -> str | None:
        """Why these cards cannot be played now, if they cannot."""
        table = self.table
        if self.link not in (LinkState.CONNECTED, LinkState.RECONNECTING):
            return self.words("refused.offline")
        if table.seat is None:
            return self.news.waiting_note or self.words("refused.watching")
        if table.phase == "paused":
            return self.words("refused.paused")
        if self.client.answered or not (table.turn or (table.offer and cards)):
            return self.words("illegal.not_your_turn")
        try:
            table.view().check(cards)
        except IllegalPlay as error:
            return self.words.illegal(error)
        return None

    def warning(self, cards: Sequence[Card]) -> str | None:
        """How a play that is allowed would rank this player last, if it would."""
        if not self.table.rules.no_two_finish or self.objection(cards):
            return None
        found = risk(self.table.view(), cards)
        return self.words(f"risk.{found}") if found else None

    def play(self, cards: Sequence[Card], *, warns: bool = False) -> str | None:
        """Play, or say why not. If it `warns`, a needless last place is asked about first."""
        table = self.table
        if objection := self.objection(cards):
            return objection
        warning = self.warning(cards) if warns else None
        if warning and not self.warning(usual_pick(table.view())):
            text = f"{warning} {self.words('risk.anyway')}"
            question = Question(text, partial(self.play, cards), kind="confirm")
            self._risky_play = table.turn or table.offer, question
            self.ask(question)
        else:
            self.client.play_now(cards)
            self.guide.note_move()
        return None

    def request(self, message: m.ClientMessage) -> None:
        if isinstance(message, m.Configure | m.Start) and self.link.is_up:
            self.change_is_pending = True
        self.client.send(message)

    def before_suspending(self, suspend: Callable[[], None]) -> None:
        if self.host and (self.has_audience or self.host.has_other_tables()):
            self.ask(Question(self.words("confirm.suspend"), suspend, kind="confirm"))
        else:
            suspend()

    def leave(self) -> None:
        self.leaving_for_good = not self.quitting_stops_others
        self.finished.set()

    # After the match

    @property
    def ending(self) -> Ending:
        table = self.table
        return Ending(table.sheet, tuple(table.rankings), table.name, self.look_back.sections)

    async def finished_record(self) -> MatchRecord | None:
        """The last match, waiting for it if it is still on its way."""
        await self.until(lambda: not self.keeper.is_behind or not self.link.is_up)
        return self.keeper.record

    def where_kept(self) -> str:
        words, folder = self.words, self.terminal.data_dir
        if folder is None:
            return words("keep.no_folder")
        if error := self.keeper.write():
            return words.cannot_write(folder, error)
        path = self.keeper.path
        return words("keep.done", path=path, name=path.stem) if path else words("keep.nothing")

    @property
    def quitting_stops_others(self) -> bool:
        """Whether this is the host, with a match on or friends around."""
        in_use = self.has_company or bool(self.table.state.watchers) or self.table.in_match
        return self.host is not None and (in_use or self.host.has_other_tables())

    @property
    def keeps_seat(self) -> bool:
        """Whether hanging up now leaves a seat to come back to."""
        has_place = self.table.seat is not None or self.table.why_waiting == "sitting_out"
        # A host who cannot hear us leave goes on holding our name.
        if self.table.is_member and not self.link.is_up:
            has_place = True
        return self.table.in_match and has_place and not self.leaving_for_good
