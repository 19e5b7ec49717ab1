"""Versions of the game that run side by side, each in a Python of its own.

A released server, for instance: `Serve(data_dir, command=released().president)`.
"""

import compileall
import hashlib
import shutil
import site
import sys
import sysconfig
import tomllib
import venv
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from tests.release.history import RELEASES, ROOT, extract

CACHE = ROOT / "build" / "releases"


@dataclass(frozen=True)
class Version:
    """A Python that imports this version as `president`, and the checkout that it came from."""

    python: Path
    source: Path

    @property
    def president(self):
        return (str(self.python), "-P", "-m", "president")


HEAD = Version(Path(sys.executable), ROOT)


def released(commit=RELEASES[-1]):
    """Installs it the first time. Raises `MissingRelease` if git cannot give it."""
    recipe = f"{sys.version} {sys.prefix} {ROOT}".encode() + Path(__file__).read_bytes()
    folder = CACHE / f"{commit[:7]}-{hashlib.sha256(recipe).hexdigest()[:8]}"
    source, environment, done = folder / "source", folder / "venv", folder / "done"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            extract(commit, source)
            install(source, environment)
            done.touch()
    return Version(_python_of(environment), source)


def install(source, environment):
    """Lay the packages out in a new venv as pip would. pip itself would need the network.

    A venv rather than PYTHONPATH: workers follow `sys.executable`, whatever their environment.
    """
    venv.create(environment, symlinks=sys.platform != "win32")
    packages = _path_in(environment, "purelib")
    # Python skips the .pth files of a folder named in one: we lend our libraries, but not HEAD.
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()), "utf-8")
    # Ahead of PYTHONPATH, which may name the checkout.
    (packages / "first.pth").write_text(f"import sys; sys.path.insert(0, {str(packages)!a})")

    settings = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))
    folders = settings["tool"]["setuptools"]["package-dir"]
    links = {source / name.replace(".", "/") for name in folders if "." in name}

    def left_out(folder, names):
        return [name for name in names if name == "__pycache__" or Path(folder, name) in links]

    for name, folder in sorted(folders.items()):
        shutil.copytree(source / folder, packages / name.replace(".", "/"), ignore=left_out)
    compileall.compile_dir(packages, quiet=1)

    name, number = settings["project"]["name"], settings["project"]["version"]
    metadata = packages / f"{name.replace('-', '_')}-{number}.dist-info" / "METADATA"
    metadata.parent.mkdir()
    metadata.write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {number}\n", "utf-8")
    return Version(_python_of(environment), source)


def _path_in(environment, kind):
    return Path(sysconfig.get_path(kind, "venv", {"base": environment, "platbase": environment}))


def _python_of(environment):
    return _path_in(environment, "scripts") / f"python{sysconfig.get_config_var('EXE')}"
