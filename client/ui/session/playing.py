"""One player's moves: whether one is due, why one is refused or risky, and the automatic pass."""

import asyncio
import random
from collections.abc import Callable, Sequence
from functools import partial

from president.cards import Card
from president.client.client import Client
from president.client.ui.narration.narrator import Narrator
from president.client.ui.session.guide import Guide
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.picks import risk, usual_pick
from president.client.ui.session.questions import OpenQuestions, Question
from president.client.ui.terminal.terminal import Terminal
from president.events import Tagged
from president.legality import IllegalPlay
from president.moves import spell
from president.protocol import messages as m
from president.system.tasks import guarded

# As long as a person takes, so that a quick pass does not show that there was no choice.
_PASS_AFTER = (0.8, 2.2)


class Playing:
    """Checks and sends a player's moves, and passes for them when nothing else is legal."""

    def __init__(
        self,
        client: Client,
        terminal: Terminal,
        guide: Guide,
        narrator: Narrator,
        questions: OpenQuestions,
        link: Callable[[], LinkState],
    ) -> None:
        self._client, self._table = client, client.table
        self._terminal, self._words = terminal, terminal.words
        self._guide, self._narrator = guide, narrator
        self._questions, self._link = questions, link
        self._risky_play: tuple[object, Question] | None = None  # a turn, and what it made us ask
        self._is_attentive = True
        self._passing: asyncio.TimerHandle | None = None

    def take(self, message: Tagged) -> None:
        table = self._table
        match message:
            case m.Notice("late" | "idle"):
                self._is_attentive = False
            case m.Turn():
                self._plan_pass(message)
            case m.State() if table.turn and not table.evening.paused:
                self._plan_pass(table.turn)
        if self._risky_play:
            turn, question = self._risky_play
            if turn is not (table.turn or table.offer):
                self._questions.withdraw(question)

    def cancel_pass(self) -> None:
        if self._passing:
            self._passing.cancel()

    @property
    def must_act(self) -> bool:
        table = self._table
        return table.turn is not None and not self._client.answered and table.phase != "paused"

    @property
    def will_pass(self) -> bool:
        turn = self._table.turn
        only_pass = turn is not None and turn.legal == ((),)
        is_wanted = self._terminal.preferences.auto_pass and not self._guide.is_lesson
        return only_pass and is_wanted and self._is_attentive

    @property
    def is_stood_in_for(self) -> bool:
        """Whether a bot plays our seat until we do something."""
        table = self._table
        is_idle = table.seat is not None and table.state.players[table.seat].status == "idle"
        return is_idle and table.in_match

    @property
    def carre(self) -> list[Card] | None:
        """The cards with which this seat can close a carré now, in or out of turn."""
        table = self._table
        if not (table.turn or table.offer):
            return None
        view = table.view()
        closing = view.position.closing(view.seat)
        return spell(closing[0], view.hand) if closing else None

    def _plan_pass(self, turn: m.Turn) -> None:
        def pass_now() -> None:
            if self._table.turn is turn and self.must_act and self.will_pass:
                self._client.play_now([])

        if self.will_pass:
            self.cancel_pass()
            pace = self._table.state.pace
            wait = (
                random.uniform(*_PASS_AFTER) if pace and self._table.has_company else min(pace, 1.0)
            )
            wait = min(wait, (turn.seconds or float("inf")) / 2)
            self._passing = asyncio.get_running_loop().call_later(wait, guarded(pass_now))

    def note_activity(self) -> bool:
        """The player did something. If they had been late, any stand-in gives the seat back."""
        if self._is_attentive and self._table.evening.paused != m.Paused("idle"):
            return False
        self._is_attentive = True
        self._client.send(m.Sync())
        if self._table.turn:
            self._plan_pass(self._table.turn)
        return True

    def objection(self, cards: Sequence[Card]) -> str | None:
        """Why these cards cannot be played now, if they cannot."""
        table = self._table
        if self._link() not in (LinkState.CONNECTED, LinkState.RECONNECTING):
            return self._words("refused.offline")
        if table.seat is None:
            return self._narrator.waiting_note or self._words("refused.watching")
        if table.phase == "paused":
            return self._words("refused.paused")
        if self._client.answered or not (table.turn or (table.offer and cards)):
            return self._words("illegal.not_your_turn")
        try:
            table.view().check(cards)
        except IllegalPlay as error:
            return self._words.illegal(error)
        return None

    def warning(self, cards: Sequence[Card]) -> str | None:
        """How a play that is allowed would rank this player last, if it would."""
        if self.objection(cards):
            return None
        found = risk(self._table.view(), cards)
        return self._words(f"risk.{found}") if found else None

    def play(self, cards: Sequence[Card], *, warns: bool = False) -> str | None:
        """Play, or say why not. If it `warns`, a needless last place is asked about first."""
        table = self._table
        if objection := self.objection(cards):
            return objection
        warning = self.warning(cards) if warns else None
        if warning and not self.warning(usual_pick(table.view())):
            text = f"{warning} {self._words('risk.anyway')}"
            question = Question(text, partial(self.play, cards), kind="confirm")
            self._risky_play = table.turn or table.offer, question
            self._questions.ask(question)
        else:
            self._client.play_now(cards)
            self._guide.note_move()
        return None
