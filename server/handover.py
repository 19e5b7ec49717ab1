"""A change of host, as the servers see it: the copies that make one possible, and a planned one."""

from collections.abc import Callable

from msgspec import structs

from president.protocol import messages as m
from president.protocol.checkpoint import Checkpoint, HostChange, Member, Place
from president.protocol.succession import key_of, token_at
from president.server.game import Game
from president.server.interfaces import Refusal
from president.server.journal import Journal
from president.server.seats import Player, Seating

_RANKINGS_CARRIED = 20


def with_members(checkpoint: Checkpoint, change: Callable[[Member], Member]) -> Checkpoint:
    seats = (structs.replace(p, member=p.member and change(p.member)) for p in checkpoint.seats)
    return structs.replace(
        checkpoint, seats=tuple(seats), bench=tuple(map(change, checkpoint.bench))
    )


def copy_for(
    holder: Player, checkpoint: Checkpoint, game: Game, journal: Journal
) -> m.CheckpointCopy:
    """Without the seed, which would give every deal away, and without a key to any seat here."""

    def at_holders_table(member: Member) -> Member:
        return structs.replace(member, key=key_of(token_at(member.key, holder.name)))

    public = structs.replace(checkpoint, settings=structs.replace(checkpoint.settings, seed=None))
    return m.CheckpointCopy(
        with_members(public, at_holders_table),
        holder.name,
        next((player.name for player in game.seating.everyone if player.is_host), None),
        "over" if game.over else "in_round" if game.open_round else "between_rounds",
        tuple(ranking.names for ranking in game.rankings)[-_RANKINGS_CARRIED:],
        journal.noted("password"),
        journal.salt,
    )


def taken_over(copy: m.CheckpointCopy, hosts_key: str, *, planned: bool) -> Checkpoint:
    """The checkpoint of the new table. A host who hands over goes home, so they sit out."""

    def here(member: Member) -> Member:
        # Version 1 cannot follow, and must not keep the seats from changing.
        key = hosts_key if member.name == copy.holder else member.key
        return structs.replace(member, key=key, version=2)

    checkpoint = with_members(copy.checkpoint, here)
    match, seats, bench = checkpoint.match, checkpoint.seats, checkpoint.bench
    if planned:
        gone = [structs.replace(p, wish="rest") for p in checkpoint.members if p.name == copy.host]
        seats = tuple(
            Place(p.name) if p.member and p.member.name == copy.host else p for p in seats
        )
        bench = (*(member for member in bench if member.name != copy.host), *gone)
    change = HostChange(copy.holder, match.number, checkpoint.sheet.round, copy.stage == "in_round")
    match = structs.replace(match, hosts=(*match.hosts, change))
    return structs.replace(checkpoint, match=match, seats=seats, bench=bench, owner=copy.holder)


class PlannedHandover:
    """The host asks, the heir agrees, the table stops when it is due, and the heir says `moved`."""

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self.plan: m.HandingOver | None = None

    def ask(self, player: Player, request: m.HandOver) -> None:
        heir = self._seating.named(request.name or "")
        if not player.is_host:
            raise Refusal("not_owner", "Only the host can hand the table over.", "not_host")
        if request.name and not (
            heir and heir is not player and heir.link and heir.can_host and heir.is_member
        ):
            raise Refusal("no_such_player", "No player of that name can host.", "cannot_host")
        self.plan = m.HandingOver(player.name, heir.name, request.now) if heir else None

    def answer(self, player: Player, agrees: bool) -> None:
        if not (self.plan and self.plan.heir == player.name):
            raise Refusal("wrong_phase", "You have not been asked to host.")
        self.plan = structs.replace(self.plan, stage="agreed") if agrees else None

    def is_due(self, game: Game | None) -> bool:
        """It also drops a plan whose heir has gone."""
        heir = self.plan and self._seating.named(self.plan.heir)
        if not (self.plan and game and heir and heir.link):
            self.plan = None
        elif self.plan.stage == "agreed" and (self.plan.now or not game.open_round):
            self.plan = structs.replace(self.plan, stage="due")
        return self.plan is not None and self.plan.stage == "due"

    def moved(self, player: Player, news: m.Moved) -> m.Moved:
        """From the heir; or from a host who has found that the others play on elsewhere."""
        if self.plan and (self.plan.heir, self.plan.stage) == (player.name, "due"):
            return m.Moved(player.name, player.address, news.port)
        if player.is_host:
            return news
        raise Refusal("not_owner", "Only the host can hand the table over.", "not_host")
