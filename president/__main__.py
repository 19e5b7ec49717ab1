"""Where `president` and `python -m president` begin."""

import sys

from president.system.imports import no_garbage_collection


def main() -> None:
    try:
        with no_garbage_collection():
            from president import cli
    except KeyboardInterrupt:  # a first start can spend seconds here
        sys.exit(130)
    cli.main()


if __name__ == "__main__":
    main()
