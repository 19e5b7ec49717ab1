"""A change of host, as tables see it: the checkpoints that allow one, and what one makes."""

from msgspec import structs

from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.protocol.succession import key_of, token_at
from president.scores.identity import MAX_HOSTS, HostChange
from president.server.table import seating, stage
from president.server.table.attendance import Attendance
from president.server.table.services import Services

_RANKINGS_BY_NAME = 20


def checkpoint_for(holder: str, attendance: Attendance, services: Services) -> m.Checkpoint:
    """The company without its seed, which would give every deal away, and with no key to it."""
    company = attendance.company.copy()
    can_host = any(member.can_host for member in company.members if member.name == holder)
    company.settings = structs.replace(company.settings, seed=None)
    company.leavers = ()
    company.removals = tuple(structs.replace(removal, key="") for removal in company.removals)
    for place in company.places:
        place.leaver_key = ""
    for member in company.members:
        member.key = key_of(token_at(member.key, holder)) if can_host else ""
    if not can_host:
        company.secret = ""
    host, journal = attendance.host, services.journal
    return m.Checkpoint(
        company,
        holder,
        host=host.name if host else None,
        stage="over" if company.stage == "waiting" else company.stage,
        rankings=tuple(ranking.names for ranking in company.rankings_of_match[-_RANKINGS_BY_NAME:]),
        password_hash=journal.noted("password") if can_host else "",
        salt=journal.salt if can_host else "",
        here=tuple(player.name for player in attendance.members if player.link),
        answers_ssh=services.answers_ssh,
    )


def taken_over(checkpoint: m.Checkpoint, *, planned: bool) -> Company:
    """The company at the holder's own table. A host who hands over goes home, so they sit out."""
    company = checkpoint.company.copy()
    assert company.match
    is_dealt_again = stage.allows(company, "drop_round")
    if is_dealt_again:
        stage.take(company, "drop_round")
    change = HostChange(
        checkpoint.holder, company.match.number, company.sheet.round, is_dealt_again
    )
    if len(company.match.hosts) >= MAX_HOSTS:
        raise ValueError("the evening has had all the hosts that it can")
    company.match = structs.replace(company.match, hosts=(*company.match.hosts, change))
    # The new host must be able to stop a table that its server ran for others.
    company.settings = structs.replace(company.settings, fixed=False)
    company.founder = checkpoint.holder
    for member in company.members:
        if planned and member.name == checkpoint.host:
            seating.take_out(company, member)
            member.intent = "sit_out"
            company.bench.append(member)
    return company
