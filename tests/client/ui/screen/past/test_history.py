"""The history's scene, and what a table shows of the past."""

import asyncio
import re

import pytest

from president.bots.review import MoveVerdict
from president.client.ui.screen.kit.keys import Click
from president.client.ui.screen.past.history import HistoryScene
from president.history.archive import Archive
from president.server.interfaces import HOST
from tests.support.clipping import clipped
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.past import ALONE, FRIENDS, host, keep, played
from tests.support.scenes import rows_of, seated
from tests.support.ssh_in_process import ssh_host

SIZES = [(45, 25), (80, 24), (160, 48)]
LONG_NAME = "Marie-Antoinette"
TWELVE = (LONG_NAME, "Ana", *FRIENDS, "小明", "Dan", "Eve", "Fred")


@pytest.fixture
def folder(tmp_path):
    keep(tmp_path, played(FRIENDS[:4], 3, 1), "2025-02-01 20:15")
    keep(tmp_path, played(TWELVE, 2, 2), "2026-02-01 20:15")
    host(tmp_path, played(ALONE, 10, 3), "solo", date="2025-01-01 10:00")
    return tmp_path


async def settled(scene, *keys):
    for key in (None, *keys):
        if key:
            scene.take(key)
        while scene.tasks:
            await asyncio.gather(*scene.tasks)
            await asyncio.sleep(0)
    return "\n".join(rows_of(scene.frame(80, 24)))


def check(scene):
    for size in SIZES:
        assert not (faults := clipped(scene, size, [LONG_NAME])), faults[0]
        assert "".join(rows_of(scene.frame(*size, True))).isascii()
    scene.frame(80, 24)


async def test_a_match_opens_to_its_ending_its_replay_and_its_review(folder, monkeypatch):
    monkeypatch.setattr("president.client.ui.past.choices.assess", lambda *_: MoveVerdict())
    scene = HistoryScene(Archive(folder), MemoryTerminal(folder))
    listing = await settled(scene)
    assert re.search(r"1 Feb 2025, 20:15 +★ \w+ +3 ", listing)
    row = next(y for y, text in enumerate(listing.splitlines()) if "Feb 2025" in text)
    assert "┏━━━ 1 ━" in await settled(scene, Click(9, row))
    assert "had the best cards" in await settled(scene, "left", "left")
    assert "1 Feb 2025, 20:15 · round 1 of 3" in await settled(scene, "v")
    replay = await settled(scene, "end")
    totals = re.search(r"Scores: (\w+) 3, (\w+) 2", replay)
    assert re.search(f"{totals[1]} +3 pts", replay) and re.search(f"{totals[2]} +2 pts", replay)
    assert "Review of Inès" in await settled(scene, "r", "enter")
    assert re.search(r"Round 3 +\d +\d\.\d +[-+0]", await settled(scene, "right"))
    assert "2 of 3" in await settled(scene, "escape", "escape")
    await settled(scene, "q")
    assert scene.finished.is_set()


async def test_replays_list_opens_the_replay_and_a_file_that_has_gone_is_named(folder):
    scene = HistoryScene(Archive(folder), MemoryTerminal(folder), opens_replay=True)
    assert "move 0 of" in await settled(scene, "enter")
    for path in (folder / "matches").iterdir():
        path.unlink()
    assert "Cannot read" in await settled(scene, "escape", "enter")


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_a_name_is_chosen_or_typed_for_another_and_that_is_undone(tmp_path, language):
    keep(tmp_path, played(("Ana", "Bob", "Bot Zoé"), 1, 1), "2025-02-01 20:15")
    keep(tmp_path, played(("Ana", "Cy", "Bot Zoé"), 1, 2), "2025-02-02 20:15")
    scene = HistoryScene(Archive(tmp_path), MemoryTerminal(tmp_path, language))
    for key in ("right", "n", "down", "enter", "end", "enter"):
        shown = await settled(scene, key)
        check(scene)
    assert re.search("Bob (as|sous le nom) Cy", shown) and shown.count("Bob") == 1
    shown = await settled(scene, "n", "enter", "enter", *"Quinn", "enter", "left")
    assert "Quinn" in shown and "Ana" not in shown and "Bob" not in shown
    shown = await settled(scene, "n", "end", "enter", "n", "end", "enter", "down")
    assert "Ana" in shown and "Bob" in shown and "Quinn" not in shown


