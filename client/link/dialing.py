"""Opens an encrypted connection to a host that may have several addresses."""

import asyncio
import ipaddress
import socket
from collections.abc import Iterable, Iterator

from president.client.link.connection import Connection, Streams
from president.protocol.address import Address

_Route = tuple[Address, socket.AddressFamily]

CONNECT_WITHIN = 4.0
_HANDSHAKE_WITHIN = 8.0  # it may have to wait for its turn
# The system resends a lost SYN after 1 s, then 3 s: a fresh attempt finds the network sooner.
_FRESH_ATTEMPT_EVERY = 0.5
_IPV4_HEAD_START = 0.25
_MAX_ADDRESSES = 8


def backoff() -> Iterator[float]:
    """Waits between attempts, sized for a LAN, where the host is seldom gone for long."""
    yield from (0.05, 0.1, 0.2)
    while True:
        yield 0.3


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


async def connect(addresses: Iterable[Address]) -> Connection:
    """A connection to the first address that accepts. It may raise OSError or `ConnectionEnded`."""
    connection = await _dial(list(addresses)[:_MAX_ADDRESSES])
    try:
        async with asyncio.timeout(_HANDSHAKE_WITHIN):
            await connection.shake_hands()
    except BaseException:
        connection.hang_up()
        raise
    return connection


async def _dial(addresses: list[Address]) -> Connection:
    attempts: dict[asyncio.Task[Streams], _Route] = {}
    winner = None
    try:
        async with asyncio.timeout(CONNECT_WITHIN):
            while winner is None:
                for route in _routes(addresses):
                    attempts[asyncio.create_task(_open(*route))] = route
                winner = await _first_success(attempts, _FRESH_ATTEMPT_EVERY)
        return Connection(winner.result(), attempts.pop(winner)[0])
    finally:
        for attempt in attempts:
            attempt.cancel()
            attempt.add_done_callback(_discard)


def _routes(addresses: list[Address]) -> Iterator[_Route]:
    # A name may stand for both families. Left to asyncio, a dead IPv6 route would hold up IPv4,
    # and two refusals would become one error of no particular kind.
    for address in addresses:
        if ":" not in address.host:
            yield address, socket.AF_INET
        if not address.host.replace(".", "").isdigit():
            yield address, socket.AF_INET6


async def _open(address: Address, family: socket.AddressFamily) -> Streams:
    if family == socket.AF_INET6 and ":" not in address.host:
        await asyncio.sleep(_IPV4_HEAD_START)
    return await asyncio.open_connection(*address, family=family)


async def _first_success(
    attempts: dict[asyncio.Task[Streams], _Route], patience: float
) -> asyncio.Task[Streams] | None:
    """The attempt that worked; None after `patience`; or an error once each route has failed.

    Later attempts are not waited for: Windows takes two seconds over each refusal.
    """
    deadline = asyncio.get_running_loop().time() + patience
    while True:
        errors: dict[_Route, BaseException] = {}
        for task in filter(asyncio.Task.done, attempts):
            if (error := task.exception()) is None:
                return task
            errors[attempts[task]] = error
        if errors.keys() == set(attempts.values()):
            raise min(errors.values(), key=_vagueness)
        pending = [task for task in attempts if not task.done()]
        try:
            async with asyncio.timeout_at(deadline):
                await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        except TimeoutError:
            return None


def _vagueness(error: BaseException) -> tuple[bool, bool]:
    """How little an error tells: a name unknown in one family may be known in the other."""
    return not isinstance(error, ConnectionRefusedError), isinstance(error, socket.gaierror)


def _discard(attempt: asyncio.Task[Streams]) -> None:
    if not attempt.cancelled() and not attempt.exception():
        attempt.result()[1].transport.abort()
