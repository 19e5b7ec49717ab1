"""The load for benchmarks/server.py: tables of clients that play `legal[0]`."""

import heapq
import random
import selectors
import socket
import time
from collections.abc import Callable

from president.protocol.tls import new_context
from tests.support.raw import frame, split_frames

SEATS = 4


class Table:
    """A move is over when every seat has heard of it, and the next seat has its turn."""

    def __init__(self, dial: Callable[[], socket.socket], name: str, clients: int) -> None:
        self.seats = [Seat(self, dial(), name, f"{name}.{n}") for n in range(clients)]
        self.moves_left = 0
        self.sent_at = 0.0
        self.played = 0
        self.rounds = 0
        self._unaware = clients
        self._turn: tuple[Seat, dict] | None = None

    @property
    def settled(self) -> bool:
        return self._turn is not None and self._unaware <= 0

    def hear(self, seat: "Seat", message: dict) -> None:
        match message["type"]:
            case "acting":
                self._unaware -= 1
            case "played" if seat is self.seats[0]:
                self.played += 1
            case "turn":
                self._turn = seat, message
            case "dealt":
                self.rounds = message["round"]
            case "ping":
                seat.socket.sendall(frame({"type": "pong"}))
            case "error" | "notice":
                raise RuntimeError(f"The server said {message}")

    def move(self) -> None:
        assert self._turn is not None
        (seat, turn), self._turn, self._unaware = self._turn, None, len(self.seats)
        self.moves_left -= 1
        self.sent_at = time.perf_counter()
        seat.socket.sendall(frame({"type": "play", "id": turn["id"], "cards": turn["legal"][0]}))


class Seat:
    def __init__(self, table: Table, link: socket.socket, table_name: str, name: str) -> None:
        self.table, self.socket = table, link
        self.socket.sendall(
            frame({"type": "hello", "versions": [2], "name": name})
            + frame({"type": "join", "table": table_name})
        )
        self._rest = b""

    def read(self) -> None:
        if not (data := self.socket.recv(65536)):
            raise ConnectionError("The server hung up.")
        messages, self._rest = split_frames(self._rest + data)
        for message in messages:
            self.table.hear(self, message)


class Load:
    def __init__(
        self, port: int, tables: int, *, seats: int = SEATS, encrypted: bool = False
    ) -> None:
        self._port = port
        self._tls = new_context(server_side=False) if encrypted else None
        self._selector = selectors.DefaultSelector()
        self.tables = [self._open(f"t{number}", seats) for number in range(tables)]
        self.against_bots: list[Table] = []
        while not all(table.settled for table in self.tables):
            self._poll(None, lambda table: None)

    def _dial(self) -> socket.socket:
        link = socket.create_connection(("127.0.0.1", self._port))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self._tls.wrap_socket(link) if self._tls else link

    def _open(self, name: str, clients: int) -> Table:
        self._poll(0, lambda table: None)  # those who came first must answer their pings
        table = Table(self._dial, name, clients)
        for seat in table.seats:
            self._selector.register(seat.socket, selectors.EVENT_READ, seat)
        return table

    def add_table_of_bots(self) -> None:
        """Its one client answers at once, so that a bot is always thinking there."""
        table = self._open(f"b{len(self.against_bots)}", 1)
        table.seats[0].socket.sendall(frame({"type": "start"}))
        self.against_bots.append(table)

    def _poll(self, wait: float | None, settled: Callable[[Table], None]) -> None:
        ready = self._selector.select(60 if wait is None else wait)
        if not ready and wait is None:
            raise TimeoutError("The server has stopped answering.")
        for key, _ in ready:
            table = key.data.table
            was_settled = table.settled
            key.data.read()
            if table.settled and not was_settled:
                if len(table.seats) > 1:
                    settled(table)
                else:
                    table.move()

    def play(self, moves: int, every: float = 0.0) -> list[float]:
        """The sorted times of `moves` moves, made at once or `every` so many seconds a table."""
        each = -(-moves // len(self.tables))
        times: list[float] = []
        began, rng = time.perf_counter(), random.Random(1)
        first_at = {table: began + every * rng.random() for table in self.tables}
        due = sorted((first_at[table], id(table), table) for table in self.tables)
        for table in self.tables:
            table.moves_left = each

        def settled(table: Table) -> None:
            times.append(time.perf_counter() - table.sent_at)
            if table.moves_left and every:
                when = first_at[table] + every * (each - table.moves_left)
                heapq.heappush(due, (when, id(table), table))
            elif table.moves_left:
                table.move()

        while len(times) < each * len(self.tables):
            while due and due[0][0] <= time.perf_counter():
                heapq.heappop(due)[2].move()
            self._poll(max(0.0, due[0][0] - time.perf_counter()) if due else None, settled)
        return sorted(times)

    def close(self) -> None:
        for key in list(self._selector.get_map().values()):
            key.data.socket.close()
        self._selector.close()
