"""A whole client on a bare socket: it needs only msgpack, and docs/reference/protocol.md.

    python examples/raw_client.py [HOST [PORT]]

It starts the match if it owns the table, and always plays the first legal move.
"""

import os
import socket
import ssl
import sys
from collections.abc import Iterator
from typing import Any

import msgpack


def connect(host: str, port: int) -> ssl.SSLSocket:
    # No authority signs a host's certificate, so its key is taken on trust.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context.wrap_socket(socket.create_connection((host, port), timeout=15))


def send(connection: socket.socket, **message: Any) -> None:
    body = msgpack.packb(message)
    connection.sendall(len(body).to_bytes(4, "big") + body)


def messages(connection: socket.socket) -> Iterator[dict[str, Any]]:
    with connection.makefile("rb") as stream:
        while len(header := stream.read(4)) == 4:
            size = int.from_bytes(header, "big")
            if len(body := stream.read(size)) < size:
                return
            yield msgpack.unpackb(body)


def play_match(connection: socket.socket) -> None:
    password = os.environ.get("PRESIDENT_PASSWORD")
    send(connection, type="hello", versions=[1], name="Python", password=password, bot=True)
    for message in messages(connection):
        match message["type"]:
            case "welcome":
                send(connection, type="join")
            case "ping":
                send(connection, type="pong")
            case "state" if message["phase"] in ("waiting", "over"):
                if message["owner"] == message["seat"]:
                    send(connection, type="start")
            case "turn":
                send(connection, type="play", id=message["id"], cards=message["legal"][0])
            case "error" if message["code"] not in ("stale_turn", "wrong_phase"):
                sys.exit(f"Refused: {message['message']!a}")
            case "match_over":
                print("Final scores:", [int(score) for score in message["scores"]])
                send(connection, type="leave")
                return
    sys.exit("The server closed the connection.")


if __name__ == "__main__":
    host = sys.argv[1] if len(sys.argv) > 1 else "localhost"
    port = sys.argv[2] if len(sys.argv) > 2 else "7531"
    try:
        with connect(host, int(port)) as connection:
            play_match(connection)
    except (OSError, ValueError, OverflowError) as error:
        sys.exit(f"No game at {host} port {port} ({error}). Usage: raw_client.py [HOST [PORT]]")
