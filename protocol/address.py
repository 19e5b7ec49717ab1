"""Addresses as people type them, and the record that announces one over mDNS."""

import ipaddress
import re
from typing import NamedTuple

from president.protocol.limits import DEFAULT_PORT

SERVICE_TYPE = "_president._tcp.local."
# The TXT record holds only this key, the server's id. Tables are read over TCP with `probe`,
# which also proves that the entry is not left over from a crash.
SERVER_ID_KEY = "id"

_HOST_NAME = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?")


class Address(NamedTuple):
    """Where a server listens."""

    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def short(self) -> str:
        """The least that a guest has to type."""
        return self.host if self.port == DEFAULT_PORT else str(self)


def parse_address(text: str) -> Address:
    """`host`, `host:port`, `[v6]:port` or a bare IPv6 address; otherwise ValueError."""
    text = text.strip().removeprefix("tcp://").rstrip("/")
    if bracketed := re.fullmatch(r"\[(.+)\](?::(.*))?", text):
        host, port = bracketed.groups()
        ipaddress.IPv6Address(host)
    elif text.count(":") > 1:
        host, port = str(ipaddress.IPv6Address(text)), None
    else:
        host, colon, digits = (part.strip() for part in text.partition(":"))
        port = digits if colon else None
        if not _HOST_NAME.fullmatch(host):
            raise ValueError(f"{host!r} is not a host name")
        host.encode("idna")
        if re.fullmatch(r"[\d.]+", host):
            # The resolver would read 192.168.1 or 7531 as some other machine's address.
            ipaddress.IPv4Address(host)
    if port is None:
        return Address(host)
    if not (port.isascii() and port.isdigit() and 0 < int(port) < 65536):
        raise ValueError(f"{port!r} is not a port")
    return Address(host, int(port))
