import re
import subprocess
import sys

from president.cli import arena, tournament
from tests.support.docs import code_blocks, examples, page
from tests.support.program_bots import needs

FROM_PYTHON, PATIENT, PRACTISE = examples("bots/arena.md")


def keys_in(data):
    if isinstance(data, dict):
        return set(data) | keys_in([data[key] for key in data if key not in ("roles", "faults")])
    return set().union(*map(keys_in, data)) if isinstance(data, list) else set()


def undescribed(command, report, *pages):
    options = {option.opts[0] for option in command.params}
    return (options | keys_in(report)) - set(re.findall(r"`([\w-]+)", "".join(map(page, pages))))


def test_the_pages_bot_plays_and_its_tables_are_complete(write, results):
    write(PATIENT)
    write("def play(view): ...", "broken.py")
    report = results(
        "bot.py broken.py normal --deals 2 --rounds 2 --preset lycee --worst 1 --per-deal"
    )
    assert report["bots"][0]["faults"] == {} and report["bots"][1]["worst_deals"]
    assert undescribed(arena.command, report, "bots/arena.md") == set()


def test_the_pages_script_runs_the_arena(capsys):
    exec(FROM_PYTHON)
    assert re.fullmatch(r"normal [\d.]+\nlowest [\d.]+\n", capsys.readouterr().out)


def test_the_pages_profiler_finds_the_bot(write):
    write("def play(view): return view.legal[0]", "mybot.py")
    write(PRACTISE, "practise.py")
    (line,) = code_blocks("bots/arena.md", "sh")
    listing = subprocess.check_output([sys.executable, *line.split()[1:]], text=True)
    assert "mybot.py:1(play)" in listing


@needs("node")
def test_the_first_program_enters_a_tournament_whose_page_is_complete(write, leaderboard):
    write(*code_blocks("bots/programs.md", "js"), "ana/bot.mjs")
    board = leaderboard(
        ["cmd:node ana/bot.mjs", "lowest", "--deals=2", "--move-time=50", "--final=1"]
    )
    assert [(bot["rank"], bot["points"], bot["faults"]) for bot in board["bots"]] == [
        (1, 1.5, {})
    ] * 2
    assert undescribed(tournament.command, board, "bots/arena.md", "bots/tournament.md") == set()
