"""Spells the commands that we suggest, in the form that the game was started with."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence


def shell_command(arguments: Sequence[str]) -> str:
    """What to type to run us with these arguments. play.py says if we were started through it."""
    launcher = os.environ.get("PRESIDENT_LAUNCHER")
    if sys.platform == "win32":
        start = ["py", launcher] if launcher else ["president"]
        return subprocess.list2cmdline([*start, *arguments])
    start = ["python3", launcher] if launcher else ["president"]
    return shlex.join([*start, *arguments])
