"""Setting a table up as last time, from what the computer has kept."""

import asyncio

from president.client.ui.session.last_time import latest_with_others
from president.history.archive import Archive
from president.protocol.messages import Configure, Start
from president.rules import PRESETS, Rules
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.menus import choose
from tests.support.past import keep, played
from tests.support.scenes import seated

FRIENDS, ALONE = ("Ana", "Ben", "Bot Hugo"), ("Ana", "Bot Zoé", "Bot Hugo")


def a_past(folder):
    keep(folder, played(FRIENDS, 1, 1, rules=PRESETS["english"]), "2026-03-01 20:00", "Ana")
    keep(folder, played(FRIENDS, 1, 2, rules=PRESETS["lycee"]), "2026-03-08 20:00", "Ana")
    keep(folder, played(ALONE, 1, 3, rules=Rules(jokers=4)), "2026-03-09 20:00", "Ana")
    return Archive(folder)


async def test_the_latest_match_with_other_people_is_one_row_away(tmp_path):
    async with seated(tmp_path, start_at=None, past=a_past(tmp_path)) as ana:
        await ana.session.last_time.ready()
        choose(ana, "As last time")
        await ana.expect("As last time +done")
        assert ana.table.evening.next_rules == PRESETS["lycee"]
        assert "8 Mar 2026, 20:00): lycée." in ana.text


async def test_a_script_that_asks_at_once_gets_it_too(tmp_path):
    async with hosted(tmp_path) as home:
        terminal = MemoryTerminal(tmp_path, "fr", plain=True)
        terminal.past = a_past(tmp_path)
        terminal.type("pareil")
        ana = await home.seat(terminal, "Ana", HOST)
        await ana.expect("Pour jouer comme la dernière fois, tapez pareil")
        await ana.expect("Variante.: lycée")


async def test_nothing_is_offered_if_the_table_is_set_that_way_already(tmp_path):
    past = a_past(tmp_path)
    async with seated(tmp_path, start_at=None, past=past, rules=PRESETS["lycee"]) as ana:
        await ana.session.last_time.ready()
        assert "As last time" not in ana.text
        ana.scene.do("preset", "classic")
        await ana.expect("As last time")


async def test_the_waiting_room_does_not_wait_for_the_history(tmp_path):
    has_read = asyncio.Event()

    class SlowArchive(Archive):
        async def readings(self):
            await has_read.wait()
            yield await a_past(tmp_path).read()

    async with seated(tmp_path, start_at=None, past=SlowArchive(tmp_path)) as ana:
        assert "Start the match" in ana.text and "As last time" not in ana.text
        has_read.set()
        await ana.session.last_time.ready()
        assert "As last time" in ana.text


async def test_two_decks_are_left_out_at_a_table_too_small_for_them(tmp_path):
    rules = Rules(decks=2, revolution=True)
    keep(tmp_path, played(("Ana", *"BCDEF"), 1, 1, rules=rules), by="Ana")
    async with seated(tmp_path, start_at=None, past=Archive(tmp_path)) as ana:
        last_time = ana.session.last_time
        await last_time.ready()
        assert last_time.change.rules == Rules(revolution=True)
        ana.scene.do("seats", "6")
        await ana.session.until(lambda: len(ana.table.names) == 6)
        assert last_time.change.rules == rules


async def test_a_couple_gets_its_table_for_two_unless_a_third_has_come(tmp_path):
    keep(tmp_path, played(("Ana", "Ben"), 1, 1), by="Ana")
    async with seated(tmp_path, start_at=None, past=Archive(tmp_path)) as ana:
        await ana.session.last_time.ready()
        choose(ana, "As last time")
        await ana.expect("As last time +done")
        assert len(ana.table.names) == 2
        ana.scene.do("seats", "4")
        await ana.session.until(lambda: len(ana.table.names) == 4)
        await ana.friend("Ben")
        await ana.friend("Cléo")
        await ana.expect("Cléo")
        assert ana.session.last_time.change.seats is None


async def test_a_guest_who_hosts_next_gets_the_target_and_the_word_too(tmp_path):
    settings = {"target": 2, "rules": Rules(revolution=True)}
    async with hosted(tmp_path / "host", **settings) as home:
        ana = await home.session(MemoryTerminal(), "Ana", HOST)
        ben = await home.session(MemoryTerminal(tmp_path / "ben"), "Ben")
        ana.request(Configure(last_place="trou-du-cul"))
        ana.request(Start())
        home.faces += [asyncio.create_task(session.follow()) for session in (ana, ben)]
        await asyncio.wait_for(asyncio.gather(play_out(ana), play_out(ben)), 20)
    async with seated(tmp_path / "ben", start_at=None, past=Archive(tmp_path / "ben")) as host:
        await host.session.last_time.ready()
        choose(host, "As last time")
        assert "house rules, 2 points, Trou du cul" in host.session.last_time.description
        await host.expect("As last time +done")
        evening = host.table.evening
        assert (evening.target, evening.last_place) == (2, "trou-du-cul")
        assert evening.next_rules == Rules(revolution=True)


async def test_a_match_against_a_seated_program_is_not_last_time(tmp_path):
    past = a_past(tmp_path)
    async with hosted(tmp_path, rounds=1, start_at=2, rules=Rules(jokers=1)) as home:
        ana = await home.session(MemoryTerminal(), "Ana", HOST)
        program = await home.session(MemoryTerminal(), "Thrifty", bot=True)
        home.faces += [asyncio.create_task(session.follow()) for session in (ana, program)]
        await asyncio.wait_for(asyncio.gather(play_out(ana), play_out(program)), 20)
    assert "Thrifty" in (await past.read()).matches[0].people
    assert "Ben" in (await latest_with_others(past)).people


async def play_out(session):
    while session.table.phase != "over":
        if session.playing.must_act:
            session.client.play_now(session.table.turn.legal[0])
        await session.until(lambda: session.playing.must_act or session.table.phase == "over")
    await session.finished_record()
