"""Finds games on the LAN. mDNS gives addresses; only a server that answers a probe is listed."""

import asyncio
import ipaddress
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing, suppress
from typing import Any, NamedTuple

from msgspec import structs

from president.client.link.connection import Connection, ConnectionEnded
from president.client.link.dialing import connect
from president.protocol import limits
from president.protocol.address import SERVICE_TYPE, Address
from president.protocol.messages import Probe, TableInfo, Tables
from president.protocol.text import clean
from president.system.tasks import all_of

_PROBE_WITHIN = 2.0
_REFRESH_EVERY = 1.0
# A browser asks less and less often, and is deaf to interfaces that appear after it starts.
_RESTART_EVERY = 4.0
_MAX_HOSTS = 32


class Host(NamedTuple):
    """A server that answered a probe. One that is too old to speak TLS lists nothing."""

    address: Address
    info: Tables

    @property
    def is_too_old(self) -> bool:
        return not self.info.versions


async def ask_tables(connection: Connection, question: Probe) -> Tables:
    """A server's answer to a probe, with its text cleaned; or OSError or `ConnectionEnded`."""
    connection.send(question)
    answer = await connection.receive()
    if not isinstance(answer, Tables):
        raise ConnectionResetError("The server did not list its tables.")
    return _cleaned(answer)


async def probe(addresses: Iterable[Address]) -> Host | None:
    """What the server at any of these addresses is hosting."""
    addresses = list(addresses)
    try:
        async with asyncio.timeout(_PROBE_WITHIN):
            connection = await connect(addresses)
            try:
                return Host(
                    connection.address or addresses[0], await ask_tables(connection, Probe())
                )
            finally:
                connection.close()
    except ConnectionEnded as error:
        if error.code == "old_host":
            return Host(addresses[0], Tables(str(addresses[0]), (), False, ()))
    except OSError:
        pass
    return None


def _cleaned(info: Tables) -> Tables:
    tables = tuple(
        structs.replace(
            table,
            name=clean(table.name, limits.TABLE_NAME_CHARS),
            players=tuple(clean(name, limits.NAME_CHARS) for name in table.players[:12]),
        )
        for table in info.tables[: limits.LISTED_TABLES]
    )
    return structs.replace(info, tables=tables)


def _nearest_first(hosts: list[str]) -> list[str]:
    """Hosts on our networks come first, and our own addresses last.

    A container bridge has the same address on every computer.
    """
    import ifaddr  # slow to import, and only mDNS needs it

    ips = (ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str))
    ours = [ipaddress.IPv4Interface(f"{ip.ip}/{ip.network_prefix}") for ip in ips]

    def distance(host: str) -> tuple[bool, bool]:
        address = ipaddress.ip_address(host)
        is_our_own = any(address == own.ip for own in ours)
        is_on_our_network = any(address in own.network for own in ours)
        return is_our_own, not is_on_our_network

    return sorted(hosts, key=distance)


async def watch_lan() -> AsyncGenerator[list[Host]]:
    """The live hosts, again about every second. Where mDNS cannot run, there are none."""
    await asyncio.to_thread(__import__, "zeroconf.asyncio")
    from zeroconf import Error

    known: dict[str, list[Address]] = {}
    while True:
        try:
            async with aclosing(_browse(known)) as listings:
                async for hosts in listings:
                    yield hosts
        except (OSError, RuntimeError, Error):
            yield []
            await asyncio.sleep(_RESTART_EVERY)


async def _browse(known: dict[str, list[Address]]) -> AsyncGenerator[list[Host]]:
    from zeroconf import BadTypeInNameException
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

    names = set(known)
    news = asyncio.Event()

    def heard(name: str, **_: Any) -> None:
        if len(names) < _MAX_HOSTS and name.endswith(SERVICE_TYPE):
            names.add(name)
            news.set()

    async def look_up(name: str) -> Host | None:
        try:
            info = AsyncServiceInfo(SERVICE_TYPE, name)
        except BadTypeInNameException:
            return None  # one odd announcement must not hide the others
        if await info.async_request(mdns.zeroconf, 700) and info.port:
            hosts = _nearest_first(info.parsed_scoped_addresses())
            known[name] = [Address(host, info.port) for host in hosts]
        host = await probe(known[name]) if known.get(name) else None
        if host is None:
            known.pop(name, None)
        return host

    clock = asyncio.get_running_loop().time
    restart_at = clock() + _RESTART_EVERY
    async with AsyncZeroconf() as mdns, AsyncServiceBrowser(mdns.zeroconf, SERVICE_TYPE, [heard]):
        while clock() < restart_at:
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), _REFRESH_EVERY)
            news.clear()
            hosts = await all_of(*map(look_up, sorted(names)))
            yield list({host.info.server: host for host in hosts if host}.values())


async def find_hosts(patience: float = 4.0) -> list[Host]:
    """The live hosts, as soon as the list has settled, or none after `patience` seconds."""
    found: list[Host] = []
    with suppress(TimeoutError):
        async with asyncio.timeout(patience), aclosing(watch_lan()) as listings:
            async for hosts in listings:
                has_settled = bool(found) and len(hosts) == len(found)
                found = hosts
                if has_settled:
                    break
    return found


def tables_of(hosts: Sequence[Host]) -> list[tuple[Host, TableInfo]]:
    return [(host, table) for host in hosts for table in host.info.tables]
