"""Each match is in the history once, whatever holds it."""

import shutil
import time
from pathlib import Path

import pytest

from president.history.archive import Archive
from president.history.stores import open_match
from president.server.journal.files import open_journal
from tests.support.past import ALONE, FRIENDS, add_to_journal, host, keep, played

STORED = Path(__file__).parents[1] / "stored"
FOUR = FRIENDS[:4]
MATCH = played(FOUR, 4, 1)


async def lengths(folder):
    reading = await Archive(folder).read()
    assert not reading.problems
    return [match.length for match in reading.matches]


@pytest.fixture(params=["UTC", "Asia/Kathmandu"])
def any_time_zone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
@pytest.mark.parametrize(
    ("release", "expected"),
    [("30d118e", [(1, ["Bot Hugo"]), (2, ["Ana", "Bot Hugo"])]), ("510ab85", [(2, ["Robot"])])],
)
async def test_all_the_files_of_a_released_evening_together(
    tmp_path, as_json, any_time_zone, release, expected
):
    for computer in (STORED / release / "evening").iterdir():
        shutil.copytree(computer, tmp_path, dirs_exist_ok=True)
    stored = {path: path.read_bytes() for path in tmp_path.glob("*/*.*")}
    matches = (await as_json(tmp_path))["matches"]
    assert [(match["rounds"], match["winners"]) for match in matches] == expected
    assert all(open_match(tmp_path, match["name"]).rounds for match in matches)
    assert {path: path.read_bytes() for path in stored} == stored


@pytest.mark.parametrize("release", ["30d118e", "510ab85"])
async def test_a_releases_server_and_its_games_alone(tmp_path, release):
    for kind in ("serve", "solo"):
        shutil.copytree(STORED / release / kind, tmp_path, dirs_exist_ok=True)
    reading = await Archive(tmp_path).read()
    assert {match.name: match.winners for match in reading.matches} == {
        "lan-1.1": ["Bot Hugo"],
        "lan-1.2": ["Cy"],
        "lan-1.3": ["Bot Zoé"],
        "solo-1.1": ["Bot Zoé"],
    }
    assert [(c.name, c.level, c.rounds) for c in reading.standings.alone] == [("Inès", "lowest", 1)]


async def test_two_hosts_journals_and_everyones_files_are_one_match(tmp_path):
    host(tmp_path, MATCH[:2], over=False)
    host(tmp_path, MATCH, first=3)
    archive = Archive(tmp_path)
    (match,) = (await archive.read()).matches
    assert (await archive.record_of(match)).rounds == MATCH
    keep(tmp_path, MATCH[:3])
    keep(tmp_path, MATCH[1:], "2026-03-06 15:15", by="Marc")
    shutil.copy(keep(tmp_path, MATCH, by="Léa"), tmp_path / "matches" / "best evening.txt")
    (again,) = (await archive.read()).matches
    assert (again.points, again.rounds) == (match.points, match.rounds)


async def test_a_file_that_lacks_the_first_rounds_still_has_the_right_winner(tmp_path):
    keep(tmp_path / "all", MATCH)
    keep(tmp_path / "late", MATCH[2:])
    (whole,), (late,) = [(await Archive(tmp_path / f).read()).matches for f in ("all", "late")]
    assert (late.length, late.points) == (4, whole.points)
    assert late.ending(None).totals == {n: p[2:] for n, p in whole.ending(None).totals.items()}


async def test_rounds_played_apart_are_a_match_of_their_own_and_none_counts_twice(
    tmp_path, as_json, ask
):
    first = keep(tmp_path, played(FOUR, 1, 9, after=MATCH[:2]))
    keep(tmp_path, MATCH, name=f"{first.stem}-2")
    found = await as_json(tmp_path)
    assert sorted(match["rounds"] for match in found["matches"]) == [3, 4]
    assert {person["rounds"] for person in found["people"]} == {5}
    assert sum(person["points"] for person in found["people"]) == 5 * 6
    assert sum(person["par"] for person in found["people"]) == pytest.approx(5 * 6)
    text = (await ask(tmp_path)).text
    assert text.count("played apart") == 1 and text.count("Matches 1,") == 4


async def test_a_seeded_game_played_twice_is_two_matches(tmp_path):
    for date in ("2026-03-06 20:15", "2026-03-06 21:15"):
        keep(tmp_path, MATCH, date)
    assert await lengths(tmp_path) == [4, 4]
    for date in ("2026-03-06 20:15", "2026-03-06 21:15"):
        host(tmp_path, MATCH, date=date)
    matches = (await Archive(tmp_path).read()).matches
    assert [match.name for match in matches] == ["lan-2.1", "lan-1.1"]


async def test_a_rematch_within_the_minute_comes_first(tmp_path):
    host(tmp_path, MATCH[:1], date="2026-03-06 20:15:05")
    host(tmp_path, played(FOUR, 2, 2), date="2026-03-06 20:15:40")
    assert await lengths(tmp_path) == [2, 1]


async def test_the_index_follows_every_change_to_the_files(tmp_path):
    path = keep(tmp_path, MATCH[:2])
    with open_journal(tmp_path, "solo") as running:
        assert await lengths(tmp_path) == [2]
        keep(tmp_path, MATCH)
        add_to_journal(running, played(ALONE, 1, 2), "2026-04-01 10:00")
        assert await lengths(tmp_path) == [1, 4]
        path.unlink()
        add_to_journal(running, played(ALONE, 3, 3), "2026-04-02 10:00")
        assert await lengths(tmp_path) == [3, 1]
    assert await lengths(tmp_path) == [3, 1]
