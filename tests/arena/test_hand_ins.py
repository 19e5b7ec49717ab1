"""A class's folders, as students really send them, ranked by one command."""

import csv
import json
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from president.arena import worker
from president.arena.plan import Plan
from president.arena.seatings import table_names
from president.botkit import folder_contents
from president.botkit.loading import BotSpec
from president.storage.kept_files import read_kept_match
from tests.support.program_bots import EXAMPLES, cmd, compile_c_example, needs, program

LOWEST = "def play(view): return view.legal[0]\n"
# Each plays by how many moves its file says that it has made, so any race or leftover shows.
LEARNER = """
    import json, os
    def play(view):
        moves = json.load(open("q.json")) if os.path.exists("q.json") else 0
        with open("q.json", "w") as file:
            json.dump(moves + 1, file)
        return view.legal[moves % 7 // 6 % len(view.legal)]
"""
LEARNER_IN_JAVASCRIPT = """
    import { createInterface } from "node:readline";
    import { readFileSync, writeFileSync } from "node:fs";
    for await (const line of createInterface({ input: process.stdin })) {
      const { id, legal } = JSON.parse(line);
      if (!legal) continue;
      const moves = Number(readFileSync("data/moves.txt", "utf8"));
      writeFileSync("data/moves.txt", String(moves + 1));
      console.log(JSON.stringify({ type: "play", id, cards: legal[moves % 5 ? 0 : legal.length - 1] }));
    }
"""  # noqa: E501
# It passes its trial, and fails in the second deal.
QUITTER = """
    import itertools, os
    games = itertools.count()
    class Bot:
        def on_match_start(self, event):
            if "lowest" not in event.names and next(games) == 1:
                os._exit(1)
        def play(self, view):
            return view.legal[0]
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    """Where the copies go. None may be left."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    yield folder
    assert list(folder.iterdir()) == []


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def standings(board):
    keys = ("name", "rank", "points", "interval", "places", "faults", "forfeited")
    return [[bot[key] for key in keys] for bot in board["bots"] if bot["rank"]]


def reasons(board):
    return {bot["name"]: bot["reason"] for bot in board["bots"] if not bot["rank"]}


@pytest.fixture
def hand_ins(write):
    def hand_in(file, source):
        return Path(write(source, f"hand-ins/{file}"))

    hand_in("Ana Lúcia/bot (1).py", LOWEST)
    hand_in("Ana Lúcia/__MACOSX/._bot (1).py", "def play(view)")
    hand_in("benoît/projet/joueur.py", "from outils import choisir\ndef play(v): return choisir(v)")
    hand_in("benoît/projet/outils.py", "def choisir(view): return view.legal[0]")
    hand_in("benoît/projet/essai.py", "from joueur import play\ninput()")
    hand_in("chloé/learner.py", LEARNER)
    hand_in("dan/src/agent.py", LEARNER)
    hand_in("dan/src/q.json", "3")
    hand_in("eva/bot.py", "from president.bots import at_random as play")
    hand_in("eva/.venv/pyvenv.cfg", "")
    hand_in("eva/.venv/lib/game.py", LOWEST)
    hand_in("farid/mon bot/bot.mjs", LEARNER_IN_JAVASCRIPT)
    hand_in("farid/data/moves.txt", "0")
    hand_in("farid/command.txt", "").write_bytes(b'\xef\xbb\xbfnode "mon bot\\bot.mjs" \r\n\r\n')
    shutil.copy(
        EXAMPLES / "program_bot.mjs",
        hand_in("gaël/Command.txt.txt", "node l'ia.mjs").with_name("l'ia.mjs"),
    )
    compile_c_example(built := hand_in("hugo (v2)/command.txt", ".\\bot\r\n").with_name("bot"))
    shutil.copy(built, hand_in("inès/rendu/command.txt", "joueur").with_name("joueur"))
    hand_in("jo & lu/command.txt", "py -S -m jolu")
    hand_in("jo & lu/jolu/__main__.py", program())
    shutil.copy(EXAMPLES / "thrifty_bot.py", hand_in("李明/notes.txt", "").with_name("BOT.PY"))
    hand_in("zoé/bot.py", QUITTER)
    hand_in("nobody/rapport.pdf", "")
    return sorted(map(str, Path("hand-ins").iterdir()))


