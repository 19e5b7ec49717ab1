"""What a host is told, to pass on to their friends."""

import ipaddress
from collections.abc import Container
from typing import Protocol

from msgspec import Struct

from president.client.ui.words import Words
from president.client.ui.words.texts import platform_name
from president.protocol.address import Address

# WSL 2 sits behind its own address translation, in this range, unless it is told to mirror.
_BEHIND_WINDOWS = ipaddress.ip_network("172.16.0.0/12")


class Invitation(Struct, frozen=True):
    """Where friends can join, the best address first, and how."""

    addresses: tuple[Address, ...] = ()
    fingerprint: str = ""
    answers_ssh: bool = False
    has_password: bool = False
    stranded_guests: tuple[str, ...] = ()  # they played by ssh at the last host, which is gone

    def lines(self, words: Words) -> list[str]:
        """What friends type, the easiest first."""
        if not self.addresses:
            return [words("room.no_network")]
        best = self.addresses[0]
        lines = [words("room.invite", address=best.short)]
        if self.answers_ssh:
            by_ssh = words("invite.ssh", host=best.host, port=best.port)
            lines = [by_ssh, words("invite.or_join", address=best.short)]
        if self.has_password:
            lines.append(words("invite.password"))
        return lines

    def details(self, words: Words) -> list[str]:
        """The rest of what a host may have to tell their friends."""
        lines = []
        if others := ", ".join(address.short for address in self.addresses[1:]):
            lines.append(words("room.also", addresses=others))
        if self.answers_ssh and self.addresses:
            host, port = self.addresses[0]
            lines.append(words("invite.first_time", fingerprint=self.fingerprint))
            lines.append(words("invite.changed_key", host=host, port=port))
        elif self.fingerprint and self.has_password:
            lines.append(words("invite.key", fingerprint=self.fingerprint))
        return lines

    def to_pass_on(self, words: Words, missing: Container[str]) -> str | None:
        """What to tell those of the stranded guests who are still missing, if any are."""
        names = [name for name in self.stranded_guests if name in missing]
        if not (names and self.answers_ssh and self.addresses):
            return None
        host, port = self.addresses[0]
        return words("ssh.pass_on", names=", ".join(names), host=host, port=port)

    def advice(self, words: Words) -> str | None:
        """A warning, if nobody can reach the address shown."""
        is_wsl = platform_name() == "wsl" and bool(self.addresses)
        if is_wsl and ipaddress.ip_address(self.addresses[0].host) in _BEHIND_WINDOWS:
            return words("advice.wsl_host")
        return None


class OwnServer(Protocol):
    """What a host's table needs of the server that they run."""

    invitation: Invitation

    def has_other_tables(self) -> bool: ...

    def set_password(self, password: str) -> None: ...
