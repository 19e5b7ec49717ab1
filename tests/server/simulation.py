"""One evening under random mishaps, with a referee who sees every hand and every message."""

import re
from collections import Counter
from itertools import pairwise
from random import Random

import msgpack

from president.cards import sort_cards
from president.client.model import TableModel
from president.events import Dealt, Played
from president.protocol import messages as m
from president.protocol.wire import FrameReader, encode, server_message
from president.rules import HOUSE_RULES, PRESETS, Rules, RulesError
from president.server.journal.reading import read_whole
from tests.support.stage import Stage

# A card in any field of any message: msgpack's mark for two characters, then those two.
CARD_ON_THE_WIRE = re.compile(rb"\xa2([3-9TJQKA2][CDHS]|XX)")
PAIRS = (("president", "pigeon", 2), ("vice_president", "vice_pigeon", 1))
LONGEST_WAIT = 100  # more than a turn's time, a grace, a pause and a bot's overrun together
FAIR_REFUSALS = {
    *("stale_turn", "table_full", "not_owner", "wrong_phase", "rate_limited", "bad_settings"),
    "no_such_player",
}
REQUESTS = {
    "pause": lambda rng, people: m.Pause(),
    "sit out": lambda rng, people: m.SitOut(),
    "sit": lambda rng, people: m.Join(),
    "admit": lambda rng, people: m.Admit(rng.choice(people).name),
    "configure": lambda rng, people: m.Configure(rules=rng.choice([*PRESETS.values()]), pace=0.4),
}
MISHAPS = ["drop", "sync", "bot", "restart", *["return", "arrive", "leave"] * 2, *REQUESTS]


class Referee:
    """Works out from the deal and the moves, not from the server's filter, who may know what."""

    def __init__(self, record):
        self.record, self.dealt_to = record, record.lineup.names
        hands, roles = record.deal.hands, record.lineup.roles
        self.known = {seat: set(hand) for seat, hand in enumerate(hands)} | {None: set()}
        self.public = set()
        self.receivers = []  # of the gifts that are yet to be chosen
        self.followed = 0
        for high, low, size in PAIRS:
            if high in roles:
                high, low = roles.index(high), roles.index(low)
                self.known[high].update(sort_cards(hands[low])[-size:])
                if record.lineup.rules.free_return:
                    self.receivers.append(low)
                else:
                    self.known[low].update(sort_cards(hands[high])[:size])

    def catch_up(self):
        for _, cards in self.record.moves[self.followed :]:
            (self.known[self.receivers.pop(0)] if self.receivers else self.public).update(cards)
        self.followed = len(self.record.moves)

    def check_cards(self, name, seat, door, data):
        if door != "open":
            seat = self.dealt_to.index(name) if name in self.dealt_to else None
        shown = {card.decode() for card in CARD_ON_THE_WIRE.findall(data)}
        assert not shown - self.public - self.known[seat], f"{name} was shown {data}"


class Person:
    """A client that keeps the real table model, and reports all that it hears."""

    def __init__(self, story, name, watch, version):
        self.story, self.name, self.watch, self.version = story, name, watch, version
        self.token = self.last_move = self.link = self.place = None
        self.frames = FrameReader.of_server()
        self.table = TableModel()
        self.is_known = False  # to the table, when it said hello
        self.plays_seen = 0

    @property
    def online(self):
        return self.link is not None and not self.link.closed

    def send(self, message):
        self.link.session.receive(encode(message))

    def connect(self):
        older, self.link = self.link, self.story.stage.connect(self.hear, self.name)
        if older:
            older.deliver = lambda data: None
        self.send(m.Hello((self.version,), self.name, self.token))
        self.story.stage.flush()
        if not self.is_known:
            self.table = TableModel()
            self.table.name = self.name
            self.send(m.Join(watch=self.watch))
        elif self.last_move and self.table.seat is not None:
            self.send(self.last_move)  # it may have been lost, or made already

    def hear(self, data):
        story, table = self.story, self.table
        referee = story.referee()
        for fields in self.frames.feed(data):
            message = table.apply(server_message(fields))
            kind = type(message)
            if kind is Played:
                story.saw((table.round, self.plays_seen), message)
                self.plays_seen += 1
            elif kind is m.Turn or kind is m.Offer:
                moment = (table.round, referee.followed, table.seat, kind)
                assert story.ids.setdefault(message.id, moment) == moment, "an id came twice"
                assert story.ids.setdefault(moment, message.id) == message.id, "an id changed"
            elif kind is m.State:
                self._check_state(message)
            elif kind is m.Welcome:
                assert message.table or table.seat is None, "a seat was lost"
                self.token, self.name, self.is_known = (
                    message.token,
                    message.name,
                    bool(message.table),
                )
            elif kind is m.Error:
                assert message.code in FAIR_REFUSALS, message
                story.tally[message.code] += 1
            elif kind is m.Notice:
                story.tally[message.code] += 1
            elif kind is Dealt:
                self.plays_seen = 0
            if kind is m.Record:
                assert message.round <= story.company.sheet.round, "an open round was shown"
            elif table.history:
                door = story.stage.settings.door
                story.referees[table.round].check_cards(
                    table.name, table.seat, door, msgpack.packb(fields)
                )
            else:
                assert not CARD_ON_THE_WIRE.search(msgpack.packb(fields))

    def _check_state(self, state):
        if self.version == 1 and state.seat is not None and state.phase != "waiting":
            place = state.seat, len(state.players)
            assert self.place in (None, place), "a seat, or the table, changed under version 1"
            self.place = place
        plays = [event for event in state.history if type(event) is Played]
        for index, played in enumerate(plays):
            self.story.saw((state.round, index), played)
        self.plays_seen = len(plays)
        for entry in self.table.evening.waiting:
            self.story.tally[entry.why] += 1
        if paused := self.table.evening.paused:
            self.story.tally[paused.why] += 1


