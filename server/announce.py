"""How friends find this server: its LAN addresses, and their announcement over mDNS."""

import asyncio
import ipaddress
import logging

import ifaddr

from president.protocol.address import SERVER_ID_KEY, SERVICE_TYPE, Address

log = logging.getLogger(__name__)

_RECHECK_SECONDS = 3.0
_VIRTUAL_PREFIXES = (
    *("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "podman", "cni"),
    *("tun", "tap", "utun", "wg", "zt", "ppp", "ipsec", "nordlynx", "bridge"),
)
_VIRTUAL_WORDS = ("virtual", "vpn", "tailscale", "wireguard", "zerotier", "hyper-v", "vmware")


def _unlikelihood(interface: str, address: str, prefix: int) -> tuple[bool, ...]:
    name, ip = interface.lower(), ipaddress.ip_address(address)
    virtual = name.startswith(_VIRTUAL_PREFIXES) or any(word in name for word in _VIRTUAL_WORDS)
    return (virtual or prefix > 30, ip.is_link_local, not ip.is_private, ip.packed[0] != 192)


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses but loopback: the LAN's first, containers and VPNs last."""
    found = [
        (_unlikelihood(adapter.nice_name, ip.ip, ip.network_prefix), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith("127.")
    ]
    return [address for _, address in sorted(found)]


def reachable_at(bound: Address) -> list[Address]:
    """Where a server bound to this address can be reached, best first."""
    if not ipaddress.ip_address(bound.host).is_unspecified:
        return [bound]
    return [Address(host, bound.port) for host in lan_addresses()]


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
            await _until_changed(bound, addresses)


async def _until_changed(bound: Address, addresses: list[Address]) -> None:
    while reachable_at(bound) == addresses:
        await asyncio.sleep(_RECHECK_SECONDS)


async def _announce_while_unchanged(
    server_id: str, bound: Address, addresses: list[Address]
) -> None:
    from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

    if not addresses:
        await _until_changed(bound, addresses)
        return
    info = AsyncServiceInfo(
        SERVICE_TYPE,
        f"president-{server_id}.{SERVICE_TYPE}",
        port=bound.port,
        parsed_addresses=[address.host for address in addresses],
        properties={SERVER_ID_KEY: server_id},
        server=f"president-{server_id}.local.",
    )
    async with AsyncZeroconf() as zeroconf:
        await (await zeroconf.async_register_service(info, allow_name_change=True))
        await _until_changed(bound, addresses)
