"""Journal files: old ones open, unusable ones are left alone, and none is shared."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from president.history.archive import Archive
from president.server.journal.files import open_journal, saved_match
from president.server.journal.reading import DamagedMatch
from tests.support.journal_v1 import ANAS_TOKEN, VERSION_1
from tests.support.processes import Serve
from tests.support.raw import play_match
from tests.support.stage import Stage


@pytest.fixture
def path(tmp_path):
    (tmp_path / "journals").mkdir()
    return tmp_path / "journals" / "lan-1.sqlite"


def write(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_journal_of_version_1_resumes(path, serve):
    write(path, VERSION_1)
    ana = serve().greet(token=ANAS_TOKEN)
    state, turn = ana.expect("state"), ana.expect("turn")
    assert (state["table"], state["round"], state["rules"]["free-return"]) == ("Café", 2, True)
    assert (turn["id"], " ".join(turn["hand"])) == (
        1888,
        "3C 3D 5C 5D 6C 6H 7C 8D 8H 8S 9C 9D TS JC JD QC QH",
    )
    ana.answer(turn)
    play_match([ana])


def test_a_journal_of_version_1_replays_the_same_before_and_after_its_upgrade(path, tmp_path):
    write(path, VERSION_1)
    before = path.read_bytes()
    setup, rounds = saved_match(tmp_path, "lan-1.1")
    checkpoint = setup.company
    assert path.read_bytes() == before
    with closing(sqlite3.connect(path)) as db:
        moves = db.execute("SELECT seat, cards FROM steps WHERE seat NOTNULL").fetchall()
    assert [(seat, " ".join(cards)) for round in rounds for seat, cards in round.moves] == moves
    assert [row.points for row in checkpoint.sheet.rows] == [2, 1, 0]
    with open_journal(tmp_path, "lan") as journal:
        assert journal.label == str(path)
    assert saved_match(tmp_path, "lan-1.1")[1] == rounds


@pytest.mark.parametrize(
    ("damage", "where"),
    [
        ("DELETE FROM steps WHERE id = (SELECT max(id) - 1 FROM steps)", "step"),
        ("UPDATE rounds SET record = replace(record, '[0,[', '[7,[')", "round 1"),
        ("UPDATE matches SET setup = replace(setup, '0.0', '1e18')", "its set-up"),
        ("UPDATE matches SET setup = printf('%.9000c', '[')", "its set-up"),
    ],
)
def test_damage_to_a_match_is_located(damage, where, path, tmp_path):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        stage = Stage(db=db, pace=0.0)
        (ana,) = stage.start("Ana")
        stage.play_until([ana], lambda: stage.table.company.sheet.round and ana.turn)
        stage.play_until([ana], lambda: len(stage.table.state.game.record.moves) > 3)
        db.execute(damage)
    with pytest.raises(DamagedMatch, match=where):
        saved_match(tmp_path, "lan-1.1")


def cut_short(path):
    write(path, VERSION_1)
    path.write_bytes(path.read_bytes()[:-3000])


def scribbled_on(path):
    write(path, VERSION_1)
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * 4096 + data[8192:])


def only_its_log_is_left(path):
    path.touch()
    Path(f"{path}-wal").write_bytes(b"moves" * 1000)


UNUSABLE = {
    "text": lambda path: path.write_text("my shopping list\n" * 100),
    "one byte": lambda path: path.write_bytes(b"S"),
    "cut short": cut_short,
    "scribbled on": scribbled_on,
    "only its log": only_its_log_is_left,
    "newer": lambda path: write(path, VERSION_1 + "PRAGMA user_version = 4;"),
    "foreign": lambda path: write(path, "CREATE TABLE recipes (name);"),
    "foreign, version 1": lambda path: write(
        path, "CREATE TABLE matches (started, status); PRAGMA user_version = 1;"
    ),
}


@pytest.mark.parametrize("kind", UNUSABLE)
def test_an_unusable_file_is_named_and_left_byte_for_byte(kind, path, tmp_path, caplog):
    UNUSABLE[kind](path)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with open_journal(tmp_path, "lan") as journal:
        journal.secret("id")
        assert journal.saving and journal.label.endswith("lan-2.sqlite")
    (warning,) = caplog.records
    assert warning.code == "damaged_file" and str(path) in warning.getMessage()
    assert ("later version" in warning.getMessage()) == (kind == "newer")
    history = asyncio.run(Archive(tmp_path).read())
    assert not history.matches and [problem.name for problem in history.problems] == [path]
    assert {file: file.read_bytes() for file in before} == before


def test_the_host_is_warned_of_a_damaged_file_and_play_goes_on(path, serve):
    cut_short(path)
    before = path.read_bytes()
    server = serve("--start-at 1 --rounds 1")
    play_match(server.seat("Ana"))
    assert f"{path} is damaged" in server.output and path.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "where"),
    [
        ("DELETE FROM steps WHERE id = 6", "step 5"),
        ("UPDATE steps SET cards = '2C 3C' WHERE id = 6", "step 5"),
        ("UPDATE steps SET cards = x'00ff', seat = 'me' WHERE id = 6", "step 5"),
        ("UPDATE steps SET cards = '[]' WHERE seat IS NULL", "step 1"),
        ("UPDATE matches SET setup = '{}'", "its set-up"),
    ],
)
def test_a_damaged_match_is_told_of_and_kept(damage, where, path, tmp_path, caplog):
    write(path, f"{VERSION_1}{damage};")
    with pytest.raises(DamagedMatch, match=where):
        saved_match(tmp_path, "lan-1.1")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        queries = ("SELECT * FROM steps", "SELECT id, status, started, setup FROM matches")
        before = {row for query in queries for row in db.execute(query)}
        stage = Stage(db=db, rounds=1)
        assert not stage.lobby.tables and caplog.records[0].code == "damaged_match"
        stage.finish(stage.start("Bea"))
        assert before < {row for query in queries for row in db.execute(query)}


def test_with_nowhere_to_save_players_are_told_and_play(spawn, tmp_path):
    (tmp_path / "file").touch()
    server = spawn(tmp_path / "file", "--start-at 1 --rounds 1", kind=Serve)
    (ana,) = server.seat("Ana")
    play_match([ana])
    assert not ana.all("state")[0]["saving"] and "Cannot save" in server.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_a_full_disk_at_start_up_is_not_blamed_on_the_file(path, serve):
    write(path, f"{VERSION_1}PRAGMA journal_mode = WAL;")
    server = serve(prefix=("sh", "-c", 'ulimit -f 0 && exec "$@"', "sh"))
    assert "cannot be opened" in server.output and "damaged" not in server.output
    server.kill()
    assert serve().greet(token=ANAS_TOKEN).welcome["table"] == "Café"


def test_two_servers_on_one_folder_never_share_a_match(serve, tmp_path):
    first = serve("--start-at 1")
    (ana,) = first.seat("Ana")
    anas_turn = ana.expect("turn")
    second = serve("--start-at 1")
    assert second.connect().hello(token=ana.token)["code"] == "unknown_token"
    (bea,) = second.seat("Bea")
    beas_turn = bea.expect("turn")
    assert saved_match(tmp_path, "lan-1.1")[0].company.members[0].name == "Ana"
    assert saved_match(tmp_path, "lan-2.1")[0].company.members[0].name == "Bea"
    first.kill()
    second.kill()
    assert serve().greet(token=bea.token).expect("turn") == beas_turn
    assert serve().greet(token=ana.token).expect("turn") == anas_turn


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions")
def test_only_the_host_can_read_the_hands(tmp_path):
    with open_journal(tmp_path, "lan"):
        files = [tmp_path / "journals", *tmp_path.glob("journals/*.sqlite*")]
        assert len(files) == 4 and not any(file.stat().st_mode & 0o077 for file in files)
