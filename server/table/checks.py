"""Whether a table grants a command. Every refusal is raised here, where nothing is changed."""

from msgspec import structs

from president.bots import LEVELS
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.checkpoint import TableSettings
from president.rules import RulesError
from president.server.interfaces import Refusal
from president.server.table import door, older_clients, pauses, stage
from president.server.table.attendance import Attendance, Player
from president.server.table.records import record_for
from president.server.table.state import TableState

TableCommand = (
    m.OwnerCommand
    | m.Join
    | m.Leave
    | m.SitOut
    | m.Pause
    | m.Resume
    | m.HandOver
    | m.WillHost
    | m.Moved
    | m.Ready
    | m.Sync
    | m.Say
    | m.GetRecord
)
# The heir already has the checkpoint, so what these would change could not reach the new table.
_NOT_WHILE_MOVING = m.OwnerCommand | m.SitOut | m.Pause | m.Resume


def check(table: TableState, player: Player, command: TableCommand) -> None:
    if table.handover.is_due and isinstance(command, _NOT_WHILE_MOVING):
        raise Refusal("wrong_phase", "The table is changing host.", "moving")
    if isinstance(command, m.OwnerCommand):
        _check_owner(table, player, command)
    company, attendance = table.company, table.attendance
    match command:
        case m.Join(watch=watch):
            _check_join(table, player, bool(watch))
        case m.SitOut():
            _check_sit_out(table, player)
        case m.Pause():
            _check_pause(table, player)
        case m.Resume():
            _check_resume(table, player)
        case m.Say() if door.was_removed(company, player):
            raise Refusal("not_owner", "You were removed: the owner must let you in.", "removed")
        case m.GetRecord():
            record_for(table, player, command)
        case m.HandOver() | m.WillHost() | m.Moved():
            _check_handover(table, player, command)
        case m.Start() if not stage.allows(company, "start"):
            raise Refusal("wrong_phase", "A match is in progress.")
        case m.Stop() if not stage.allows(company, "end"):
            raise Refusal("wrong_phase", "No match is in progress.")
        case m.Configure():
            _check_settings(table, command)
        case m.Remove(name):
            _check_removal(attendance.named(name), player)
        case m.GiveSeat(seat, name):
            _watcher(attendance, name)
            holder = attendance.by_seat[seat] if seat < len(attendance.by_seat) else None
            if holder is None or holder.link:
                text = "Only the seat of a player who is away can be given."
                raise Refusal("seat_not_held", text)
        case m.Admit(name, in_place_of):
            _check_admission(table, _watcher(attendance, name), in_place_of)


def _check_owner(table: TableState, player: Player, command: m.OwnerCommand) -> None:
    settings = table.company.settings
    if player is not table.attendance.owner:
        raise Refusal("not_owner", "Only the table's owner can do that.")
    starts_itself = settings.start_at and table.company.match is None
    if settings.fixed and (starts_itself or not isinstance(command, m.Start)):
        raise Refusal("not_owner", "This table's settings are fixed by its server.", "fixed")


def _check_join(table: TableState, player: Player, watch: bool) -> None:
    if player.is_outdated:
        older_clients.check_arrival(table)
    is_here = player.member.key in table.attendance.players
    if watch and player.seat is not None:
        raise Refusal("already_joined", "You are at a table already: send `leave` first.")
    is_known = player.seat is not None or player.member.intent == "play"
    entry = None if watch or is_known else door.entry(table.company, table.game, player)
    if entry == "full" and not table.has_only_watchers_left:
        raise _table_full()
    needs_room = not (is_here or isinstance(entry, int))
    if needs_room and len(table.attendance.unseated) >= limits.MAX_WATCHERS:
        raise Refusal("table_full", "This table has all the watchers it can take.", "watchers")


def _table_full() -> Refusal:
    return Refusal("table_full", "Every seat is taken: watch, or name another table.")


def _check_sit_out(table: TableState, player: Player) -> None:
    company, member = table.company, player.member
    others = [other for other in company.seated if other is not member and other.intent == "play"]
    is_the_last = player.seat is not None and stage.in_match(company) and not others
    if is_the_last or not member.has_place:
        raise Refusal("wrong_phase", "Only a player can sit out, and not the last.", "sit_out")


