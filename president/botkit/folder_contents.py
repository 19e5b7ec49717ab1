"""What a bot's folder holds, less what tools leave in it, and how much it may hold."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from president.botkit.faults import BotLoadError

MOST_FILES = 10_000
MOST_MEGABYTES = 500
COPY_PREFIX = "president-copy-"

_LEFT_BY_TOOLS = {
    *(".git", ".hg", ".svn", "__MACOSX", "__pycache__"),
    *(".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
}
_SIGNS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


class FolderItem(NamedTuple):
    """A file or a folder. `packages` are a virtual environment or `node_modules`, as a whole."""

    path: Path
    kind: Literal["file", "folder", "packages"]
    size: int = 0
    changed_at: int = 0


def whole_path(path: str | Path) -> Path:
    """The path from the root, with no `..`. Links stay, as a folder is known by their name."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def contents(folder: Path, left_out: Collection[Path] = ()) -> Iterator[FolderItem]:
    """All that can be read in it, each folder before what it holds. Links are followed."""
    # Each with the real places of the folders that led to it.
    waiting: list[tuple[Path, tuple[Path, ...]]] = [(folder, (folder.resolve(),))]
    while waiting:
        current, way = waiting.pop()
        for entry in _entries(current):
            path = current / entry.name
            with suppress(OSError):  # a broken link, or something that has just gone
                if entry.is_file():
                    found = entry.stat()
                    yield FolderItem(path, "file", found.st_size, found.st_mtime_ns)
                elif not entry.is_dir() or _is_left_by_a_tool(entry.name) or path in left_out:
                    continue
                elif holds_packages(path):
                    yield FolderItem(path, "packages")
                elif not _leads_back(real := path.resolve(), way):
                    yield FolderItem(path, "folder")
                    waiting.append((path, (*way, real)))


def contents_within_limits(folder: Path, left_out: Collection[Path] = ()) -> list[FolderItem]:
    """Its `contents`, or `BotLoadError` as soon as they are too much."""
    items, size = [], 0
    for item in contents(folder, left_out):
        items.append(item)
        size += item.size
        if len(items) > MOST_FILES:
            raise _too_large(folder, f"{MOST_FILES:,} files")
        if size > MOST_MEGABYTES * 10**6:
            raise _too_large(folder, f"{MOST_MEGABYTES} MB")
    return items


def _too_large(folder: Path, limit: str) -> BotLoadError:
    return BotLoadError(
        f"Its folder, {folder}, holds more than {limit}",
        "give the bot a folder of its own, with only what it needs",
    )


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from entries


def _is_left_by_a_tool(name: str) -> bool:
    return name in _LEFT_BY_TOOLS or name.startswith(COPY_PREFIX)  # a bot may lie among our copies


def holds_packages(folder: Path) -> bool:
    signs = (folder / sign for sign in _SIGNS_OF_AN_ENVIRONMENT)
    return folder.name == "node_modules" or any(sign.exists() for sign in signs)


def _leads_back(real: Path, way: Collection[Path]) -> bool:
    return any(earlier.is_relative_to(real) for earlier in way)
