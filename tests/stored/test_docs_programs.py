"""The programs, flags and names in the release's docs, against today's code."""

import importlib.util
import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from president import parse_rules
from tests.support.processes import PRESIDENT, Process, Serve
from tests.support.stored.commands import DOCS, ask, output_of

CLIENTS = {
    "raw_client.py": (sys.executable,),
    "client.mjs": ("node",),
    "shell_client.sh": ("sh", "jq", "mkfifo"),
}
# One game with a seat for each bot: a whole deal would have those that search think for seconds.
ONE_GAME = "--preset lycee --rounds 2 --seed 1 --move-time 0 --replay 1:1"
FAULT_MARK = "!!"
TLS_EXAMPLE = "protocol_0.py"
HAS_ENV_EXTRA = importlib.util.find_spec("pettingzoo") is not None


@pytest.fixture
def programs(commands):
    """The Python programs, copied here: "bots", "scripts" that take an address, and "others"."""
    kinds = {"bots": [], "scripts": [], "others": []}
    for path in sorted(DOCS.glob("*.py")):
        source = Path(shutil.copy(path, ".")).read_text("utf-8")
        if "president.env" in source and not HAS_ENV_EXTRA:
            continue
        if "def play(" in source:
            kinds["bots"].append(path.name)
        elif path.name not in (*CLIENTS, TLS_EXAMPLE):
            kinds["scripts" if "connect(" in source else "others"].append(path.name)
    assert all(kinds.values())
    return kinds


def assert_plays_a_match(commands, *command, apart=False):
    """Given an address, or its host and port `apart`, it starts a match and prints the scores."""
    server = commands.serve("--preset lycee --rounds 2 --seed 1", Path(command[-1]).stem)
    watcher = server.greet("Watcher")
    watcher.join(watch=True)
    address = server.address.split(":") if apart else [server.address]
    client = commands.owned(Process(*command, *address))
    scores = watcher.expect("match_over")["scores"]
    assert sum(scores) == 2 * (3 + 2 + 1)
    assert client.wait() == 0, client.output
    assert list(map(int, re.findall(r"\d+", client.output)[-4:])) == scores


def test_its_bots_play_without_a_fault(commands, programs):
    game = commands.run(f"arena {' '.join(programs['bots'])} {ONE_GAME}")
    assert all(bot in game for bot in programs["bots"])
    assert FAULT_MARK not in game


@pytest.mark.parametrize("tool", ["node", "cc"])
def test_its_bots_in_other_languages_play_without_a_fault(commands, tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} not installed")
    if tool == "cc":
        output_of("cc", "-o", "program_bot", DOCS / "program_bot.c")
        bots = ["cmd:./program_bot"]
    else:
        files = [shutil.copy(DOCS / name, ".") for name in ("program_bot.mjs", "programs_0.mjs")]
        bots = [f"cmd:node {file}" for file in files]
    game = output_of(*PRESIDENT, "arena", *bots, "lowest", *ONE_GAME.split())
    assert all(bot in game for bot in bots)
    assert FAULT_MARK not in game


def test_its_tls_example_connects(lan, commands):
    computer = lan.machine("10.9.0.1")  # where the example's port is free
    commands.owned(Serve("server", "--port 7531", prefix=computer.inside))
    output_of(*computer.inside, sys.executable, DOCS / TLS_EXAMPLE)


def test_its_library_examples_pass_their_own_assertions(programs):
    for program in programs["others"]:
        output_of(sys.executable, program)


def test_its_scripts_play_a_match(commands, programs):
    for script in programs["scripts"]:
        assert_plays_a_match(commands, sys.executable, script)


@pytest.mark.parametrize("example", CLIENTS)
def test_its_example_clients_play_a_match(commands, example):
    if missing := [name for name in CLIENTS[example] if not shutil.which(name)]:
        pytest.skip(f"{' and '.join(missing)} not installed")
    path = DOCS / example
    assert_plays_a_match(commands, CLIENTS[example][0], path, apart=path.suffix != ".sh")


def test_every_flag_of_every_command_is_still_known(commands):
    # `--help` ends a command as soon as its whole line is parsed.
    lines = []
    for line in (DOCS / "flags.txt").read_text("utf-8").splitlines():
        command, _, flags = line.partition(" ") if line[0] not in " -" else ("", "", line)
        lines.append(f"{command} --help {flags}")
    results = ask("try_commands.py", *lines, "serve --help --unheard-of")
    refused = [line for line, (status, _) in results.items() if status]
    assert refused == ["serve --help --unheard-of"]


def test_every_preset_and_every_value_of_a_rule_is_still_known():
    presets = (DOCS / "presets.txt").read_text("utf-8").split()
    assert len({parse_rules(preset, []) for preset in presets}) == len(presets)
    for line in (DOCS / "rules.txt").read_text("utf-8").splitlines():
        rule, *values = line.split()
        assert len({parse_rules("classic", [f"{rule}={value}"]) for value in values}) == len(values)


def broken_calls(old, new):
    """The parameters for which a call that suited `old` fails, or means something else."""
    if new is None:
        return ["no longer callable"]
    broken = [name for name in new if new[name]["required"] and name not in old]
    for name, was in old.items():
        now = new.get(name)
        if not (
            now
            and now["by_name"] >= was["by_name"]
            and was["position"] in (None, now["position"])
            and (was["required"] or (now["default"], now["required"]) == (was["default"], False))
        ):
            broken.append(name)
    return broken


def test_every_documented_name_is_there_with_its_parameters(commands):
    promised = json.loads((DOCS / "names.json").read_bytes())
    if not HAS_ENV_EXTRA:
        promised = {name: old for name, old in promised.items() if ".env." not in name}
    names = ask("list_names.py", commands.serve().address)
    assert set(promised) - set(names) == set()
    called = {name: old for name, old in promised.items() if old is not None}
    calls = {name: broken_calls(old, names[name]) for name, old in called.items()}
    assert {name: broken for name, broken in calls.items() if broken} == {}
