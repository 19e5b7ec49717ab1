"""A whole server but its sockets, on a clock that moves only when the test says so."""

import heapq
import sqlite3
from dataclasses import dataclass, field
from itertools import count
from math import inf

from president.protocol.checkpoint import TableSettings
from president.server.conversation import Conversation
from president.server.interfaces import HOST, Access
from president.server.journal.writing import Journal
from president.server.lobby import Lobby
from president.server.passwords import PasswordCheck
from president.server.table.services import Services
from tests.support.raw import frame, split_frames


@dataclass(order=True)
class _Timer:
    when: float
    order: int
    callback: object = field(compare=False)

    def cancel(self):
        self.callback = None


class FakeClock:
    def __init__(self):
        self.now = 1000.0
        self._timers = []
        self._order = count()

    def time(self):
        return self.now

    def call_at(self, when, callback):
        timer = _Timer(when, next(self._order), callback)
        heapq.heappush(self._timers, timer)
        return timer

    @property
    def pending(self):
        return sum(timer.callback is not None for timer in self._timers)

    def ring_next(self, until=inf):
        """Whether a timer was due by then."""
        while self._timers and self._timers[0].when <= until:
            timer = heapq.heappop(self._timers)
            if timer.callback:
                self.now = max(self.now, timer.when)
                timer.callback()
                return True
        return False


class FakeThinker:
    """Plays `legal[0]` at once. While `slow`, it keeps each (view, answer) for the test."""

    def __init__(self):
        self.slow = False
        self.questions = []

    def think(self, level, view, seed, answer):
        if self.slow:
            self.questions.append((view, answer))
        else:
            answer(view.legal[0])


class FakeLink:
    def __init__(self, stage, deliver, address):
        self.deliver = deliver
        self.closed = False
        self._stage = stage
        access = Access(address) if address else HOST
        self.conversation = Conversation(stage.lobby, stage.passwords, self, access)

    def send(self, data):
        if not self.closed:
            self._stage.outbox.append((self, data))

    def is_lively(self):
        return self.conversation.is_lively()

    def close(self):
        if not self.closed:
            self.closed = True
            self.conversation.ended()


class Guest:
    """A client of a stage. It keeps every message as a plain map."""

    def __init__(self, stage, address="10.0.0.2"):
        self._stage = stage
        self._address = address
        self.heard = []
        self.token = None
        self.link = None
        self.dial()

    def dial(self):
        if self.link:
            self.link.deliver = lambda data: None
        self.link = self._stage.connect(self._hear, self._address)

    def _hear(self, data):
        self.heard += split_frames(data)[0]

    def write(self, data):
        """Send bytes, and return what is heard in answer."""
        before = len(self.heard)
        self.link.conversation.receive(data)
        self._stage.flush()
        return self.heard[before:]

    def say(self, type, **fields):
        return self.write(frame({"type": type, **fields}))

    def hello(self, name="Ana", **fields):
        usual = {"versions": [2], "name": name, "sees_pauses": True, "checks_rules": True}
        answers = self.say("hello", **usual | fields)
        if answers and answers[0]["type"] == "welcome":
            self.token, self.name = answers[0]["token"], answers[0]["name"]
            self._greeting = fields
        return answers

    def refusal(self, type, **fields):
        (error,) = self.say(type, **fields)
        return error["code"]

    def drop(self):
        self.link.close()
        self._stage.flush()

    def come_back(self):
        self.dial()
        return self.hello(self.name, **self._greeting | {"token": self.token, "password": None})

    def all(self, type):
        return [message for message in self.heard if message["type"] == type]

    def last(self, type):
        return self.all(type)[-1]

    @property
    def state(self):
        """The latest `state`. Asking for one would count as acting."""
        return self.last("state")

    @property
    def evening(self):
        return self.state["evening"]

    @property
    def names(self):
        return [player["name"] for player in self.state["players"]]

    @property
    def waiting(self):
        return {entry["name"]: entry["why"] for entry in self.evening["waiting"]}

    @property
    def statuses(self):
        return [player["status"] for player in self.state["players"]]

    @property
    def turn(self):
        """The `turn` that is still open, if any."""
        for message in reversed(self.heard):
            if message["type"] == "turn":
                return message
            if message["type"] in ("played", "exchanged", "welcome", "match_over"):
                return None
        return None

    def play(self):
        return self.say("play", id=self.turn["id"], cards=self.turn["legal"][0])

    def moves_of(self, seat):
        return [played for played in self.all("played") if played["seat"] == seat]


class Stage:
    def __init__(self, password=None, db=None, **settings):
        self.settings = TableSettings(**{"bots": "lowest", "pace": 1.0, "seed": 1} | settings)
        self.db = db or sqlite3.connect(":memory:", isolation_level=None)
        self.thinker = FakeThinker()
        self._password = password
        self._links = []
        self.restart()

    def restart(self):
        """As after `kill -9`: what was not committed is lost, and was never sent."""
        for link in self._links:
            link.closed = True
        self._links, self.outbox = [], []
        self.clock = FakeClock()
        self.journal = Journal(self.db, "test")
        self.lobby = Lobby(self.settings, Services(self.clock, self.journal, self.thinker))
        self.passwords = PasswordCheck(self.clock, self.journal)
        self.passwords.set(self._password or "")
        self.lobby.resume()
        self.flush()

    def connect(self, deliver, address):
        self._links.append(FakeLink(self, deliver, address))
        return self._links[-1]

    def flush(self):
        self.journal.commit()
        outbox, self.outbox = self.outbox, []
        for link, data in outbox:
            link.deliver(data)

    def wait(self, seconds):
        until = self.clock.now + seconds
        for _ in range(100_000):
            if not self.clock.ring_next(until):
                self.clock.now = until
                return
            self.flush()
        raise AssertionError("the timers never let the time pass")

    def greet(self, name="Ana", **hello):
        guest = Guest(self)
        guest.hello(name, **hello)
        return guest

    def seat(self, names, **join):
        """A guest at the table for each of the names, which are separated by spaces."""
        guests = [self.greet(name) for name in names.split()]
        for guest in guests:
            guest.say("join", **join)
        return guests

    def start(self, names, **join):
        guests = self.seat(names, **join)
        guests[0].say("start")
        return guests

    def play_until(self, guests, reached):
        """The guests answer their turns, and time passes for the bots."""
        for _ in range(20_000):
            if reached():
                return
            if guest := next((g for g in guests if g.turn and not g.link.closed), None):
                guest.play()
            else:
                assert self.clock.ring_next(), "the table hangs"
                self.flush()
        raise AssertionError("the table never gets there")

    def play_to_turn_of(self, guest, others=()):
        self.play_until(others, lambda: guest.turn)
        return guest.turn

    def play_to_next_deal(self, guests):
        dealt = len(guests[0].all("dealt"))
        self.play_until(guests, lambda: len(guests[0].all("dealt")) > dealt)

    def finish(self, guests):
        ended = len(guests[0].all("match_over"))
        self.play_until(guests, lambda: len(guests[0].all("match_over")) > ended)

    @property
    def table(self):
        return self.lobby.tables["salon"]


def types(messages):
    return [message["type"] for message in messages]