def _check_pause(table: TableState, player: Player) -> None:
    company, attendance = table.company, table.attendance
    owns = player is attendance.owner and not company.settings.fixed
    if not stage.in_match(company):
        raise Refusal("wrong_phase", "No match is in progress.")
    if pauses.is_a_contest(attendance):
        raise Refusal("not_owner", "This table's settings are fixed.", "fixed")
    if not (owns or (player.seat is not None and not player.member.is_program)):
        raise Refusal("wrong_phase", "Only a person with a seat can pause.", "pause")
    if player.name in company.overruled and not owns:
        raise Refusal("rate_limited", "You may pause again in the next round.", "overruled")


def _check_resume(table: TableState, player: Player) -> None:
    company, owner = table.company, table.attendance.owner
    is_unowned = company.settings.fixed or not (owner and owner.link)
    if player is owner or player.name == company.paused_by:
        return
    is_held = company.paused_by or table.pause.gathering
    if is_held and not (is_unowned and player.member.has_place):
        raise Refusal("not_owner", "Only the owner, or whoever paused, can resume.", "resume")


def _check_handover(
    table: TableState, player: Player, command: m.HandOver | m.WillHost | m.Moved
) -> None:
    plan = table.handover.plan
    is_heir = plan is not None and plan.heir == player.name
    may_move = is_heir and table.handover.is_due
    if isinstance(command, m.WillHost):
        if not is_heir:
            raise Refusal("wrong_phase", "You have not been asked to host.")
    elif not (player.is_host if isinstance(command, m.HandOver) else may_move):
        raise Refusal("not_owner", "Only the host can hand the table over.", "not_host")
    elif isinstance(command, m.HandOver) and command.name:
        heir = table.attendance.named(command.name)
        can_host = heir and heir.link and heir.member.can_host and heir.member.has_place
        if heir is player or not can_host:
            raise Refusal("no_such_player", "No player of that name can host.", "cannot_host")
        if table.company.stage == "waiting":
            raise Refusal("wrong_phase", "There is no match to hand over.")


def changed_settings(before: TableSettings, change: m.Configure) -> TableSettings:
    given = {key: value for key, value in structs.asdict(change).items() if value is not None}
    # Only the server's own flag caps a table.
    capped = before.capped and (before.seats is not None or change.seats is None)
    settings = structs.replace(before, capped=capped, **given)
    return structs.replace(settings, rounds=settings.rounds or None, target=settings.target or None)


def _check_settings(table: TableState, change: m.Configure) -> None:
    company = table.company
    settings, in_match = changed_settings(company.settings, change), stage.in_match(company)
    playing = sum(member.intent == "play" for member in company.seated)
    seats = settings.opening_seats if in_match else len(company.places)
    try:
        settings.rules.for_seats(seats if change.seats is None else change.seats)
        settings.rules.for_seats(max(settings.opening_seats, playing))
    except RulesError as error:
        raise Refusal("bad_settings", str(error), error.code) from None
    older_clients.check_settings(table, settings)
    if settings.bots not in LEVELS:
        raise Refusal("bad_settings", f"The bots are {', '.join(LEVELS)}.", "bots")
    if change.seats is not None and change.seats < playing:
        raise Refusal("bad_settings", "Someone sits in a seat that would go.", "seat_taken")
    if in_match and 0 < (change.rounds or 0) <= company.sheet.round:
        raise Refusal("bad_settings", "That many rounds have been played already.", "rounds")
    if in_match and change.target and company.has_reached(change.target):
        raise Refusal("bad_settings", "Someone has that many points already.", "target")


def _check_removal(target: Player | None, owner: Player) -> None:
    if target is None or target is owner:
        raise Refusal("no_such_player", "Nobody else at this table has that name.")
    if target.is_host:
        raise Refusal("not_owner", "The host cannot be removed.", "host")


def _watcher(attendance: Attendance, name: str) -> Player:
    watcher = attendance.named(name)
    if watcher is None or watcher.seat is not None or not watcher.link:
        raise Refusal("no_such_player", "No watcher has that name.", "not_watching")
    return watcher


def _check_admission(table: TableState, guest: Player, in_place_of: str | None) -> None:
    if in_place_of is None:
        if door.entry_once_admitted(table.company, table.game, guest) == "full":
            raise _table_full()
        return
    away = table.attendance.named(in_place_of)
    if away is None or away.link or away.seat is not None:
        raise Refusal("seat_not_held", "Nobody of that name is away without a seat.")
    if not door.has_room(table.company, guest.member, away.member):
        raise _table_full()
