"""A player's practice file as the faces use it: mistakes go in, and progress comes out."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path

from msgspec import structs

from president.client.ui.past.section import Section
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.client.ui.words.dates import spoken_day
from president.scores.people import closest_spelling
from president.scores.record import MatchRecord
from president.storage.practice_book import (
    PRACTICE_FILE,
    CannotKeep,
    DayScore,
    Exercise,
    PracticeBook,
    change_book,
    read_book,
)
from president.storage.stored_files import UNREADABLE

_DAYS_SHOWN = 5


def own_name(record: MatchRecord, terminal: Terminal) -> str | None:
    """Which of the match's players is at this terminal, if any."""
    if record.kept_by in record.names:
        return record.kept_by
    return closest_spelling(terminal.name, record.names)


class BookKeeper:
    """Reads and changes a terminal's file. With none, or a damaged one, nothing is remembered."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._path = terminal.data_dir and terminal.data_dir / PRACTICE_FILE
        self.problem = ""  # what the player should be told of the file

    @property
    def remembers(self) -> bool:
        return self._path is not None

    def read(self) -> PracticeBook:
        if path := self._path:
            try:
                return read_book(path)
            except UNREADABLE as error:
                self._give_up(path, error)
        return PracticeBook()

    async def change(self, change: Callable[[PracticeBook], None]) -> None:
        if path := self._path:
            try:
                await asyncio.to_thread(change_book, path, change)
            except (CannotKeep, *UNREADABLE) as error:
                self._give_up(path, error)

    def _give_up(self, path: Path, error: BaseException) -> None:
        words, self._path = self._terminal.words, None
        if isinstance(error, CannotKeep):
            self.problem = words.cannot_write(path, error.error)
        elif isinstance(error, UnicodeError):
            self.problem = words("practice.not_utf8", path=path)
        else:
            why = words.os_error(error) if isinstance(error, OSError) else str(error)[:100]
            self.problem = words("practice.damaged", path=path, why=why)


async def keep_mistakes(
    terminal: Terminal, record: MatchRecord, name: str, places: Iterable[tuple[int, int]]
) -> None:
    """Keep a review's mistakes, each as its round and its move, if they are this player's own."""
    rounds, exercises = {played.lineup.round: played for played in record.rounds}, []
    for number, move in places:
        played = rounds[number]
        position = structs.replace(played, moves=played.moves[: move - 1], by_bot=[])
        seat, cards = played.moves[move - 1]
        if position.played().view(seat).kind == "play":
            exercises.append(Exercise(position, date.today(), cards, record.date))
    if exercises and name == own_name(record, terminal):
        keeper = BookKeeper(terminal)
        await keeper.change(lambda book: book.add(exercises))
        if keeper.problem:
            terminal.warn(keeper.problem)


def progress_section(terminal: Terminal) -> Section | None:
    """For the history: the latest days of practice, and what waits. None before there is any."""
    keeper, words = BookKeeper(terminal), terminal.words
    book, title = keeper.read(), words("practice.title")
    if keeper.problem:
        return Section(title, (keeper.problem,))
    sentences = []
    if due := book.due(date.today()):
        sentences.append(words.count("practice.waiting", len(due)))
    if later := len(book.exercises) - len(due):
        sentences.append(words.count("practice.come_back", later))
    days = sorted(book.days.items(), reverse=True)
    rows = [_row(spoken_day(day, words), [score], words) for day, score in days]
    if len(days) > _DAYS_SHOWN:
        earlier = [score for _, score in days[_DAYS_SHOWN:]]
        rows[_DAYS_SHOWN:] = [_row(words("practice.earlier"), earlier, words)]
    headings = ("", words("practice.positions"), words("practice.share_right"))
    table = (headings, *rows) if rows else ()
    return Section(title, tuple(sentences), table) if sentences or rows else None


def _row(label: str, scores: Sequence[DayScore], words: Words) -> tuple[str, ...]:
    right = sum(score.right for score in scores)
    asked = right + sum(score.wrong for score in scores)
    return label, str(asked), words.percent(right / max(1, asked))