@needs("node", "cc")
@pytest.mark.skipif(sys.platform == "win32", reason="compiles for POSIX")
def test_a_sloppy_class_is_ranked_unchanged_and_whoever_is_left_out(hand_ins, leaderboard):
    before = everything_in("hand-ins")
    flags = ["--deals=2", "--move-time=50"]
    board = leaderboard([*hand_ins, *flags, "--workers=2", "--save=games", "--csv=out.csv"])
    assert everything_in("hand-ins") == before
    assert "retired in deal 2" in reasons(board)["zoé"]
    assert "holds no bot, only rapport.pdf" in reasons(board)["nobody"]
    others = [folder for folder in hand_ins if Path(folder).name not in ("zoé", "nobody")]
    names = sorted(Path(folder).name for folder in others)
    assert sorted(row[0] for row in standings(board)) == names and len(names) == 11
    assert not any(bot["faults"] for bot in board["bots"] if bot["rank"])
    assert standings(leaderboard([*others, *flags, "--workers=1"])) == standings(board)

    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)] == [b["name"] for b in board["bots"]]
    games = map(read_kept_match, Path("games").iterdir())
    assert sorted({name for game in games for name in game.rounds[0].lineup.names}) == names


def test_every_process_starts_from_the_folder_as_it_was_handed_in(write, leaderboard):
    write("""
        import os, random
        open("lock", "x").close()
        def play(view):
            if os.getenv("CRASHED") and not os.path.exists(os.environ["CRASHED"]):
                open(os.environ["CRASHED"], "w").close()
                os._exit(1)
            return view.legal[0]
    """, "ana/bot.py")  # fmt: skip
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CRASHED", str(Path("crashed").absolute()))
        board = leaderboard("ana/bot.py lowest --deals 2 --workers 2")
    assert not reasons(board) and Path("crashed").exists() and not Path("ana/lock").exists()


def test_a_bot_that_only_remembers_meets_the_same_deals_in_each_run(write, leaderboard):
    write("""
        import itertools, os, time
        moves = itertools.count()
        def play(view):
            time.sleep(0.002 * (os.urandom(1)[0] < 20))
            return view.legal[next(moves) % 3 // 2 % len(view.legal)]
    """)
    line = "bot.py random random --seats 3 --deals 30 --workers 2 --per-deal --move-time 50"
    assert leaderboard(line)["per_deal"] == leaderboard(line)["per_deal"]


def test_reports_name_the_authors_files_and_never_a_copy(write, tournament, scratch):
    write("def play(view): return view.legal[0] if view.top else 1 / 0", "ana/projet/bot.py")
    write(f"{LOWEST}1 / 0", "ben/bot.py")
    output = tournament("ana ben lowest --deals 4 --workers 2 --csv out.csv").output
    assert output.count(f'File "{Path("ana/projet/bot.py").absolute()}", line 1') == 1
    assert f'File "{Path("ben/bot.py").absolute()}", line 2' in output
    assert str(scratch) not in output
    reason = "failed while it loaded: mend line 2 of bot.py. ZeroDivisionError: division by zero"
    assert reason in Path("out.csv").read_text("utf-8")


def test_a_command_runs_as_it_was_typed(write, leaderboard):
    write(program("assert sys.argv[1:] == ['ben']; open('ana/log', 'w')"), "ana/__main__.py")
    write(program("assert sys.argv[1:] == ['ana']; open('main.py')"), "ben/main.py")
    bots = [f'cmd:"{sys.executable}" -S -m ana ben', cmd("ben/main.py", "ana")]
    board = leaderboard([*bots, "--deals=1", "--move-time=50"])
    assert [(bot["rank"], bot["faults"]) for bot in board["bots"]] == [(1, {})] * 2
    assert not Path("ana/log").exists()


def test_folders_of_one_name_are_told_apart_and_a_stray_file_stops_nothing(write, leaderboard):
    for file in ("a/ana/bot.py", "b/ana/bot.py", "b/ben/bot.py", "b/marks.csv", "b/zoe.zip"):
        write(LOWEST, file)
    board = leaderboard("a/ana b/ana b/ben/ b/marks.csv b/zoe.zip --deals 1")
    assert [row[0] for row in standings(board)] == ["a/ana", "b/ana", "ben"]
    assert "unpack it" in reasons(board)["b/zoe.zip"]


