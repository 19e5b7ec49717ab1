"""What each granted command does to a table. Nothing here can refuse, and nothing settles.

`start` and `moved` are left to the `Table`, which makes a match's `Game` and closes itself.
"""

import secrets
import time

from president.protocol import messages as m
from president.protocol.text import is_renumbered
from president.protocol.wire import encode
from president.scores.identity import MatchIdentity
from president.scores.people import closest_spelling
from president.server.table import door, seating, snapshots, stage
from president.server.table.attendance import Player
from president.server.table.checks import TableCommand, changed_settings
from president.server.table.records import record_for
from president.server.table.state import TableState

_REMEMBERED = 100  # leavers, and removals


def apply(table: TableState, player: Player, command: TableCommand) -> bool:
    """Carry the command out. False if it left the table as it was, but for who watches."""
    company, game = table.company, table.game
    match command:
        case m.Say(text):
            table.attendance.send_all(encode(m.Chat(player.name, text)))
            return False
        case m.GetRecord():
            player.tell(record_for(table, player, command))
            return False
        case m.Sync() if not player.member.is_idle:
            player.tell(snapshots.state_for(player, table))
            return False
        case m.Sync():
            player.member.is_idle = False
        case m.Ready():
            was_idle, player.member.is_idle = player.member.is_idle, False
            if game and player.seat is not None:
                game.ready(player.seat)
            return was_idle
        case m.Join(watch=watch):
            return _join(table, player, bool(watch))
        case m.Leave():
            is_news = leave(table, player)
            player.tell(m.Notice("left"))
            return is_news
        case m.SitOut():
            player.member.intent = "sit_out"
        case m.Pause():
            player.member.sees_pauses = True
            table.pause.ask(player.name)
        case m.Resume():
            table.pause.resume(player.name)
            player.member.sees_pauses, player.member.is_idle = True, False
        case m.HandOver(heir, now):
            table.handover.ask(player.name, heir, now)
        case m.WillHost(agrees):
            table.handover.answer(agrees)
        case m.Stop(after_round=True) if company.stage == "in_round":
            company.last_round = company.sheet.round + 1
        case m.Stop():
            end_match(table)
        case m.Configure():
            _configure(table, command)
        case m.Remove(name):
            _remove(table, _named(table, name))
        case m.GiveSeat(seat, name):
            _give_seat(table, seat, _named(table, name))
        case m.Admit(name, in_place_of):
            _admit(table, _named(table, name), in_place_of)
    return True


def _named(table: TableState, name: str) -> Player:
    player = table.attendance.named(name)
    assert player
    return player


# Coming and going


def _join(table: TableState, player: Player, watch: bool) -> bool:
    attendance, member = table.attendance, player.member
    is_new = member.key not in attendance.players
    if not watch and table.has_only_watchers_left:
        for gone in attendance.members:
            leave(table, gone)
    if is_new:
        _take_name(table, player)
        attendance.players[member.key] = player
    if watch or member.intent == "play":
        player.tell(snapshots.state_for(player, table))
        if is_new:
            _tell_watchers(table)
        return False
    if player.seat is not None:
        member.intent = "play"
    else:
        let_in(table, player, door.entry(table.company, table.game, player))
    return True


def _take_name(table: TableState, player: Player) -> None:
    """A table knows people by name: "ines" gets Inès's row back, unless Inès is still there."""
    folded = player.name.casefold()
    if any(other.name.casefold() == folded for other in table.attendance.players.values()):
        table.roster.rename(player, table.roster.free_name(player.name))
        return
    names = (row.name for row in table.company.sheet.rows)
    name = closest_spelling(player.name, names)
    if name and (name.casefold() == folded or table.roster.free_name(name) == name):
        table.roster.rename(player, name)


def let_in(table: TableState, player: Player, entry: door.WayIn) -> None:
    company, member = table.company, player.member
    if entry in ("door", "full"):
        member.intent = "be_admitted"
        return
    member.intent = "play"
    company.leavers = tuple(key for key in company.leavers if key != member.key)
    if member in company.bench:
        company.bench.remove(member)
    if isinstance(entry, str):
        company.bench.append(member)
        return
    assert table.game
    place = company.places[entry]
    if place.name != member.name:
        table.game.take_cards(entry, member.name)
    place.member, place.leaver_key, member.is_idle = member, "", False
    table.game.owe_prompt(entry)


