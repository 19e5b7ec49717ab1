"""Par: the points that a deal gives each seat, on average, when equal players replay it.

Every computer must find the same figures. So the replays are seeded by the deal alone, and draw
only on `Random.random`, whose sequence Python keeps from one version to the next.
"""

from functools import lru_cache
from random import Random

from president.bots.normal import normal_policy
from president.match import Deal
from president.moves import Move
from president.position import Position
from president.roles import Role
from president.round import Round
from president.rules import Rules
from president.scores.record import RecordedRound

REPLAYS = 24
# Without a few random moves, every replay would be the same game.
_RANDOM_MOVES = 0.05


def pars(round: RecordedRound) -> tuple[float, ...]:
    """Each seat's par. They add up to the round's points, and ignore how it was really played."""
    lineup = round.lineup
    return _pars(lineup.rules, round.deal, lineup.roles, lineup.round)


@lru_cache(maxsize=512)
def _pars(
    rules: Rules, deal: Deal, roles: tuple[Role | None, ...], number: int
) -> tuple[float, ...]:
    start = Round(rules, deal.hands, deal.leader, roles=roles, number=number).position
    random = Random(" ".join(map(str, [*start.hands, deal.leader]))).random

    def random_move(position: Position) -> Move:
        moves = position.legal()
        return moves[int(random() * len(moves))]

    def policy(position: Position) -> Move:
        return random_move(position) if random() < _RANDOM_MOVES else normal_policy(position)

    usual_steps, usual_end = _usual_game(start)

    def replay() -> Position:
        # Until a random move differs from the usual one, there is nothing to work out.
        for position, usual in usual_steps:
            if random() < _RANDOM_MOVES and (move := random_move(position)) is not usual:
                strayed = position.copy()
                strayed.play(move)
                return strayed.playout(policy)
        return usual_end

    totals = [0] * len(deal.hands)
    for _ in range(REPLAYS):
        end = replay()
        for seat in range(len(totals)):
            totals[seat] += end.points(seat)
    return tuple(total / REPLAYS for total in totals)


def _usual_game(start: Position) -> tuple[list[tuple[Position, Move]], Position]:
    """The round with no random move: each position with the move made in it, and the end."""
    steps = []

    def policy(position: Position) -> Move:
        move = normal_policy(position)
        steps.append((position.copy(), move))
        return move

    return steps, start.copy().playout(policy)