def test_a_folder_past_the_limit_is_refused_but_packages_and_classmates_do_not_count(
    write, leaderboard, monkeypatch
):
    monkeypatch.setattr(folder_contents, "MOST_FILES", 20)
    for number in range(30):
        for folder in ("ana/env", "ana/node_modules", "ana/.git", "ben"):
            write("", f"{folder}/{number}.txt")
    write("", "ana/env/pyvenv.cfg")
    write("", "node_modules/x")
    write(
        f"open('node_modules/7.txt'); open('env/7.txt'); open('../node_modules/x')\n{LOWEST}",
        "ana/bot.py",
    )
    write(LOWEST, "ben/bot.py")
    with Path(write(LOWEST, "cleo/bot.py")).with_name("weights").open("wb") as file:
        file.truncate(folder_contents.MOST_MEGABYTES * 10**6 + 1)
    board = leaderboard(["ana", "ben", "cleo/bot.py", write(LOWEST, "teacher.py"), "--deals=1"])
    assert [row[0] for row in standings(board)] == ["ana", "teacher.py"]
    assert "more than 20 files" in reasons(board)["ben"]
    assert "more than 500 MB: give the bot a folder" in reasons(board)["cleo/bot.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="makes links")
def test_nothing_is_written_through_a_link_and_a_loop_is_not_followed(write, leaderboard):
    write("0", "shared/q.json")
    write(LEARNER, "ana/bot.py")
    for name, target in (("q.json", "../shared/q.json"), ("up", ".."), ("lost", "nowhere")):
        Path("ana", name).symlink_to(target)
    assert not reasons(leaderboard("ana lowest --deals 1"))
    assert Path("shared/q.json").read_text() == "0"


def test_a_bot_in_the_temporary_folder_gets_no_copy_of_the_copies(write, leaderboard, scratch):
    bot = scratch / "bot.py"
    bot.write_text(f"import os\nassert os.listdir() == ['bot.py']\n{LOWEST}")
    assert not reasons(leaderboard([str(bot), "lowest", "--deals=1"]))
    bot.unlink()


def test_a_worker_that_is_killed_leaves_no_copy(write, tournament, scratch, monkeypatch):
    monkeypatch.setattr(worker, "_FINISH_WITHIN", 0)
    write(f"import atexit, time\natexit.register(time.sleep, 0.5)\n{LOWEST}")
    tournament("bot.py lowest --deals 1")
    assert list(scratch.iterdir()) == []


def test_one_bug_costs_the_same_in_any_language(write, leaderboard):
    write("def play(view): assert view.hand[:2] != ['3C', '3D']; return view.legal[0]", "a/bot.py")
    write(program("assert not asked or message['hand'][:2] != ['3C', '3D']"), "b/bot.py")
    rows = []
    for bot in ("a/bot.py", cmd("b/bot.py")):
        board = leaderboard([bot, "random", "random", "random", "--deals=20", "--move-time=50"])
        (row,) = (row for row in board["bots"] if row["name"] == bot)
        rows.append((row["rank"], row["points"], row["forfeited"], sum(row["faults"].values())))
    assert rows[0] == rows[1] and rows[0][3] > 3


def test_the_best_play_a_final_that_is_an_ordinary_kept_match(write, tournament):
    write(LEARNER, "Inès/bot.py")
    write(LOWEST, "ana/bot.py")
    write("def play(view): return view.legal[-1]", "ben/bot.py")
    line = "Inès ana/bot.py ben/bot.py normal --seats 3 --deals 8 --preset lycee --save games"
    board = json.loads(tournament(f"{line} --final 3 --json").stdout)
    final, kept = board["final"], read_kept_match(Path("games/final.txt"))
    assert {bot["name"] for bot in final["bots"]} == {bot["name"] for bot in board["bots"][:3]}
    last = kept.rounds[-1]
    totals = dict(zip(last.lineup.names, last.played().result.scores, strict=True))
    assert totals == {bot["table_name"]: bot["points"] for bot in final["bots"]}
    assert set(totals) == {"Inès", "ana", "normal"} and len(kept.rounds) == 3
    assert last.lineup.rules.free_return and not Path("Inès/q.json").exists()

    first = Path("games/final.txt").read_bytes()
    text = tournament("normal lowest --deals 1 --save games --final 2").stdout
    assert text.index("Rank  Could be") < text.index("The final, over 2 rounds:")
    assert len(read_kept_match(Path("games/final.txt")).rounds) == 2
    assert Path("games/final-earlier-1.txt").read_bytes() == first


def test_a_fault_in_the_final_is_reported_and_can_be_seen_again(write, tournament, leaderboard):
    write("def play(view): assert view.round == 1; return view.legal[0]")
    final = leaderboard("bot.py random --deals 2 --final 2")["final"]
    (fault,) = next(bot for bot in final["bots"] if bot["name"] == "bot.py")["fault_reports"]
    assert final["file"] is None and len(final["bots"]) == 4
    assert "AssertionError" in tournament(fault["command"].split()[2:]).stdout.splitlines()[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="links to the packages as a whole")
def test_what_tools_write_among_the_packages_stays_in_the_copy(write, leaderboard):
    write("", "ana/.venv/pyvenv.cfg")
    write("", "ana/.venv/.lock")
    write("", "ana/.venv/lib/helper.py")
    write("", "ana/node_modules/.cache/old")
    write("""
        import os, sys
        sys.path.append(".venv/lib")
        import helper
        os.makedirs("node_modules/.cache", exist_ok=True)
        for file in (".venv/.lock", "node_modules/.cache/old", "node_modules/new"):
            open(file, "w").write("changed")
        def play(view): return view.legal[0]
    """, "ana/bot.py")  # fmt: skip
    before = everything_in("ana")
    assert not reasons(leaderboard("ana lowest --deals 1"))
    assert everything_in("ana") == before


def test_a_bare_word_still_finds_its_folder_and_changes_nothing_in_it(write, leaderboard):
    write("7", "data/weights")
    write(program("open(sys.argv[1] + '/weights', 'r+').write('8')"), "ana/main.py")
    (bot, _) = leaderboard([cmd("ana/main.py", "data"), "random", "--deals=1"])["bots"]
    assert (bot["rank"], bot["faults"], Path("data/weights").read_text()) == (1, {}, "7")


def test_an_entrant_that_misses_a_file_above_its_folder_is_told_why(write, leaderboard):
    write("", "shared.py")
    write(f"open('../shared.py')\n{LOWEST}", "ana/bot.py")
    write(f"import sys; sys.path.append('..'); import shared\n{LOWEST}", "ben/bot.py")
    write("def play(view): open(__file__[:-len('cleo/bot.py')] + 'shared.py')", "cleo/bot.py")
    write(f"open('../nowhere.py')\n{LOWEST}", "dan/bot.py")
    bots = {bot["name"]: bot for bot in leaderboard("ana ben cleo dan --deals 1", 1)["bots"]}
    cause = f"copy of its folder, which lacks {Path('shared.py').absolute()}: put that in"
    assert cause in bots["ana"]["reason"] and cause in bots["ben"]["reason"]
    assert cause in bots["cleo"]["fault_reports"][0]["message"]
    assert "copy" not in bots["dan"]["reason"].splitlines()[0]


@pytest.mark.parametrize(
    "expected",
    [
        {"Jean-Baptiste Martin": "Jean-Bap. Martin", "Jean-Baptiste Moreau": "Jean-Bap. Moreau"},
        {"projet_president_ana": "projet_pres. ana", "projet_president_ben": "projet_pres. ben"},
        {"Marie-Charlotte Dupont": "Marie-Charlotte", "Ana": "Ana"},
        {"Jean-Baptiste Martin": "Jean-Baptiste Ma", "Jean-Baptiste": "Jean-Baptiste"},
        {"Jean-Baptiste Martin": "Jean-Bap. Martin", "Jean-Baptiste Martinez": "Jean-B. Martinez"},
        {"submission2027000123": "submissio. 00123", "submission2027000124": "submissio. 00124"},
    ],
)
def test_long_names_keep_what_tells_them_apart(expected):
    plan = Plan(tuple(BotSpec(name, table_name=name) for name in expected), seats=2)
    assert table_names(plan, [0, 1]) == tuple(expected.values())
