"""What the LAN runner asks of a bot's process, and the file that keeps such calls."""

import pickle
from typing import Literal

from msgspec import Struct

from president.botkit.faults import Fault
from president.botkit.loading import BotSpec
from president.cards import Card
from president.events import Event
from president.view import View

HEADER_BYTES = 4


class Load(Struct):
    spec: BotSpec
    seed: int


class Make(Struct):
    """Make the bot of a new match."""

    seed: int


class Notify(Struct, tag="notify"):
    event: Event
    seed: int


class Ask(Struct, tag="ask"):
    view: View
    seed: int


Call = Load | Make | Notify | Ask


class Reply(Struct):
    """After `Make`, `hooked` names the types of event that the bot wants to hear of."""

    fault: Fault | None = None
    cards: tuple[Card, ...] = ()
    hooked: frozenset[type] = frozenset()
    warnings: tuple[str, ...] = ()


class SavedFault(Struct):
    """The calls of one round, of which the last failed. `seed` made the bot."""

    version: Literal[1]
    seed: int
    calls: list[Notify | Ask]


def framed(value: object) -> bytes:
    """Pickles pass only between us and our own child. Files, which travel, are JSON."""
    body = pickle.dumps(value)
    return len(body).to_bytes(HEADER_BYTES) + body
