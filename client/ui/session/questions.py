"""A question for a player. The session holds it until it is answered, and either face shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

# confirm   The player has just asked for something weighty. The answer starts on no.
# suggest   The player has pressed a key that may have been meant for the chat. It starts on yes.
# unasked   It interrupts, has no ready answer, and waits until it gets one.
# standing  An offer that never interrupts. One key accepts it, until it is withdrawn.
QuestionKind = Literal["confirm", "suggest", "unasked", "standing"]


class Choice(NamedTuple):
    """An entry of `ACTIONS` with its argument. Its label is under `menu.` in the texts."""

    action: str
    argument: str = ""


def _do_nothing() -> None:
    pass


@dataclass(frozen=True, eq=False)
class Question:
    """Yes or no, or one of its `choices`. With no `on_yes`, the choices are the only answers."""

    text: str
    on_yes: Callable[[], object] | None
    on_no: Callable[[], object] = _do_nothing
    kind: QuestionKind = "unasked"
    yes_label: str = ""  # what a yes does, in a word or two, for a standing offer's key
    choices: tuple[Choice, ...] = ()
    how_to_choose: str = ""  # what to type for the choices, in `--plain`

    @property
    def was_asked_for(self) -> bool:
        """Whether it follows from what the player just did, so that their next move ends it."""
        return self.kind in ("confirm", "suggest")
