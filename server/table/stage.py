"""Every transition of a table: of its stage, of its pause, and of a planned change of host.

A pause is no stage: it only stops the clock of one.
"""

from math import inf
from typing import Literal

from msgspec import structs

from president.protocol.checkpoint import Company, Stage
from president.protocol.messages import HandingOver, Paused, Phase
from president.server.table import pauses
from president.server.table.attendance import Attendance

MOVING = Paused("moving")

Step = Literal["start", "deal", "score", "drop_round", "end", "set_up"]

_TRANSITIONS: dict[Step, dict[Stage, Stage]] = {
    "start": {"waiting": "between_rounds", "over": "between_rounds"},
    "deal": {"between_rounds": "in_round"},
    "score": {"in_round": "between_rounds"},
    # A new host has no cards, so it deals an unfinished round again.
    "drop_round": {"in_round": "between_rounds"},
    "end": {"in_round": "over", "between_rounds": "over"},
    "set_up": {"over": "waiting"},
}


def allows(company: Company, step: Step) -> bool:
    return company.stage in _TRANSITIONS[step]


def take(company: Company, step: Step) -> None:
    """Move to the next stage. A step that this stage does not allow is our bug."""
    company.stage = _TRANSITIONS[step][company.stage]


def in_match(company: Company) -> bool:
    return allows(company, "end")


def phase(company: Company, is_paused: bool) -> Phase:
    """The stage as clients are told it."""
    if company.stage in ("waiting", "over"):
        return "waiting" if company.stage == "waiting" else "over"
    return "paused" if is_paused else "playing"


class TablePause:
    """A table's pause. Its `cause` follows from the other changes at the next `update`."""

    def __init__(self, attendance: Attendance) -> None:
        self._attendance, self._company = attendance, attendance.company
        self.cause: Paused | None = None
        self.gathering: pauses.Gathering | None = None
        self.lapses_at = inf  # when it ends by itself, if nobody who is there can see it

    def ask(self, name: str) -> None:
        self._company.paused_by = self._company.paused_by or name

    def resume(self, name: str) -> None:
        """Whoever is overruled by this may not pause again in this round."""
        company = self._company
        if company.paused_by and company.paused_by != name:
            company.overruled = tuple({*company.overruled, company.paused_by})
        self.lift()

    def lift(self) -> None:
        self._company.paused_by = self.gathering = None

    def forget_overruled(self) -> None:
        self._company.overruled = ()

    def gather(self, gathering: pauses.Gathering) -> None:
        if in_match(self._company):
            self.gathering = gathering

    def end_gathering_if_over(self) -> None:
        if self.gathering and self.gathering.is_over(self._attendance):
            self.gathering = None

    def update(self, now: float, *, is_moving: bool) -> bool:
        """Work out the `cause`. True if a pause that nobody could see has lapsed."""
        attendance, is_on = self._attendance, in_match(self._company)
        cause = pauses.cause(attendance, self.gathering) if is_on else None
        if not pauses.is_unseen(attendance, cause):
            self.lapses_at = inf
        elif self.lapses_at == inf:
            self.lapses_at = now + pauses.longest_unseen(attendance)
        if has_lapsed := now >= self.lapses_at:
            self.lift()
            cause = pauses.cause(attendance, None)
            if pauses.is_unseen(attendance, cause):
                cause = None
        self.cause = MOVING if is_on and is_moving else cause
        return has_lapsed


class PlannedHandover:
    """The `plan` of a change of host: asked, then agreed, then due, unless it is called off."""

    def __init__(self, attendance: Attendance) -> None:
        self._attendance = attendance
        self.plan: HandingOver | None = None

    @property
    def is_due(self) -> bool:
        return self.plan is not None and self.plan.stage == "due"

    def ask(self, host: str, heir: str | None, now: bool) -> None:
        """With no heir, it is called off."""
        self.plan = HandingOver(host, heir, now) if heir else None

    def answer(self, agrees: bool) -> None:
        assert self.plan
        self.plan = structs.replace(self.plan, stage="agreed") if agrees else None

    def update(self, *, result_was_shown: bool) -> None:
        """It is called off if its heir has gone, and comes due at a break in play."""
        if (plan := self.plan) is None:
            return
        heir, stage = self._attendance.named(plan.heir), self._attendance.company.stage
        is_a_break = stage == "over" or (stage == "between_rounds" and result_was_shown)
        if not (heir and heir.link and heir.member.has_place) or stage == "waiting":
            self.plan = None
        elif plan.stage == "agreed" and (plan.now or is_a_break):
            self.plan = structs.replace(plan, stage="due")
