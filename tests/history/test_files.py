"""Damaged and unusual files, and the index."""

import asyncio
import pickle
import sqlite3
import threading
from contextlib import aclosing, closing

import pytest

from president.history import archive as archive_module
from president.history.archive import Archive
from president.history.index import INDEX_FILE
from president.history.scan import Scan
from president.round import Round
from president.scores import record
from tests.support.past import FRIENDS, host, keep, many_evenings, played
from tests.support.raw import PATIENCE

MATCH = played(FRIENDS[:4], 2, 1)
DAMAGES = {
    "empty": lambda text: b"",
    "cut short": lambda text: text.encode()[:900],
    "binary": lambda text: bytes(range(256)) * 9,
    "newer": lambda text: text.replace("match 2", "match 9").encode(),
    "an illegal move": lambda text: text.replace(" plays ", " plays XX XX XX ", 1).encode(),
}


@pytest.mark.parametrize("damage", DAMAGES)
async def test_a_damaged_file_is_named_each_time_and_skipped(tmp_path, ask, damage):
    bad = tmp_path / "matches" / "bad.txt"
    bad.write_bytes(DAMAGES[damage](keep(tmp_path, MATCH).read_text("utf-8")))
    for flags in ({}, {"json": True}):
        terminal = await ask(tmp_path, **flags)
        (warning,) = terminal.warnings
        assert str(bad) in warning and terminal.text.count("2026-03-06-2015") == 1


async def test_a_damaged_journal_or_match_is_named_and_the_kept_file_serves(tmp_path, ask):
    keep(tmp_path, MATCH)
    host(tmp_path, MATCH)
    with closing(sqlite3.connect(tmp_path / "journals" / "lan-1.sqlite")) as db, db:
        db.execute("UPDATE rounds SET record = '{' WHERE number = 1")
    (tmp_path / "journals" / "lan-2.sqlite").write_bytes(b"no database" * 99)
    (tmp_path / "matches" / "folder.txt").mkdir()
    (tmp_path / "matches" / "._hidden.txt").write_bytes(b"\0\5\26\7")
    for language in ("en", "fr"):
        terminal = await ask(tmp_path, language)
        names = ("lan-2.sqlite", "folder.txt", "lan-1.1")
        assert all(name in text for name, text in zip(names, terminal.warnings, strict=True))
        assert terminal.lines[0].startswith("2026-03-06-2015")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
async def test_a_file_as_an_editor_saves_it_is_the_same_match(tmp_path, as_json, encoding):
    path = keep(tmp_path, MATCH)
    clean = await as_json(tmp_path)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert await as_json(tmp_path) == clean


@pytest.mark.parametrize(("date", "shown"), [("", "No date"), ("last \x1b[2Jweek", "last [2Jweek")])
async def test_a_date_that_is_none_stays_text_and_comes_last(tmp_path, ask, date, shown):
    keep(tmp_path, played(FRIENDS[:3], 1, 4), date, name="edited")
    keep(tmp_path, MATCH)
    assert shown in (await ask(tmp_path)).lines[1]


async def test_files_are_played_back_only_once(tmp_path, as_json, monkeypatch):
    keep(tmp_path, MATCH)
    host(tmp_path, MATCH)
    first = await as_json(tmp_path)
    monkeypatch.delattr("president.scores.record.RecordedRound.played")
    assert await as_json(tmp_path) == first


@pytest.fixture
def read_elsewhere(monkeypatch):
    """Each job is done as by a worker, which shares nothing with us but what it pickles."""

    async def spread(jobs, _):
        for job in jobs:
            with monkeypatch.context() as worker:
                worker.setattr(record, "_known_orders", {})
                result = pickle.dumps(pickle.loads(pickle.dumps(job))())
            yield pickle.loads(result)

    monkeypatch.setattr(record, "_known_orders", {})
    monkeypatch.setattr(archive_module, "spread", spread)


async def test_a_file_and_a_journal_give_their_pars_for_one_playing(
    tmp_path, as_json, monkeypatch, read_elsewhere
):
    keep(tmp_path, MATCH)
    host(tmp_path, MATCH)
    (tmp_path / "matches" / "bad.txt").write_text("shopping")
    moves, play = [], Round.play
    monkeypatch.setattr(Round, "play", lambda *move: moves.append(play(*move)))
    at_once = await as_json(tmp_path)
    # A journal always plays its latest round.
    assert len(moves) == sum(len(round.moves) for round in (*MATCH, MATCH[-1]))
    (tmp_path / INDEX_FILE).unlink()
    await Archive(tmp_path).read()
    assert await as_json(tmp_path) == at_once and all(each["par"] for each in at_once["people"])


async def test_a_journal_is_not_vouched_for_by_a_file_with_other_rules(tmp_path, ask):
    keep(tmp_path, MATCH)
    host(tmp_path, MATCH)
    with closing(sqlite3.connect(tmp_path / "journals" / "lan-1.sqlite")) as db, db:
        db.execute("UPDATE rounds SET record = json_set(record, '$.lineup.rules.jokers', 0)")
    (warning,) = (await ask(tmp_path)).warnings
    assert "lan-1.1" in warning


async def test_a_long_batch_tells_what_is_left_before_it_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(archive_module, "_SECONDS_BETWEEN_READINGS", -1)
    keep(tmp_path, MATCH)
    host(tmp_path, MATCH)
    readings = [(each.unread, len(each.matches)) async for each in Archive(tmp_path).readings()]
    assert readings == [(2, 0), (1, 0), (0, 1)]


async def test_a_damaged_or_unwritable_index_changes_nothing(tmp_path, as_json):
    keep(tmp_path, MATCH)
    first, index = await as_json(tmp_path), tmp_path / INDEX_FILE
    index.write_bytes(index.read_bytes().replace(b"Marc", b"Mark"))
    assert await as_json(tmp_path) == first
    index.unlink()
    index.mkdir()
    assert await as_json(tmp_path) == first


async def test_an_empty_history_makes_no_folder(tmp_path, as_json):
    assert await as_json(tmp_path / "none") == {"version": 1, "matches": [], "people": []}
    assert not (tmp_path / "none").exists()


async def test_the_newest_come_before_the_rest_is_read_and_a_reading_can_be_cut(tmp_path, ask):
    many_evenings(tmp_path, 24, rounds=3)
    async with aclosing(Archive(tmp_path).readings()) as readings:
        first = await anext(readings)
    listed = [line.split()[0] for line in (await ask(tmp_path)).lines[:24]]
    names = [match.name for match in (await Archive(tmp_path).read()).matches]
    assert first.unread and listed == names and len(set(names)) == 24
    assert [match.name for match in first.matches[:8]] == names[:8]


def test_quitting_during_a_reading_still_closes_its_journals(tmp_path, monkeypatch):
    may_go_on, closed = threading.Event(), threading.Event()
    monkeypatch.setattr(Scan, "close", lambda _: closed.set())
    archive = Archive(tmp_path)

    async def quit_meanwhile():
        loop, begun = asyncio.get_running_loop(), asyncio.Event()

        def begin(_):
            loop.call_soon_threadsafe(begun.set)
            may_go_on.wait(PATIENCE)

        monkeypatch.setattr(Scan, "begin", begin)
        reading = asyncio.create_task(archive.read())
        await begun.wait()
        reading.cancel()
        await asyncio.sleep(0)  # into its clean-up, which the end of the loop then cancels

    asyncio.run(quit_meanwhile())
    may_go_on.set()
    assert closed.wait(PATIENCE)
