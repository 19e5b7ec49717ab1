"""The released commits, and their files from the git history."""

import io
import subprocess
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Oldest first. Whole hashes, as git fetches a commit by nothing shorter.
RELEASES = [
    "30d118e1ef4eca5d397790b017b08d3a1e14195a",
]


class MissingRelease(Exception):
    def __init__(self, commit):
        super().__init__(
            f"The released commit {commit[:7]} is not in this folder's git history. "
            "It takes git and a whole clone: in a shallow one, run `git fetch --unshallow`."
        )


def git(*arguments):
    return subprocess.check_output(["git", "-C", ROOT, *arguments], stderr=subprocess.PIPE)


def in_history(commit):
    try:
        git("cat-file", "-e", f"{commit}^{{commit}}")
    except (FileNotFoundError, subprocess.CalledProcessError):
        return False
    return True


def extract(commit, folder):
    if not in_history(commit):
        raise MissingRelease(commit)
    zipfile.ZipFile(io.BytesIO(git("archive", "--format=zip", commit))).extractall(folder)
