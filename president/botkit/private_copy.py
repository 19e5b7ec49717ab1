"""A process's own copy of its bot's folder, so that the folder itself is never changed."""

import errno
import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from president.botkit.child import NoRoom
from president.botkit.faults import BotLoadError
from president.botkit.folder_contents import (
    COPY_PREFIX,
    MOST_FILES,
    FolderItem,
    contents,
    contents_within_limits,
    whole_path,
)

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE)
_CACHES = (".cache", ".vite", "__pycache__")  # that tools keep among the packages
_QUOTED = re.compile(r"""['"]([^'"\n]+)['"]""")
_PATH_UPWARDS = re.compile(r"\.\.[/\\][^\s'\":]+")
_NO_MODULE = re.compile(r"No module named '(\w+)")


class Original(Struct, frozen=True):
    """A folder to copy, less some of its folders. `size` is in bytes.

    `borrowed` are folders from elsewhere that the copy also has, under their own names.
    """

    folder: Path
    left_out: frozenset[Path]
    size: int
    borrowed: tuple[Path, ...] = ()


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=COPY_PREFIX, ignore_cleanup_errors=True)


class PrivateCopy:
    """A copy among the system's temporary files, which has the original's name."""

    def __init__(self, original: Original) -> None:
        self._original = original
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._folder = original.folder
        self._as_copied: set[FolderItem] = set()

    def renew(self) -> None:
        """Make it the same as the original. It raises `NoRoom` and `BotLoadError`."""
        if self._scratch and not self.has_changed:
            return
        self.remove()
        try:
            self._copy()
        except OSError as error:
            self.remove()
            cause = f"{self._original.folder} cannot be copied ({error.strerror})"
            if error.errno in _NO_ROOM:
                raise NoRoom(f"{cause} to {tempfile.gettempdir()}") from None
            raise BotLoadError(cause, f"check {error.filename}") from None

    @property
    def variables(self) -> dict[str, str]:
        """Those that keep Python, Numba and uv from writing in the packages, which are shared."""
        variables = {
            "PYTHONDONTWRITEBYTECODE": "1",
            "NUMBA_CACHE_DIR": str(self._folder.parent / ".numba"),
        }
        if any(item.path.name == ".venv" for item in self._as_copied):
            variables["UV_NO_SYNC"] = "1"
        return variables

    @property
    def has_changed(self) -> bool:
        return self._scratch is not None and self._listing() != self._as_copied

    def in_copy(self, word: str) -> str:
        """The word, or if it is a whole path into the original, the same path in the copy."""
        folder = self._original.folder
        if not (Path(word).is_absolute() and whole_path(word).is_relative_to(folder)):
            return word
        copied = self._folder / whole_path(word).relative_to(folder)
        was_left_out = os.path.exists(word) and not copied.exists()  # noqa: PTH110 - never raises
        return word if was_left_out else str(copied)

    def in_original(self, text: str) -> str:
        """A message, with the paths that its reader knows in place of the copy's."""
        return text.replace(str(self._folder.parent), str(self._original.folder.parent))

    def advice_on(self, failure: str) -> str:
        """A sentence on a file that the bot misses only as it lies above its folder, or nothing."""
        folder = self._original.folder
        paths = [*_QUOTED.findall(failure), *_PATH_UPWARDS.findall(failure)]
        for module in _NO_MODULE.findall(failure):
            paths += [f"../{module}.py", f"../{module}"]
        for path in paths:
            # The text may name it from the copy or, as our own messages do, from the original.
            missed = whole_path(folder / self.in_original(path))
            is_near = missed.is_relative_to(folder.parent) or path.startswith("..")
            is_outside = not (missed.is_relative_to(folder) or folder.is_relative_to(missed))
            is_a_frame = f'File "{path}"' in failure
            if is_near and is_outside and not is_a_frame and os.path.exists(missed):  # noqa: PTH110
                return (
                    f"It runs in a copy of its folder, which lacks {missed}: put that in {folder}."
                )
        return ""

    def remove(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
            self._scratch = None

    def _copy(self) -> None:
        source = self._original.folder
        self._scratch = scratch_folder()
        self._folder = Path(self._scratch.name).resolve() / source.name
        self._folder.mkdir(exist_ok=True)
        self._copy_contents(source, self._folder)
        for borrowed in self._original.borrowed:
            (target := self._folder / borrowed.name).mkdir()
            self._copy_contents(borrowed, target)
        # Node.js also looks above a program's folder, where a class may share its packages.
        if shared := next(
            filter(os.path.isdir, (up / "node_modules" for up in source.parents)), None
        ):
            _share_packages(self._folder.parent / shared.name, shared)
        self._as_copied = self._listing()

    def _copy_contents(self, source: Path, folder: Path) -> None:
        for item in contents_within_limits(source, self._original.left_out):
            target = folder / item.path.relative_to(source)
            if item.kind == "folder":
                target.mkdir()
            elif item.kind == "packages":
                _share_packages(target, item.path)
            else:
                with suppress(FileNotFoundError, PermissionError):  # the bot could not read it
                    _copy_file(item.path, target)

    def _listing(self) -> set[FolderItem]:
        return set(islice(contents(self._folder), MOST_FILES + 1))


def _copy_file(source: Path, target: Path) -> None:
    """It keeps its date, as `make` reads that, and can be written even if the source cannot."""
    found = source.stat()
    shutil.copyfile(source, target)
    target.chmod(stat.S_IMODE(found.st_mode) | stat.S_IRUSR | stat.S_IWUSR)
    os.utime(target, ns=(found.st_atime_ns, found.st_mtime_ns))


def _share_packages(target: Path, packages: Path) -> None:
    """Link to each of its folders, so that the caches and locks of tools stay in the copy."""
    if sys.platform == "win32":
        _join_folder(target, packages)
        return
    target.mkdir()
    with suppress(PermissionError):  # the bot could not read it
        for entry in packages.iterdir():
            if entry.is_file():
                _copy_file(entry, target / entry.name)
            elif entry.name not in _CACHES:
                (target / entry.name).symlink_to(entry)


def _join_folder(link: Path, folder: Path) -> None:
    """Make a junction, which needs no privilege on Windows, as a symbolic link does."""
    paths = {"LINK": str(link), "FOLDER": str(folder)}
    command = 'mklink /J "%LINK%" "%FOLDER%"'
    subprocess.run(command, shell=True, env=os.environ | paths, capture_output=True)
    # None can lead to a network drive. A virtual environment then runs from where it is.
    if folder.name == "node_modules" and not any(link.glob("*")):
        shutil.copytree(folder, link, dirs_exist_ok=True)
