"""A thinking process: reads pickled questions from its parent, and writes one line each."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from random import Random

from president.bots import make_bot


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)  # the tables and the host's screen come first
    with suppress(EOFError, BrokenPipeError):
        while True:
            level, view, seed = pickle.load(sys.stdin.buffer)
            print(*make_bot(level, Random(seed))(view), flush=True)


if __name__ == "__main__":
    main()
