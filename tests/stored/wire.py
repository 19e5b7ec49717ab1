"""What the tests do with a version-1 client and its messages."""

import socket
import threading
from contextlib import contextmanager, suppress

RANK_NAMES = {"T": "10", "X": "joker"}


def names_at(state):
    return [player["name"] for player in state["players"]]


def ranks_of(cards):
    """As `--plain` writes them."""
    return [RANK_NAMES.get(card[0], card[0]) for card in cards]


def played_in(messages, names):
    """(name, ranks) for each play and pass."""
    return [(names[m["seat"]], ranks_of(m["cards"])) for m in messages if m["type"] == "played"]


@contextmanager
def answering(client):
    """A raw client plays by itself meanwhile, then hangs up."""

    def play():
        with suppress(OSError):
            for message in iter(client.read, None):
                if message["type"] == "turn":
                    client.answer(message)

    thread = threading.Thread(target=play)
    thread.start()
    try:
        yield
    finally:
        with suppress(OSError):
            client.socket.shutdown(socket.SHUT_RDWR)
        thread.join()
