"""The last round, the podium, the chart and the highlights."""

import asyncio
import re
from itertools import groupby
from random import Random

import pytest

from president.client.ui.past.section import Section
from president.client.ui.plain.ending import ending_lines
from president.client.ui.screen.past.chart import chart
from president.client.ui.screen.past.ending import _with_no_lone_footnote
from president.client.ui.screen.score_rows import section_rows
from president.client.ui.words import Words
from president.history.archive import Archive
from president.scores.ending import Ending
from president.scores.facts import all_facts, best_facts
from president.scores.sheet import BOT_NAMES, Sheet
from tests.support.in_process import MemoryTerminal
from tests.support.scenes import dealing, rows_of, seated
from tests.support.terminal import RIGHT

WORDS = Words("en")


def sheet_after(rankings, sheet=None):
    sheet = sheet or Sheet()
    for ranking in rankings:
        sheet = sheet.after(ranking)
    return sheet


async def test_the_last_round_is_announced_shown_and_then_the_winner_is_told(tmp_path):
    async with seated(tmp_path, seats=3, given=dealing("22 34 45")) as ana:
        ben = (await ana.friend("Ben", watch=True)).terminal
        ana.send("m")
        ana.tap("Last round")
        await ana.expect("LAST ROUND(.|\n)*ends after round 1")
        await ben.expect("Last round!")
        ana.send("m")
        assert "end after this one" not in ana.text
        ana.send("m")
        await ana.play_until(lambda: False)
        await ana.expect(r"Round 1, the last(.|\n)*1 Ana +Président +\+2")
        ana.now += ana.scene.ending.changes_in
        assert "Y O U   W I N !" in ana.text
        await ben.expect("Ana wins with 2 points")
        assert "You win" not in ben.text and "Round 2" not in ben.text


async def test_the_page_on_luck_shows_its_progress_until_it_is_ready(tmp_path, monkeypatch):
    may_go_on = asyncio.Event()

    async def think_each(_, jobs):
        await may_go_on.wait()
        for job in jobs:
            yield job()

    monkeypatch.setattr("president.client.ui.past.luck._SECONDS_BETWEEN_REDRAWS", 0)
    monkeypatch.setattr(MemoryTerminal, "think_each", think_each)
    async with seated(tmp_path, past=Archive(tmp_path), seats=3, rounds=1) as ana:
        await ana.play_until(lambda: False)
        await ana.expect("Was it the cards")
        ana.tap("Was it the cards")
        assert "Working out par: 0 of 1" in ana.text
        may_go_on.set()
        await ana.expect("Par: the points")
        assert "Working out" not in ana.text


async def test_stopping_between_rounds_deals_nothing_more(tmp_path):
    async with seated(tmp_path, start_at=3, seats=3, pace=60, given=dealing("2 3 45")) as ana:
        ben, cleo = await ana.friend("Ben"), await ana.friend("Cléo")
        for session in (ana.session, ben):
            await session.until(lambda session=session: session.playing.must_act)
            session.playing.play(session.table.turn.legal[0])
        await ana.expect("Round 1 is over")
        ana.send("m")
        ana.tap("End the match")
        assert "with these scores?" in ana.text
        ana.tap("Yes")
        await cleo.terminal.expect("You finish 3rd of 3")
        assert "Round 2" not in cleo.terminal.text


async def test_a_round_that_was_stopped_is_not_in_the_title(tmp_path):
    async with seated(tmp_path) as ana:
        await ana.play_until(lambda: ana.table.round == 3)
        ana.scene.do("stop")
        ana.tap("Yes")
        await ana.expect("round 2 ·(.|\n)*Match over")
        ana.send(RIGHT)
        assert "Totals after rounds 1 to 2" in ana.text


def test_those_who_only_played_an_earlier_match_come_last_unless_they_are_bots():
    first = sheet_after([("Dan", "Bot Zoé", "Ana", "Ben")])
    rankings = (("Ana", "Cléo", "Ben"),)
    lines = ending_lines(Ending(sheet_after(rankings, first.for_rematch()), rankings), WORDS)
    assert re.findall(r"\d\. \w+", "\n".join(lines)) == ["1. Ana", "2. Cléo", "3. Ben", "4. Dan"]


