import asyncio
import re
from random import Random

import pytest

from president.bots import normal
from president.bots.expert import expert
from president.bots.review import HABITS, MoveVerdict, assess
from president.client.ui.past import choices
from president.client.ui.past.habits import what_to_work_on
from president.client.ui.words import Words
from president.system.idle_worker import idle_worker
from tests.support.in_process import MemoryTerminal
from tests.support.scenes import PHONE, seated
from tests.support.seeded_tables import moments

ONE_ROUND = {"seats": 4, "rounds": 1, "bots": "normal"}


def always_passing(view):
    return view.legal[-1]


async def play(ana, bot, rounds=1):
    while await ana.decision() and ana.table.round <= rounds:
        ana.session.playing.play(bot(ana.table.view()))


async def review_text(ana):
    ana.scene.do("review")
    await ana.expect(r"Ana's \d+ decision|décisions? analysée")
    return " ".join(ana.text.replace("│", " ").split())


async def test_the_review_begins_with_what_to_work_on_and_counts_each_match_once(tmp_path):
    async with seated(tmp_path, **ONE_ROUND) as ana:
        await play(ana, always_passing)
        first = await review_text(ana)
        assert re.search(r"decisions Work on: [a-z ]+ \d+ times in this match: about", first), first
        assert await review_text(ana) == first
        ana.scene.do("start")
        await ana.session.until(lambda: ana.table.phase != "over")
        await play(ana, expert)
        second = await review_text(ana)
    assert "decisions Nothing to mend in this match" in second
    assert re.search(r"Never in this match, \d+ times in the last one reviewed", second)


async def test_a_finding_that_the_opening_pushes_off_the_page_is_not_skipped(tmp_path):
    async with seated(tmp_path, "fr", (PHONE[0], 20), **ONE_ROUND) as ana:
        await play(ana, always_passing)
        assert "Mieux" not in await review_text(ana)
        first = ana.scene.overlay._review.findings[0].heading.split(",")[1]
        ana.send("\x1b[B")
        assert re.search(f"▸.*{first}", ana.text) and "Mieux" in ana.text
        ana.send("\x1b[A")
        assert "À travailler" in ana.text


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_a_phone_is_told_how_to_see_a_move_and_to_turn_its_rounds(tmp_path, language):
    async with seated(tmp_path, language, PHONE, **ONE_ROUND) as ana:
        await play(ana, always_passing)
        assert re.search("Enter see|Entrée revoir", await review_text(ana))
        ana.send("\r")
        assert re.search("↑↓ (round|manche)", ana.text)


async def test_rounds_are_judged_as_they_end_and_not_again(tmp_path, monkeypatch, idle_priority):
    monkeypatch.setattr(MemoryTerminal, "thinks_ahead", True)
    async with seated(tmp_path, **ONE_ROUND | {"rounds": 2}) as ana:
        await play(ana, expert)
        await ana.session.until(lambda: ana.session.keeper.record)
        await ana.session.judging._work
        worker, _ = idle_worker._running
        judged_later = []
        monkeypatch.setattr(MemoryTerminal, "thinks_ahead", False)
        monkeypatch.setattr(
            choices, "assess", lambda view, *_: judged_later.append(view.round) or MoveVerdict()
        )
        await play(ana, expert, rounds=2)
        await review_text(ana)
        assert set(judged_later) == {2}
    await asyncio.to_thread(worker.join, 30)
    assert not worker.is_alive()


async def test_a_script_pays_for_no_judging(tmp_path):
    async with seated(tmp_path, **ONE_ROUND) as ana:
        await play(ana, normal)
        assert await ana.session.finished_record()
        assert ana.session.judging._work is None


def test_a_move_is_well_found_only_if_it_is_the_experts_and_normals_is_a_mistake():
    from_the_end = (view for _, view in moments(3, 40, 4) if sum(view.counts) < 12)
    for view in (view for view in from_the_end if len(view.legal) > 1):
        if mistake := assess(view, normal(view), Random(0)).mistake:
            assert assess(view, mistake.better, Random(0)) == MoveVerdict(avoided=mistake)
            return
    pytest.fail("normal made no mistake")


def headings(here, *earlier):
    return [heading for heading, _ in what_to_work_on(here, earlier, Words("en"))]


def test_the_costliest_habits_count_over_the_last_matches():
    here = {"sets": [0.5], "passing": [0.4], "gifts": [0.3]}
    assert headings(here) == ["Work on: keeping sets whole", "Then: passing less"]
    (heading, text), _ = what_to_work_on(here, [{"gifts": [0.2, 0.6]}, {}], Words("en"))
    assert heading == "Work on: what you give back"
    assert text.startswith("Once in this match, 2 times in the last 2 reviewed: about 1.1 points")


def test_a_trifle_and_one_old_slip_are_no_habits():
    assert headings({"sets": [2.0], "passing": [0.1]}) == ["Work on: keeping sets whole"]
    assert headings({}, {"sets": [2.0]}, {"a later release's": [1, 1]}) == []


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_habit_has_its_words(language):
    assert all(what_to_work_on({habit: [1.0]}, [], Words(language)) for habit in HABITS)


async def test_what_is_left_to_judge_shows_its_progress(tmp_path):
    async with seated(tmp_path, **ONE_ROUND) as ana:
        await play(ana, normal)
        ana.scene.do("review")
        await ana.expect(r"Reviewing: \d+ of \d+")