def random_settings(rng):
    while True:
        rules = rng.choice([*PRESETS.values(), Rules(), Rules()])
        for rule in rng.sample(list(HOUSE_RULES.values()), rng.choice([0, 3, 8])):
            rules = rule.set_in(rules, rng.choice(rule.values))
        seats = rng.choices(range(3, 13), [70, 20, 5, 3, 2, 2, 1, 1, 1, 1])[0]
        try:
            rules.for_seats(seats)
        except RulesError:
            continue
        return {
            "rules": rules,
            "seats": seats,
            "capped": rng.random() < 0.2,
            "door": rng.choice(["open", "next-deal", "next-deal", "closed"]),
            "rounds": rng.choices([1, 2, 3], [2, 14, 4])[0],
            "pace": rng.choice([0.0, 0.8]),
            "grace": rng.choice([0.0, 2.0, 15.0]),
            "turn_time": rng.choice([None, None, 0.0, 4.0]),
            "seed": rng.getrandbits(32),
        }


class Story:
    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.stage = Stage(**random_settings(rng))
        self.stage.thinker.think = self._think
        self.late_answers = []
        self.seen, self.ids, self.tally = {}, {}, Counter()
        self.people = []
        self.referees = {}  # by round
        self.old_share = rng.choice([0, 0, 0.3, 1])
        for _ in range(rng.randint(1, 4)):
            self._arrive(watch=False)
        self.people[0].send(m.Start())
        self.stage.flush()

    @property
    def game(self):
        return self.stage.table.game

    def referee(self):
        table = self.stage.lobby.tables.get("salon")
        if not (table and table.game and (record := table.game.record)):
            return None
        number = record.lineup.round
        referee = self.referees.setdefault(number, None) or Referee(record)
        self.referees[number], referee.record = referee, record  # a restart reads it afresh
        referee.catch_up()
        return referee

    def saw(self, place, played):
        assert self.seen.setdefault(place, played) == played, "two moves in one place"

    def _think(self, level, view, seed, answer):
        luck = self.rng.random()
        cards = self._choose(view.legal)
        if luck < 0.94:
            answer(cards)
        elif luck < 0.96:
            answer(self.rng.choice([None, ["XX"] * 5]))
        else:
            self.late_answers.append(lambda: answer(cards))

    def _choose(self, legal):
        return legal[0] if self.rng.random() < 0.8 else self.rng.choice(legal)

    def run(self):
        for _ in range(20_000):
            if self.game.over:
                return self._check_the_journal()
            round = self.game.round
            delicate = round.over or round.position.returns
            if self.rng.random() < (0.6 if delicate else 0.06):
                self._mishap(delicate)
            else:
                self._go_on()
            self.stage.flush()
        raise AssertionError("the match does not end")

    def _go_on(self):
        online = [person for person in self.people if person.online]
        asked = [person for person in online if person.table.turn or person.table.offer]
        if self.stage.table.phase == "paused" and self.rng.random() < 0.7:
            self._let_time_pass()
            self._end_the_pause()
        elif asked and self.rng.random() < 0.95:
            person = self.rng.choice(asked)
            before = self._steps()
            self._answer(person)
            assert self._steps() != before, "a timely move was lost"
        else:
            self._let_time_pass()

    def _answer(self, person):
        prompt = person.table.turn or person.table.offer
        person.last_move = m.Play(prompt.id, self._choose(prompt.legal))
        person.send(person.last_move)

    def _steps(self):
        return self.game.round.number, len(self.game.record.moves)

    def _let_time_pass(self):
        clock, before = self.stage.clock, self._steps()
        paused = self.stage.table.phase == "paused"
        until = clock.now + LONGEST_WAIT
        while self._steps() == before and clock.ring_next(until):
            self.stage.flush()
        untimed = any(p.online and p.table.turn and p.table.seconds is None for p in self.people)
        may_wait = untimed or paused or self.stage.table.paused or self.game.over
        assert self._steps() != before or may_wait, "the table hangs"
        assert self._steps() == before or not paused, "the table played on through a pause"

    def _mishap(self, delicate):
        rng = self.rng
        person = rng.choice(self.people)
        what = rng.choice(MISHAPS)
        if what == "return":
            person.connect()  # if still online, as after a half-open link
        elif what == "arrive" and len(self.people) < 9:
            self._arrive(watch=rng.random() < 0.2)
        elif what == "bot" and self.late_answers:
            self.late_answers.pop(rng.randrange(len(self.late_answers)))()
        elif what == "restart":
            what += " between rounds" if self.game.round.over else " in a gift" * bool(delicate)
            self._restart(person)
        elif not (person.online and person.table.state.table):
            return
        elif what == "drop":
            person.link.close()
        elif what == "sync":
            person.send(m.Sync())
        elif what == "leave" and any(
            p.table.seat is not None for p in self.people if p is not person
        ):
            person.send(m.Leave())
            self.stage.flush()
            person.link.close()
            self.people.remove(person)
        elif person.version > 1 and what in REQUESTS:
            person.send(REQUESTS[what](rng, self.people))
        else:
            return
        self.tally[what] += 1

    def _arrive(self, watch):
        version = 1 if self.rng.random() < self.old_share else 2
        self.people.append(Person(self, f"P{self.rng.randrange(6)}", watch, version))
        self.people[-1].connect()
        self.stage.flush()

    def _end_the_pause(self):
        for person in self.rng.sample(self.people, len(self.people)):
            if person.table.is_member and self.stage.table.paused:
                if not person.online:
                    person.connect()
                if person.table.why_waiting == "sitting_out":
                    person.send(m.Join())
                if person.version > 1 and self.rng.random() < 0.5:
                    person.send(m.Resume())
                self.stage.flush()

    def _restart(self, person):
        game = self.game
        committed = company.sheet, game.record.lineup, game.record.moves[:]
        if person.online and person.table.turn:
            self._answer(person)  # the server dies before it has saved this move
        self.late_answers.clear()
        self.stage.restart()
        assert (self.company.sheet, self.game.record.lineup, self.game.record.moves) == committed

    def _check_the_journal(self):
        checkpoint, rounds = read_whole(self.stage.db, self.game.match_id)
        assert checkpoint.sheet == self.company.sheet and len(rounds) == self.stage.settings.rounds
        plays, points, played = {}, Counter(), Counter()
        for number, record in enumerate(rounds, 1):
            names, rules = record.lineup.names, record.lineup.rules
            assert record.moves == self.referees[number].record.moves
            assert record.lineup.scores == tuple(points[name] for name in names)
            assert len(set(names)) == len(names)
            for behind, seat in enumerate(reversed(record.played().result.order)):
                points[names[seat]] += behind
                played[names[seat]] += 1
            gifts = min(2, len(names) - 2) if any(record.lineup.roles) and rules.free_return else 0
            for index, (seat, cards) in enumerate(record.moves[gifts:]):
                plays[number, index] = Played(seat, tuple(sort_cards(cards)))
        sizes = [len(record.lineup.names) for record in rounds]
        self.tally.update("grew" if a < b else "shrank" for a, b in pairwise(sizes) if a != b)
        assert self.seen.items() <= plays.items(), "a move that was seen is lost"
        totals = {name: (points[name], played[name]) for name in played}
        assert {row.name: (row.points, row.rounds) for row in checkpoint.sheet.rows} == totals
        for person in (person for person in self.people if person.table.seat is not None):
            if not person.online:
                person.connect()
            table = person.table
            assert table.phase == "over"
            if person.version > 1:
                assert {row.name: (row.points, row.rounds) for row in table.sheet.rows} == totals
            if table.seat is not None:
                assert table.scores[table.seat] == points[table.name]
        return self.tally
