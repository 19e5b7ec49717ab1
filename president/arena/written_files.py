"""Notices a file written where the arena's bots run, as their processes would race on it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from president.arena.plan import Plan
from president.botkit.folder_contents import holds_packages, whole_path

_MOST_WATCHED = 2000  # in each folder, nearest first: the current one may be a whole home


class FileWatch:
    """The bots' folders and the current one as they are now, less that of `saved_games`."""

    def __init__(self, plan: Plan, saved_games: Path | None) -> None:
        files = (spec.file for spec in plan.bots if spec.file)
        self._folders = {Path.cwd(), *(file if file.is_dir() else file.parent for file in files)}
        self._saved_games = whole_path(saved_games) if saved_games else None
        self._at_first = self._versions()

    def written_file(self) -> Path | None:
        """One that is new or has changed since, and is not where our own output goes."""
        changed = (path for path, _, _ in self._versions() - self._at_first)
        return min((path for path in changed if not _is_our_output(path)), default=None)

    def _versions(self) -> set[tuple[Path, int, int]]:
        versions = set()
        for folder in self._folders:
            for entry in islice(self._nearest_first(folder), _MOST_WATCHED):
                with suppress(OSError):
                    if entry.is_file():
                        found = entry.stat()
                        versions.add((Path(entry.path), found.st_size, found.st_mtime_ns))
        return versions

    def _nearest_first(self, folder: Path) -> Iterator[os.DirEntry[str]]:
        folders = [folder]
        for current in folders:
            with suppress(OSError), os.scandir(current) as entries:
                if current != folder and self._is_no_bots(current):
                    continue
                for entry in entries:
                    yield entry
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(Path(entry.path))

    def _is_no_bots(self, folder: Path) -> bool:
        is_a_tools = folder.name.startswith(".") or folder.name == "__pycache__"
        return is_a_tools or folder == self._saved_games or holds_packages(folder)


def _is_our_output(path: Path) -> bool:
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False
