"""The waits of someone who looks at saved matches."""

from benchmarks.waits.checkout import PLAYER, Checkout
from benchmarks.waits.stopwatch import Wait


def replay(checkout: Checkout, rounds: int) -> Wait:
    return checkout.launch(f"replay {checkout.kept_match(rounds)}").wait_for("move 0 of")


def watch(checkout: Checkout, rounds: int) -> Wait:
    return checkout.launch(f"replay {checkout.kept_match(rounds)} --watch").wait_for("q quit")


def review(checkout: Checkout, rounds: int) -> Wait:
    return checkout.run(f"replay {checkout.kept_match(rounds)} --review {PLAYER}")


def past_ending(checkout: Checkout, rounds: int) -> Wait:
    file = checkout.kept_match(rounds)
    return checkout.run(f"history {file.stem} --plain --data-dir {file.parent.parent}")


def history_first_screen(checkout: Checkout, matches: int) -> Wait:
    return checkout.launch(f"history --data-dir {checkout.with_history(matches)}").wait_for("★")


def history_all(checkout: Checkout, matches: int) -> Wait:
    window = checkout.launch(f"history --data-dir {checkout.with_history(matches)}")
    return window.wait_for(f"1 of {matches}")


def history_again(checkout: Checkout, matches: int) -> Wait:
    line = f"history --data-dir {checkout.with_history(matches)}"
    checkout.run(f"{line} --plain")
    return checkout.launch(line).wait_for(f"1 of {matches}")


def history_json(checkout: Checkout, matches: int) -> Wait:
    return checkout.run(f"history --json --data-dir {checkout.with_history(matches)}")
