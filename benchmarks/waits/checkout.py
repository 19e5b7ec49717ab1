"""A checkout of the game, whose commands are run with its own `.venv`, on loopback alone."""

import compileall
import re
import shlex
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.waits.stopwatch import Wait
from benchmarks.waits.window import Window
from tests.support.past import FRIENDS, keep, played

PLAYER = FRIENDS[0]
ON_LOOPBACK = "--bind 127.0.0.1 --port 0 --no-announce"
_FILL_FOLDER = """
import pathlib, sys
from tests.support.past import many_evenings
many_evenings(pathlib.Path(sys.argv[1]), int(sys.argv[2]))
"""


class Checkout:
    """What a row starts here is ended by `tidy`. `seed` picks the deals."""

    def __init__(self, root: Path, scratch: Path, seed: int) -> None:
        self.root, self.seed = root.absolute(), seed
        self.python = self.root / ".venv/bin/python"
        self._scratch = Path(tempfile.mkdtemp(dir=scratch))
        self._started = ExitStack()
        # Any install has its bytecode.
        compileall.compile_dir(self.root, quiet=2, rx=re.compile(r"/\.venv/|/tests/"))
        for libraries in self.root.glob(".venv/lib/*/site-packages"):
            compileall.compile_dir(libraries, quiet=2)

    def tidy(self) -> None:
        self._started.close()

    def new_folder(self) -> Path:
        return Path(self._started.enter_context(tempfile.TemporaryDirectory(dir=self._scratch)))

    def write(self, name: str, text: str) -> Path:
        path = self.new_folder() / name
        path.write_text(text, encoding="utf-8")
        return path

    def with_history(self, matches: int) -> Path:
        """A data folder with matches that were never read, in this checkout's own formats."""
        original = self._scratch / f"history-{matches}"
        if not original.exists():
            original.mkdir()
            command = [self.python, "-c", _FILL_FOLDER, original, str(matches)]
            subprocess.run(command, cwd=self.root, check=True)
        return shutil.copytree(original, self.new_folder(), dirs_exist_ok=True)

    def kept_match(self, rounds: int) -> Path:
        """A file of four friends, in which `PLAYER` always plays the first legal move."""
        bots = {PLAYER: lambda view: view.legal[0]}
        return keep(self.new_folder(), played(FRIENDS[:4], rounds, self.seed, bots=bots))

    def words(self, line: str) -> list[str]:
        return [str(self.python), "-P", "-m", "president", *shlex.split(line)]

    def open(self, words: list[str]) -> Window:
        # A command that is given no folder must not find the user's own.
        window = Window(words, {"PRESIDENT_DATA_DIR": str(self.new_folder())})
        self._started.callback(window.close)
        return window

    def launch(self, line: str) -> Window:
        return self.open(self.words(line))

    def run(self, line: str, output: Path | None = None) -> Wait:
        """Run it to its end, with its standard output in a file and the rest on a terminal."""
        output = output or self.new_folder() / "output"
        # In the output's folder: the arena drops to one worker if a file is written where it runs.
        script = 'cd "$(dirname "$0")" && exec "$@" > "$0"'
        return self.open(["sh", "-c", script, str(output), *self.words(line)]).wait_for_exit()

    def serve(self, flags: str = "") -> int:
        """Start a server that never pauses, and give its port."""
        server = self.launch(f"serve {ON_LOOPBACK} --pace 0 --seed {self.seed} {flags}")
        return port_shown_by(server)


def port_shown_by(window: Window) -> int:
    window.wait_for(address := r"127\.0\.0\.1:(\d+)\s")
    found = window.shows(address)
    assert found
    return int(found[1])
