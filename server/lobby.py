"""All the tables and players of one server: their names, and what is in memory."""

from collections import Counter
from collections.abc import Container, Sequence
from copy import copy
from itertools import count

from msgspec import UNSET, structs

from president.protocol import limits
from president.protocol import messages as m
from president.protocol.checkpoint import Company, Member, TableSettings
from president.protocol.round_marks import round_digest
from president.protocol.succession import key_of, proof
from president.protocol.text import clean, is_renumbered, with_suffix
from president.scores.people import folded
from president.scores.record import RecordedRound
from president.scores.sheet import BOT_NAMES
from president.server.interfaces import Access, Link, Refusal
from president.server.journal.reading import SavedMatch, Setup
from president.server.journal.search_entries import evening_entry, ssh_entry
from president.server.rate_limits import ChatLimits
from president.server.table import older_clients, seating, snapshots
from president.server.table.attendance import Player
from president.server.table.handover import taken_over
from president.server.table.pauses import Gathering
from president.server.table.services import Services
from president.server.table.table import Table
from president.server.tokens import Tokens

_MOST_FORWARDED = 1000
_RESERVED_NAMES = {name.casefold() for name in BOT_NAMES}


def _numbered(name: str, limit: int, *taken: Container[str]) -> str:
    suffixes = (f" {number}" if number > 1 else "" for number in count(1))
    names = (with_suffix(name, suffix, limit) for suffix in suffixes)
    return next(name for name in names if not any(name.casefold() in used for used in taken))


