"""The commands of a table's owner. Each is checked whole before anything changes."""

from collections.abc import Callable

from msgspec import structs

from president.bots import LEVELS
from president.protocol import messages as m
from president.protocol.text import is_renumbered
from president.rules import RulesError
from president.server.interfaces import Refusal
from president.server.seats import Player
from president.server.table import Table

Command = m.Start | m.Stop | m.Configure | m.Remove | m.GiveSeat | m.Admit
Rename = Callable[[Player, str], None]


def run_owner_command(table: Table, player: Player, command: Command, rename: Rename) -> None:
    settings = table.seating.settings
    if player is not table.seating.owner:
        raise Refusal("not_owner", "Only the table's owner can do that.")
    starts_itself = settings.start_at and not (table.game or table.previous)
    if settings.fixed and (starts_itself or not isinstance(command, m.Start)):
        raise Refusal("not_owner", "This table's settings are fixed by its server.", "fixed")
    match command:
        case m.Start() if table.running:
            raise Refusal("wrong_phase", "A match is in progress.")
        case m.Start():
            table.start()
        case m.Configure():
            _configure(table, command, player.version)
        case m.Stop(after_round=True) if table.running and table.running.open_round:
            table.running.last_round = table.running.sheet.round + 1
            table.settle()
        case m.Stop():
            if table.running is None:
                raise Refusal("wrong_phase", "No match is in progress.")
            table.running.finish()
        case m.Remove(name):
            _remove(table, player, name)
        case m.GiveSeat(number, name):
            _give_seat(table, number, _watcher(table, name), rename)
        case m.Admit(name, in_place_of):
            guest = _watcher(table, name)
            if in_place_of is not None:
                _give_name(table, in_place_of, guest, rename)
            table.door.admit(guest)
            table.sit(guest)


def _configure(table: Table, change: m.Configure, version: int) -> None:
    seating, game, before = table.seating, table.running, table.seating.settings
    if game and version == 1:
        raise Refusal("wrong_phase", "A match is in progress.")
    given = {key: value for key, value in structs.asdict(change).items() if value is not None}
    # Only the server's own flag caps a table.
    capped = before.capped and (before.seats is not None or change.seats is None)
    settings = structs.replace(before, capped=capped, **given)
    playing = sum(player.wish == "play" for player in seating.players)
    seats = settings.opening_seats if game else len(seating.seats)
    try:
        settings.rules.for_seats(seats if change.seats is None else change.seats)
        settings.rules.for_seats(max(settings.opening_seats, playing))
    except RulesError as error:
        raise Refusal("bad_settings", str(error), error.code) from None
    if settings.bots not in LEVELS:
        raise Refusal("bad_settings", f"The bots are {', '.join(LEVELS)}.", "bots")
    last_pinned = max((player.seat or 0 for player in seating.old_clients), default=0)
    if change.seats is not None and change.seats < max(playing, last_pinned + 1):
        raise Refusal("bad_settings", "Someone sits in a seat that would go.", "seat_taken")
    if game and seating.old_clients and (change.rules or change.seats):
        raise Refusal("wrong_phase", "A version-1 client keeps its rules and seats.", "old_client")
    if game and 0 < (change.rounds or 0) <= game.sheet.round:
        raise Refusal("bad_settings", "That many rounds have been played already.", "rounds")
    if game and change.rounds is not None:
        game.last_round = None
    table.set_up(structs.replace(settings, rounds=settings.rounds or None))


def _remove(table: Table, owner: Player, name: str) -> None:
    target = table.seating.named(name)
    if target is None or target is owner:
        raise Refusal("no_such_player", "Nobody else at this table has that name.")
    if target.is_host:
        raise Refusal("not_owner", "The host cannot be removed.", "host")
    target.tell(m.Error("removed", "The table's owner removed you."))
    link = target.link
    table.door.shut_out(target)
    table.leave(target)
    if link:
        link.close()


def _watcher(table: Table, name: str) -> Player:
    watcher = table.seating.named(name)
    if watcher is None or watcher.seat is not None or not watcher.link:
        raise Refusal("no_such_player", "No watcher has that name.", "not_watching")
    return watcher


def _give_seat(table: Table, number: int, heir: Player, rename: Rename) -> None:
    seats = table.seating.seats
    away = seats[number].player if number < len(seats) else None
    if away is None or away.link:
        raise Refusal("seat_not_held", "Only the seat of a player who is away can be given.")
    if is_renumbered(heir.name, away.name):
        _replace(table, away, heir, rename)
    else:
        table.let_go(away)
    table.take_seat(heir, number, with_its_cards=True)


def _give_name(table: Table, name: str, heir: Player, rename: Rename) -> None:
    away = table.seating.named(name)
    if away is None or away.link or away.seat is not None:
        raise Refusal("seat_not_held", "Nobody of that name is away without a seat.")
    _replace(table, away, heir, rename)
    table.settle()  # all must hear of it, even if the table then proves full


def _replace(table: Table, away: Player, heir: Player, rename: Rename) -> None:
    if table.seating.founder is away:
        table.seating.founder = heir
    table.let_go(away)
    rename(heir, away.name)
