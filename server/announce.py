"""How friends find this server: its LAN addresses, and their announcement over mDNS."""

import asyncio
import ipaddress
import logging
from collections.abc import AsyncIterator

from president.protocol.address import SERVER_ID_KEY, SERVICE_TYPE, Address

log = logging.getLogger(__name__)

# A new address then takes about two seconds to announce, and a guest's search lasts four.
_RECHECK_SECONDS = 1.0
# A client dials no more than this many, and mDNS does not keep their order.
_MOST_ANNOUNCED = 8
_VIRTUAL_PREFIXES = (
    *("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "podman", "cni"),
    *("tun", "tap", "utun", "wg", "zt", "ppp", "ipsec", "nordlynx", "bridge"),
)
_VIRTUAL_WORDS = ("virtual", "vpn", "tailscale", "wireguard", "zerotier", "hyper-v", "vmware")


def _unlikelihood(interface: str, address: str, prefix: int) -> tuple[bool, ...]:
    name, ip = interface.lower(), ipaddress.ip_address(address)
    virtual = name.startswith(_VIRTUAL_PREFIXES) or any(word in name for word in _VIRTUAL_WORDS)
    return (virtual or prefix > 30, ip.is_link_local, not ip.is_private, ip.packed[0] != 192)


def _live_addresses() -> set[str]:
    """The addresses of the adapters that are up. ifaddr also lists those that are down."""
    import psutil  # slow to import, and only a server on the LAN needs it

    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    by_adapter = psutil.net_if_addrs().items()
    # Linux names a second address of eth0 "eth0:1", which has no state of its own.
    return {
        ip.address
        for name, ips in by_adapter
        if {name, name.partition(":")[0]} & is_up
        for ip in ips
    }


def lan_addresses() -> list[str]:
    """This machine's working IPv4 addresses: the LAN's first, containers and VPNs last."""
    import ifaddr  # likewise

    live = _live_addresses()
    found = [
        (_unlikelihood(adapter.nice_name, ip.ip, ip.network_prefix), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and ip.ip in live and not ip.ip.startswith("127.")
    ]
    return [address for _, address in sorted(found)]


def reachable_at(bound: Address) -> list[Address]:
    """Where a server bound to this address can be reached now, best first."""
    ip = ipaddress.ip_address(bound.host)
    if ip.is_unspecified:
        return [Address(host, bound.port) for host in lan_addresses()]
    return [bound] if ip.is_loopback or ip.version == 6 or bound.host in _live_addresses() else []


async def changes_of_address(
    bound: Address, addresses: list[Address]
) -> AsyncIterator[list[Address]]:
    """The addresses, each time that they change, as when a laptop changes networks."""
    while True:
        await asyncio.sleep(_RECHECK_SECONDS)
        now = await asyncio.to_thread(reachable_at, bound)  # some systems list adapters slowly
        if now != addresses:
            yield (addresses := now)


async def announce(server_id: str, bound: Address) -> None:
    """Announce until cancelled, and afresh whenever this machine's addresses change."""
    if ipaddress.ip_address(bound.host).is_loopback:
        return
    # Importing zeroconf is slow enough to be felt at start-up.
    await asyncio.to_thread(__import__, "zeroconf.asyncio")
    from zeroconf import Error

    while True:
        addresses = reachable_at(bound)
        try:
            await _announce_while_unchanged(server_id, bound, addresses)
        except (OSError, Error) as error:
            log.warning(
                "Cannot announce the game (%r). Friends can still join by address.",
                error,
                extra={"code": "cannot_announce"},
            )
            await anext(changes_of_address(bound, addresses))


async def _announce_while_unchanged(
    server_id: str, bound: Address, addresses: list[Address]
) -> None:
    from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

    if not addresses:
        await anext(changes_of_address(bound, addresses))
        return
    info = AsyncServiceInfo(
        SERVICE_TYPE,
        f"president-{server_id}.{SERVICE_TYPE}",
        port=bound.port,
        parsed_addresses=[address.host for address in addresses[:_MOST_ANNOUNCED]],
        properties={SERVER_ID_KEY: server_id},
        server=f"president-{server_id}.local.",
    )
    async with AsyncZeroconf() as zeroconf:
        await (await zeroconf.async_register_service(info, allow_name_change=True))
        await anext(changes_of_address(bound, addresses))
