"""The expert of release 1.0, read from the repository's history, as a bot for the arena.

president arena expert training/released.py
"""

import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from president import View

COMMIT = "30d118e"
_PACKAGE = "released_bots"
_MODULES = ("counting", "endings", "expert", "features", "habits", "network")


def released_file(name: str) -> bytes:
    """A file of president/bots, as it was released."""
    command = ["git", "show", f"{COMMIT}:president/bots/{name}"]
    result = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True)
    if result.returncode:
        raise RuntimeError(f"Commit {COMMIT} cannot be read: use a clone with its whole history.")
    return result.stdout


def _load() -> Callable[[View], Sequence[str]]:
    """It runs on today's engine, under a package name of its own."""
    with TemporaryDirectory() as folder:
        package = Path(folder, _PACKAGE)
        package.mkdir()
        (package / "__init__.py").touch()
        (package / "expert.bin").write_bytes(released_file("expert.bin"))
        for module in _MODULES:
            source = released_file(f"{module}.py").replace(b"president.bots", _PACKAGE.encode())
            (package / f"{module}.py").write_bytes(source)
        sys.path.append(folder)
        import_module(f"{_PACKAGE}.network").shipped()  # while its file exists
        bot: Callable[[View], Sequence[str]] = import_module(f"{_PACKAGE}.expert").expert
        sys.path.remove(folder)
    return bot


play = _load()
