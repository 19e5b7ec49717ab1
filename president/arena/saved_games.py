"""Writes games as kept matches, and never in the place of a different one."""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from president.arena.plan import ArenaError, GameResult, Plan
from president.arena.seatings import table_names
from president.scores.identity import MatchEnd, MatchIdentity
from president.scores.record import MatchRecord, with_fixed_company
from president.storage.kept_format import write_record

_DATE_LINE = re.compile(rb"^started .*$", re.MULTILINE)


class SavedGames:
    """One run's files in one folder."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._plan, self._folder = plan, folder
        self._created: list[Path] = []

    def save(self, game: GameResult, seat: int) -> Path:
        """The game's file. If its usual name is taken, it also gets that of the bot in `seat`."""
        data, name = self._as_kept_match(game), table_names(self._plan, game.seated)[seat]
        return next(path for path in self._paths(game, name) if self._put(data, path))

    def save_final(self, game: GameResult) -> Path:
        """It is always final.txt. A different one that is there becomes final-earlier-N.txt."""
        path, data = self._folder / "final.txt", self._as_kept_match(game)
        while not self._put(data, path):
            asides = (self._folder / f"final-earlier-{number}.txt" for number in count(1))
            try:
                path.rename(next(aside for aside in asides if not aside.exists()))
            except OSError as error:
                raise cannot_save(path, error) from None
        return path

    def _as_kept_match(self, game: GameResult) -> bytes:
        plan = self._plan
        rounds = with_fixed_company(plan.rules, table_names(plan, game.seated), game.records)
        # The same game is the same match, whenever it is played again.
        content = msgspec.msgpack.encode((plan.seed, game.deal, game.number, rounds))
        identity = MatchIdentity(hashlib.sha256(content).hexdigest()[:16], 1, time.time())
        end = MatchEnd(len(rounds))
        record = MatchRecord(plan.command_name, rounds=rounds, identity=identity, end=end)
        return write_record(record).encode()

    def delete_all(self) -> None:
        """Delete the files that this run made. Those that it found there stay."""
        for path in self._created:
            with suppress(OSError):
                path.unlink()

    def _paths(self, game: GameResult, name: str) -> Iterator[Path]:
        stem = f"seed{self._plan.seed}-deal{game.deal}-game{game.number}"
        yield self._folder / f"{stem}.txt"
        stem += "-" + (re.sub(r"\W+", "_", name).strip("_") or "bot")
        yield self._folder / f"{stem}.txt"
        for number in count(2):
            yield self._folder / f"{stem}-{number}.txt"

    def _put(self, data: bytes, path: Path) -> bool:
        """Whether the file now holds this game, as it is new or did already."""
        try:
            file = path.open("xb")
        except FileExistsError:
            with suppress(OSError), path.open("rb") as found:
                return _DATE_LINE.sub(b"", found.read(2 * len(data))) == _DATE_LINE.sub(b"", data)
            return False
        except OSError as error:
            raise cannot_save(path, error) from None
        try:
            with file:
                file.write(data)
        except OSError as error:
            with suppress(OSError):
                path.unlink()
            raise cannot_save(path, error) from None
        self._created.append(path)
        return True


def cannot_save(path: Path, error: OSError) -> ArenaError:
    return ArenaError(f"{path} cannot be written ({error.strerror}): choose another place.")
