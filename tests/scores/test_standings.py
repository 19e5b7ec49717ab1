from datetime import date
from random import Random

import pytest

from president.bots import make_bot
from president.client.ui.words import Words
from president.client.ui.words.dates import spoken_date
from president.history.archive import Archive
from president.scores.all_time import all_time
from president.scores.careers import Career
from president.scores.past_match import Copy, PastMatch, RoundSummary
from tests.support.past import ALONE, CLASSIC, FRIENDS, host, keep, played, ranking_of


async def test_tables_of_any_size_weigh_the_same_and_games_alone_are_apart(tmp_path, as_json):
    small, large = played(("Inès", "Marc", "Bot Zoé"), 3, 1), played(FRIENDS, 2, 2)
    keep(tmp_path, small, "2026-03-06 20:15")
    keep(tmp_path, large, "2026-03-13 20:15")
    host(tmp_path, played(ALONE, 2, 3), "solo", bots="expert")
    keep(tmp_path, played(ALONE, 1, 4), "2026-03-14 20:15")
    standings = await Archive(tmp_path).all_time()
    together, alone = standings.together, standings.alone
    assert sorted(career.name for career in together) == sorted(FRIENDS)
    ines = next(career for career in together if career.name == "Inès")
    places = [ranking_of(round).index("Inès") for round in small + large]
    shares = [1 - place / last for place, last in zip(places, (2, 2, 2, 5, 5), strict=True)]
    assert (ines.matches, ines.rounds, ines.share) == (2, 5, pytest.approx(sum(shares) / 5))
    assert (ines.president, ines.pigeon) == (shares.count(1), shares.count(0))
    assert [(career.level, career.rounds) for career in alone] == [("expert", 2), ("", 1)]
    found = await as_json(tmp_path)
    winners = [
        m["winners"] for m in found["matches"] if m["rounds"] > 1 and m["name"] != "solo-1.1"
    ]
    assert ines.wins == sum("Inès" in names for names in winners)
    assert {p["name"]: p["rounds"] for p in found["people"]}["Inès"] == 5


async def test_someone_who_has_learnt_is_told_so(tmp_path, ask):
    clumsy = {"Inès": make_bot("random", Random(1))}
    host(tmp_path, played(ALONE, 8, 1, bots=clumsy), "solo", date="2026-03-01 10:00")
    assert "After 10 rounds" in (await ask(tmp_path)).text
    clumsy = dict.fromkeys(ALONE[1:], clumsy["Inès"])
    host(tmp_path, played(ALONE, 8, 2, bots=clumsy), "solo", date="2026-03-02 10:00")
    assert "You are improving against the normal bots." in (await ask(tmp_path)).text


def test_one_lucky_round_does_not_head_a_regular():
    def match(*rankings):
        rounds = [RoundSummary(n, "", ranking) for n, ranking in enumerate(rankings, 1)]
        points = dict.fromkeys(rankings[0], 0)
        return PastMatch("", [Copy("", (), tuple(rounds), points, CLASSIC, 0)], rounds)

    usual, visit = ("Inès", "Marc", "Léa"), ("Tom", "Inès", "Marc")
    first, second, *_ = all_time([match(visit), match(*[usual] * 79)]).together
    assert (first.name, first.president, first.rounds) == ("Inès", 79, 80)
    assert (second.name, second.share, round(second.cautious_share, 2)) == ("Tom", 1, 0.52)


def test_chance_is_seldom_called_a_trend():
    rng, clear = Random(1), 0
    for _ in range(200):
        clear += Career("", shares=[rng.randrange(4) / 3 for _ in range(40)]).trend.is_clear
    assert clear <= 16


@pytest.mark.parametrize(
    ("stored", "english", "french"),
    [
        ("2026-08-14 20:05", "Today, 20:05", "Aujourd'hui, 20h05"),
        ("2026-08-13 23:59", "Yesterday, 23:59", "Hier, 23h59"),
        ("2026-08-01 09:30", "Sat 1 Aug, 09:30", "Sam. 1er août, 09h30"),
        ("2025-12-25 20:15", "25 Dec 2025, 20:15", "25 déc. 2025, 20h15"),
    ],
)
def test_dates_are_as_people_write_them(stored, english, french):
    spoken = [spoken_date(stored, Words(code), date(2026, 8, 14)) for code in ("en", "fr")]
    assert spoken == [english, french]
