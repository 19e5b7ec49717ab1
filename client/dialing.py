"""Opens TCP connections to a host that may have several addresses, or a new one."""

import asyncio
import ipaddress
import socket
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress

from president.protocol.address import Address

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

CONNECT_WITHIN = 4.0
# The system resends a lost SYN after 1 s, then 3 s: a fresh attempt finds the network sooner.
_FRESH_ATTEMPT_EVERY = 0.5
_MAX_ADDRESSES = 8


def backoff() -> Iterator[float]:
    """Waits between attempts, sized for a LAN, where the host is seldom gone for long."""
    yield from (0.05, 0.1, 0.2)
    while True:
        yield 0.4


def hang_up(writer: asyncio.StreamWriter) -> None:
    """Close, and discard what is unsent: a stale `hello` could replace our next connection."""
    with suppress(OSError):
        sock = writer.get_extra_info("socket")
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    writer.transport.abort()


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


class Dialer:
    """The addresses of one server."""

    def __init__(self, addresses: Iterable[Address], *, use_mdns: bool = True) -> None:
        self.addresses = list(addresses)[:_MAX_ADDRESSES]  # the last that worked comes first
        self._use_mdns = use_mdns

    async def dial(self) -> Streams:
        """The first connection that any address accepts, or OSError."""
        attempts: dict[asyncio.Task[Streams], Address] = {}
        winner = None
        try:
            async with asyncio.timeout(CONNECT_WITHIN):
                while winner is None:
                    for address in self.addresses:
                        attempts[asyncio.create_task(_open(address))] = address
                    winner = await _first_success(list(attempts), _FRESH_ATTEMPT_EVERY)
            self.prefer([attempts.pop(winner)])
            return winner.result()
        finally:
            for attempt in attempts:
                attempt.cancel()
                attempt.add_done_callback(_discard)

    def prefer(self, addresses: Iterable[Address]) -> None:
        self.addresses = list(dict.fromkeys([*addresses, *self.addresses]))[:_MAX_ADDRESSES]

    @property
    def may_use_mdns(self) -> bool:
        return self._use_mdns and not all(is_loopback(a.host) for a in self.addresses)


async def _open(address: Address) -> Streams:
    # A name may stand for both families. Left to asyncio, a dead IPv6 route would hold up IPv4,
    # and two refusals would become one error of no particular kind.
    if ":" in address.host:
        return await asyncio.open_connection(*address)
    try:
        return await asyncio.open_connection(*address, family=socket.AF_INET)
    except OSError:
        if not address.host.replace(".", "").isdigit():
            with suppress(OSError):
                return await asyncio.open_connection(*address, family=socket.AF_INET6)
        raise


async def _first_success(
    attempts: list[asyncio.Task[Streams]], patience: float
) -> asyncio.Task[Streams] | None:
    """None if some are still trying after `patience`. If all have failed, the last one's error."""
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            while not any(task.done() and not task.exception() for task in attempts):
                pending = [task for task in attempts if not task.done()]
                if not pending:
                    break
                await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
    for task in attempts:
        if task.done() and not task.exception():
            return task
    if all(task.done() for task in attempts):
        attempts[-1].result()
    return None


def _discard(attempt: asyncio.Task[Streams]) -> None:
    if not attempt.cancelled() and not attempt.exception():
        attempt.result()[1].transport.abort()
