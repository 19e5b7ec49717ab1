"""The waits of a bot's author."""

import json
import subprocess
from pathlib import Path

from benchmarks.waits.checkout import ON_LOOPBACK, Checkout
from benchmarks.waits.stopwatch import Stopwatch, Wait
from benchmarks.waits.window import Failed

TWO_LINES = """
def play(view):
    return view.legal[0]
"""
HEARS_ALL = """
class Bot:
    def on_event(self, event):
        pass

    def play(self, view):
        return view.legal[0]
"""
ENTRANTS = 8
_CALLS = Path(__file__).with_name("calls.py")


def _contest(checkout: Checkout, line: str, deals: int) -> Wait:
    output = checkout.new_folder() / "results.json"
    wait = checkout.run(f"{line} --deals {deals} --seed {checkout.seed} --json", output)
    if any(bot["faults"] for bot in json.loads(output.read_bytes())["bots"]):
        raise Failed("A bot had faults.")
    return wait


def arena(source: str, opponent: str, checkout: Checkout, deals: int) -> Wait:
    return _contest(checkout, f"arena {checkout.write('mybot.py', source)} {opponent}", deals)


def tournament(checkout: Checkout, deals: int) -> Wait:
    files = [checkout.write(f"bot{number}.py", TWO_LINES) for number in range(ENTRANTS)]
    return _contest(checkout, f"tournament {' '.join(map(str, files))}", deals)


def serve(checkout: Checkout, _: int) -> Wait:
    return checkout.launch(f"serve {ON_LOOPBACK}").wait_for("listening on")


def at_a_table(source: str, checkout: Checkout, rounds: int) -> Wait:
    port = checkout.serve(f"--bots lowest --rounds {rounds}")
    file = checkout.write("mybot.py", source)
    return checkout.run(f"bot {file} 127.0.0.1:{port} --start --no-announce")


def pipe(checkout: Checkout, rounds: int) -> Wait:
    port = checkout.serve(f"--bots lowest --rounds {rounds} --start-at 1")
    words, stopwatch = checkout.words(f"pipe 127.0.0.1:{port} --name Script"), Stopwatch()
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        for message in map(json.loads, child.stdout):
            if message["type"] == "turn":
                answer = {"type": "play", "id": message["id"], "cards": message["legal"][0]}
                print(json.dumps(answer), file=child.stdin, flush=True)
            elif message["type"] == "match_over":
                return stopwatch.stop()
    raise Failed("The pipe closed before the match's end.")


def call(name: str, checkout: Checkout, size: int, argument: object = "") -> Wait:
    """Time that function of calls.py, in the checkout's own Python."""
    words = [checkout.python, "-P", _CALLS, name, size, checkout.seed, argument]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failed(done.stderr)
    return Wait(*map(float, done.stdout.split()))


def client(checkout: Checkout, rounds: int) -> Wait:
    port = checkout.serve(f"--bots lowest --rounds {rounds}")
    return call("client", checkout, rounds, f"127.0.0.1:{port}")


def view_at(checkout: Checkout, rounds: int) -> Wait:
    return call("view_at", checkout, rounds, checkout.kept_match(rounds))
