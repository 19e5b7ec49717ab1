"""The rules of Président as a library: no I/O, no clock, and randomness is passed in.

The names below are the public ones; docs/bots/library.md describes them.
"""

from president.events import (
    Dealt,
    Event,
    Exchanged,
    MatchOver,
    MatchStart,
    Out,
    Played,
    Revolution,
    RoundOver,
    Skipped,
    TrickOver,
)
from president.legality import IllegalPlay, UnreadableCard
from president.match import Deal, Match
from president.moves import Move
from president.position import Position
from president.round import Round
from president.rules import Rules, RulesError, parse_rules
from president.view import View

__all__ = [
    "Deal",
    "Dealt",
    "Event",
    "Exchanged",
    "IllegalPlay",
    "Match",
    "MatchOver",
    "MatchStart",
    "Move",
    "Out",
    "Played",
    "Position",
    "Revolution",
    "Round",
    "RoundOver",
    "Rules",
    "RulesError",
    "Skipped",
    "TrickOver",
    "UnreadableCard",
    "View",
    "parse_rules",
]
