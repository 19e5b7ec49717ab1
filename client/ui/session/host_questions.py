"""The two questions of a change of host: will you host, and what now that the host is lost."""

from collections.abc import Callable
from functools import partial

from president.client.model import TableModel
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.questions import Choice, Question
from president.client.ui.words import Words
from president.protocol.messages import HandingOver


class HostQuestions:
    """Keeps each question open for just as long as it applies."""

    def __init__(
        self, words: Words, ask: Callable[[Question], None], withdraw: Callable[[Question], None]
    ) -> None:
        self._words, self._ask, self._withdraw = words, ask, withdraw
        self._plan: HandingOver | None = None  # the one that we were asked about
        self._will_you_host: Question | None = None
        self._host_is_lost: Question | None = None

    def follow_handover(self, table: TableModel, answer: Callable[[bool], None]) -> None:
        plan = table.evening.handing_over
        if plan and (plan.heir, plan.stage) != (table.name, "asked"):
            plan = None
        if plan == self._plan:
            return
        self._plan = plan
        if self._will_you_host:
            self._withdraw(self._will_you_host)
        if plan:
            text = self._words(f"handover.ask_{'now' if plan.now else 'later'}", name=plan.host)
            self._will_you_host = Question(text, partial(answer, True), partial(answer, False))
            self._ask(self._will_you_host)

    def follow_lost_host(self, link: LinkState, is_wanted: bool) -> None:
        words = self._words
        if self._host_is_lost and not is_wanted:
            self._withdraw(self._host_is_lost)
            self._host_is_lost = None
        elif is_wanted and not self._host_is_lost:
            why = words("notice.closing" if link is LinkState.CLOSED else "handover.lost")
            self._host_is_lost = Question(
                f"{why} {words('handover.follow')}",
                on_yes=None,
                choices=(Choice("continue"), Choice("address")),
                how_to_choose=words("handover.how_to_continue"),
            )
            self._ask(self._host_is_lost)