class Lobby:
    """Admits players, and finds or opens their table."""

    def __init__(self, settings: TableSettings, services: Services) -> None:
        self.settings, self.services, self._journal = settings, services, services.journal
        self.id = self._journal.secret("id")[:16]
        self.fingerprint = ""  # of the key that this server shows in TLS
        self.tokens = Tokens(self._journal)
        self.chats = ChatLimits()
        self.tables: dict[str, Table] = {}
        self.table_of: dict[Player, Table] = {}
        self._players: dict[str, Player] = {}  # by key: whoever is connected or has a place
        self._names: Counter[str] = Counter()  # a resumed match may bring a name a second time
        # Where a table went, for those who were away, by what their match's entry was.
        self._forwarding: dict[str, m.Moved] = {}
        self._failed_matches: set[int] = set()  # by id, until they are woken

    # Saved matches

    def resume(self) -> None:
        """Bring back the matches that were in memory when the server stopped."""
        journal = self._journal
        for saved in journal.load_all(journal.with_status("playing")[: limits.MAX_TABLES]):
            self._restore(saved)

    def shelve(self) -> None:
        """The host wants a new match, and the old ones stay only as replays."""
        self._journal.shelve_unfinished()
        self.tokens.renew_local()

    def take_over(
        self,
        checkpoint: m.Checkpoint,
        rounds: Sequence[RecordedRound] = (),
        *,
        planned: bool = False,
        at_once: bool = False,
    ) -> None:
        """Go on with another host's evening, and with those of its `rounds` that we have kept.

        `at_once`: the others were there a moment ago. It may raise ValueError.
        """
        company = taken_over(checkpoint, planned=planned)
        match_id, step = self._journal.new_match()
        saved = SavedMatch(match_id, "playing", Setup(company, step, step))
        self._journal.save_match(match_id, saved.setup)
        kept = {record.lineup.round: record for record in rounds}
        for ranking in company.rankings_of_match:
            record = kept.get(ranking.mark.round)
            if record and round_digest(ranking.names, record).startswith(ranking.mark.digest):
                self._journal.add_round(match_id, ranking, record)
        followers = None
        if at_once and not planned:
            people = {member.name for member in company.members if member.can_host}
            followers = frozenset(
                people & set(checkpoint.here) - {checkpoint.host, checkpoint.holder}
            )
        table = self._open_saved(saved, Gathering(followers))
        for player in table.attendance.members:
            cannot_follow = player.member.is_program and not player.member.follows
            was_away = at_once and player.name not in checkpoint.here
            player.grace_is_over = player.name == checkpoint.host or cannot_follow or was_away

    def _restore(self, saved: SavedMatch) -> None:
        company = saved.setup.company
        for member in company.members:
            if member.key in self._players or self._journal.match_of(member.key) != saved.id:
                seating.take_out(company, member)  # they have sat down somewhere else since
        self._open_saved(saved, Gathering())

    def _open_saved(self, saved: SavedMatch, gathering: Gathering) -> Table:
        company = saved.setup.company
        company.table = _numbered(company.table, limits.TABLE_NAME_CHARS, self.tables)
        table = self._open_table(company)
        table.restore(saved, gathering, saved.id in self._failed_matches)
        self._failed_matches.discard(saved.id)
        for player in table.attendance.members:
            self._register(player)
            self.table_of[player] = table
        return table

    def _wake(self, entry: str) -> None:
        """Bring back into memory the match that has this entry among the journal's tokens."""
        match_id = self._journal.match_of(entry)
        live = (table.state.game.match_id for table in self.tables.values() if table.state.game)
        if match_id is None or match_id in live or not (saved := self._journal.load(match_id)):
            return
        # Friends who have started afresh under the same name are the better table to land at.
        fresh = self.tables.get(saved.setup.company.table.casefold())
        if not (fresh and fresh.company.seated and saved.status in ("over", "shelved")):
            self._make_room()
            self._restore(saved)

    # Players

    def has_seat(self, token: str) -> bool:
        """Whether the token holds a seat. Its match is brought back into memory if need be."""
        key = key_of(token)
        if key not in self._players:
            self._wake(key)
        return key in self._players and self._players[key].member.has_place

    def ssh_members(self, typed_name: str) -> list[Member]:
        """The SSH guests whose place is held under that name, or under a numbered form of it."""
        name = clean(typed_name, limits.NAME_CHARS)
        if name.casefold() not in self._names:
            self._wake(ssh_entry(name))
        return [
            copy(player.member)
            for player in self._players.values()
            if player.member.ssh_key is not None and player.member.has_place
            if folded(player.name) == folded(name) or is_renumbered(player.name, name)
        ]

    def take_forwarding(self, entry: str) -> m.Moved | None:
        """Where the table of this key, or SSH entry, has gone. Each is told once."""
        return self._forwarding.pop(entry, None)

    def admit(self, hello: m.Hello, version: int, link: Link, access: Access) -> Player:
        # A token that came with a change of host is not signed, but its key is here.
        token = hello.token
        is_known = token and (key_of(token) in self._players or key_of(token) in self._forwarding)
        if token and not (is_known or self.tokens.is_ours(token)):
            raise Refusal("unknown_token", "This server did not issue that token: send none.")
        if not token and access.resumes and access.resumes in self._players:
            token, key = "", access.resumes
        else:
            token = token or self.tokens.new(self.fingerprint)
            key = key_of(token)
        if key in self._players and self._players[key].is_host and not access.is_host:
            # It comes from a copy of the host's files. The server would stop with their link.
            raise Refusal("unknown_token", "That is the host's own seat: send no token.")
        is_outdated = older_clients.is_outdated(hello)
        if is_outdated and (held := self._players.get(key)) and held in self.table_of:
            older_clients.check_arrival(self.table_of[held].state)
        self._replace_link(key)
        player = self._players.get(key)
        if player is None:
            name = self.free_name(clean(hello.name, limits.NAME_CHARS) or "Player")
            player = self._register(Player(Member(name, key, hello.bot)))
        member = player.member
        player.link, player.is_host, player.is_outdated = link, access.is_host, is_outdated
        player.types_moves = hello.types_moves and not hello.bot
        member.address, member.ssh_key = access.address, access.ssh_key
        # A checkpoint never crosses a network in the clear.
        member.follows = access.is_private and (hello.follows or hello.can_host)
        member.can_host = member.follows and hello.can_host and not member.is_program
        if hello.sees_pauses and not member.is_program:
            member.sees_pauses = True
        table = self.table_of.get(player)
        table_name = table.company.table if table else None
        player.tell(m.Welcome(version, member.name, token, table_name, self.id))
        if table:
            table.linked(player)
        elif news := self.take_forwarding(key):
            player.tell(news)
        return player

    def _replace_link(self, key: str) -> None:
        player = self._players.get(key)
        if player and (older := player.link):
            player.tell(m.Error("replaced", "This player has connected again from elsewhere."))
            if player.member.has_place:
                player.link = None
            else:
                self.dropped(player)
            older.close()

    def dropped(self, player: Player) -> None:
        player.link = None
        if table := self.table_of.get(player):
            table.unlinked(player)
        else:
            self._forget(player)

    def free_name(self, name: str) -> str:
        return _numbered(name, limits.NAME_CHARS, self._names, _RESERVED_NAMES)

    def _register(self, player: Player) -> Player:
        self._players[player.member.key] = player
        self._names[player.name.casefold()] += 1
        return player

    def rename(self, player: Player, name: str) -> None:
        self._forget(player)
        player.member.name = name
        self._register(player)

    def released(self, player: Player) -> None:
        del self.table_of[player]
        if player.link is None:
            self._forget(player)

    def _forget(self, player: Player) -> None:
        del self._players[player.member.key]
        self._names[name := player.name.casefold()] -= 1
        if not self._names[name]:
            del self._names[name]

    # Tables

    def join(self, player: Player, command: m.Join) -> None:
        current = self.table_of.get(player)
        name = clean(command.table or "", limits.TABLE_NAME_CHARS)
        name = name or (current.company.table if current else limits.DEFAULT_TABLE)
        table = self.tables.get(name.casefold())
        if current and current is not table:
            raise Refusal("already_joined", "You are at a table already: send `leave` first.")
        if table and table.attendance.is_empty:
            is_finished = table.company.stage == "over" and not command.watch
            if is_finished or not table.company.members:
                self._close_table(table)
                table = None
        if table is None:
            self._make_room()
            table = self._open_table(Company(name, self.settings))
        table.handle(player, command)
        self.table_of[player] = table

    def _open_table(self, company: Company) -> Table:
        table = self.tables[company.table.casefold()] = Table(company, self.services, self)
        return table

    def _make_room(self) -> None:
        if len(self.tables) >= limits.MAX_TABLES:
            empty = [table for table in self.tables.values() if table.attendance.is_empty]
            if empty:
                self.expired(min(empty, key=lambda table: table.attended_at))
        if len(self.tables) >= limits.MAX_TABLES:
            raise Refusal("server_full", "This server has all the tables it can hold.")

    def expired(self, table: Table) -> None:
        # While the disk is full, memory is the only place where a match is whole.
        if not (table.state.phase == "paused" and table.company.members and self._journal.behind):
            self._close_table(table)

    def failed(self, table: Table) -> None:
        if game := table.state.game:
            self._failed_matches.add(game.match_id)
        self._close_table(table)

    def _close_table(self, table: Table) -> None:
        del self.tables[table.company.table.casefold()]
        table.close()

    def moved(self, table: Table, news: m.Moved) -> None:
        assert table.company.match
        self._forwarding = dict(list(self._forwarding.items())[-_MOST_FORWARDED:])
        self._forwarding[evening_entry(table.company.match.id)] = news
        self._journal.forget_token(evening_entry(table.company.match.id))
        for player in table.attendance.members:
            member = player.member
            entry = member.key if member.ssh_key is None else ssh_entry(member.name)
            self._journal.forget_token(member.key)
            self._journal.forget_token(entry)
            if not player.link or member.ssh_key is not None:  # who may type the old command again
                self._forwarding[entry] = news
        del self.tables[table.company.table.casefold()]
        table.close("shelved")

    def freeze(self) -> None:
        """The server is stopping: from here on, nothing is played, told or saved."""
        for table in self.tables.values():
            table.freeze()

    # Probes

    def table_of_evening(self, evening: str) -> Table | None:
        tables = self.tables.values()
        return next((t for t in tables if t.company.match and t.company.match.id == evening), None)

    def _whereabouts(self, evening: str, probe: m.Probe) -> m.Whereabouts | None:
        """Where that evening stands here, with a proof for the player who asks."""
        if self.table_of_evening(evening) is None:
            self._wake(evening_entry(evening))
        table = self.table_of_evening(evening)
        if table is None or (found := snapshots.whereabouts(table.state)) is None:
            return None
        has_ended_elsewhere = found.history.last_ended < found.match.number <= probe.ended
        if has_ended_elsewhere and table.attendance.is_empty:
            # It gives up its name and its players'. Nothing is lost by taking the asker's word:
            # it still comes back for whoever brings a token.
            self.expired(table)
            return None
        if not (probe.name or probe.nonce.startswith(self.id)):
            table.state.was_sought_by_a_table = True
        keys = [member.key for member in table.company.members if member.name == probe.name]
        return structs.replace(
            found,
            proof=proof(keys[0], probe.nonce, self.fingerprint) if keys else "",
            table_proof=proof(table.company.secret, probe.nonce, self.fingerprint),
        )

    def describe(self, locked: bool, probe: m.Probe) -> m.Tables:
        found = probe.evening and self._whereabouts(probe.evening, probe)
        tables = sorted(self.tables.values(), key=lambda table: table.attendance.is_empty)
        shown = tables[: limits.LISTED_TABLES]
        listed = tuple(snapshots.listing(table.state, not locked) for table in shown)
        seats, rules = self.settings.opening_seats, self.settings.rules
        unopened = m.TableInfo(limits.DEFAULT_TABLE, "waiting", (), 0, seats, rules)
        moved = self._forwarding.get(evening_entry(probe.evening or ""), UNSET)
        return m.Tables(
            self.id, limits.VERSIONS, locked, listed or (unopened,), found or UNSET, moved
        )
