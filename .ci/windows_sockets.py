"""The `president` command with a failure that Windows has and Wine lacks: `shutdown` after a reset.

For each line of its input, it prints how many TCP sockets it has open.
"""

import gc
import socket
import sys
import threading

from president.cli import main


def shutdown(self: socket.socket, how: int) -> None:
    if how == socket.SHUT_RDWR:  # asyncio's last call, here failing as if every peer had reset
        raise ConnectionResetError(10054, "The connection was forcibly closed")
    super(socket.socket, self).shutdown(how)


def count_sockets() -> None:
    for _ in sys.stdin:
        gc.collect()
        sockets = [each for each in gc.get_objects() if isinstance(each, socket.socket)]
        print(f"sockets: {sum(each.fileno() != -1 for each in sockets)}", flush=True)
        del sockets


if __name__ == "__main__":
    socket.socket.shutdown = shutdown
    threading.Thread(target=count_sockets, daemon=True).start()
    main()
