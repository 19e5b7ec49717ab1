"""All the tables and players of one server: tokens, names, and what is in memory."""

import hmac
import secrets
from collections import Counter
from collections.abc import Callable, Container
from itertools import count

from msgspec import UNSET, structs

from president.protocol import limits
from president.protocol.checkpoint import Member, Ranking, TableSettings
from president.protocol.messages import (
    CheckpointCopy,
    Error,
    Hello,
    Moved,
    Probe,
    TableInfo,
    Tables,
    Welcome,
    Whereabouts,
)
from president.protocol.succession import key_of, proof
from president.protocol.text import clean, is_renumbered, with_suffix
from president.server.game import Services
from president.server.handover import taken_over
from president.server.interfaces import Access, Link, Refusal
from president.server.journal import ssh_entry
from president.server.rate_limits import ChatLimits
from president.server.saved_matches import SavedMatch, Setup
from president.server.seats import Player
from president.server.snapshots import listing, whereabouts
from president.server.table import Table
from president.sheet import BOT_NAMES

_RESERVED_NAMES = {name.casefold() for name in BOT_NAMES}


def _numbered(name: str, limit: int, *taken: Container[str]) -> str:
    suffixes = (f" {number}" if number > 1 else "" for number in count(1))
    names = (with_suffix(name, suffix, limit) for suffix in suffixes)
    return next(name for name in names if not any(name.casefold() in used for used in taken))


