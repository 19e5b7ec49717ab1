"""Describes a table to one of its members, or to someone looking for a game."""

from president.protocol.messages import Phase, PlayerInfo, State, TableInfo
from president.server.game import Game
from president.server.seats import Seat, Seating

# Keeps `state` the same size however long a match runs.
SHEET_ROUNDS = 100


def _status(seat: Seat, started: bool) -> str:
    if seat.player is None:
        return "bot" if started else "empty"
    if seat.away:
        return "covered" if seat.covered and started else "away"
    return "idle" if seat.idle else "present"


def state_for(
    seat: int | None, seating: Seating, game: Game | None, phase: Phase, saving: bool
) -> State:
    match = game.match if game else None
    round = match.round if match else None
    roles = match.results[-1].roles if match and match.results else None
    settings = seating.settings
    players = tuple(
        PlayerInfo(
            name=name if game or place.player else "",
            cards=len(round.hands[number]) if round else 0,
            role=roles[number] if roles else None,
            score=match.scores[number] if match else 0,
            status=_status(place, started=game is not None),
        )
        for number, (name, place) in enumerate(zip(seating.names, seating.seats, strict=True))
    )
    return State(
        table=seating.name,
        seat=seat,
        phase=phase,
        round=round.number if round else 0,
        rules=match.rules if match else settings.rules,
        hand=tuple(round.hands[seat]) if round and seat is not None else (),
        top=round.top if round else (),
        players=players,
        history=tuple(round.history(seat)) if round else (),
        acting=game.acting() if game else None,
        owner=seating.owner,
        rounds=settings.rounds,
        bots=settings.bots,
        hints=settings.hints,
        pace=settings.pace,
        seeded=settings.seed is not None,
        saving=saving,
        watchers=tuple(watcher.name for watcher in seating.watchers),
        sheet=tuple(result.order for result in match.results[-SHEET_ROUNDS:]) if match else (),
    )


def listing(seating: Seating, phase: Phase, with_names: bool) -> TableInfo:
    names = tuple(player.name for player in seating.players)
    return TableInfo(
        name=seating.name,
        phase=phase,
        players=names if with_names else (),
        people=len(names),
        seats=len(seating.seats),
        rules=seating.settings.rules,
    )
