"""`cmd:` bots for tests. Python without `site` starts in a hundredth of a second."""

import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

import pytest

ARENA = [sys.executable, "-c", "from president.cli.arena import command; command()"]
EXAMPLES = Path(__file__).parents[2] / "examples"
LOOP = """
import json, os, sys
def answer(cards=None, **changes):
    cards = message["legal"][0] if cards is None else cards
    print(json.dumps({"type": "play", "id": message["id"], "cards": cards} | changes), flush=True)
mode, turns = sys.argv[-1], 0
for line in sys.stdin:
    message = json.loads(line)
    asked = message["type"] in ("turn", "offer")
    turns += asked
"""


def program(body=""):
    """Its source. The body sees each message, which is then answered unless it says `continue`."""
    return LOOP + indent(f"{dedent(body)}\nif asked: answer()\n", "    ")


def cmd(file, *arguments):
    return " ".join([f'cmd:"{sys.executable}" -S "{file}"', *map(str, arguments)])


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"{' and '.join(missing)} not installed")


def compile_c_example(to):
    subprocess.run(["cc", "-Wall", "-Werror", "-o", to, EXAMPLES / "program_bot.c"], check=True)
