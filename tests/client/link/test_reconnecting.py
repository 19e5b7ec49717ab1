"""The real client and the real server, over sockets."""

import asyncio
import shutil
import socket
import sys

import pytest

from president.client.client import connect
from president.client.link import dialing
from president.client.link import reconnecting as link
from president.client.link.connection import Connection, ConnectionEnded
from president.client.link.discovery import probe
from president.client.link.reconnecting import Disconnected, Reconnected
from president.events import Played
from president.protocol import messages as m
from president.protocol.address import Address
from president.protocol.wire import encode
from tests.support.raw import PATIENCE


async def until(client, kind, heard=None):
    async with asyncio.timeout(PATIENCE):
        async for message in client:
            if heard is not None:
                heard.append(message)
            if isinstance(message, kind):
                return message
    raise AssertionError("the client is closed")


async def ending(awaitable):
    with pytest.raises(ConnectionEnded) as caught:
        await awaitable
    return caught.value.code


async def alone_at_turn(home, via=None, **options):
    ana = await home.client(via=via, **options)
    await ana.join()
    await ana.start()
    return ana, await until(ana, m.Turn)


def my_moves(client):
    history = client.table.history
    return [e.cards for e in history if isinstance(e, Played) and e.seat == client.table.seat]


async def test_a_half_open_link_is_noticed_and_the_turn_comes_back(home):
    await home.host()
    proxy = await home.proxy()
    ana, turn = await alone_at_turn(home, proxy)
    proxy.deaden("up", "down")
    heard = []
    assert await until(ana, m.Turn, heard) == turn
    kinds = [type(message) for message in heard if not isinstance(message, m.Checkpoint)]
    assert kinds == [Disconnected, Reconnected, m.Welcome, m.State, m.Turn]
    assert tuple(ana.table.hand) == turn.hand


@pytest.mark.parametrize("lost", [("up", "down"), ("down",)], ids=["the move", "its echo"])
async def test_a_move_sent_as_the_link_died_is_applied_once(home, lost):
    await home.host()
    proxy = await home.proxy()
    ana, turn = await alone_at_turn(home, proxy)
    proxy.deaden(*lost)
    await ana.play(turn.legal[0])
    assert (await until(ana, m.Turn | m.Error)).id != turn.id
    assert my_moves(ana) == [turn.legal[0]] and not ana.answered


async def test_a_move_made_unseen_is_no_longer_awaited(home):
    await home.host(seats=3, turn_time=0.0)
    proxy = await home.proxy()
    players = [await home.client(name, via=proxy) for name in ("Ana", "Bea", "Cyd")]
    for player in players:
        await player.join()
    await players[0].start()
    mover = players[(await until(players[0], m.Acting)).seat]
    turn = await until(mover, m.Turn)
    proxy.deaden("down")
    await mover.play(turn.legal[0])
    await until(mover, m.State)
    assert my_moves(mover) == [turn.legal[0]] and not mover.answered


async def test_guests_are_told_when_the_host_quits_and_slip_back_in(home):
    await home.host("secret")
    ana, turn = await alone_at_turn(home, password="secret")
    watcher = await home.client("Wes", password="secret")
    await watcher.join(watch=True)
    waiting = await home.client("Bea", password="secret")
    await waiting.join("other")
    await home.stop()
    assert await until(ana, m.Notice) == m.Notice("closing")
    await until(ana, Disconnected)
    await home.host("secret")
    assert await until(ana, m.Turn) == turn
    for client, place in ((watcher, ("salon", None)), (waiting, ("other", 0))):
        await until(client, Reconnected)
        state = await until(client, m.State)
        assert (state.table, state.seat) == place


async def test_a_replaced_client_does_not_fight_for_the_seat(home):
    await home.host()
    ana, turn = await alone_at_turn(home)
    again = await home.client(token=ana.welcome.token)
    assert (await again.join()).hand == turn.hand
    assert await ending(until(ana, Reconnected)) == "replaced"


async def test_another_game_on_the_same_computer_ends_a_script_that_has_finished_no_round(
    home, tmp_path
):
    await home.host()
    async with await connect(str(home.address)) as script:
        await script.join()
        await home.stop()
        shutil.rmtree(tmp_path / "data" / "journals")
        await home.host()
        assert await ending(until(script, Reconnected)) == "unknown_token"


async def test_a_player_removed_while_away_learns_it(home):
    await home.host(door="open")
    proxy = await home.proxy()
    ana, _ = await alone_at_turn(home)
    bea = await home.client("Bea", via=proxy)
    await bea.join()
    proxy.deaden("up", "down")
    ana.send(m.Remove("Bea"))
    assert await ending(until(bea, m.MatchOver)) == "seat_lost"


async def test_a_client_gives_up_when_told_to(home):
    await home.host()
    ana, _ = await alone_at_turn(home, give_up_after=0.2)
    await home.stop()
    assert await ending(until(ana, Reconnected)) == "unreachable"


async def test_leave_arrives_though_messages_are_unread(home):
    await home.host()
    ana, _ = await alone_at_turn(home)
    for _ in range(50):
        ana.send(m.Sync())
    await ana.leave()
    assert (await home.client(token=ana.welcome.token)).welcome.table is None


async def test_a_ping_that_crosses_our_goodbye_is_harmless():
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.sendall(encode(m.Welcome(1, "Ana", "token", None)))

        async def locate():
            return link.Destination(Connection(await asyncio.open_connection(sock=ours)))

        line = link.Reconnector(locate, m.Hello((1,), "Ana"), None, None)
        await line.open()
        theirs.sendall(encode(m.Ping()))
        theirs.shutdown(socket.SHUT_WR)
        await line.close()
        assert theirs.recv(1000) == encode(m.Hello((1,), "Ana"))


@pytest.fixture
def closed_port():
    """Bound, so that no other test takes it, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        if sys.platform == "darwin":
            held.close()  # there, such a port would stay silent instead of refusing
        yield port


async def test_a_name_with_both_families_is_refused_plainly(closed_port, monkeypatch):
    resolve = socket.getaddrinfo

    def on_loopback(host, port, family=0, *rest, **options):
        hosts = {socket.AF_INET: ["127.0.0.1"], socket.AF_INET6: ["::1"]}
        numbers = hosts.get(family, ["::1", "127.0.0.1"])
        return [found for n in numbers for found in resolve(n, port, type=socket.SOCK_STREAM)]

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)
    assert await ending(connect(f"localhost:{closed_port}")) == "refused"


async def test_the_address_that_answers_is_found(home, closed_port):
    await home.host()
    connection = await dialing.connect([Address("127.0.0.1", closed_port), home.address])
    connection.close()
    assert connection.address == home.address


async def test_only_a_live_server_of_ours_is_listed(home, closed_port):
    await home.host()
    await (await home.client()).join("Cave")
    (table,) = (await probe([home.address])).info.tables
    assert (table.name, table.players) == ("Cave", ("Ana",))
    assert await probe([Address("127.0.0.1", closed_port)]) is None

    def greet_as_ssh(_, writer):
        writer.write(b"SSH-2.0-Something\r\n")
        writer.close()

    async with await asyncio.start_server(greet_as_ssh, "127.0.0.1", 0) as other:
        assert await probe([Address(*other.sockets[0].getsockname())]) is None


async def test_a_script_may_play_one_of_its_views_moves(home):
    await home.host()
    ana, turn = await alone_at_turn(home)
    await ana.play(ana.view.moves[0])
    assert await until(ana, Played) == Played(0, turn.legal[0])
