"""Holds the C rules, features and network equal to the real ones, over random matches."""

from ctypes import CDLL, c_int, c_uint16, c_uint64
from random import Random

from native import Weights

from president import Match, Round, Rules, View
from president.bots.counting import Outlook
from president.bots.features import EQUALS, ROLES, SQUARES, Scene
from president.bots.habits import read_habits
from president.bots.network import Network
from president.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS

# Rounding the weights to 16 bits moves a score a little.
_TOLERANCE = 0.1


class Drift(Exception):
    """The two forms disagree."""


def check(library: CDLL, policy: Weights, matches: int, rng: Random) -> None:
    network = Network(policy.to_bytes())
    for _ in range(matches):
        rules = Rules()
        for rule in HOUSE_RULES.values():
            if rule.name != "decks":
                rules = rule.set_in(rules, rng.choice(rule.values))
        match = Match(rules, rng.randint(MIN_SEATS, MAX_SEATS), rounds=2)
        while not match.over:
            round = match.start_round(match.shuffle(rng))
            _begin(library, round)
            while not round.over:
                _same("turn", round.turn, library.probe_turn())
                view = round.view(rng.choice([round.turn, *round.offers()]))
                _compare(library, policy, network, view)
                index = rng.randrange(len(view.legal) - (view.kind == "offer"))
                library.probe_play(view.seat, index)
                match.play(view.seat, view.legal[index])
            for seat in range(match.seats):
                _same("points", round.position.points(seat), library.probe_points(seat))


def _same(what: str, real: object, copy: object) -> None:
    if real != copy:
        raise Drift(f"{what}: the game has {real}, but the C form has {copy}")


def _begin(library: CDLL, round: Round) -> None:
    rules, position, seats = round.rules, round.position, len(round.hands)
    fields = (
        rules.no_two_finish,
        rules.revolution,
        EQUALS.index(rules.equal),
        SQUARES.index(rules.square),
        rules.pass_locks,
        rules.two_trumps,
        rules.jokers,
        rules.decks,
    )
    library.probe_begin(
        (c_int * len(fields))(*fields),
        seats,
        (c_uint64 * seats)(*position.hands),
        (c_int * seats)(*map(ROLES.index, round.roles)),
        position.last,
        rules.free_return,
    )


def _compare(library: CDLL, policy: Weights, network: Network, view: View) -> None:
    packed, rows = (c_uint64 * 128)(), (c_uint16 * 512)()
    count = library.probe_moves(view.seat, packed)
    _same("moves", [move.packed for move in view.moves], packed[:count])
    scene = Scene(view, Outlook.of_view(view), read_habits(view))
    shared, moves = scene.shared(), [scene.of_move(move) for move in view.moves]
    for index, real in enumerate([shared, *moves], start=-1):
        count = library.probe_rows(view.seat, index, rows)
        _same("features", real, rows[:count])
    both = shared + moves[0]
    score = library.probe_score(policy.pointer, (c_uint16 * len(both))(*both), len(both))
    [real_score] = network.scores(shared, moves[:1])
    if abs(real_score - score) > _TOLERANCE * max(1, abs(score)):
        raise Drift(f"score: the game has {real_score}, but the C form has {score}")
