"""Every change of a table's stage. A pause is no stage: it only stops the clock of one."""

from typing import Literal

from president.protocol.checkpoint import Company, Stage
from president.protocol.messages import Phase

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
