"""Proves that the wheel is whole, and that the game plays from it, from git and by play.py."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("president", "protocol", "server", "client")


def run(*command: object, cwd: Path, typed: str = "") -> str:
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def check_contents(wheel: Path, clone: Path) -> None:
    tracked = run("git", "ls-files", *PACKAGES, cwd=clone).splitlines()
    links = {f"president/{name}" for name in PACKAGES}
    expected = {f"president/{path.removeprefix('president/')}" for path in set(tracked) - links}
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    if held != expected:
        sys.exit(f"The wheel lacks {expected - held or '-'} and adds {held - expected or '-'}")


def check_install_from(source: str, folder: Path) -> None:
    folder.mkdir()
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", source, cwd=folder)
    check_it_plays(folder / "venv/bin/president", folder=folder)


def check_it_plays(*command: object, folder: Path) -> None:
    flags = "--pace 0 --rounds 1 --lang fr --name Ana --data-dir data"
    # Trying every rank in turn, then a pass, always finds a legal move.
    moves = "\n".join([*"3456789tvdra2x", "passe", ""]) * 100
    output = run(*command, "solo", *flags.split(), cwd=folder, typed=moves)
    if "Fin de la partie" not in output or "a échoué" in output:
        sys.exit(f"In {folder.name}, it does not play a match:\n{output[-2000:]}")


def check_launcher(clone: Path) -> None:
    """play.py with the real packages. It sets up, and then the folder moves with no network."""
    folder = clone.rename(clone.with_name("jeu [copie]"))
    run("env", "PIP_USER=1", sys.executable, "play.py", "--version", cwd=folder)
    folder = folder.rename(folder.with_name("moved"))
    offline = ("env", "PIP_NO_INDEX=1", "PIP_FIND_LINKS=nowhere")
    check_it_plays(*offline, sys.executable, "play.py", folder=folder)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        clone = scratch / "clone"
        # Without links, as on Windows: the package must not depend on them.
        run("git", "clone", "-c", "core.symlinks=false", ROOT, clone, cwd=scratch)
        run(sys.executable, "-m", "build", "--outdir", scratch, clone, cwd=scratch)
        (wheel,) = scratch.glob("*.whl")
        check_contents(wheel, clone)
        check_install_from(str(wheel), scratch / "from-wheel")
        check_install_from(f"git+{ROOT.as_uri()}", scratch / "from-git")
        check_launcher(clone)
    print("The wheel is whole, and the game plays from it, from a git URL and by play.py.")


if __name__ == "__main__":
    main()
