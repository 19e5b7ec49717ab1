"""People who come back without a seat, or to a new host, find their own name and true words."""

import asyncio

import pytest

from president.client.ui.faces.table import sit_down
from president.client.ui.session.actions import perform
from president.protocol import messages as m
from tests.support.in_process import MemoryTerminal, PretendServer
from tests.support.menus import point_at
from tests.support.raw import PATIENCE
from tests.support.scenes import seated


async def play_first_round(player):
    while player.table.round <= 1:
        if player.playing.must_act:
            player.playing.play(player.table.turn.legal[0])
        await player.next_message()


async def with_jules_sitting_out_and_gone(ana):
    jules = await ana.friend("Jules")
    await ana.session.until(lambda: bool(ana.table.history))
    jules.request(m.SitOut())
    await ana.session.until(lambda: bool(ana.table.evening.waiting))
    async with asyncio.timeout(PATIENCE):
        await asyncio.gather(play_first_round(ana.session), play_first_round(jules))
    await jules.client.close()
    await ana.session.until(lambda: not ana.table.state.watchers)


@pytest.mark.parametrize("face", ["screen", "plain"])
async def test_the_owner_gives_back_the_name_of_someone_who_sat_out(tmp_path, face):
    async with seated(tmp_path, start_at=2, door="closed") as ana:
        await with_jules_sitting_out_and_gone(ana)
        client = await ana.home.client("Jules")
        await sit_down(client, MemoryTerminal(), "Jules", None, watch=False)
        await ana.home.show(jules := MemoryTerminal(plain=True), client, watch=True)
        await ana.expect("Is Jules 2 really Jules")
        if face == "screen":
            ana.send("m")
            point_at(ana, "Give Jules")
            assert "▸ Give Jules's seat to Jules 2" in ana.text and "Let Jules" not in ana.text
            ana.send("\r")
        else:
            perform(ana.session, "give", "jules 2")
        await jules.expect("next round")
        assert client.table.name == "Jules" and client.table.sheet.row("Jules").rounds == 1


async def test_a_name_is_not_given_away_while_its_player_is_there(tmp_path):
    async with seated(tmp_path) as ana:
        await ana.friend("Eve", watch=True)
        ana.session.request(m.Admit("Eve", "Ana"))
        await ana.expect("Only the seat of")


async def test_someone_who_waits_for_cards_keeps_their_place_if_the_host_is_gone(tmp_path):
    async with seated(tmp_path, door="next-deal") as ana:
        ben = await ana.friend("Ben")
        assert ben.table.why_waiting == "next_deal" and not ben.keeps_seat
        await ana.home.hosting.aclose()
        await ben.until(lambda: ben.link.host_is_gone)
        assert ben.keeps_seat
        await ben.terminal.expect("The host has closed")


async def test_a_round_that_the_host_lacks_is_no_warning(tmp_path):
    async with seated(tmp_path) as ana:
        ana.session.request(m.GetRecord(7))
        ana.session.request(m.Say("done"))
        await ana.expect("Ana: done")
        assert not any(line.kind == "warning" for line in ana.session.log)


async def test_the_hosts_menu_hands_the_table_over(tmp_path):
    async with seated(tmp_path) as ana:
        ana.session.host = PretendServer()
        ben = await ana.friend("Ben", can_host=True)
        await ana.session.until(lambda: bool(ana.session.host_change.heirs))
        ana.send("m")
        ana.tap("Hand the table over")
        ana.tap("Hand the table to Ben now")
        await ben.until(lambda: ben.questions.current is not None)
        assert "asks you to host" in ben.questions.current.text


async def test_no_bot_bears_a_players_name(tmp_path):
    async with seated(tmp_path, start_at=2) as ana:
        hugo = await ana.friend("Hugo")
        await hugo.until(lambda: bool(hugo.table.history))
        assert "Bot Hugo" not in hugo.table.names and len(set(hugo.table.names)) == 4
