"""An owner who quits is shown how to give the match its winner."""

import asyncio

import pytest

from president.client.ui.session.actions import perform
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, PretendServer, hosted
from tests.support.menus import choose
from tests.support.scenes import seated

QUICK = {"seats": 3, "start_at": 2}


@pytest.mark.parametrize("server", [PretendServer(), None], ids=["host", "owner at a server"])
async def test_the_question_offers_to_end_a_match_with_friends(tmp_path, server):
    async with seated(tmp_path, **QUICK) as ana:
        ana.session.host = server
        ben = await ana.friend("Ben")
        await finish_a_round(ana.session, ben)
        ana.scene.do("quit")
        await ana.expect("no winner until")
        choose(ana, "End the match now")
        ana.send("y")
        await ben.until(lambda: ben.table.phase == "over")
        assert not ana.session.finished.is_set()


async def test_plain_says_what_to_type_and_a_guest_is_asked_nothing(tmp_path):
    async with hosted(tmp_path, **QUICK) as home:
        ana = await home.seat(MemoryTerminal(language="fr", plain=True), "Ana", HOST)
        ben = await home.seat(MemoryTerminal(plain=True), "Ben")
        await finish_a_round(ana.session, ben.session)
        await ana.answers("quitter", "pas de vainqueur(.|\n)*tapez terminer")
        perform(ben.session, "quit")
        assert ben.session.finished.is_set()


async def finish_a_round(*sessions):
    async def play(session):
        table = session.table
        while not table.sheet.round:
            if session.playing.must_act:
                session.client.play_now(table.turn.legal[0])
            await session.until(lambda: session.playing.must_act or table.sheet.round)

    await asyncio.wait_for(asyncio.gather(*map(play, sessions)), 20)
