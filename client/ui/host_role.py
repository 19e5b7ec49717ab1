"""What a host is told, to pass on to their friends."""

from collections.abc import Callable
from dataclasses import dataclass

from president.client.ui.words import Words
from president.protocol.address import parse_address


@dataclass
class HostRole:
    """What the host alone is told: where friends can join, and whether other tables are in use."""

    addresses: list[str]
    has_other_tables: Callable[[], bool]
    on_change: Callable[[], None] = lambda: None
    ssh_fingerprint: str | None = None  # None where SSH is off
    has_password: bool = False

    def invitation(self, words: Words) -> list[str]:
        """What friends type, the easiest first."""
        if not self.addresses:
            return [words("room.no_network")]
        host, port = parse_address(self.addresses[0])
        lines = [words("invite.ssh", host=host, port=port)] * bool(self.ssh_fingerprint)
        key = "invite.or_join" if lines else "room.invite"
        lines.append(words(key, address=self.addresses[0]))
        return lines + [words("invite.password")] * self.has_password

    def details(self, words: Words) -> list[str]:
        """The rest of what a host may have to tell their friends."""
        lines = [words("room.also", addresses=", ".join(self.addresses[1:]))] * (
            len(self.addresses) > 1
        )
        if self.ssh_fingerprint and self.addresses:
            host, port = parse_address(self.addresses[0])
            lines.append(words("invite.first_time", fingerprint=self.ssh_fingerprint))
            lines.append(words("invite.changed_key", host=host, port=port))
        return lines
