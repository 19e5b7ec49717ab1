"""The waits of someone who plays: for a first screen, and for the answer to a key."""

import time

from benchmarks.waits.checkout import ON_LOOPBACK, PLAYER, Checkout
from benchmarks.waits.stopwatch import Stopwatch, Wait
from benchmarks.waits.window import Failed, Window
from tests.support.ssh import ssh
from tests.support.terminal import ENTER, play_on

A_CARD = "[♠♥♦♣]"
WAITING_ROOM = "Waiting room"
MATCH_OVER = "Match over"
REVIEWED = r"Review of \w+'s \d+"
REFUSED = "thought enough"
# Seconds: people look at the podium before they ask for more, and programs do not.
A_LOOK_AT_THE_PODIUM = 3


def _launch_with_history(checkout: Checkout, line: str, matches: int) -> Window:
    return checkout.launch(f"{line} --name {PLAYER} --data-dir {checkout.with_history(matches)}")


def _ssh_guest(checkout: Checkout, port: int, name: str) -> Window:
    return checkout.open(ssh(checkout.new_folder(), port, name, "-t"))


def usage(checkout: Checkout, _: int) -> Wait:
    return checkout.run("--help")


def home(checkout: Checkout, matches: int) -> Wait:
    return _launch_with_history(checkout, "--no-announce", matches).wait_for("Play alone")


def learn(checkout: Checkout, matches: int) -> Wait:
    return _launch_with_history(checkout, "learn --no-announce", matches).wait_for(A_CARD)


def solo(checkout: Checkout, matches: int) -> Wait:
    return _launch_with_history(checkout, "solo --no-announce", matches).wait_for(A_CARD)


def practice(checkout: Checkout, matches: int) -> Wait:
    line = f"practice --data-dir {checkout.with_history(matches)}"
    return checkout.launch(line).wait_for(A_CARD)


def host(checkout: Checkout, matches: int) -> Wait:
    return _launch_with_history(checkout, f"host {ON_LOOPBACK}", matches).wait_for(WAITING_ROOM)


def join(checkout: Checkout, matches: int) -> Wait:
    line = f"join 127.0.0.1:{checkout.serve()} --no-announce"
    return _launch_with_history(checkout, line, matches).wait_for(WAITING_ROOM)


def first_ssh_guest(checkout: Checkout, _: int) -> Wait:
    port = checkout.serve()
    time.sleep(2)  # to read the address out
    return _ssh_guest(checkout, port, PLAYER).wait_for(WAITING_ROOM)


def _solo_match(checkout: Checkout, rounds: int) -> Window:
    flags = f"--no-announce --pace 0 --bots normal --seed {checkout.seed} --rounds {rounds}"
    return checkout.launch(f"solo --name {PLAYER} {flags}")


def hint(checkout: Checkout, _: int) -> Wait:
    window = _solo_match(checkout, 1)
    window.wait_for("Your turn:")
    window.press("h")
    return window.wait_for("Hint:")


def key_while_judging(key: str, answer: str, checkout: Checkout, rounds: int) -> Wait:
    """The rounds are played faster than they are judged, so that work goes on behind the key."""
    window = _solo_match(checkout, rounds + 1)
    _play_to_round([window], rounds + 1)
    window.wait_for("Your turn:")
    window.catch_up()
    window.press(key)
    return window.wait_for(answer)


def ending(checkout: Checkout, rounds: int) -> Wait:
    window = _solo_match(checkout, rounds)
    _play_to_round([window], rounds)
    while True:
        wait = window.wait_for(f"Your turn:|{MATCH_OVER}")
        if window.shows(MATCH_OVER):
            return wait
        window.press(ENTER)
        window.catch_up()


def review_by_key(seconds_at_podium: float, checkout: Checkout, rounds: int) -> Wait:
    port = checkout.serve(f"--start-at 4 --rounds {rounds}")
    guests = [_ssh_guest(checkout, port, f"guest{number}") for number in range(4)]
    _play_to_round(guests, rounds)
    play_on(guests, MATCH_OVER)
    time.sleep(seconds_at_podium)
    stopwatch = Stopwatch()
    for guest in guests:
        guest.send("r")
    for guest in guests:
        guest.wait_for(f"{REVIEWED}|{REFUSED}")
        if guest.shows(REFUSED):
            raise Failed("A guest was refused the review.")
    return stopwatch.stop()


def _play_to_round(windows: list[Window], last: int) -> None:
    for number in range(1, last + 1):  # one at a time, as `play_on` has only so much patience
        play_on(windows, f"round {number} of")
