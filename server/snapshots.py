"""Describes a table: to one of its players, to someone looking for a game, or to the journal."""

from itertools import takewhile

from msgspec import UNSET, UnsetType

from president.match import RoundRecord
from president.protocol import messages as m
from president.protocol.checkpoint import Checkpoint
from president.record import RecordedRound
from president.server.game import Game
from president.server.seats import Player, Seat, Seating
from president.sheet import Sheet, is_bot


def _occupant(
    seat: Seat, number: int, seating: Seating, game: Game | None, version: int
) -> tuple[str, str]:
    """A seat's name and status.

    Version 2 is shown whose round it is. Version 1 is shown who holds the seat, as it always was.
    """
    player = seat.player if seat.dealt_in or version == 1 or not game else None
    if player and player.link:
        return player.name, "idle" if seat.idle else "present"
    if player:
        return player.name, "covered" if player.covered and game else "away"
    if game is None:
        return "", "empty"
    if is_bot(seat.name):
        return seat.name, "bot"
    return (seating.spare_bot(number, game.sheet), "bot") if version == 1 else (seat.name, "left")


def state_for(
    player: Player,
    seating: Seating,
    game: Game | None,
    sheet: Sheet,
    phase: m.Phase,
    evening: m.Evening | UnsetType,
    saving: bool,
) -> m.State:
    round, lineup = (game.round, game.lineup) if game else (None, None)
    roles = round.result.roles if round and round.result else lineup.roles if lineup else None
    settings, held = seating.settings, seating.hand_of(player)
    players = []
    for number, seat in enumerate(seating.seats):
        name, status = _occupant(seat, number, seating, game, player.version)
        cards, role = len(round.hands[number]) if round else 0, roles[number] if roles else None
        points = sheet.row(name if seat.player else seat.name).points
        players.append(m.PlayerInfo(name, cards, role, points, status))
    rankings = reversed(game.rankings if game else ())
    of_this_size = takewhile(lambda ranking: len(ranking.seats) == len(players), rankings)
    return m.State(
        table=seating.name,
        seat=held if game and player.version > 1 else player.seat,
        phase=phase,
        round=round.number if round else sheet.round,
        rules=lineup.rules if lineup else settings.rules,
        hand=tuple(round.hands[held]) if round and held is not None else (),
        top=round.top if round else (),
        players=tuple(players),
        history=tuple(round.history(held)) if round else (),
        acting=game.acting() if game else None,
        owner=seating.owner.seat if seating.owner else None,
        rounds=(game and game.last_round) or settings.rounds,
        bots=settings.bots,
        hints=settings.hints,
        pace=settings.pace,
        seeded=settings.seed is not None,
        saving=saving,
        watchers=tuple(watcher.name for watcher in seating.watchers if watcher.link),
        sheet=tuple(ranking.seats for ranking in of_this_size)[::-1],
        evening=evening,
    )


def evening_for(
    player: Player,
    seating: Seating,
    game: Game | None,
    sheet: Sheet,
    paused: m.Paused | None,
    handing_over: m.HandingOver | None,
) -> m.Evening | UnsetType:
    if player.version == 1:
        return UNSET
    in_match = game is not None and not game.over
    dealt_next = seating.next_players(in_match)

    def why(other: Player) -> str | None:
        if other.wish != "play":
            return {"rest": "sitting_out", "knock": "door"}.get(other.wish)
        if seating.hand_of(other) is not None or (other.seat is not None and not game):
            return None
        if other in dealt_next or not other.link:
            return "next_deal"
        return "old_client" if in_match and seating.old_clients else "full"

    settings = seating.settings
    return m.Evening(
        you=player.name,
        match=game.identity if game else None,
        sheet=sheet,
        rankings=tuple(ranking.names for ranking in game.rankings) if game else (),
        waiting=tuple(m.Waiting(p.name, reason) for p in seating.everyone if (reason := why(p))),
        paused=paused,
        owner=seating.owner.name if seating.owner else None,
        next_rules=settings.rules,
        turn_time=settings.turn_time,
        door=settings.door,
        fixed=settings.fixed,
        old_clients=tuple(old.name for old in seating.old_clients),
        can_host=tuple(p.name for p in seating.members if p.can_host and p.link),
        handing_over=handing_over,
    )


def record_for(player: Player, record: RecordedRound, finished: int) -> m.Record:
    number, moves = record.lineup.round, RoundRecord(record.deal, record.moves, record.by_bot)
    if player.version == 1:
        return m.Record(number, finished, moves)
    return m.Record(number, finished, moves, record.lineup, tuple(record.takeovers))


def checkpoint_of(seating: Seating, game: Game) -> Checkpoint:
    bench = tuple(watcher.member for watcher in seating.watchers if watcher.is_member)
    founder = seating.founder.name if seating.founder else None
    return Checkpoint(
        seating.name, game.identity, seating.settings, game.sheet, seating.places, bench, founder
    )


def whereabouts(seating: Seating, game: Game) -> m.Whereabouts:
    people = sum(p.link.is_lively() for p in seating.members if p.link and not p.is_program)
    return m.Whereabouts(seating.name, game.identity, game.sheet.round, people)


def listing(seating: Seating, phase: m.Phase, with_names: bool) -> m.TableInfo:
    names = tuple(player.name for player in seating.players)
    return m.TableInfo(
        name=seating.name,
        phase=phase,
        players=names if with_names else (),
        people=len(names),
        seats=len(seating.seats),
        rules=seating.settings.rules,
        full=sum(player.wish == "play" for player in seating.everyone)
        >= seating.settings.most_seats,
    )