async def test_plain_says_what_a_stand_in_played_up_to_the_last_round(tmp_path):
    async with hosted(tmp_path, rounds=1, bots="normal", turn_time=0) as home:
        ines = await home.seat(MemoryTerminal(tmp_path, plain=True), "Inès", HOST)
        marc = await home.seat(MemoryTerminal(plain=True), "Marc", HOST)
        ines.type("start")
        await marc.session.until(lambda: marc.session.table.history)
        await marc.session.client.leave()
        await asyncio.wait_for(play_to_the_end(ines.session), 20)
        await ines.expect("A stand-in played 1 round of 1 for Marc.")


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_nothing_of_the_history_is_clipped(folder, language):
    (folder / "matches" / "bad.txt").write_text("hello")
    scene = HistoryScene(Archive(folder), MemoryTerminal(folder, language))
    for key in (None, "right", "pagedown", "right", "right", "enter", *["right"] * 6):
        await settled(scene, key)
        check(scene)
    empty = HistoryScene(Archive(folder / "none"), MemoryTerminal(None, language))
    assert re.search("No match|Aucune partie", await settled(empty, "enter", "right", "v"))
    check(empty)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("friends", [["Marc"], [LONG_NAME, *FRIENDS]])
async def test_the_waiting_room_and_the_ending_show_those_present(
    folder, monkeypatch, language, friends
):
    monkeypatch.setattr(MemoryTerminal, "past", Archive(folder))
    async with seated(folder, language, start_at=None, rounds=2, turn_time=0) as ana:
        sessions = [ana.session, *[await ana.friend(name) for name in friends]]
        await ana.expect(r"Marc .*\d+ ?%")
        assert "Dan" not in ana.text
        check(ana.scene)
        ana.send("\r")
        await asyncio.gather(*map(play_to_the_end, sessions))
        await ana.session.standings_and_luck.ready()
        matches = {c.name: c.matches for c in ana.session.standings_and_luck.of_present.together}
        assert (matches["Ana"], matches["Marc"]) == (2, 3) and len(matches) == len(sessions)
        pages = ""
        for _ in range(7):
            ana.send("\x1b[C")
            check(ana.scene)
            pages += ana.text
        assert re.search(r"best cards|meilleur jeu", pages) and re.search(r"Marc +\d+ ?%", pages)


async def play_to_the_end(session):
    while session.table.phase != "over":
        await session.until(lambda: session.playing.must_act or session.table.phase == "over")
        if session.playing.must_act:
            session.playing.play(session.table.turn.legal[0])


async def test_plain_tells_each_once_and_a_game_alone_ends_with_ones_progress(folder, monkeypatch):
    monkeypatch.setattr(MemoryTerminal, "past", Archive(folder))
    async with hosted(folder, rounds=1, bots="normal") as home:
        ines = await home.seat(MemoryTerminal(folder, plain=True), "Inès", HOST)
        await ines.expect("All-time standings:\n  Counted on your computer.\n  Inès, .* Matches 2")
        ines.type("start")
        await play_to_the_end(ines.session)
        await ines.expect(r"Was it the cards\?(.|\n)*Against bots:(.|\n)*normal, .* Matches 2")
        assert ines.text.count("Was it the cards?") == 1
        assert ines.text.partition("Match over")[2].count("Matches") == 1, "no outdated standings"


async def test_an_ssh_guest_sees_the_hosts_figures_of_those_present_and_no_others(folder):
    async with ssh_host(folder, rounds=1) as (home, call), call("Inès") as connection:
        marc = await home.seat(MemoryTerminal(plain=True), "Marc", HOST)
        guest = await connection.create_process()
        told = await guest.stdout.readuntil("is average")
        assert re.search("Counted on (the host|Marc)'s computer", told)
        assert re.search("Inès, .* Matches 2", told) and re.search("Marc, .* Matches 2", told)
        marc.type("start")
        await marc.expect("Round 1")
        playing = asyncio.create_task(play_to_the_end(marc.session))
        while "is average" not in (line := await guest.stdout.readline()):
            told += line
            if line.startswith("Your turn"):
                lowest = re.findall(r"Your hand: (\S+)|You can: ([^,\n]+)", told)[-1]
                guest.stdin.write("".join(lowest) + "\n")
        await playing
        assert re.search(r"Was it the cards\?(.|\n)*Inès, .* Matches 3", told)
        assert not re.search("Yanis|Against bots|2025", told)


async def test_the_table_waits_for_neither_par_nor_the_standings(tmp_path, monkeypatch):
    class Endless:
        async def all_time(self):
            await asyncio.Event().wait()

    monkeypatch.setattr(MemoryTerminal, "past", Endless())
    monkeypatch.setattr(MemoryTerminal, "think", lambda *_: Endless().all_time())
    async with seated(tmp_path, rounds=1) as ana:
        await ana.play_until(lambda: False)
        ana.now += 9
        await ana.expect("Podium(.|\n)*")
        ana.scene.do("start")
        await ana.expect("Your turn")
