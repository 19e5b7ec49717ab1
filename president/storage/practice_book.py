"""What practice remembers, in one small file: the positions to come, and each day's score."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct, field, structs

from president.events import Cards
from president.scores.record import RecordedRound
from president.scores.sheet import Count
from president.storage.stored_files import Stored, locked, read_stored
from president.storage.whole_writes import write_whole

PRACTICE_FILE = "practice.json"
_MOST_POSITIONS = 40
_MOST_SETTLED = 1000
_MOST_DAYS = 1000
_MOST_REVIEWS = 10
_MOST_BYTES = 200 * 1024  # safely under what `read_stored` takes

# By habit, the points lost to each mistake in one match.
Losses = dict[str, list[float]]


class Exercise(Struct, frozen=True):
    """A round that stops at the player's turn, and the day from which it is asked."""

    position: RecordedRound
    due: date
    played: Cards | None = None  # in the player's match; None if practice made the position
    match_date: str = ""
    was_missed: bool = False

    @property
    def key(self) -> str:
        position = self.position
        return sha256(msgspec.json.encode([position.deal.hands, position.moves])).hexdigest()[:12]


class DayScore(Struct, frozen=True):
    """The answers of one day."""

    right: Count = 0
    wrong: Count = 0


class PracticeBook(Stored, forbid_unknown_fields=True):
    """`settled` has the keys of the mistakes that are done with: a review finds them again."""

    exercises: list[Exercise] = field(default_factory=list)
    settled: list[str] = field(default_factory=list)
    days: dict[date, DayScore] = field(default_factory=dict)
    reviews: dict[str, Losses] = field(default_factory=dict)  # by keys that sort as the matches do

    def due(self, today: date) -> list[Exercise]:
        # A later day than tomorrow comes from a clock that was wrong.
        return [each for each in self.exercises if each.due - today != timedelta(1)]

    def add(self, exercises: Iterable[Exercise]) -> None:
        known = {*self.settled, *(each.key for each in self.exercises)}
        new = [each for each in exercises if each.key not in known]
        self.exercises = [*self.exercises, *new][-_MOST_POSITIONS:]

    def note_review(self, match: str, losses: Losses) -> None:
        self.reviews = dict(sorted((self.reviews | {match: losses}).items())[-_MOST_REVIEWS:])

    def settle(self, exercise: Exercise) -> None:
        """It is not to be asked again."""
        key = exercise.key
        self.exercises = [each for each in self.exercises if each.key != key]
        if exercise.played is not None and key not in self.settled:
            self.settled = [*self.settled, key][-_MOST_SETTLED:]

    def note_answer(self, exercise: Exercise, is_right: bool, today: date) -> None:
        score = self.days.get(today, DayScore())
        self.days[today] = DayScore(score.right + is_right, score.wrong + (not is_right))
        self.days = dict(sorted(self.days.items())[-_MOST_DAYS:])
        if is_right:
            self.settle(exercise)
        else:
            again = structs.replace(exercise, due=today + timedelta(1), was_missed=True)
            others = [each for each in self.exercises if each.key != exercise.key]
            self.exercises = [*others, again][-_MOST_POSITIONS:]


class CannotKeep(Exception):
    """The file could not be written."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error)
        self.error = error


def read_book(path: Path) -> PracticeBook:
    """It is empty if there is no file. It may raise one of `UNREADABLE`."""
    try:
        book = read_stored(path, PracticeBook)
    except (FileNotFoundError, NotADirectoryError):
        return PracticeBook()
    for exercise in book.exercises:
        round = exercise.position.played()
        if round.over:
            raise ValueError("one of its rounds is over")
        if exercise.played is not None:
            round.play(round.turn, exercise.played)
    return book


def change_book(path: Path, change: Callable[[PracticeBook], None]) -> None:
    """Change the file as it is now, since another terminal may have changed it too.

    It may raise `CannotKeep`, or one of `UNREADABLE`: a damaged file is never replaced.
    """
    try:
        with locked(path):
            book = read_book(path)
            before = msgspec.json.encode(book)
            change(book)
            while len(after := msgspec.json.encode(book)) > _MOST_BYTES and book.exercises:
                del book.exercises[0]
            if after != before:
                write_whole(path, after + b"\n")
    except OSError as error:
        raise CannotKeep(error) from None
