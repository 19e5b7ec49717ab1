"""A server of a later version, whose rules this one does not all know."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from president.client.client import Client
from president.client.connection import ConnectionEnded
from president.client.dialing import Dialer
from president.client.discovery import probe
from president.client.ui.faces import play_at_table
from president.client.ui.session import TableSession
from president.client.ui.words import Words
from president.protocol.address import Address
from tests.support.in_process import MemoryTerminal
from tests.support.raw import frame, split_frames

HAND = ["3C", "4C", "5C", "9D"]


@asynccontextmanager
async def later_server(rules):
    plays = asyncio.Queue()
    table = {"name": "salon", "phase": "playing", "players": [], "people": 1, "seats": 3}
    state = {"table": "salon", "seat": 0, "phase": "playing", "round": 1, "rules": rules, "top": []}
    state["players"] = [{"name": name, "cards": 4, "role": None, "score": 0} for name in "ABC"]
    dealt = {"type": "dealt", "round": 1, "leader": 0, "hand": HAND, "counts": [4] * 3}
    turn = {"id": 1, "kind": "play", "hand": HAND, "top": [], "counts": [4] * 3, "seconds": None}
    listing = {"server": "", "versions": [1], "locked": False, "tables": [table | {"rules": rules}]}
    answers = {
        "probe": [listing | {"type": "tables"}],
        "hello": [{"type": "welcome", "version": 1, "name": "A", "token": "t", "table": None}],
        "ping": [{"type": "pong"}],
        "join": [
            state | {"type": "state", "hand": HAND, "history": [dealt]},
            turn | {"type": "turn", "legal": [HAND[:3], ["9D"]]},
        ],
    }

    async def serve(reader, writer):
        try:
            while data := await reader.read(4096):
                for message in split_frames(data)[0]:
                    writer.writelines(map(frame, answers.get(message["type"], [])))
                    if message["type"] == "play":
                        plays.put_nowait(message["cards"])
        except ConnectionError:
            pass
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    yield Address(*server.sockets[0].getsockname()), plays
    server.close()


@pytest.mark.parametrize(("plain", "keys"), [(True, "3 4 5"), (False, "3 4 5\r")])
async def test_a_play_that_the_server_lists_is_trusted(plain, keys):
    async with (
        later_server({"runs": True}) as (address, plays),
        await Client.open(Dialer([address]), "A") as client,
    ):
        await client.join()
        terminal = MemoryTerminal(plain=plain)
        playing = asyncio.create_task(play_at_table(TableSession(client, terminal)))
        await terminal.expect("Your turn")
        await terminal.answers("h", "Hint: ")
        terminal.type(keys)
        assert await asyncio.wait_for(plays.get(), 60) == HAND[:3]
        playing.cancel()
        await playing


async def test_an_unknown_value_of_a_rule_is_listed_and_says_to_update():
    async with later_server({"equal": "doubles"}) as (address, _):
        assert (await probe([address])).info.tables[0].name == "salon"
        async with await Client.open(Dialer([address]), "A") as client:
            with pytest.raises(ConnectionEnded) as ended:
                await client.join()
    assert "Update whichever" in Words("en").why_it_ended(ended.value)
