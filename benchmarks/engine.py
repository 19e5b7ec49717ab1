"""Random rounds on one core: our engine beside RLCard's and OpenSpiel's Dou Dizhu.

    pip install rlcard open_spiel    # for this benchmark only; a missing one is left out
    python benchmarks/engine.py

Theirs is a harder game, with far more kinds of play to list, so this compares what a bot author
gets for a second of CPU, not the quality of the code. Dealing is timed, but is not a move.
"""

import argparse
import importlib
import platform
import statistics
import time
from collections.abc import Callable
from importlib.metadata import version
from random import Random

from president import Match, Position, Round, Rules
from president.cards import deck, pack

SEATS = 4
SLICES = 10

# Plays one round from a new deal, and returns its number of moves.
Player = Callable[[], int]


def simulator(rng: Random) -> Player:
    rules = Rules().for_seats(SEATS)
    cards = deck(rules.decks, rules.jokers)

    def play_round() -> int:
        rng.shuffle(cards)
        position = Position(rules, [pack(cards[seat::SEATS]) for seat in range(SEATS)], 0)
        moves = 0
        while not position.over:
            position.play(rng.choice(position.legal()))
            moves += 1
        return moves

    return play_round


def with_views(rng: Random) -> Player:
    match = Match(Rules(), SEATS)

    def play_round() -> int:
        deal = match.shuffle(rng)
        round = Round(match.rules, deal.hands, deal.leader)
        moves = 0
        while not round.over:
            view = round.view(round.turn)
            round.play(view.seat, rng.choice(view.legal))
            moves += 1
        return moves

    return play_round


def rlcard(rng: Random) -> Player:
    # Its bare game is quicker than its environment, which also encodes observations.
    game = importlib.import_module("rlcard").make("doudizhu", config={"seed": 0}).game

    def play_round() -> int:
        state, _ = game.init_game()
        moves = 0
        while not game.is_over():
            state, _ = game.step(rng.choice(state["actions"]))
            moves += 1
        return moves

    return play_round


def rlcard_environment(rng: Random) -> Player:
    environment = importlib.import_module("rlcard").make("doudizhu", config={"seed": 0})

    def play_round() -> int:
        state, _ = environment.reset()
        moves = 0
        while not environment.is_over():
            state, _ = environment.step(rng.choice(list(state["legal_actions"])))
            moves += 1
        return moves

    return play_round


def open_spiel(rng: Random) -> Player:
    game = importlib.import_module("pyspiel").load_game("dou_dizhu")

    def play_round() -> int:
        state = game.new_initial_state()
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
        moves = 0
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
            moves += 1
        return moves

    return play_round


ENGINES = [
    ("Position (the simulator)", "president-lan", simulator),
    ("Round, with a view a move", "president-lan", with_views),
    ("RLCard doudizhu, environment", "rlcard", rlcard_environment),
    ("RLCard doudizhu, bare game", "rlcard", rlcard),
    ("OpenSpiel dou_dizhu", "open_spiel", open_spiel),
]


def moves_a_second(player: Player, seconds: float) -> float:
    began, moves = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        moves += sum(player() for _ in range(5))
    return moves / spent


def main() -> None:
    parser = argparse.ArgumentParser(description="Random rounds beside RLCard and OpenSpiel.")
    parser.add_argument("--seconds", type=float, default=3, help="CPU time for each engine")
    seconds = parser.parse_args().seconds
    print(f"Python {platform.python_version()}, {platform.machine()}, median of {SLICES} slices")
    players = {}
    for name, package, make in ENGINES:
        try:
            players[f"{name} ({version(package)})"] = make(Random(0))
        except ImportError as error:
            print(f"{name} is left out ({error}): pip install {package}")
    # Engines take turns, so that a busy moment slows them all alike.
    rates: dict[str, list[float]] = {name: [] for name in players}
    for _ in range(SLICES):
        for name, player in players.items():
            rates[name].append(moves_a_second(player, seconds / SLICES))
    medians = {name: statistics.median(slices) for name, slices in rates.items()}
    ours = next(iter(medians.values()))
    print(f"{'':38}{'moves/s':>10}  simulator / this")
    for name, rate in medians.items():
        print(f"{name:38}{rate:10,.0f}  {ours / rate:.1f}")


if __name__ == "__main__":
    main()
