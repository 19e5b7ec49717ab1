"""What a bot can do wrong, how its author is told, and when it is retired."""

import os
import re
import signal
import traceback
from pathlib import Path
from typing import Literal

from msgspec import Struct

import president

FaultKind = Literal["exception", "exit", "nonsense", "illegal", "timeout", "crash", "protocol"]
STRIKES_TO_RETIRE = 3
STRIKES = "timeouts, crashes or protocol faults"
START_TIME = 30.0

_UNPRINTABLE = re.compile(r"[\0-\10\13-\37\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LONGEST_TEXT = 50_000
_OUR_PROCESS = os.getpid()
_STANDARD_LIBRARY = Path(traceback.__file__).parent
_NOT_THE_AUTHORS = (
    "<frozen importlib",
    f"{Path(president.__file__).parent}{os.sep}",
    str(_STANDARD_LIBRARY / "asyncio"),
    str(_STANDARD_LIBRARY / "selectors.py"),
)


class Overtime(BaseException):
    """Raised inside a bot whose time is up. `except Exception` does not catch it."""


class Fault(Struct, frozen=True):
    """One thing that a bot did wrong. `origin` is the same for faults that have the same cause."""

    kind: FaultKind
    message: str
    origin: str = ""
    traceback: str = ""
    is_plain_error: bool = False  # a program's crash, which is what raising is to a Python bot

    @property
    def is_grave(self) -> bool:
        return self.kind in ("timeout", "crash", "protocol")

    @property
    def is_strike(self) -> bool:
        """Whether it counts towards retirement, after which a bot is called no more."""
        return self.is_grave and not self.is_plain_error

    def __str__(self) -> str:
        return f"{self.message}\n{self.traceback}".rstrip()


class BotLoadError(Exception):
    """A bot that cannot be loaded. `details` are a traceback, or the end of what it printed.

    With no `remedy`, the `cause` is whole sentences.
    """

    def __init__(self, cause: str, remedy: str = "", details: str = "") -> None:
        super().__init__(cause, remedy, details)
        self.cause, self.remedy, self.details = cause, remedy, details
        self.bot = 0  # which of those that were loaded together

    @property
    def headline(self) -> str:
        return f"{self.cause}: {self.remedy}." if self.remedy else self.cause

    def __str__(self) -> str:
        return f"{self.headline}\n{self.details}".rstrip()


class BotFault(Exception):
    """Raised on behalf of a bot's process, which is then only good to be killed."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def printable(text: str) -> str:
    """The text, with what could drive a terminal spelt out, as in \\x1b. Lines and tabs stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def in_one_line(report: str) -> str:
    """A report's first line, and the error that its traceback ends with."""
    sentence, *details = report.splitlines() or [""]
    # A timeout has only frames, and Node.js signs off with its version.
    last = [line for line in details[-1:] if line[:1] != " "]
    errors = [line for line in details if re.match(r"[\w.]*Error\b|Exception in thread", line)]
    error = errors[-1:] if errors and ":" not in "".join(last) else last
    return " ".join([sentence, *error])


def late(allowance: float, starting: bool, traceback: str = "", *, killed: bool = False) -> Fault:
    what, flag = ("to start", "--start-time") if starting else ("to answer", "--move-time")
    message = f"It took more than {allowance:g} s {what}: make it quicker, or raise {flag}."
    if killed:
        message += " It could not be interrupted, so its process was ended."
    return Fault("timeout", message, flag, traceback)


def ending(status: int) -> str:
    """A process's exit status, in words."""
    if status >= 0:
        return f"exit status {status}"
    return signal.strsignal(-status) or f"signal {-status}"


def crashed(status: int) -> Fault:
    return Fault("crash", f"It ended its process ({ending(status)}).")


def sendable(text: str) -> str:
    """A bot's text, cut to a length, and with no lone surrogate, which JSON cannot carry."""
    return text[:_LONGEST_TEXT].encode(errors="backslashreplace").decode()


def fault_from(error: BaseException) -> Fault:
    """The fault of a bot that let `error` out."""
    if os.getpid() != _OUR_PROCESS:  # the bot forked, and this copy is done: it must not play on
        code = (error.code or 0) if isinstance(error, SystemExit) else 1
        os._exit(code if isinstance(code, int) else 1)
    report = traceback.TracebackException.from_exception(error)
    stack = report.stack
    _keep_authors_frames(report)
    if not report.stack and not isinstance(error, Overtime | SyntaxError | TypeError):
        report.stack = stack  # a built-in bot failed, so its frames are the ones that matter
    origin = "".join(sendable(f"{frame.filename}:{frame.lineno}") for frame in report.stack[-1:])
    if isinstance(error, Overtime):
        return Fault("timeout", "It ran out of time.", "", sendable("".join(report.stack.format())))
    text = sendable("".join(report.format()))
    if isinstance(error, SystemExit):
        return Fault("exit", "It called sys.exit: return a move instead.", origin, text)
    return Fault("exception", f"It raised {type(error).__name__}.", origin, text)


def _keep_authors_frames(report: traceback.TracebackException) -> None:
    report.stack = traceback.StackSummary.from_list(
        [frame for frame in report.stack if not frame.filename.startswith(_NOT_THE_AUTHORS)]
    )
    if earlier := report.__cause__ or report.__context__:
        _keep_authors_frames(earlier)