def is_true(fact, rankings):
    """Whether it holds of the whole match, worked out afresh."""
    name, names = fact.name, {name for ranking in rankings for name in ranking}

    def total(who, rounds):
        return sum(len(r) - 1 - r.index(who) for r in rankings[:rounds] if who in r)

    def lead(rounds):
        return total(name, rounds) - max(total(other, rounds) for other in names - {name})

    def runs(place):
        return [(who, len(list(run))) for who, run in groupby(r[place] for r in rankings)]

    def places():
        return [rankings[fact.round - back].index(name) for back in (2, 1)]

    count = len(rankings)
    checks = {
        "reign": lambda: (name, fact.n) in runs(0),
        "reign_at_least": lambda: any(who == name and n >= fact.n for who, n in runs(0)),
        "reign_longest": lambda: (
            (name, fact.n) in runs(0) and all(n < fact.n for who, n in runs(0) if who != name)
        ),
        "reign_throughout": lambda: runs(0) == [(name, count)],
        "slump": lambda: (name, fact.n) in runs(-1),
        "leap": lambda: places() == [len(rankings[fact.round - 2]) - 1, 0],
        "fall": lambda: places() == [0, len(rankings[fact.round - 1]) - 1],
        "spared": lambda: names - {ranking[-1] for ranking in rankings} == {name},
        "race_comeback": lambda: lead(count) > 0 and lead(fact.round) == -fact.n,
        "race_snatched": lambda: lead(count) > 0 > lead(count - 1),
        "race_led": lambda: all(lead(rounds) > 0 for rounds in range(1, count + 1)),
        "margin": lambda: lead(count) == 1,
    }
    return checks[fact.kind]()


def test_every_highlight_is_true_even_if_the_first_rounds_are_not_known():
    rng, kinds = Random(1), set()
    for _ in range(400):
        names = ["Ana", "Ben", "Cléo", "Bot Zoé"]
        rankings = [tuple(rng.sample(names, rng.choice([3, 4]))) for _ in range(rng.randint(1, 8))]
        unknown = rng.choice([0, rng.randrange(len(rankings))])
        ending = Ending(sheet_after(rankings), tuple(rankings[unknown:]))
        for fact in all_facts(ending):
            assert is_true(fact, rankings), (fact, rankings, unknown)
            kinds.add(fact.kind)
        assert len(best_facts(ending)) <= 3
    assert len(kinds) == 12


@pytest.mark.parametrize("ascii", [False, True])
def test_each_line_of_the_chart_has_its_players_initial(ascii):
    rankings = (("Marc", "Bot Mila", "Léa", "Émile"),) * 3
    canvas = chart(Ending(sheet_after(rankings), rankings), WORDS, 76, 16, ascii)
    labels = re.findall(r" (\w) \w+(?: Mila)? (\d+) *$", "\n".join(rows_of(canvas)), re.MULTILINE)
    assert labels[1:] == [("M", "9"), ("m", "6"), ("L", "3"), ("E", "0")]


@pytest.mark.parametrize("size", [(80, 19), (45, 18)])
def test_a_crowd_has_a_bar_each_and_no_page_holds_only_a_footnote(size):
    names, rng = BOT_NAMES[:11], Random(1)
    rankings = tuple(tuple(rng.sample(names, 11)) for _ in range(3))
    ending = Ending(sheet_after(rankings), rankings)
    text = "\n".join(rows_of(chart(ending, WORDS, size[0] - 4, size[1], False)))
    for name, points in ending.totals.items():
        assert re.search(rf"{name} +[■□]* {points[-1]} *$", text, re.MULTILINE)
    table = (("", "Points"), *((name, "1") for name in names))
    rows = section_rows(Section("Title", ("A sentence.",), table, "A note. " * 12), size[0], None)
    for height in range(9, 22):
        pages = _with_no_lone_footnote(rows, height)
        assert max(map(len, pages)) <= height
        assert "Bot" in str(pages[-1]) and all(name in str(pages) for name in names)


def test_a_table_has_bars_where_there_is_room_and_loses_no_column_where_there_is_none():
    table = (("", "First", "Second", "Third"), ("Ana", "1", "2", "3"), ("Ben", "4", "5", "6"))
    section = Section("Title", table=table, bars=(1.0, -0.5))
    wide, narrow = ("\n".join(row for row, _ in section_rows(section, n, None)) for n in (76, 20))
    assert re.search("3 +│■{12}\n.* 6 ■{6}│$", wide)
    assert re.findall(r"\d", narrow) == list("124536") and "■" not in narrow
