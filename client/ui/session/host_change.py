"""A change of host as one player lives it: a handover, or the loss of the host."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from president.client.client import Client
from president.client.link.reconnecting import Reconnected
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.questions import ActionChoice, OpenQuestions, Question
from president.client.ui.terminal.terminal import Terminal
from president.events import Tagged
from president.protocol import messages as m
from president.protocol.address import Address


class Continuing(Protocol):
    """What a session can ask of whatever keeps its evening going when the host is lost."""

    def take_over(self) -> None: ...

    def look_at(self, address: Address) -> None: ...


class HostChangeState:
    """Knows whether the host can be reached, and keeps each question open while it applies."""

    def __init__(
        self,
        client: Client,
        terminal: Terminal,
        questions: OpenQuestions,
        on_change: Callable[[], None],
        *,
        is_host: Callable[[], bool],
    ) -> None:
        self._client, self._table = client, client.table
        self._terminal, self._words = terminal, terminal.words
        self._questions, self._on_change, self._is_host = questions, on_change, is_host
        self.link = LinkState.CONNECTED
        self.destination: m.Moved | None = None  # where the table went, until we are there
        self.continuing: Continuing | None = None
        self.agreed_to_host = False  # no server can open our port by its word alone
        self._plan_asked_about: m.HandingOver | None = None
        self._will_you_host: Question | None = None
        self._host_is_lost: Question | None = None

    @property
    def can_continue(self) -> bool:
        """Whether this player could host the table in place of its lost host."""
        return (
            not self.link.is_up
            and self.continuing is not None
            and self._table.checkpoint is not None
            and not self._is_host()
        )

    @property
    def heirs(self) -> list[str]:
        """The players that this host can hand the table to."""
        evening = self._table.evening
        if not (self._is_host() and evening.match):
            return []
        return [name for name in evening.can_host if name != self._table.name]

    def take(self, message: Tagged) -> None:
        self.link = self.link.after(message)
        if isinstance(message, Reconnected):
            self.destination = None
        elif isinstance(message, m.Moved):
            self.destination = message
        self._follow_handover()
        self._follow_lost_host()

    def give_host_up(self) -> None:
        """Stop expecting the host to answer soon. The client still dials it."""
        self.link = self.link.given_up()
        self._follow_lost_host()
        self._on_change()

    def _follow_handover(self) -> None:
        plan = self._table.evening.handing_over
        if plan is None:
            self.agreed_to_host = False
        elif (plan.heir, plan.stage) != (self._table.name, "asked"):
            plan = None
        if plan == self._plan_asked_about:
            return
        self._plan_asked_about = plan
        self._questions.withdraw(self._will_you_host)
        if plan:
            self._will_you_host = Question(
                self._words(f"handover.ask_{'now' if plan.now else 'later'}", name=plan.host),
                on_yes=partial(self._answer_to_hosting, True),
                on_no=partial(self._answer_to_hosting, False),
            )
            self._questions.ask(self._will_you_host)

    def _answer_to_hosting(self, yes: bool) -> None:
        self.agreed_to_host = yes
        self._client.send(m.WillHost(yes))

    def _follow_lost_host(self) -> None:
        # Where the ending stays in view, a note beside it says how to continue.
        may_interrupt = self._table.in_match or not self._terminal.face.keeps_ending_in_view
        if not (self.link.host_is_gone and self.can_continue and may_interrupt):
            self._questions.withdraw(self._host_is_lost)
            self._host_is_lost = None
        elif not self._host_is_lost:
            words = self._words
            why = words("notice.closing" if self.link is LinkState.CLOSED else "handover.lost")
            self._host_is_lost = Question(
                f"{why} {words('handover.follow')}",
                on_yes=None,
                choices=(ActionChoice("continue"), ActionChoice("address")),
                how_to_choose=words("handover.how_to_continue"),
            )
            self._questions.ask(self._host_is_lost)
