"""What scripts take from `president arena`."""

import json
import re
from pathlib import Path

ARENA = (
    "arena broken.py lowest random --seats 3 --deals 2 --rounds 2 --seed 1 --preset english"
    " --rule jokers=1 --workers 1 --move-time 0 --start-time 0 --json"
)


def shape(value, path=""):
    """The path of each value, with its type. Null may stand for any."""
    if isinstance(value, dict):
        parts = [shape(part, f"{path}.{key}") for key, part in value.items()]
    elif isinstance(value, list):
        parts = [shape(part, f"{path}[]") for part in value]
    else:
        parts = [] if value is None else [{f"{path}: {type(value).__name__}"}]
    return {path}.union(*parts)


def test_its_json_keeps_its_keys_and_a_fault_reports_command_runs(release, head):
    Path("broken.py").write_text("def play(view):\n    raise ValueError('a planned failure')\n")
    old, new = json.loads(release.run(ARENA)), json.loads(head.run(ARENA))
    assert shape(old) - shape(new) == set()

    command = old["bots"][0]["fault_reports"][0]["command"].removeprefix("president ")
    assert re.search("!!.*ValueError", head.run(f"{command} --strikes 0:0:0"))