def leave(table: TableState, player: Player) -> bool:
    """The player is no longer at the table. False if they were only watching."""
    company, member = table.company, player.member
    was_watching = member.intent == "watch"
    if member.has_place:
        company.leavers = (*company.leavers, member.key)[-_REMEMBERED:]
    _let_go(table, player)
    if was_watching:
        _tell_watchers(table)
    return not was_watching


def _let_go(table: TableState, player: Player) -> None:
    member = player.member
    if member.has_place:
        table.services.journal.forget_token(member.key)
        seating.take_out(table.company, member)
    del table.attendance.players[member.key]
    release(table, player)


def release(table: TableState, player: Player) -> None:
    player.member.intent, player.member.is_idle = "watch", False
    player.seat, player.grace_is_over = None, False
    table.roster.released(player)


def _tell_watchers(table: TableState) -> None:
    table.attendance.index()
    table.attendance.send_all(encode(m.Watchers(snapshots.watchers(table.attendance))))


# The steps of a match


def start_match(table: TableState) -> None:
    company, last = table.company, table.company.match
    stage.take(company, "start")
    if last is None:
        last, company.secret = MatchIdentity(secrets.token_hex(8), 0, 0), secrets.token_hex(16)
    else:
        seating.bench_the_absent(company, table.attendance.keys_here)
    company.match = MatchIdentity(last.id, last.number + 1, time.time(), last.hosts)
    company.sheet, company.last_round = company.sheet.for_rematch(), None
    for place in company.places:
        place.name = ""
    seat_next_round(table)


def seat_next_round(table: TableState) -> None:
    seating.rearrange(table.company, table.attendance.keys_here)
    seating.name_places(table.company)
    seating.seat_by_rank(table.company)
    table.attendance.index()


def restart_turn(table: TableState) -> None:
    if table.game and table.bots:
        table.bots.forget()
        table.game.restart_clocks()


def end_match(table: TableState) -> None:
    company = table.company
    assert table.game
    stage.take(company, "end")
    table.game.clock.stop()
    table.pause.lift()
    table.pause.forget_overruled()
    for member in company.members:
        member.late_turns, member.is_idle = 0, False
    table.attendance.index()
    table.attendance.send_all(encode(snapshots.match_over(company)))
    table.services.on_result(company.table, company.sheet)


# The owner's commands


def _configure(table: TableState, change: m.Configure) -> None:
    company, before = table.company, table.company.settings
    company.settings = settings = changed_settings(before, change)
    if change.rounds is not None:
        company.last_round = None
    if stage.allows(company, "set_up"):
        stage.take(company, "set_up")
    elif (before.turn_time, before.pace) != (settings.turn_time, settings.pace):
        restart_turn(table)


def _remove(table: TableState, target: Player) -> None:
    company, link = table.company, target.link
    company.removals = (*company.removals, door.removal_of(target.member))[-_REMEMBERED:]
    company.leavers = tuple(key for key in company.leavers if key != target.member.key)
    target.tell(m.Error("removed", "The table's owner removed you."))
    _let_go(table, target)
    if link:
        link.close()


def _give_seat(table: TableState, seat: int, heir: Player) -> None:
    company, away = table.company, table.attendance.by_seat[seat]
    assert away
    if is_renumbered(heir.name, away.name):
        _replace(table, away, heir)
    else:
        _let_go(table, away)
    is_own = company.places[seat].name == heir.name and company.stage != "waiting"
    if is_own or (table.game and table.game.can_take_cards(seat, heir.name)):
        let_in(table, heir, seat)
        return
    let_in(table, heir, "next_deal")
    company.bench.insert(0, company.bench.pop())  # before anyone else who waits for that seat


def _admit(table: TableState, guest: Player, in_place_of: str | None) -> None:
    if in_place_of is not None:
        _replace(table, _named(table, in_place_of), guest)
    let_in(table, guest, door.entry_once_admitted(table.company, table.game, guest))


def _replace(table: TableState, away: Player, heir: Player) -> None:
    """The heir takes the name, and with it the points and any title."""
    if table.company.founder == heir.name:
        table.company.founder = away.name
    _let_go(table, away)
    table.roster.rename(heir, away.name)
