"""Questions for a player, which stay open until they are answered. Either face shows them."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import Struct

# confirm   The player has just asked for something weighty. The answer starts on no.
# suggest   The player has pressed a key that may have been meant for the chat. It starts on yes.
# unasked   It interrupts, has no ready answer, and waits until it gets one.
# standing  An offer that never interrupts. One key accepts it, until it is withdrawn.
QuestionKind = Literal["confirm", "suggest", "unasked", "standing"]


class ActionChoice(NamedTuple):
    """An entry of `ACTIONS` with its argument. Its label is under `menu.` in the texts."""

    action: str
    argument: str = ""


def _do_nothing() -> None:
    pass


class Question(Struct, frozen=True, eq=False):
    """Yes or no, or one of its `choices`. With no `on_yes`, the choices are the only answers."""

    text: str
    on_yes: Callable[[], object] | None
    on_no: Callable[[], object] = _do_nothing
    kind: QuestionKind = "unasked"
    yes_label: str = ""  # what a yes does, in a word or two, for a standing offer's key
    choices: tuple[ActionChoice, ...] = ()
    how_to_choose: str = ""  # what to type for the choices, in `--plain`

    @property
    def was_asked_for(self) -> bool:
        """Whether it follows from what the player just did, so that their next move ends it."""
        return self.kind in ("confirm", "suggest")


class OpenQuestions:
    """The questions that one player has yet to answer."""

    def __init__(
        self, on_change: Callable[[], None], on_standing_offer: Callable[[Question], None]
    ) -> None:
        self._on_change, self._on_standing_offer = on_change, on_standing_offer
        self._open: list[Question] = []

    @property
    def current(self) -> Question | None:
        """The question that waits for an answer now: the latest that is not a standing offer."""
        return next((q for q in reversed(self._open) if q.kind != "standing"), None)

    @property
    def standing_offer(self) -> Question | None:
        return next((q for q in reversed(self._open) if q.kind == "standing"), None)

    def ask(self, question: Question) -> None:
        """Put a question. Unless it is a standing offer, it replaces one the player brought up."""
        if question.kind == "standing":
            self._open.append(question)
            self._on_standing_offer(question)
        else:
            self._open = [q for q in self._open if not q.was_asked_for]
            self._open.append(question)
        self._on_change()

    def withdraw(self, question: Question | None) -> None:
        """Take a question back, if it is still open."""
        if question in self._open:
            self._open.remove(question)
            self._on_change()

    def answer(self, question: Question, yes: bool) -> None:
        """Act on an answer to an open question. To a standing offer, no means not now."""
        if question not in self._open or (question.kind == "standing" and not yes):
            return
        self.withdraw(question)
        if then := question.on_yes if yes else question.on_no:
            then()
