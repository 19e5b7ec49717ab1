#!/usr/bin/env python3
"""Sets Président up in .venv, beside this file, and runs it.

python3 play.py [ARGUMENTS]          the same as: president [ARGUMENTS]
python3 play.py --test [ARGUMENTS]   the tests; arguments go to pytest
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def succeeds(*command: object, quiet: bool = True) -> bool:
    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.call([str(part) for part in command], stdout=output, stderr=output) == 0


def make_venv() -> None:
    # Debian's Python comes without the part of venv that installs pip.
    venv = (sys.executable, "-m", "venv", "--clear", VENV)
    if not (succeeds(*venv) or succeeds(*venv, "--without-pip")):
        sys.exit(
            f"Cannot create {VENV}. Check that you may write there, and that venv is installed."
        )


def install(target: str) -> None:
    pip = (PYTHON, "-m", "pip")
    if not succeeds(*pip, "--version"):
        pip = (sys.executable, "-m", "pip", "--python", PYTHON)
    if not succeeds(*pip, "--version"):
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")
    # An older wheel is better than a newer source that needs a compiler, as on an Intel Mac.
    flags = ("--quiet", "--disable-pip-version-check", "--prefer-binary", "--editable")
    if not succeeds(*pip, "install", *flags, target, quiet=False):
        sys.exit("The installation failed: see above. It needs the internet, the first time only.")


def set_up(extras: str) -> None:
    """Install, unless this Python has already done so here from the same pyproject.toml."""
    stamp = VENV / f"installed{extras}"
    wanted = f"{sys.version} {ROOT}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up in {VENV}. This happens once.", file=sys.stderr)
    if (
        not any(old.read_bytes() == wanted for old in VENV.glob("installed*"))
        or not PYTHON.exists()
    ):
        make_venv()
    install(f"{ROOT}{extras}")
    # As pip does for an ordinary install. Without it, a start can take half as long again.
    sources = (ROOT / name for name in ("president", "protocol", "server", "client"))
    succeeds(PYTHON, "-m", "compileall", *sources)
    stamp.write_bytes(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - the one file that an older Python may run
        sys.exit("Président needs Python 3.11 or later: get it from python.org.")
    arguments = sys.argv[1:]
    if arguments[:1] == ["--test"]:
        set_up("[test]")
        os.chdir(ROOT)
        # More workers than cores, as many tests mostly wait.
        workers = str(min(8, 2 * (os.cpu_count() or 1)))
        arguments = ["pytest", "-n", workers, "--dist", "worksteal", *arguments[1:]]
    else:
        set_up("")
        arguments = ["president", *arguments]
        os.environ["PRESIDENT_LAUNCHER"] = sys.argv[0]  # for the commands that the game suggests
    command = [str(PYTHON), "-P", "-m", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
