"""A stand-in's points count in the match, and earn nobody a reputation."""

from random import Random

import pytest
from msgspec.structs import replace

from president.history.archive import Archive
from president.scores.ending import Ending
from president.scores.facts import all_facts
from president.scores.record import Takeover
from president.scores.sheet import Sheet, with_points
from tests.support.past import FRIENDS, keep, played, ranking_of

NAMES = FRIENDS[:4]


def moves_of(round, name):
    return [i for i, (seat, _) in enumerate(round.moves) if round.lineup.names[seat] == name]


def test_a_round_is_a_stand_ins_when_someone_else_made_most_of_its_moves():
    (round,) = played(NAMES, 1, 1)
    moves = moves_of(round, "Inès")
    half = len(moves) // 2
    for count, names in ((1, ()), (half, ()), (half + 1, ("Inès",))):
        assert replace(round, by_bot=moves[:count]).stood_in() == names
        taken = Takeover(moves[count], 0, "Bot Zoé")
        assert replace(round, takeovers=[taken]).stood_in() == names


@pytest.mark.parametrize(("absent", "wins"), [(2, 1), (3, 0), (4, 0)])
async def test_its_rounds_and_its_win_are_in_no_standing(tmp_path, ask, as_json, absent, wins):
    rounds = played(NAMES, 4, 1)
    path = keep(tmp_path, rounds)
    before = await as_json(tmp_path)
    (winner,) = before["matches"][0]["winners"]
    for round in rounds[-absent:]:
        round.by_bot = moves_of(round, winner)
    keep(tmp_path, rounds)
    careers = {c.name: c for c in (await Archive(tmp_path).all_time()).together}
    if own := rounds[:-absent]:
        points = sum(dict(with_points(ranking_of(round)))[winner] for round in own)
        career = careers[winner]
        assert (career.rounds, career.points, career.wins) == (len(own), points, wins)
    assert (winner in careers) == bool(own)
    assert sum(career.wins for career in careers.values()) == wins
    after = await as_json(tmp_path)
    assert after["matches"] == before["matches"]
    assert sorted(map(str, after["people"])) == sorted(map(str, before["people"]))
    assert (f"{winner}'s stand-in won" in (await ask(tmp_path)).text) == (not wins)
    ending = (await ask(tmp_path, match=path.stem)).text
    assert f"A stand-in played {absent} rounds of 4 for {winner}." in ending


def test_no_highlight_rests_on_its_rounds():
    rng, kinds = Random(1), set()
    for _ in range(400):
        rankings = tuple(tuple(rng.sample("ABC", 3)) for _ in range(5))
        away = {n: ("A",) for n in range(1, 6) if rng.random() < 0.4}
        sheet = Sheet()
        for number, ranking in enumerate(rankings, 1):
            sheet = sheet.after(ranking, stood_in=away.get(number, ()))
        firsts, lasts = (
            "".join("-" if n in away else r[place] for n, r in enumerate(rankings, 1))
            for place in (0, -1)
        )
        for fact in all_facts(Ending(sheet, rankings, stood_in=away)):
            if fact.name != "A" or not away:
                continue
            kinds.add(kind := fact.kind.partition("_")[0])
            if kind in ("leap", "fall"):
                assert not {fact.round - 1, fact.round} & set(away)
            else:
                assert "A" * fact.n in (firsts if kind == "reign" else lasts)
    assert kinds == {"leap", "fall", "reign", "slump"}


def test_nor_on_those_of_a_match_that_has_only_counted_its_moves():
    rankings = (("B", "C", "A"), ("A", "C", "B"))
    for by_stand_in, names in ((1, {"A", "B"}), (9, {"B"})):
        sheet = Sheet()
        for ranking in rankings:
            sheet = sheet.after(ranking, {"A": (9, by_stand_in)})
        assert {fact.name for fact in all_facts(Ending(sheet, rankings))} == names
