"""Describes a table: to one of its players, or to someone who looks for a game."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from president.match import RoundRecord
from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.roles import Role, roles_for
from president.round import Round
from president.rules import Rules, RulesError
from president.scores.record import RecordedRound
from president.scores.sheet import Sheet, is_bot
from president.server.table import seating
from president.server.table.attendance import Attendance, Player
from president.server.table.state import TableState


def state_for(player: Player, table: TableState) -> m.State:
    company, attendance, seat = table.company, table.attendance, player.seat
    game = None if company.stage == "waiting" else table.game
    round, settings, owner = game.round if game else None, company.settings, attendance.owner
    sheet = company.sheet if game else company.sheet.for_rematch()
    rules, roles = _rules_and_roles(company, round)
    players = []
    for number, role in enumerate(roles):
        name, status = _occupant(attendance, number)
        cards = len(round.hands[number]) if round else 0
        players.append(m.PlayerInfo(name, cards, role, sheet.row(name).points, status))
    rankings = company.rankings_of_match if game else []
    of_this_size = takewhile(lambda ranking: len(ranking.seats) == len(players), reversed(rankings))
    return m.State(
        table=company.table,
        seat=seat,
        phase=table.phase,
        round=round.number if round else sheet.round,
        rules=rules,
        hand=tuple(round.hands[seat]) if round and seat is not None else (),
        top=round.top if round else (),
        players=tuple(players),
        history=tuple(round.history(seat)) if round else (),
        acting=game.acting() if game else None,
        owner=owner.seat if owner else None,
        rounds=company.rounds if game else settings.rounds,
        bots=settings.bots,
        hints=settings.hints,
        pace=settings.pace,
        seeded=settings.seed is not None,
        saving=table.services.journal.saving,
        watchers=watchers(attendance),
        sheet=tuple(ranking.seats for ranking in of_this_size)[::-1],
        evening=_evening(player, table, sheet, owner),
    )


def _rules_and_roles(
    company: Company, round: Round | None
) -> tuple[Rules, tuple[Role | None, ...]]:
    if round:
        return round.rules, round.result.roles if round.result else round.roles
    if company.stage == "waiting":
        return company.settings.rules, (None,) * len(company.places)
    rules = company.settings.rules
    with suppress(RulesError):  # new rules may be for seats that the next deal has yet to make
        rules = rules.for_seats(len(company.places))
    return rules, seating.next_roles(company)


def _occupant(attendance: Attendance, seat: int) -> tuple[str, str]:
    """A seat's name and status."""
    player, name = attendance.by_seat[seat], attendance.company.places[seat].name
    is_waiting = attendance.company.stage == "waiting"
    if player and player.link:
        return player.name, "idle" if player.member.is_idle else "present"
    if player:
        return player.name, "covered" if player.grace_is_over and not is_waiting else "away"
    if is_waiting:
        return "", "empty"
    return name, "bot" if is_bot(name) else "left"


def watchers(attendance: Attendance) -> tuple[str, ...]:
    return tuple(player.name for player in attendance.unseated if player.link)


def _evening(player: Player, table: TableState, sheet: Sheet, owner: Player | None) -> m.Evening:
    company, attendance = table.company, table.attendance
    has_match, settings = company.stage != "waiting", company.settings
    return m.Evening(
        you=player.name,
        match=company.match if has_match else None,
        sheet=sheet,
        rankings=tuple(ranking.names for ranking in company.rankings_of_match if has_match),
        waiting=tuple(_waiting(attendance)),
        paused=table.pause.cause,
        owner=owner.name if owner else None,
        next_rules=settings.rules,
        turn_time=settings.turn_time,
        door=settings.door,
        fixed=settings.fixed,
        target=settings.target,
        last_place=settings.last_place,
        can_host=tuple(p.name for p in attendance.members if p.member.can_host and p.link),
        handing_over=table.handover.plan,
        other_table=table.other_table,
        stood_in=tuple(ranking.stood_in for ranking in company.rankings_of_match if has_match),
        reveal=reveal(table),
    )


def _waiting(attendance: Attendance) -> Iterator[m.Waiting]:
    dealt_next = seating.next_players(attendance.company, attendance.keys_here)
    for player in attendance.members:
        if player.member.intent == "sit_out":
            yield m.Waiting(player.name, "sitting_out")
        elif player.seat is None:
            has_room = player.member in dealt_next or not player.link
            yield m.Waiting(player.name, "next_deal" if has_room else "full")
    for player in attendance.players.values():
        if player.member.intent == "be_admitted":
            yield m.Waiting(player.name, "door")


def reveal(table: TableState) -> m.Reveal | None:
    """What everyone may know of the round on the table, if it is over."""
    game, rankings = table.game, table.company.rankings_of_match
    round = game.round if game and table.company.stage != "waiting" else None
    if not (round and round.result and rankings):
        return None
    last, earned = rankings[-1], dict[str, Role]()
    for before in rankings[-2:-1]:
        roles = zip(before.names, roles_for(range(len(before.names))), strict=True)
        earned = {n: role for n, role in roles if n not in (*before.stood_in, *last.stood_in)}
    was = tuple(earned.get(name) for _, name in sorted(zip(last.seats, last.names, strict=True)))
    holder = round.counts.index(max(round.counts))
    return m.Reveal(holder, tuple(round.hands[holder]), was)


def match_over(company: Company) -> m.MatchOver:
    return m.MatchOver(tuple(company.sheet.row(place.name).points for place in company.places))


def record_message(record: RecordedRound, finished: int) -> m.Record:
    moves = RoundRecord(record.deal, record.moves, record.by_bot)
    return m.Record(record.lineup.round, finished, moves, record.lineup, tuple(record.takeovers))


def whereabouts(table: TableState) -> m.Whereabouts | None:
    """Where this table's evening stands, with no proof yet. None before its first match."""
    company, history, host = table.company, table.company.history, table.attendance.host
    if history is None:
        return None
    people = (player for player in table.attendance.members if not player.member.is_program)
    return m.Whereabouts(
        company.table,
        history.match,
        company.sheet.round,
        sum(person.link.is_lively() for person in people if person.link),
        history,
        host=host.name if host else "",
        answers_ssh=table.services.answers_ssh,
    )


def listing(table: TableState, with_names: bool) -> m.TableInfo:
    company = table.company
    names = tuple(member.name for member in company.seated)
    coming = sum(member.intent == "play" for member in company.members)
    return m.TableInfo(
        name=company.table,
        phase=table.phase,
        players=names if with_names else (),
        people=len(names),
        seats=len(company.places),
        rules=company.settings.rules,
        full=coming >= company.settings.most_seats,
    )