class Lobby:
    """Admits players, and finds or opens their table."""

    def __init__(self, settings: TableSettings, services: Services) -> None:
        self.settings = settings
        self.services = services
        self.id = services.journal.secret("id")[:16]
        self._signing_key = services.journal.secret("signing").encode()
        self.tables: dict[str, Table] = {}
        # A player is known while connected or seated.
        self._players: dict[str, Player] = {}
        self._names: Counter[str] = Counter()  # a resumed match may bring a name a second time
        self.chats = ChatLimits()
        self.table_of: dict[Player, Table] = {}

    # Tokens are signed, so that one with no seat is recognised without being remembered.

    def _sign(self, nonce: str) -> str:
        return nonce + hmac.new(self._signing_key, nonce.encode(), "sha256").hexdigest()[:16]

    def _is_ours(self, token: str) -> bool:
        return hmac.compare_digest(self._sign(token[:-16]).encode(), token.encode())

    def local_token(self, slot: int) -> str:
        """The token of the host (slot 0) or one of their bot files, the same after a restart."""
        return self._sign(f"{self.services.journal.secret('local')}{slot}")

    def is_local(self, token: str) -> bool:
        secret = self.services.journal.noted("local")
        return bool(secret) and self._is_ours(token) and token.startswith(secret)

    # Saved matches

    def resume(self) -> None:
        """Bring back the matches that were in memory when the server stopped."""
        journal = self.services.journal
        for saved in journal.load_all(journal.with_status("playing")[: limits.MAX_TABLES]):
            self._restore(saved)

    def shelve(self) -> None:
        """The host wants a new match, and the old ones stay only as replays."""
        journal = self.services.journal
        for match_id in journal.with_status("playing", "abandoned"):
            journal.set_status(match_id, "shelved")
        journal.secret("local", renew=True)

    def take_over(self, copy: CheckpointCopy, *, planned: bool, at_once: bool) -> None:
        """Go on with another host's evening. Its holder has the first local token."""
        journal = self.services.journal
        checkpoint = taken_over(copy, key_of(self.local_token(0)), planned=planned)
        match_id, step = journal.new_match()
        saved = SavedMatch(
            match_id, "over" if copy.stage == "over" else "playing", Setup(checkpoint, step, step)
        )
        saved.rankings = [Ranking((), names) for names in copy.rankings]
        journal.save_match(match_id, saved.setup, over=saved.status == "over")
        journal.inherit_rankings(match_id, saved.rankings)
        keys = {member.key for member in checkpoint.members}
        self._restore(saved, keys.__contains__).go_on_from(copy, at_once=at_once)

    def move(self, table: Table, player: Player, news: Moved) -> None:
        """The evening goes on elsewhere, so this copy stays only as a replay."""
        news = table.handover.moved(player, news)
        for other in table.seating.everyone:
            self.services.journal.forget_token(other.key)
            if other.version > 1:
                other.tell(news)
        del self.tables[table.seating.name.casefold()]
        table.close("shelved")

    def _restore(self, saved: SavedMatch, is_held: Callable[[str], bool] | None = None) -> Table:
        checkpoint, journal = saved.setup.checkpoint, self.services.journal
        name = _numbered(checkpoint.table, limits.TABLE_NAME_CHARS, self.tables)
        table = self._open_table(name, checkpoint.settings)
        is_held = is_held or (lambda key: journal.match_of(key) == saved.id)
        table.restore(saved, lambda key: key not in self._players and is_held(key))
        for player in table.seating.everyone:
            self._register(player)
            self.table_of[player] = table
        return table

    def _wake(self, key: str) -> None:
        journal = self.services.journal
        match_id = journal.match_of(key)
        live = (table.game.match_id for table in self.tables.values() if table.game)
        if match_id is None or match_id in live or not (saved := journal.load(match_id)):
            return
        # Friends who have started afresh under the same name are the better table to land at.
        fresh = self.tables.get(saved.setup.checkpoint.table.casefold())
        if not (fresh and fresh.seating.players and saved.status in ("over", "shelved")):
            self._make_room()
            self._restore(saved)

    # Players

    def has_seat(self, token: str) -> bool:
        """Whether the token holds a seat. Its match is brought back into memory if need be."""
        key = key_of(token)
        if key not in self._players:
            self._wake(key)
        return key in self._players and self._players[key].is_member

    def ssh_members(self, typed_name: str) -> list[Member]:
        """The SSH guests whose place is held under that name, or under a numbered form of it."""
        name = clean(typed_name, limits.NAME_CHARS)
        if name.casefold() not in self._names:
            self._wake(ssh_entry(name))
        return [
            player.member
            for player in self._players.values()
            if player.ssh_key is not None and player.is_member
            if player.name.casefold() == name.casefold() or is_renumbered(player.name, name)
        ]

    def admit(self, hello: Hello, version: int, link: Link, access: Access) -> Player:
        # A token that came with a change of host is not signed, but its key is here.
        if hello.token and not (self._is_ours(hello.token) or key_of(hello.token) in self._players):
            raise Refusal("unknown_token", "This server did not issue that token: send none.")
        resumes = not hello.token and access.resumes in self._players
        token = "" if resumes else hello.token or self._sign(secrets.token_hex(16))
        key = access.resumes if resumes and access.resumes else key_of(token)
        player = self._players.get(key)
        if player and (older := player.link):
            player.tell(Error("replaced", "This player has connected again from elsewhere."))
            if not player.is_member:
                self.dropped(player)
                player = None
            else:
                player.link = None
            older.close()
        if player is None:
            name = clean(hello.name, limits.NAME_CHARS) or "Player"
            player = self._register(Player(key, self._free_name(name), hello.bot))
        player.link, player.version = link, version
        player.address, player.is_host = access.address, access.is_host
        player.ssh_key = access.ssh_key
        player.can_host = hello.can_host and version > 1 and not player.is_program
        if version == 1 and player.is_member and player.seat is None:
            self.table_of[player].leave(player)  # version 1 has no bench
        table = self.table_of.get(player)
        table_name = table.seating.name if table else None
        player.tell(Welcome(version, player.name, token, table_name, self.id))
        if table:
            table.came_back(player)
        return player

    def dropped(self, player: Player) -> None:
        player.link = None
        if table := self.table_of.get(player):
            table.dropped(player)
        else:
            self._forget(player)

    def _free_name(self, name: str) -> str:
        return _numbered(name, limits.NAME_CHARS, self._names, _RESERVED_NAMES)

    def _register(self, player: Player) -> Player:
        self._players[player.key] = player
        self._names[player.name.casefold()] += 1
        return player

    def rename(self, player: Player, name: str) -> None:
        self._forget(player)
        player.name = name
        self._register(player)

    def _released(self, player: Player) -> None:
        del self.table_of[player]
        if player.link is None:
            self._forget(player)

    def _forget(self, player: Player) -> None:
        del self._players[player.key]
        self._names[name := player.name.casefold()] -= 1
        if not self._names[name]:
            del self._names[name]

    # Tables

    @property
    def tables_in_use(self) -> int:
        """Safe to read from another thread."""
        return sum(not table.empty for table in list(self.tables.values()))

    def join(self, player: Player, typed_name: str | None, watch: bool) -> None:
        current = self.table_of.get(player)
        name = clean(typed_name or "", limits.TABLE_NAME_CHARS)
        name = name or (current.seating.name if current else limits.DEFAULT_TABLE)
        table = self.tables.get(name.casefold())
        is_settled = player.seat is None if watch else player.wish == "play"
        if current and current is table and is_settled:
            current.send_state(player)
            return
        if current and (current is not table or watch):
            raise Refusal("already_joined", "You are at a table already: send `leave` first.")
        spent = table and (not table.seating.members or (table.phase == "over" and not watch))
        if table and table.empty and spent:
            self._close_table(table)
            table = None
        if table is None:
            self._make_room()
            table = self._open_table(name, self.settings)
        if not current:
            self._name_for(player, table)
        if watch:
            table.watch(player)
        else:
            table.sit(player)
        self.table_of[player] = table

    def _name_for(self, player: Player, table: Table) -> None:
        """A table knows people by name: "ben" gets Ben's row back, unless Ben is still there."""
        rows = table.game.sheet.rows if table.game else ()
        folded = player.name.casefold()
        if any(other.name.casefold() == folded for other in table.seating.everyone):
            self.rename(player, self._free_name(player.name))
        elif row := next((row for row in rows if row.name.casefold() == folded), None):
            self.rename(player, row.name)

    def _open_table(self, name: str, settings: TableSettings) -> Table:
        table = Table(name, settings, self.services, self._released, self._expired)
        self.tables[name.casefold()] = table
        return table

    def _make_room(self) -> None:
        if len(self.tables) >= limits.MAX_TABLES:
            empty = [table for table in self.tables.values() if table.empty]
            if empty:
                self._expired(min(empty, key=lambda table: table.absences.empty_since))
        if len(self.tables) >= limits.MAX_TABLES:
            raise Refusal("server_full", "This server has all the tables it can hold.")

    def _expired(self, table: Table) -> None:
        # While the disk is full, memory is the only place where a match is whole.
        if not (table.phase == "paused" and table.seating.members and self.services.journal.behind):
            self._close_table(table)

    def _close_table(self, table: Table) -> None:
        del self.tables[table.seating.name.casefold()]
        table.close()

    def freeze(self) -> None:
        """The server is stopping: from here on, nothing is played, told or saved."""
        for table in self.tables.values():
            table.freeze()

    def whereabouts(self, evening: str, name: str = "", nonce: str = "") -> Whereabouts | None:
        """With a proof, if a player of that name has a place there."""
        for table in self.tables.values():
            if (game := table.game or table.previous) and game.identity.id == evening:
                player = table.seating.named(name)
                signed = (
                    proof(player.key, nonce, game.identity.hosts)
                    if player and player.is_member
                    else ""
                )
                return structs.replace(whereabouts(table.seating, game), proof=signed)
        return None

    def describe(self, locked: bool, probe: Probe) -> Tables:
        tables = sorted(self.tables.values(), key=lambda table: table.empty)[: limits.LISTED_TABLES]
        listed = tuple(listing(table.seating, table.phase, not locked) for table in tables)
        seats, rules = self.settings.opening_seats, self.settings.rules
        unopened = TableInfo(limits.DEFAULT_TABLE, "waiting", (), 0, seats, rules)
        found = probe.evening and self.whereabouts(probe.evening, probe.name, probe.nonce)
        return Tables(self.id, limits.VERSIONS, locked, listed or (unopened,), found or UNSET)
