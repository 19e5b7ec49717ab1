"""Makes sure that git has the released commits: without them, tests/release would be skipped."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.release.history import RELEASES, MissingRelease, git, in_history


def fetch(commit: str) -> None:
    complaints = []
    for arguments in (["--unshallow"], ["origin", commit]):
        try:
            git("fetch", *arguments)
        except subprocess.CalledProcessError as error:
            complaints.append(f"git fetch {' '.join(arguments)}: {error.stderr.decode().strip()}")
        if in_history(commit):
            return
    sys.exit("\n".join([*complaints, f"HEAD cannot be checked. {MissingRelease(commit)}"]))


def main() -> None:
    for commit in RELEASES:
        if not in_history(commit):
            fetch(commit)
    print("The git history has every released commit.")


if __name__ == "__main__":
    main()
