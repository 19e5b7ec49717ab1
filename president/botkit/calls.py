"""What is asked of a bot and how it went, which are also the lines of a Python bot's pipe."""

from typing import get_args

from msgspec import Struct

from president.botkit.faults import Fault
from president.events import Event, MatchEvent
from president.view import View

HOOKS: dict[type, str] = {
    kind: f"on_{kind.__struct_config__.tag}" for kind in get_args(Event | MatchEvent)
}

# Set for a Python bot's process when its `breakpoint()` may use that terminal.
TERMINAL_VARIABLE = "PRESIDENT_DEBUG_TERMINAL"


class Make(Struct, tag="make"):
    """Make the bot of a new match."""

    seed: int


class Notify(Struct, tag="notify"):
    """Call the bot's hooks. With no `seed`, its draws go on from those of the call before."""

    event: Event | MatchEvent
    seed: int | None = None


class Ask(Struct, tag="ask", omit_defaults=True):
    """Ask the bot for a move. `seed` is as in `Notify`."""

    view: View
    seed: int | None = None
    known: int = 0  # on the pipe: the events left out, as the last view's history began with them


Call = Make | Notify | Ask


class Outcome(Struct, omit_defaults=True):
    """How a call or a loading went. Once it has been judged, `cards` are a legal move."""

    fault: Fault | None = None
    cards: tuple[str, ...] = ()
    move: tuple[int, int, int] | None = None  # in their place, a `Move`'s rank, size and cards
    hooks: tuple[str, ...] = ()  # for `Make`: the entries of `HOOKS` that the bot wants called
    seconds: float = 0.0  # that a Python bot took, without the pipe
    goes_on: bool = False  # with the next call of the same line. Otherwise the rest are dropped
    warnings: tuple[str, ...] = ()
    is_debugging: bool = False  # no outcome yet: the call waits for a person, and has no limit
    load_error: tuple[str, ...] = ()  # the arguments of a `BotLoadError`
