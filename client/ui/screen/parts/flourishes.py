"""What shows for a moment and then goes by itself: reactions, and the big events of a round.

They are only drawn. Nothing waits for them, and they hide no card.
"""

from collections.abc import Callable
from typing import NamedTuple

from president.client.model import TableModel
from president.client.ui.narration.trick import Trick, makes_new_president
from president.client.ui.words import Words, is_reaction
from president.events import Out, Played, Revolution, RoundOver, Tagged, TrickOver
from president.moves import MAX_PLAY
from president.protocol import messages as m

_REACTION_STAYS = 4.0
SPARKLE_EVERY = 0.4
_SPARKLES = 5


class Flourish(NamedTuple):
    """Words for the felt's two rims. `frame` counts the changes of its sparkle."""

    headline: str
    detail: str
    frame: int = 0


class Flourishes:
    """The reactions and the flourish of one screen, each until its time is up."""

    def __init__(self, table: TableModel, words: Words, clock: Callable[[], float]) -> None:
        self._table, self._words, self._clock = table, words, clock
        self._reactions: dict[str, tuple[str, float]] = {}  # by name, with when each goes
        self._flourish: Flourish | None = None
        self._began = 0.0

    def take(self, message: Tagged) -> None:
        table, words = self._table, self._words
        match message:
            case m.Chat(name, text) if is_reaction(text) and name in table.names:
                self._reactions[name] = text, self._clock() + _REACTION_STAYS
            case Played(_, cards) if len(cards) == MAX_PLAY:
                self.begin(words("flourish.four"))
            case Revolution(reversed):
                key = "revolution" if reversed else "restoration"
                self.begin(words(f"screen.{key}"), words.under(table.rules, f"flourish.{key}"))
            case TrickOver() if Trick(table).closed_by_carre and not self._follows_a_revolution:
                self.begin(words("news.carre"))
            case Out(seat) if makes_new_president(table, message):
                who = words("flourish.you") if seat == table.seat else table.names[seat]
                self.begin(words("flourish.president"), who)
            case RoundOver():
                self._flourish = None  # at a quick pace, it would show over the next deal

    def begin(self, headline: str, detail: str = "") -> None:
        self._flourish, self._began = Flourish(headline, detail), self._clock()

    @property
    def _follows_a_revolution(self) -> bool:
        return any(isinstance(event, Revolution) for event in self._table.history[-3:])

    @property
    def reactions(self) -> dict[str, str]:
        now = self._clock()
        return {name: text for name, (text, until) in self._reactions.items() if now < until}

    @property
    def flourish(self) -> Flourish | None:
        frame = int((self._clock() - self._began) / SPARKLE_EVERY)
        return (
            self._flourish._replace(frame=frame) if self._flourish and frame < _SPARKLES else None
        )

    def changes_in(self) -> list[float]:
        """The seconds until each change that time alone will bring."""
        now = self._clock()
        waits = [until - now for _, until in self._reactions.values() if now < until]
        if self.flourish:
            waits.append(SPARKLE_EVERY - (now - self._began) % SPARKLE_EVERY)
        return waits
