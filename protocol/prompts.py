"""Messages for programs that read JSON lines. Those of a `cmd:` bot are built from its view."""

import json

from president.events import MatchStart
from president.protocol.messages import Offer, PlayerInfo, State, Turn
from president.view import View


def json_line(message: object) -> bytes:
    """As `president pipe` prints a message: compact, all ASCII, and ending in LF on any system."""
    return json.dumps(message, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def prompt_for(view: View, id: int) -> Turn | Offer:
    """The `turn` or `offer` for a view with something to decide."""
    legal = tuple(map(tuple, view.legal))
    if view.kind == "offer":
        return Offer(id, tuple(filter(None, legal)))
    assert view.kind != "wait"
    hand, top, counts = tuple(view.hand), tuple(view.top), tuple(view.counts)
    return Turn(id, view.kind, hand, top, counts, legal, view.seconds, tuple(view.received))


def opening_state(view: View, match: MatchStart | None) -> State:
    """The table just before the view's round was dealt."""
    names = match.names if match else [""] * len(view.counts)
    players = tuple(
        PlayerInfo(name, 0, role, score)
        for name, role, score in zip(names, view.roles, view.scores, strict=True)
    )
    rounds = match.rounds if match else None
    return State(
        "", view.seat, "playing", view.round - 1, view.rules, (), (), players, (), rounds=rounds
    )
