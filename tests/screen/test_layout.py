"""The table scene on a real server, drawn at many sizes under random keys and rules."""

import asyncio
import re
from contextlib import asynccontextmanager
from random import Random
from types import SimpleNamespace

import pytest

from president import parse_rules
from president.client.ui.screen import table as table_module
from president.client.ui.screen.canvas import Area, Canvas, fit, width_of, wrap
from president.client.ui.screen.pages import draw_box, match_rows, round_rows
from president.client.ui.screen.table import TableScene
from president.client.ui.session import HostRole
from president.client.ui.words import Words
from president.server.interfaces import HOST
from president.sheet import Row, Sheet
from tests.support.in_process import MemoryTerminal, hosted

KEYS = [*"34789tjqkadrx2 usmh?c", "left", "right", "up", "down", "tab", "escape", "backspace"]
KEYS += ["pageup", "pagedown", "wheel-up"]


@asynccontextmanager
async def scene_at(tmp_path, language, **settings):
    settings = {"start_at": 1, "bots": "normal", "seed": None} | settings
    async with hosted(tmp_path, **settings) as home:
        session = await home.session(MemoryTerminal(tmp_path, language), "Ana", HOST)
        home.faces.append(asyncio.create_task(session.follow()))
        async with asyncio.timeout(60):
            yield TableScene(session)


async def next_decision(scene):
    session = scene.session
    await session.until(
        lambda: (session.must_act and not session.will_pass) or scene.table.phase == "over"
    )
    return scene.table.phase != "over"


def rows_of(canvas):
    return ["".join(text for text, _ in row) for row in canvas.rows]


def drawn(scene, width=80, height=24, ascii=False):
    canvas = Canvas(width, height, ascii)
    scene.draw(canvas)
    rows = rows_of(canvas)
    assert {width_of(row) for row in rows} == {width}
    return canvas, "\n".join(rows)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("size", [(80, 23), (80, 24), (160, 50)])
async def test_twelve_seats_show_their_names_roles_and_counts(tmp_path, language, size):
    async with scene_at(tmp_path, language, seats=12, rounds=2, seed=1) as scene:
        table = scene.table
        while await next_decision(scene) and table.round == 1:
            scene.press("enter")
        _, text = drawn(scene, *size)
        for name, count in list(zip(table.names, table.counts, strict=True))[1:]:
            assert re.search(
                f"{count}▮.{name}" if size[1] <= 24 else f"{name}.*\n.*{count} ▮", text
            )
        assert len(re.findall("Neutr", text)) >= 8
        while await next_decision(scene):
            scene.press("enter")
        _, text = drawn(scene, *size)
        assert len(re.findall(r"(Ana|Bot \w+) +\d+ +2 +\d +\d", text)) == 12


async def test_the_largest_hand_fits_80_columns(tmp_path):
    rules = parse_rules("classic", ["jokers=4", "free-return"])
    async with scene_at(tmp_path, "en", rules=rules, seats=3, rounds=40, seed=2) as scene:
        while await next_decision(scene) and len(scene.table.hand) < 21:
            scene.press("enter")
        hand_rows = "\n".join(drawn(scene)[1].splitlines()[17:22])
        assert len(re.findall("[♣♦♥♠★]", hand_rows)) == len(scene.table.hand) == 21


@pytest.mark.parametrize("seed", range(6))
async def test_random_keys_and_clicks_at_any_size_break_nothing(tmp_path, seed):
    rng = Random(seed)
    rules = parse_rules(rng.choice(["classic", "lycee", "english"]), [f"jokers={seed % 5}"])
    settings = {"rules": rules, "seats": rng.randint(3, 12), "rounds": 2, "seed": seed}
    async with scene_at(tmp_path, ("en", "fr")[seed % 2], **settings) as scene:
        while await next_decision(scene):
            for _ in range(4):
                scene.press(rng.choice(KEYS))
                width, height = rng.randint(1, 130), rng.randint(1, 44)
                canvas, text = drawn(scene, width, height, ascii=seed < 3)
                assert text.isascii() or seed >= 3
                if not scene.overlay:
                    canvas.click(rng.randrange(width), rng.randrange(height))
            scene.open(None)
            scene.typed = ""
            scene.press("right")
            scene.press("enter")
        assert scene.table.sheet.round == 2


async def test_a_doubled_enter_does_not_lead_unseen_cards(tmp_path, monkeypatch):
    async with scene_at(tmp_path, "en", seed=5, pace=60) as scene:
        now = [100.0]
        monkeypatch.setattr(table_module, "time", SimpleNamespace(monotonic=lambda: now[0]))
        await next_decision(scene)
        scene.press("2")
        scene.press("enter")
        await next_decision(scene)
        now[0] += 0.1
        scene.press("enter")
        assert scene.session.must_act
        now[0] += 1
        scene.press("enter")
        assert not scene.session.must_act


async def test_a_word_that_begins_with_h_brings_no_late_hint(tmp_path):
    async with scene_at(tmp_path, "en", seed=5) as scene:
        await next_decision(scene)
        before = asyncio.all_tasks()
        for key in ("h", "a", "enter"):
            scene.press(key)
        await asyncio.wait(asyncio.all_tasks() - before)
        assert "That is not a play" in drawn(scene)[1]


async def test_a_question_keeps_its_answers_in_the_smallest_window(tmp_path):
    async with scene_at(tmp_path, "fr") as scene:
        await next_decision(scene)
        scene.session.host = HostRole([], lambda: False)
        scene.press("quit")
        assert re.search("Non(.|\n)*Oui", drawn(scene, 36, 10)[1])


@pytest.mark.parametrize("length", [3, 10, 16])
def test_standings_stay_in_their_box(length):
    names = ("Ana", "小" * length, "Ben", "Cléo")
    sheet = Sheet(9, tuple(Row(name, 1234, 9, 3, 2, earlier=1) for name in names), names)
    for rows, ending in ((round_rows, r"\+2 +1234 pts"), (match_rows, "1234 +9 +3 +2 +1235")):
        canvas = Canvas(80, 9)
        draw_box(canvas, Area(1, 0, 50, 9), "", rows(sheet, 46, names[1], Words("en")))
        text = "\n".join(rows_of(canvas))
        assert re.search(rf"│ ▸ \d 小.*{ending} +│", text)


def test_wide_text_is_cut_and_wrapped_by_columns():
    assert fit("小明小明", 6) == "小明…"
    assert wrap("ab 小明小明小 c", 6) == ["ab", "小明小", "明小 c"]


def test_half_a_wide_character_is_never_left_behind():
    canvas = Canvas(5, 1)
    canvas.put(0, 0, "小明小")
    canvas.put(1, 0, "x\x1by")
    assert rows_of(canvas) == [" xy  "]
