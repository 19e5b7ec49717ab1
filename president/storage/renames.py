"""The names that this computer counts as other names, in a small file of their own."""

from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import field

from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.scores.people import People, Renames
from president.scores.sheet import is_bot
from president.storage.stored_files import UNREADABLE, Stored, as_stored, read_stored
from president.storage.whole_writes import write_whole

RENAMES_FILE = "renames.json"


class _StoredRenames(Stored, forbid_unknown_fields=True):
    renames: dict[str, str] = field(default_factory=dict)


class RenamesError(Exception):
    """The file of renames cannot be used, or a rename cannot be made. `name` is what is wrong."""

    def __init__(
        self,
        code: Literal["unknown", "bad_name", "bot", "not_utf8", "unreadable", "unwritable"],
        name: object,
        detail: object = "",
    ) -> None:
        super().__init__(code, name, detail)
        self.code, self.name, self.detail = code, name, detail


class Renamed(NamedTuple):
    """`old` now counts as `person`. The two had a seat each in `rounds_together` rounds."""

    old: str
    person: str
    is_undone: bool
    rounds_together: int


def read_renames(data_dir: Path) -> Renames:
    """They are empty if there is no file. It may raise `RenamesError`."""
    path = data_dir / RENAMES_FILE
    try:
        stored = read_stored(path, _StoredRenames).renames
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except UnicodeError:
        raise RenamesError("not_utf8", path) from None
    except UNREADABLE as error:
        raise RenamesError("unreadable", path, error) from None
    try:
        return {_checked(old): _checked(new) for old, new in stored.items()}
    except RenamesError as error:
        raise RenamesError("unreadable", path, f"“{error.name}”") from None


def _checked(typed: str) -> str:
    name = clean(typed, 2 * NAME_CHARS)
    if not 0 < len(name) <= NAME_CHARS:
        raise RenamesError("bad_name", name, NAME_CHARS)
    if is_bot(name):
        raise RenamesError("bot", name)
    return name


def rename(data_dir: Path, people: People, old: str, new: str) -> Renamed:
    """Store that `old` counts as `new`, or raise `RenamesError`. A bad file is never replaced."""
    old, new = _checked(old), _checked(new)
    people = people.under(read_renames(data_dir))
    if not people.knows(old):
        raise RenamesError("unknown", old, people.everyone)
    renames, path = people.with_rename(old, new), data_dir / RENAMES_FILE
    try:
        if renames != people.renames:
            write_whole(path, as_stored(_StoredRenames(renames)))
    except OSError as error:
        raise RenamesError("unwritable", path, error) from None
    person = people.under(renames).person(old)
    return Renamed(old, person, old == new, people.rounds_together(old, new))
