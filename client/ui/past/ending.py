"""How a match ended, as a value that needs no table: both faces and a saved match can show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from president.client.ui.past.score_lists import Standing, match_standings
from president.client.ui.words import Words
from president.scores.sheet import Sheet


class Section(NamedTuple):
    """More to read after the podium: sentences, a table, and a note on its terms.

    The table's first row holds its headings, and its first column names. `bars` has a number
    from -1 to 1 for each other row, which a screen with room draws beside it.
    """

    title: str
    sentences: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    footnote: str = ""
    bars: tuple[float, ...] = ()


def bars_of(values: Sequence[float], least_scale: float) -> tuple[float, ...]:
    """The values as a section's bars. Only one of `least_scale` or more can be a full bar."""
    scale = max([least_scale, *map(abs, values)])
    return tuple(value / scale for value in values)


@dataclass(frozen=True)
class Ending:
    """The totals of a match, and the `rankings` of its last rounds, in order and with no gap.

    There may be fewer rankings than rounds. `you` is the name of whoever is looking, if any.
    """

    sheet: Sheet
    rankings: tuple[tuple[str, ...], ...]
    you: str | None = None
    sections: tuple[Section, ...] = ()

    @cached_property
    def standings(self) -> list[Standing]:
        """Everyone who played a round of this match, the winners first."""
        return [standing for standing in match_standings(self.sheet) if standing.row.rounds]

    @property
    def winners(self) -> list[str]:
        return [standing.row.name for standing in self.standings if standing.place == 1]

    @property
    def rounds_before(self) -> int:
        """How many rounds came before those of `rankings`."""
        return self.sheet.round - len(self.rankings)

    @cached_property
    def totals(self) -> dict[str, list[int]]:
        """Each name's points before the first of `rankings`, and then after each of them.

        They are counted back from the final totals, so they are true of a longer match too.
        """
        totals = {}
        for standing in self.standings:
            name, points = standing.row.name, [standing.row.points]
            for ranking in reversed(self.rankings):
                gain = len(ranking) - 1 - ranking.index(name) if name in ranking else 0
                points.append(points[-1] - gain)
            if points[-1] >= 0:  # or else the sheet was full, and forgot them for a while
                totals[name] = points[::-1]
        return totals


def verdict(ending: Ending, words: Words) -> tuple[str, str]:
    """Who won, said to the one who is looking; and how they did themselves, if they played."""
    winners = ending.winners
    own = next((s for s in ending.standings if s.row.name == ending.you), None)
    if own and own.place == 1:
        headline = words("ending.you_win" if len(winners) == 1 else "ending.you_share")
        return headline, words("ending.with", points=words.count("unit.points", own.row.points))
    headline = words("ending.wins", name=winners[0]) if len(winners) == 1 else words("ending.tie")
    if own is None:
        return headline, ""
    place = words.ordinal(own.place)
    return headline, words("ending.your_place", place=place, total=len(ending.standings))
