"""The commands of a table's owner. Each is checked whole before anything changes."""

from collections.abc import Callable

from msgspec import structs

from president.bots import LEVELS
from president.protocol import messages as m
from president.rules import RulesError
from president.server.interfaces import Refusal
from president.server.seats import Player, Seat
from president.server.table import Table

Command = m.Start | m.Stop | m.Configure | m.Remove | m.GiveSeat


def run_owner_command(
    table: Table, player: Player, command: Command, rename: Callable[[Player, str], None]
) -> None:
    if player.seat is None or player.seat != table.seating.owner:
        raise Refusal("not_owner", "Only the table's owner can do that.")
    match command:
        case m.Start() | m.Configure() if table.running:
            raise Refusal("wrong_phase", "A match is in progress.")
        case m.Start():
            table.start()
        case m.Configure():
            _configure(table, command)
        case m.Stop():
            if table.running is None:
                raise Refusal("wrong_phase", "No match is in progress.")
            table.running.finish()
        case m.Remove(name):
            _remove(table, player, name)
        case m.GiveSeat(number, name):
            _give_seat(table, number, name, rename)


def _configure(table: Table, change: m.Configure) -> None:
    seating = table.seating
    given = {key: value for key, value in structs.asdict(change).items() if value is not None}
    settings = structs.replace(seating.settings, **given)
    seats = len(seating.seats) if change.seats is None else change.seats
    try:
        settings.rules.for_seats(seats)
    except RulesError as error:
        raise Refusal("bad_settings", str(error), error.code) from None
    if settings.bots not in LEVELS:
        raise Refusal("bad_settings", f"The bots are {', '.join(LEVELS)}.", "bots")
    if any(seat.player for seat in seating.seats[seats:]):
        raise Refusal("bad_settings", "Someone sits in a seat that would go.", "seat_taken")
    table.set_up(structs.replace(settings, rounds=settings.rounds or None), seats)


def _remove(table: Table, owner: Player, name: str) -> None:
    target = next((p for p in table.seating.everyone if p.name == name and p is not owner), None)
    if target is None:
        raise Refusal("no_such_player", "Nobody else at this table has that name.")
    if target.is_host:
        raise Refusal("not_owner", "The host cannot be removed.", "host")
    target.tell(m.Error("removed", "The table's owner removed you."))
    link = target.link
    table.leave(target)
    if link:
        link.close()


def _give_seat(table: Table, number: int, name: str, rename: Callable[[Player, str], None]) -> None:
    seating = table.seating
    heir = next((watcher for watcher in seating.watchers if watcher.name == name), None)
    if heir is None:
        raise Refusal("no_such_player", "No watcher has that name.", "not_watching")
    seat = seating.seats[number] if number < len(seating.seats) else Seat()
    if seat.player is None or seat.present:
        raise Refusal("seat_not_held", "Only the seat of a player who is away can be given.")
    table.hand_over(seat.player, heir, rename)
