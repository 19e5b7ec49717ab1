#!/usr/bin/env python3
"""Sets Président up in .venv, beside this file, and runs it.

python3 play.py [ARGUMENTS]          the same as: president [ARGUMENTS]
python3 play.py --test [ARGUMENTS]   the tests; arguments go to pytest

Python 3.6 must be able to run this file far enough to say that it is too old.
"""

import locale
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INTERRUPTED = 130

TEXTS = {
    "too_old": (
        "Président needs Python 3.11 or later: get it from python.org.",
        "Président demande Python 3.11 ou plus récent : installez-le depuis python.org.",
    ),
    "setting_up": (
        "Setting up in {venv}. This happens once.",
        "Installation dans {venv}. Elle n'a lieu qu'une fois.",
    ),
    "no_venv": (
        "Cannot create {venv}. Check that you may write there, and that venv is installed.",
        "Impossible de créer {venv}. Vérifiez que vous pouvez y écrire, et que venv est installé.",
    ),
    "no_pip": (
        "This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv",
        "Ce Python n'a pas pip. Sous Debian ou Ubuntu : sudo apt install python3-venv",
    ),
    "failed": (
        "The installation failed: see above. It needs the internet, the first time only.",
        "L'installation a échoué : voir ci-dessus. Il lui faut Internet, la première fois.",
    ),
    "interrupted": (
        "Interrupted. Start again to finish setting up.",
        "Interrompu. Relancez pour terminer l'installation.",
    ),
}


def speaks_french() -> bool:
    """As the game decides it, which cannot be imported yet."""
    asked = re.search(r"--lang[= ](\w+)", " ".join(sys.argv))
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if name.partition(".")[0] not in ("C", "POSIX"):
        name = os.environ.get("LANGUAGE") or name
    if not name and os.name == "nt":
        name = locale.getlocale()[0] or ""
    return (asked[1] if asked else name).lower().startswith("fr")


def text(key: str) -> str:
    return TEXTS[key][speaks_french()].format(venv=VENV)


def run(*command: object) -> "subprocess.CompletedProcess[bytes]":
    """Its output is held back, since Ctrl-C makes pip print a traceback."""
    words = [str(part) for part in command]
    return subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def succeeds(*command: object) -> bool:
    return run(*command).returncode == 0


def make_venv() -> None:
    # Debian's Python comes without the part of venv that installs pip.
    venv = (sys.executable, "-m", "venv", "--clear", VENV)
    if not (succeeds(*venv) or succeeds(*venv, "--without-pip")):
        sys.exit(text("no_venv"))


def install(target: str) -> None:
    pip: tuple[object, ...] = (PYTHON, "-m", "pip")
    if not succeeds(*pip, "--version"):
        pip = (sys.executable, "-m", "pip", "--python", PYTHON)
    if not succeeds(*pip, "--version"):
        sys.exit(text("no_pip"))
    # An older wheel is better than a newer source that needs a compiler, as on an Intel Mac.
    flags = ("--quiet", "--disable-pip-version-check", "--prefer-binary", "--editable")
    done = run(*pip, "install", *flags, target)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.exit(text("failed"))


def set_up(extras: str) -> None:
    """Install, unless this Python has already done so here from the same pyproject.toml."""
    stamp = VENV / f"installed{extras}"
    wanted = f"{sys.version} {ROOT}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(text("setting_up"), file=sys.stderr)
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
        sys.exit(text("too_old"))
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
        # Ctrl-C reaches the game too, which may ask before it quits.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        print(text("interrupted"), file=sys.stderr)
        sys.exit(INTERRUPTED)
