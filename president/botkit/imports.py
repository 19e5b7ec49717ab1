"""Shows each bot file the interpreter as `python bot.py` would, though several files share it.

A file's scope is its `__main__`, `sys.path`, `sys.argv`, folder, way to start processes, and every
module that is not an installed library. One scope is in place at a time; libraries load once.
"""

import builtins
import importlib
import inspect
import os
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import FrozenImporter
from pathlib import Path
from types import ModuleType
from typing import Any

# What multiprocessing calls a script that it runs without its `if __name__ == "__main__"` part.
MAIN = "__mp_main__"
# No neighbour takes the place of these: Python starts with them, or our own pickles name them.
_RESERVED = {"encodings", "collections", "msgspec", "pathlib", "president"}
_THREAD_IMPORTS_WITHIN = 30.0

_libraries = {k: module for k, module in sys.modules.items() if k not in ("__main__", MAIN)}
_neighbours: set[str] = set()  # of every file
_multiprocessing: Any = None  # once the process is shared


class ImportScope:
    """What one script sees. With no `script`, what the game itself does."""

    def __init__(
        self, main: ModuleType, script: Path | None = None, folder: Path | None = None
    ) -> None:
        self._own = {"__main__": main, MAIN: main}
        self._hidden: dict[str, ModuleType] = {}  # the libraries whose names its neighbours have
        self._neighbours: set[str] = set()
        self._modules_seen = self._libraries_seen = 0
        self._start_method: str | None = None
        self.turn = threading.RLock()  # held against the script's threads while it is not in place
        self._locked = self.has_threads = False
        self._path: list[str] = sys.path
        self._argv, self._folder = sys.argv, os.curdir
        if script:
            _GAME.enter()
            _GAME._sort_new_modules()
            self._path, self._argv = [str(script.parent), *sys.path], [str(script)]
            self._folder = str(folder or _GAME._folder)
            names = {module.name for module in pkgutil.iter_modules([str(script.parent)])}
            # Its own name is left out too: a bot called random.py may still import random.
            names -= {*_RESERVED, *sys.builtin_module_names, script.stem}
            self._neighbours = {name for name in names if not FrozenImporter.find_spec(name)}
            _neighbours.update(self._neighbours)

    def enter(self) -> None:
        """Put this scope in place. The arena may do so for every move, so it must be quick."""
        global _current
        old, modules = _current, sys.modules
        if old is self:
            return
        old._locked = old.has_threads and old.turn.acquire(timeout=_THREAD_IMPORTS_WITHIN)
        if len(modules) != old._modules_seen:
            old._sort_new_modules()
        if len(_libraries) != self._libraries_seen:
            self._libraries_seen = len(_libraries)
            self._hidden = {k: v for k, v in _libraries.items() if _top(k) in self._neighbours}
        for name in old._own:
            if name not in self._own:
                modules.pop(name, None)
        if old._hidden:
            modules |= old._hidden
        for name in self._hidden:
            modules.pop(name, None)
        modules |= self._own
        old._path, old._argv, sys.path, sys.argv = sys.path, sys.argv, self._path, self._argv
        if self._folder != old._folder:
            with suppress(OSError):
                os.chdir(self._folder)
        if _multiprocessing:
            old._start_method = _multiprocessing.get_start_method(True)  # None until one is set
            if self._start_method != old._start_method:
                _multiprocessing.set_start_method(self._start_method, force=True)
        _current = self
        if self._locked:
            self.turn.release()

    def _sort_new_modules(self) -> None:
        self._own = {name: sys.modules[name] for name in self._own if name in sys.modules}
        for name, module in list(sys.modules.items()):
            if name not in self._own and _libraries.get(name) is not module:
                shared = _top(name) not in self._neighbours and _is_library(_top(name))
                (_libraries if shared else self._own)[name] = module
        self._modules_seen = len(sys.modules)
        with suppress(OSError):
            self._folder = str(Path.cwd())


_current = _GAME = ImportScope(sys.modules["__main__"])


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_library(name: str) -> bool:
    spec = inspect.getattr_static(sys.modules.get(name), "__spec__", None)  # it may be lazy
    if spec is None or name in _RESERVED:
        return name in _RESERVED
    for place in [spec.origin] if spec.has_location else spec.submodule_search_locations or ():
        homes = (folder for folder in map(str, Path(place).parents) if folder in sys.path)
        return next(homes, None) in _GAME._path
    return True  # built into Python


@contextmanager
def own_imports() -> Iterator[None]:
    """For our code that may import something, which a bot's neighbour must not stand in for."""
    scope = _current
    _GAME.enter()
    try:
        yield
    finally:
        scope.enter()


def share_process() -> None:
    """Call before loading several files. A bot's thread may run on during another bot's move: it
    then waits for its own scope before it imports, pickles or starts a process."""
    global _multiprocessing
    import multiprocessing

    _multiprocessing = multiprocessing
    multiprocessing.set_forkserver_preload([])  # or all would get the first bot's modules
    start_thread, process = threading.Thread.start, multiprocessing.process.BaseProcess

    def start(thread: threading.Thread) -> None:
        scope = vars(threading.current_thread()).get("bot_scope", _current)
        vars(thread)["bot_scope"], scope.has_threads = scope, True
        start_thread(thread)

    def in_turn(function: Callable[..., object]) -> Callable[..., object]:
        def call(name: Any, *rest: Any, **options: Any) -> object:
            scope = vars(threading.current_thread()).get("bot_scope")
            if scope is None or (name in _libraries and _top(name) not in _neighbours):
                return function(name, *rest, **options)
            with scope.turn:
                return function(name, *rest, **options)

        return call

    for holder, name in (
        (builtins, "__import__"),
        (importlib, "import_module"),
        (process, "start"),
    ):
        setattr(holder, name, in_turn(getattr(holder, name)))
    threading.Thread.start = start  # type: ignore[method-assign, assignment]
