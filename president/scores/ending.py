"""How a match ended, as a value that needs no table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from president.scores.careers import AllTime
from president.scores.luck import ParResult
from president.scores.match_standings import Standing, match_standings
from president.scores.sheet import Sheet, with_points


@dataclass(frozen=True)
class Ending:
    """The totals of a match, and the `rankings` of its last rounds, in order and with no gap.

    There may be fewer rankings than rounds. `you` is the name of whoever is looking, if any.
    """

    sheet: Sheet
    rankings: tuple[tuple[str, ...], ...]
    you: str | None = None
    luck: Sequence[ParResult] = ()  # empty until it has been worked out
    careers: AllTime = field(default_factory=AllTime)  # those to show with it
    has_result: bool = True  # or else this computer has not seen the match end
    counted_by: str | None = None  # whose computer has the careers: "" if we lack the host's name
    stood_in: Mapping[int, Collection[str]] = field(default_factory=dict)  # by round's number
    missing_rounds: int = 0  # which count in the points, and in no other figure
    last_held: int | None = None  # in a stored match, the round of the sheet's ranking
    luck_progress: tuple[int, int] | None = None  # rounds done and in all, while `luck` is awaited

    @cached_property
    def standings(self) -> list[Standing]:
        """Everyone who played a round of this match, the winners first."""
        return [standing for standing in match_standings(self.sheet) if standing.row.rounds]

    @property
    def leaders(self) -> list[str]:
        return [standing.row.name for standing in self.standings if standing.place == 1]

    @property
    def winners(self) -> list[str]:
        return self.leaders if self.has_result else []

    @property
    def has_last_round(self) -> bool:
        """Whether the sheet's ranking is that of the match's very last round."""
        return self.has_result and self.last_held in (None, self.sheet.round)

    @property
    def is_your_win(self) -> bool:
        """Whether whoever is looking has won, and has no stand-in to thank for it."""
        return self.you in self.winners and not self.sheet.row(self.you or "").is_mostly_stand_in

    @property
    def rounds_before(self) -> int:
        """How many rounds came before those of `rankings`."""
        return self.sheet.round - len(self.rankings)

    def own_places(self, place: int) -> list[str | None]:
        """Who finished in that place in each of `rankings`, or None where a stand-in did."""
        return [
            None if ranking[place] in self.stood_in.get(number, ()) else ranking[place]
            for number, ranking in enumerate(self.rankings, self.rounds_before + 1)
        ]

    @cached_property
    def totals(self) -> dict[str, list[int]]:
        """Each name's points before the first of `rankings`, and then after each of them.

        They are counted back from the final totals, so they are true of a longer match too.
        """
        latest_first = [dict(with_points(ranking)) for ranking in reversed(self.rankings)]
        totals = {}
        for standing in self.standings:
            name, points = standing.row.name, [standing.row.points]
            for gains in latest_first:
                points.append(points[-1] - gains.get(name, 0))
            if points[-1] >= 0:  # or else the sheet was full, and forgot them for a while
                totals[name] = points[::-1]
        return totals
