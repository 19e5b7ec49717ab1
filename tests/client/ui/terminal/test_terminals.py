"""Several terminals in one process share nothing, and a server waits for none of them."""

import asyncio
import json
import re

import pytest

from president.client.link.connection import ConnectionEnded
from president.match import Deal
from president.server.interfaces import HOST
from president.server.table.services import deal_at_random
from tests.support.in_process import MemoryTerminal, hosted


async def test_two_full_screens_play_a_match_each_with_its_own_settings(tmp_path):
    async with hosted(tmp_path, "sésame", rounds=1) as home:
        with pytest.raises(ConnectionEnded, match="password"):
            await home.seat(MemoryTerminal(), "Eve")
        lea = await home.seat(MemoryTerminal(tmp_path / "lea", "fr"), "Léa", password="sésame")
        ana = await home.seat(MemoryTerminal(tmp_path / "ana"), "Ana", HOST)
        lea.warn("pour Léa")
        ana.warn("for Ana")
        await lea.expect("pour Léa")
        await ana.expect("for Ana")
        assert "for Ana" not in lea.text and "pour Léa" not in ana.text
        ana.type("u")
        lea.type("\r")

        async def play(terminal, turn, end):
            while end not in terminal.text:
                if re.search(turn, terminal.text):
                    terminal.type("\r")
                await terminal.changed()

        async with asyncio.timeout(120):
            await asyncio.gather(
                play(ana, "Your turn:", "─ Match over"), play(lea, "À vous :", "─ Fin de la partie")
            )
    assert json.loads((tmp_path / "ana" / "settings.json").read_text())["show_unseen"]
    assert not lea.preferences.show_unseen


async def test_only_the_host_cannot_be_removed(tmp_path):
    async with hosted(tmp_path) as home:
        lea = await home.seat(MemoryTerminal(plain=True), "Léa")
        await home.seat(MemoryTerminal(), "Ana", HOST)
        ben = await home.seat(MemoryTerminal(), "Ben")
        await lea.expect("Ben sits down")
        await lea.answers("remove ana", "from the table")
        await lea.answers("yes", "The host cannot be removed")
        await lea.answers("remove ben", "from the table")
        await lea.answers("yes", "Ben has left")
        with pytest.raises(ConnectionEnded, match="removed"):
            await ben.playing


async def test_a_server_plays_with_the_dealer_that_it_is_given(tmp_path):
    def dealer(lineup, rng):
        return Deal(deal_at_random(lineup, rng).hands, leader=0)

    async with hosted(tmp_path, given={"dealer": dealer}, seed=1) as home:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana", HOST)
        await ana.answers("start", "Round 1: you lead")
