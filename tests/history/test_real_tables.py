"""What a guest's history says after a real table has gone on without them."""

import asyncio
import shutil
import time
from contextlib import asynccontextmanager

import pytest

from president.client.client import Client
from president.history.archive import Archive
from president.protocol import messages as m
from president.server.interfaces import HOST
from tests.support.in_process import GUEST, MemoryTerminal, hosted
from tests.support.raw import PATIENCE


async def play(*sessions, until):
    async def one(session):
        while True:
            await session.until(lambda: session.playing.must_act)
            session.playing.play(session.table.turn.legal[0])

    tasks = [asyncio.create_task(one(session)) for session in sessions]
    try:
        async with asyncio.timeout(PATIENCE):
            await sessions[0].until(until)
    finally:
        for task in tasks:
            task.cancel()


async def told(folder):
    reading = await Archive(folder).read()
    assert not reading.problems
    return [(match.length, match.missing_rounds, match.winners) for match in reading.matches]


@asynccontextmanager
async def ben_is_cut_off(folder, after_round):
    """Ana ends a match of three rounds without Ben, whose network can then be set up again."""
    async with hosted(folder / "Ana", grace=0.0, rounds=3, seats=3) as home:
        network = asyncio.Event()

        async def dial():
            await network.wait()
            return await home.hosting.connect(GUEST)

        network.set()
        ana = (await home.seat(MemoryTerminal(folder / "Ana", plain=True), "Ana", HOST)).session
        terminal = MemoryTerminal(folder / "Ben", plain=True)
        ben = (await home.show(terminal, await Client.open(dial, "Ben"))).session
        ana.request(m.Start())
        await play(ben, ana, until=lambda: ben.table.round > after_round)
        network.clear()
        ben.client.drop_link()
        await play(ana, until=lambda: ana.table.phase == "over")
        yield home, ana, ben, network


async def rematch(ana):
    ana.request(m.Start())
    await ana.until(lambda: ana.table.evening.match.number == 2)


async def has_the_end(session, folder):
    async with asyncio.timeout(PATIENCE):
        await session.until(
            lambda: (
                any("\nended 3" in f.read_text("utf-8") for f in folder.glob("matches/*"))
                and not session.keeper.is_behind
            )
        )


@pytest.mark.parametrize("after_round", [0, 1])
@pytest.mark.parametrize("is_rematch_on", [False, True])
async def test_a_guest_who_comes_back_gets_the_rounds_and_the_end(
    tmp_path, after_round, is_rematch_on
):
    async with ben_is_cut_off(tmp_path, after_round) as (_, ana, ben, network):
        assert await told(tmp_path / "Ben") == [(1, 0, [])] * after_round
        if is_rematch_on:
            await rematch(ana)
        network.set()
        await has_the_end(ben, tmp_path / "Ben")
        ((length, missing, winners),) = await told(tmp_path / "Ben")
        assert (length, missing) == (3, 0) and winners
        assert await told(tmp_path / "Ana") == [(3, 0, winners)]
        assert len(list(tmp_path.glob("Ben/matches/*"))) == 1


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
@pytest.mark.parametrize("is_renamed", [False, True])
async def test_a_guest_who_starts_again_in_another_time_zone_has_one_match(tmp_path, is_renamed):
    async with ben_is_cut_off(tmp_path, 1) as (home, ana, ben, _):
        await rematch(ana)
        (file,) = tmp_path.glob("Ben/matches/*")
        if is_renamed:
            shutil.move(file, file.with_name("Friday.txt"))
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("TZ", "Pacific/Kiritimati")
                time.tzset()
                terminal = MemoryTerminal(tmp_path / "Ben", plain=True)
                await home.seat(terminal, "Ben", token=ben.client.welcome.token)
                await has_the_end(terminal.session, tmp_path / "Ben")
                assert await told(tmp_path / "Ben") == await told(tmp_path / "Ana")
        finally:
            time.tzset()
        assert len(list(tmp_path.glob("Ben/matches/*"))) == 1


async def test_an_earlier_match_is_only_for_those_who_played_it(tmp_path):
    async with ben_is_cut_off(tmp_path, 0) as (home, ana, _, _):
        await rematch(ana)
        cleo = await home.client("Cléo")
        home.clients.append(cleo)
        await cleo.join()
        cleo.send(m.GetRecord(0, match=1))
        answer = await anext(each async for each in cleo if isinstance(each, m.Error | m.Record))
        assert answer.code == "no_record"
