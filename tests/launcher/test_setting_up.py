"""play.py with the real venv and pip, offline. The game and its packages are tiny stand-ins.

A new .venv takes seconds, so each test follows one through several events.
"""

import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support import wheels
from tests.support.raw import PATIENCE

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason=".ci/windows checks it there")

PYPROJECT = """
[build-system]
requires = ["wheels"]
build-backend = "wheels"
[project]
dependencies = {}
"""
GAME = """
import importlib, sys
for name in ("cards", *sys.argv[1:]):
    importlib.import_module(name)
print("playing", __file__)
"""


class Download:
    """The game's folder on a user's computer, beside a folder of wheels and their pip.conf."""

    def __init__(self, home):
        self.home, self.folder, self.wheels = home, home / "jeu [copie] d'été", home / "wheels"
        self.wheels.mkdir()
        backend = Path(wheels.__file__).read_text("utf-8")
        wheels.make_wheel(self.wheels, "wheels", {"wheels.py": backend})
        for name in ("cards", "dice", "mine"):
            wheels.make_wheel(self.wheels, name, {f"{name}.py": ""})
        (self.folder / "president").mkdir(parents=True)
        (self.folder / "president/__main__.py").write_text(GAME)
        shutil.copy(ROOT / "play.py", self.folder)
        self.require("cards")
        self.constrain("cards<=1")
        self.go_online()
        kept = {
            name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ
        }
        self.environment = kept | {"HOME": str(home), "LANG": "C.UTF-8", "LANGUAGE": "en"}
        self.environment["PIP_CONFIG_FILE"] = str(home / "pip.conf")

    def require(self, *names):
        (self.folder / "pyproject.toml").write_text(PYPROJECT.format(list(names)))

    def constrain(self, line):
        (self.folder / "constraints.txt").write_text(line)

    def configure_pip(self, *settings):
        (self.home / "pip.conf").write_text("\n".join(["[install]", *settings]))

    def go_online(self, *settings):
        self.configure_pip("no-index = true", f"find-links = {self.wheels}", *settings)

    def go_offline(self):
        self.configure_pip("no-index = true", f"find-links = {self.home / 'nothing'}")

    def run(self, *command):
        settings = {"env": self.environment, "encoding": "utf-8", "timeout": 2 * PATIENCE}
        return subprocess.run(command, capture_output=True, **settings)

    def start(self, *modules):
        return self.run(sys.executable, self.folder / "play.py", *modules)

    def plays(self, *modules):
        """What the launcher said before the game, from this folder, imported these modules."""
        done = self.start(*modules)
        assert done.stdout == f"playing {self.folder}/president/__main__.py\n", done.stderr
        return done.stderr

    def add_own_package(self):
        (packages,) = self.folder.glob(".venv/lib/python*/site-packages")
        shutil.unpack_archive(next(self.wheels.glob("mine-*")), packages, "zip")


@pytest.fixture
def download(tmp_path):
    return Download(tmp_path)


@pytest.fixture
def mirror(download):
    """An index that has `dice`, and that is a proxy too. Gives its URL and what it was asked."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.path = urlsplit(self.path).path.removeprefix("/simple/dice")
            super().do_GET()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=download.wheels)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_the_users_settings_a_moved_folder_and_updates(download, mirror, tmp_path):
    download.go_online("user = true", f"target = {tmp_path / 'elsewhere'}", "require-hashes = true")
    (tmp_path / "cards.py").write_text("raise SystemExit('an unrelated module')")
    download.environment |= {"PYTHONPATH": str(tmp_path), "PIP_PREFIX": str(tmp_path / "prefix")}
    assert download.plays().startswith("Setting up in")
    assert download.plays() == ""
    download.add_own_package()

    download.go_offline()
    download.folder = download.folder.rename(tmp_path / "moved")
    assert download.plays("mine").startswith("Bringing")

    # As a patch update does where each Python has a folder of its own.
    for link in download.folder.glob(".venv/bin/python*"):
        link.unlink()
        link.symlink_to(tmp_path / "gone")
    assert download.plays("mine") == ""

    download.require("cards", "dice")
    failed = download.start()
    assert failed.returncode == 1 and "dice" in failed.stderr
    assert failed.stderr.endswith("settings of yours, which it followed: no-index, find-links\n")

    (download.folder / ".venv/installed.json").unlink()  # as in a .venv of an earlier release
    url, asked = mirror
    download.configure_pip(f"index-url = {url}/simple", f"proxy = {url}", "no-index = false")
    download.plays("mine", "dice")
    assert f"{url}/simple/dice/" in asked  # only a proxy is sent the whole URL


def test_the_tested_versions_are_installed_where_they_can_be(download, tmp_path):
    def installed():
        (cards,) = download.folder.glob(".venv/lib/*/site-packages/cards-*.dist-info")
        return cards.stem

    for version in (2, 3):
        wheels.make_wheel(download.wheels, "cards", {"cards.py": ""}, version)
    assert "others" not in download.plays() and installed() == "cards-1"

    download.constrain("cards<=2")
    assert download.plays().startswith("Bringing") and installed() == "cards-2"

    wheels.make_wheel(download.wheels, "cards", {"cards.py": ""}, "0.5", "cp27-none-any")
    download.constrain("cards<=0.5")  # which only an older Python can install
    assert "others were installed" in download.plays("cards") and installed() == "cards-2"
    assert download.plays() == ""

    download.go_offline()
    download.folder = download.folder.rename(tmp_path / "moved")
    assert "others" not in download.plays()


def test_another_python_replaces_the_venv_only_once_it_works(download):
    download.folder = download.folder.rename(download.home / "12:30")  # which venv refuses
    venv = download.folder / ".venv"
    venv.mkdir()
    (venv / "pyvenv.cfg").write_text("version = 3.10.4\n")
    (venv / "lib/python3.10/site-packages/rare-1.dist-info").mkdir(parents=True)
    download.add_own_package()
    before = sorted(download.folder.rglob("*"))

    download.go_offline()
    assert download.start().returncode == 1
    assert sorted(download.folder.rglob("*")) == before

    venv.rename(download.folder / ".venv-set-aside")  # as if that try had been killed
    venv.mkdir()
    download.go_online()
    said = download.plays("mine")
    (old,) = download.folder.glob(".venv-*")
    assert f"if you need them: rare. They are still in {old}." in said
