"""How a table plays. The server's flags give the first values, and its owner changes some."""

from msgspec import Struct

from president.bots import LEVELS
from president.rules import MIN_SEATS_TWO_DECKS, Rules

USUAL_SEATS = 4
USUAL_TURN_TIME = 60.0


class TableSettings(Struct, frozen=True):
    """Times are in seconds."""

    rules: Rules = Rules()
    seats: int | None = None  # None: the usual four, and more as friends arrive
    rounds: int | None = None
    start_at: int | None = None
    bots: str = LEVELS[-1]
    pace: float = 0.8
    grace: float = 15.0
    turn_time: float | None = None  # None: the usual time, but none for a person alone
    seed: int | None = None
    hints: bool = True

    @property
    def opening_seats(self) -> int:
        usual = MIN_SEATS_TWO_DECKS if self.rules.decks == 2 else USUAL_SEATS
        return self.seats or max(usual, self.start_at or 0)
