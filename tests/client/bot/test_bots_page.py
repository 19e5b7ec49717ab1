"""docs/bots/bots.md, followed as a new user would."""

import re
import sys

import pytest

import president.client
from president.cli import bot, pipe
from president.system.tasks import BUG_STATUS
from tests.support.docs import code_blocks, page

SMALLEST, MYBOT, WITH_HOOKS, SCRIPT = code_blocks("bots/bots.md", "python")
MEASURE, SERVE, SEAT = (block.split()[1:] for block in code_blocks("bots/bots.md", "sh"))


def test_the_first_bot_beats_lowest_and_then_plays_at_a_table(president, serve, write_bot):
    write_bot(MYBOT, "mybot.py")
    verdict = president(*MEASURE, "--workers", "1").finish().splitlines()[-1]
    assert verdict.startswith("mybot.py is stronger") and "the difference is real" in verdict
    address = serve(" ".join(SERVE[1:])).address
    words = [address if word == "localhost" else word for word in SEAT]
    assert "Faults: none." in president(*words).finish()


@pytest.mark.parametrize("source", [SMALLEST, WITH_HOOKS], ids=["smallest", "hooks"])
def test_the_other_bots_play(president, write_bot, shared_address, table, source):
    program = president("bot", write_bot(source), shared_address, "--table", table, "--start")
    assert "Faults: none." in program.finish()


def test_the_script_plays_a_match(start, write_bot, shared_address):
    output = start(sys.executable, write_bot(SCRIPT, "script.py"), shared_address).finish()
    assert output.count("Scores:") == 2


@pytest.mark.parametrize(
    ("module", "name"), [(bot, "bots/bots.md"), (pipe, "reference/protocol.md")]
)
def test_every_option_and_exit_status_is_described(module, name):
    text = page(name)
    for option in module.command.params:
        if option.param_type_name == "option" and not option.hidden:
            assert f"`{option.opts[0]}" in text
    statuses = {v for k, v in vars(module).items() if type(v) is int and not k.startswith("_")}
    assert set(map(int, re.findall(r"^\| (\d+) \|", text, re.M))) == statuses | {0, 2, BUG_STATUS}


def test_every_public_name_of_the_client_is_described():
    text = page("bots/bots.md")
    assert [name for name in president.client.__all__ if f"`{name}" not in text] == []
