"""Holds the C rules, features and network equal to the real ones, over random matches."""

from ctypes import CDLL, c_int, c_uint64, c_void_p
from random import Random

import numpy as np
from tables import any_rules, rank_field, rule_fields
from weights import Weights

from president import Match, Round, View
from president.bots.counting import Outlook
from president.bots.features import Situation
from president.bots.features.blocks import FEATURES, ROLES
from president.bots.habits import read_habits
from president.bots.network import Network
from president.cards import pack
from president.match import Deal
from president.rules import MAX_SEATS, MIN_SEATS

# Rounding the weights to 16 bits moves a score a little.
_TOLERANCE = 0.1


class Drift(Exception):
    """The C form and the real game disagree."""


def check(library: CDLL, policy: Weights, matches: int, rng: Random) -> None:
    network, native = Network(policy.to_bytes()), policy.network()
    for _ in range(matches):
        match = Match(any_rules(rng), rng.randint(MIN_SEATS, MAX_SEATS), rounds=2)
        while not match.over:
            deal = match.shuffle(rng)
            round = match.start_round(deal)
            _begin(library, round, deal)
            while not round.over:
                _same("turn", round.turn, library.probe_turn())
                view = round.view(rng.choice([round.turn, *round.offers()]))
                _compare(library, native, network, view)
                # The last entry of an offer declines it, which is no move.
                choices = view.legal[:-1] if view.kind == "offer" else view.legal
                index = rng.randrange(len(choices))
                library.probe_play(view.seat, index)
                match.play(view.seat, view.legal[index])
            for seat in range(match.seats):
                _same("points", round.position.points(seat), library.probe_points(seat))


def _same(what: str, real: object, copy: object) -> None:
    if real != copy:
        raise Drift(f"{what}: the game has {real}, but the C form has {copy}")


def _begin(library: CDLL, round: Round, deal: Deal) -> None:
    fields, seats = rule_fields(round.rules), len(deal.hands)
    library.probe_begin(
        (c_int * len(fields))(*fields),
        seats,
        (c_uint64 * (seats + 1))(*map(pack, deal.hands), pack(round.set_aside)),
        (c_int * seats)(*map(ROLES.index, round.roles)),
        deal.leader,
        rank_field(round.rules.opening_rank(round.number)),
    )


def _compare(library: CDLL, native: c_void_p, network: Network, view: View) -> None:
    packed = (c_uint64 * 128)()
    count = library.probe_moves(native, view.seat, packed)
    _same("moves", [move.packed for move in view.moves], packed[:count])
    situation = Situation(view, Outlook.of_view(view), read_habits(view))
    shared, moves = situation.shared(), [situation.of_move(move) for move in view.moves]
    for index, real_score in enumerate(network.scores(shared, moves)):
        uses = np.zeros(FEATURES, np.intc)
        library.probe_rows(index, uses.ctypes.data_as(c_void_p))
        rows = np.repeat(np.arange(FEATURES), uses).tolist()
        added, removed = moves[index]
        _same("features", sorted(shared + added), sorted(rows + removed))
        score = library.probe_score(index)
        if abs(real_score - score) > _TOLERANCE * max(1, abs(score)):
            raise Drift(f"score: the game has {real_score}, but the C form has {score}")
