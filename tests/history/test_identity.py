"""A match says which it is: its copies are one match, and one half of a split counts."""

import copy

import pytest
from msgspec import structs

from president.client.ui.plain.history import write_ending
from president.history.archive import Archive
from president.scores.identity import HostChange, MatchEnd, MatchIdentity
from president.storage.kept_files import read_kept_match, tag_of
from president.storage.kept_format import RecordError
from tests.support.in_process import MemoryTerminal
from tests.support.past import FRIENDS, keep, played

FOUR = FRIENDS[:4]
MATCH = played(FOUR, 3, 1)
IDENTITY = MatchIdentity("5e1f", 1, 1_800_000_000)


async def matches_in(folder):
    reading = await Archive(folder).read()
    assert not reading.problems
    return reading.matches


def alone(shared, rounds):
    """Inès went on against stand-ins, at her own table."""
    half = copy.deepcopy(played(FOUR, rounds, 9, after=MATCH[:shared]))
    for round in half[shared:]:
        round.by_bot += [index for index, (seat, _) in enumerate(round.moves) if seat]
    return half, structs.replace(IDENTITY, hosts=(HostChange("Inès", 1, shared),))


@pytest.mark.parametrize("shared", [0, 1, 3])
@pytest.mark.parametrize("own_end", [None, MatchEnd(6, present=1)])
@pytest.mark.parametrize("present", [0, 4])
async def test_the_half_that_was_finished_together_counts(tmp_path, shared, own_end, present):
    rounds, identity = alone(shared, 6 - shared)
    keep(tmp_path, rounds, name="a", identity=identity, end=own_end)
    keep(tmp_path, MATCH, name="b", identity=IDENTITY, end=MatchEnd(3, present=present))
    together, apart = await matches_in(tmp_path)
    assert (together.name, together.length, together.is_apart) == ("b", 3, False)
    assert (apart.is_apart, len(apart.own_rounds)) == (True, 6 - shared)


async def test_halves_with_no_round_to_compare_are_told_apart_by_their_hosts(tmp_path):
    rounds, identity = alone(1, 4)
    keep(tmp_path, rounds[3:], name="a", identity=identity)
    keep(tmp_path, MATCH, name="b", identity=IDENTITY)
    assert [(m.name, m.is_apart) for m in await matches_in(tmp_path)] == [("b", False), ("a", True)]


async def test_a_corrected_spelling_in_a_renamed_copy_changes_nothing(tmp_path, as_json):
    path = keep(tmp_path, MATCH, name="a", identity=IDENTITY, end=MatchEnd(3))
    before = await as_json(tmp_path)
    path.with_name("b.txt").write_text(path.read_text("utf-8").replace("Marc", "Mark"), "utf-8")
    assert await as_json(tmp_path) == before


async def test_the_same_deals_under_two_identities_are_two_matches(tmp_path):
    keep(tmp_path, MATCH, name="a", identity=IDENTITY)
    keep(tmp_path, MATCH, name="b", identity=structs.replace(IDENTITY, number=2))
    assert [match.name for match in await matches_in(tmp_path)] == ["b", "a"]


async def test_older_files_of_any_time_zone_and_a_new_one_are_one_match(tmp_path):
    tag = tag_of(IDENTITY.key, "Inès")
    keep(tmp_path, MATCH[:1], "2027-01-15 09:00", name=f"2027-01-15-0900-{tag}")
    keep(tmp_path, MATCH[:2], "2027-01-14 23:00", name=f"2027-01-14-2300-{tag}")
    assert [match.length for match in await matches_in(tmp_path)] == [2]
    keep(tmp_path, MATCH, name="renamed", identity=IDENTITY, end=MatchEnd(3))
    assert [(m.length, m.identity) for m in await matches_in(tmp_path)] == [(3, IDENTITY)]


async def test_a_copy_with_the_end_and_not_the_last_rounds_has_the_true_winner(tmp_path):
    totals = dict(zip(FOUR, (10, 11, 30, 9), strict=True))
    path = keep(tmp_path, MATCH[:1], identity=IDENTITY, end=MatchEnd(10, totals))
    (match,) = await matches_in(tmp_path)
    assert (match.length, match.missing_rounds, match.winners) == (10, 9, ["Léa"])
    path.write_text(path.read_text("utf-8").replace("total 30 Léa\n", ""), "utf-8")
    with pytest.raises(RecordError):
        read_kept_match(path)


@pytest.mark.parametrize("stood_in", [(), ("Léa",)])
async def test_the_end_says_whether_a_stand_in_played_the_rounds_that_a_copy_lacks(
    tmp_path, stood_in
):
    totals = dict(zip(FOUR, (10, 11, 30, 9), strict=True))
    keep(tmp_path, MATCH[:1], identity=IDENTITY, end=MatchEnd(10, totals, stood_in=stood_in))
    (match,) = await matches_in(tmp_path)
    assert match.winners == ["Léa"] and match.has_earned_win("Léa") == (not stood_in)


@pytest.mark.parametrize(
    ("line", "mistyped"),
    [
        ("match 5e1f 1\n", ""),
        ("T08:00:00Z", "T08:00:00"),
        ("started 2027", "started 0001"),
        ("ended 3", "ended 2"),
        ("ended 3", "ended 3\nended 4"),
        ("round 3", "ended 2\nround 3"),
    ],
)
def test_a_mistyped_identity_or_end_is_refused(tmp_path, line, mistyped):
    path = keep(tmp_path, MATCH, identity=IDENTITY, end=MatchEnd(3))
    path.write_text(path.read_text("utf-8").replace(line, mistyped), "utf-8")
    with pytest.raises(RecordError, match="bad_line"):
        read_kept_match(path)


async def test_a_copy_that_lacks_the_end_names_no_winner(tmp_path, as_json, ask):
    keep(tmp_path, MATCH[1:], name="m", identity=IDENTITY)
    (match,) = (await as_json(tmp_path))["matches"]
    assert (match["winners"], match["missing_rounds"]) == ([], 1) and match["leaders"]
    listed = (await ask(tmp_path)).text
    assert "no result" in listed and "3 rounds, 2 kept here" in listed and "Wins 1" not in listed
    (past,) = await matches_in(tmp_path)
    ending = past.ending(match["leaders"][0])
    assert not ending.is_your_win
    terminal = MemoryTerminal(plain=True)
    await write_ending(past, await Archive(tmp_path).record_of(past), terminal)
    for text in ("No result.", "Round 3, the last kept", "1 of the 3 rounds", "covers 2 of the 3"):
        assert text in terminal.text
    assert "win" not in terminal.text
