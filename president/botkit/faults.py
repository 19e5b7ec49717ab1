"""What a bot did wrong, told to its author without the frames of our own code."""

import os
import sysconfig
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import president

FaultKind = Literal["exception", "exit", "nonsense", "illegal", "timeout", "crash"]
STRIKE_KINDS = ("timeout", "crash")
STRIKES_TO_RETIRE = 3

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_NOT_THE_AUTHORS = (
    "<frozen importlib",
    f"{Path(president.__file__).parent}{os.sep}",
    str(_STANDARD_LIBRARY / "asyncio"),
    str(_STANDARD_LIBRARY / "selectors.py"),
)


class Overtime(BaseException):
    """Raised inside a bot whose time is up. `except Exception` does not catch it."""


@dataclass(frozen=True)
class Fault:
    """`message` is one sentence. `origin` is the same for faults that have the same cause."""

    kind: FaultKind
    message: str
    origin: str = ""
    traceback: str = ""

    def __str__(self) -> str:
        return f"{self.message}\n{self.traceback}".rstrip()


def fault_from(error: BaseException) -> Fault:
    """The fault of a bot that let `error` out."""
    report = traceback.TracebackException.from_exception(error)
    stack = report.stack
    _keep_authors_frames(report)
    if not report.stack and not isinstance(error, Overtime | SyntaxError | TypeError):
        report.stack = stack  # a built-in bot failed, so its frames are the ones that matter
    origin = f"{report.stack[-1].filename}:{report.stack[-1].lineno}" if report.stack else ""
    if isinstance(error, Overtime):
        return Fault("timeout", "It ran out of time.", "", "".join(report.stack.format()))
    text = "".join(report.format())
    if isinstance(error, SystemExit):
        return Fault("exit", "It called sys.exit: return a move instead.", origin, text)
    return Fault("exception", f"It raised {type(error).__name__}.", origin, text)


def _keep_authors_frames(report: traceback.TracebackException) -> None:
    report.stack = traceback.StackSummary.from_list(
        [frame for frame in report.stack if not frame.filename.startswith(_NOT_THE_AUTHORS)]
    )
    if earlier := report.__cause__ or report.__context__:
        _keep_authors_frames(earlier)
