"""The leaderboard's CSV file, kept up to date so that even a killed tournament leaves it."""

import time
from contextlib import suppress
from pathlib import Path

from president.arena.deal_log import DealLog, Details
from president.arena.leaderboard import Leaderboard, as_csv, rank
from president.arena.saved_games import cannot_save
from president.arena.statistics import Tally
from president.arena.tournament import LeftOut
from president.storage.whole_writes import write_whole

_UPDATE_EVERY = 2.0


class CsvFile:
    """The file at `path`. One that cannot be written is refused at once, not after the games."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._due = 0.0
        try:
            with path.open("ab") as file:
                self._holds_earlier_run = file.tell() > 0
        except OSError as error:
            raise cannot_save(path, error) from None

    def update(self, tally: Tally, left_out: list[LeftOut]) -> None:
        """Write the standings so far, now and then. Only the last write's failure is told."""
        if time.monotonic() >= self._due:
            with suppress(OSError):
                self._replace(rank(tally, DealLog(tally.plan, Details()), left_out))
            self._due = time.monotonic() + _UPDATE_EVERY

    def write(self, board: Leaderboard) -> None:
        if board.interrupted and not board.deals and self._holds_earlier_run:
            return
        try:
            try:
                self._replace(board)
            except PermissionError:  # the file may be ours to write, though its folder is not
                self._path.write_bytes(as_csv(board))
        except OSError as error:
            raise cannot_save(self._path, error) from None

    def _replace(self, board: Leaderboard) -> None:
        """Write the whole file or nothing. It keeps its rights."""
        self._path.touch()  # it may have been deleted meanwhile
        write_whole(self._path, as_csv(board), rights=self._path.stat().st_mode)
        self._holds_earlier_run = False
