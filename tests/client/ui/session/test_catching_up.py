"""What a player is shown, and keeps, when they come back or the evening is cut short."""

import asyncio
import re

from president.client.client import Client
from president.rules import PRESETS
from president.server.interfaces import HOST
from president.storage.kept_files import read_kept_match
from tests.support.in_process import GUEST, MemoryTerminal, hosted


async def play_until(session, reached):
    while True:
        await session.until(lambda: session.playing.must_act or reached())
        if reached():
            return
        session.playing.play(session.table.turn.legal[0])


async def test_after_a_cut_the_log_has_what_was_missed(tmp_path):
    async with hosted(tmp_path, grace=0.0) as home:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana", HOST)
        network = asyncio.Event()

        async def dial():
            await network.wait()
            return await home.hosting.connect(GUEST)

        network.set()
        ben = await home.show(MemoryTerminal(plain=True), await Client.open(dial, "Ben"))
        await ana.answers("start", "Your turn")
        await ben.expect("Your hand")
        network.clear()
        ben.session.client.drop_link()
        await play_until(ana.session, lambda: "Ben pl" in ana.text and ana.session.playing.must_act)
        network.set()
        await ben.expect("A bot played for you")
        plays = [re.findall(r" plays? (.*)", t.text.replace("bot plays", "")) for t in (ana, ben)]
        assert plays[0] == plays[1]


async def test_during_a_gift_every_screen_counts_the_cards_that_are_held(tmp_path):
    async with hosted(tmp_path, rules=PRESETS["english"], seats=3) as home:
        sessions = [await home.session(MemoryTerminal(), name) for name in "ABC"]
        home.faces += [asyncio.create_task(session.follow()) for session in sessions]
        await sessions[0].client.start()
        await asyncio.gather(*(play_until(s, lambda s=s: s.table.round == 2) for s in sessions))
        giver = next(s for s in sessions if s.table.roles[s.table.seat] == "president")
        await giver.until(lambda: giver.playing.must_act)
        for session in sessions:
            await session.until(lambda s=session: s.table.counts == giver.table.counts)
        assert giver.table.turn.kind == "give" and sorted(giver.table.counts)[0] <= 16
        assert [len(s.table.hand) for s in sessions] == giver.table.counts
        back = await home.session(MemoryTerminal(), "", token=sessions[1].client.welcome.token)
        assert back.table.counts == giver.table.counts


async def test_rounds_are_kept_as_they_end_and_an_edited_file_is_left_alone(tmp_path):
    async with hosted(tmp_path, start_at=1) as home:
        ana = await home.seat(MemoryTerminal(tmp_path, plain=True), "Bot Marley", HOST)
        table = ana.session.table
        await play_until(ana.session, lambda: table.round == 3)
        (file,) = tmp_path.glob("matches/*")
        assert len(read_kept_match(file).rounds) == 2
        file.write_text(edited := file.read_text("utf-8") + "# what a night\n", "utf-8")
        await play_until(ana.session, lambda: table.round == 4)
        assert file.read_text("utf-8") == edited
        assert len(read_kept_match(ana.session.keeper.path).rounds) == 3


async def test_rounds_are_said_to_be_saved_only_if_a_file_has_them(tmp_path):
    (full := tmp_path / "full").mkdir()
    (full / "matches").touch()
    async with hosted(tmp_path / "host", start_at=3) as home:
        folders = {"Ana": tmp_path / "ana", "Ben": full, "Sam": None}
        sessions = [await home.session(MemoryTerminal(f), name) for name, f in folders.items()]
        home.faces += [asyncio.create_task(session.follow()) for session in sessions]
        await asyncio.gather(*(play_until(s, lambda s=s: s.keeper.record) for s in sessions))
        assert [session.keeper.is_saved for session in sessions] == [True, False, False]
