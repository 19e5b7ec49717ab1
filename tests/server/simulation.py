"""One match under random mishaps, with a referee who sees every hand and every message."""

import re
from collections import Counter
from random import Random

from president.cards import sort_cards
from president.client.model import TableModel
from president.events import Played
from president.protocol import messages as m
from president.protocol.wire import FrameReader, encode, server_message
from president.rules import HOUSE_RULES, PRESETS, Rules, RulesError
from tests.support.stage import Stage

# A card in any field of any message: msgpack's mark for two characters, then those two.
CARD_ON_THE_WIRE = re.compile(rb"\xa2([3-9TJQKA2][CDHS]|XX)")
PAIRS = (("president", "pigeon", 2), ("vice_president", "vice_pigeon", 1))
LONGEST_WAIT = 100  # more than a turn's time, a grace, a pause and a bot's overrun together


class Referee:
    """Works out from the deal and the moves, not from the server's filter, who may know what."""

    def __init__(self, match):
        self.number = len(match.records)
        self.record = record = match.records[-1]
        hands = record.deal.hands
        self.known = {seat: set(hand) for seat, hand in enumerate(hands)} | {None: set()}
        self.public = set()
        self.receivers = []  # of the gifts that are yet to be chosen
        self.followed = 0
        roles = match.results[self.number - 2].roles if self.number > 1 else ()
        for high, low, size in PAIRS:
            if high in roles:
                high, low = roles.index(high), roles.index(low)
                self.known[high].update(sort_cards(hands[low])[-size:])
                if match.rules.free_return:
                    self.receivers.append(low)
                else:
                    self.known[low].update(sort_cards(hands[high])[:size])

    def catch_up(self):
        for _, cards in self.record.moves[self.followed :]:
            (self.known[self.receivers.pop(0)] if self.receivers else self.public).update(cards)
        self.followed = len(self.record.moves)

    def check_cards(self, seat, data):
        shown = {card.decode() for card in CARD_ON_THE_WIRE.findall(data)}
        assert not shown - self.public - self.known[seat], f"seat {seat} was shown {data}"


class Person:
    """A client that keeps the real table model, and reports all that it hears."""

    def __init__(self, story, name, watch):
        self.story, self.name, self.watch = story, name, watch
        self.token = self.last_move = self.link = None
        self.frames = FrameReader.of_server()
        self.table = TableModel()
        self.seated = False
        self.plays_seen = 0

    @property
    def online(self):
        return self.link is not None and not self.link.closed

    def send(self, message):
        self.link.session.receive(encode(message))

    def connect(self):
        older, self.link = self.link, self.story.stage.connect(self.hear, "10.0.0.2")
        if older:
            older.deliver = lambda data: None
        self.send(m.Hello((1,), self.name, self.token))
        self.story.stage.flush()
        if not self.seated:
            self.send(m.Join(watch=self.watch))
        elif self.last_move:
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
                moment = (referee.number, referee.followed, table.seat, kind)
                assert story.ids.setdefault(message.id, moment) == moment, "an id came twice"
                assert story.ids.setdefault(moment, message.id) == message.id, "an id changed"
            elif kind is m.State:
                assert not self.seated or self.seat in (None, message.seat), "a seat changed"
                self.seat, self.seated = message.seat, message.seat is not None
                plays = [event for event in message.history if type(event) is Played]
                for index, played in enumerate(plays):
                    story.saw((message.round, index), played)
                self.plays_seen = len(plays)
            elif kind is m.Welcome:
                assert (message.table is not None) == self.seated, "a seat was lost"
                self.token = message.token
            elif kind is m.Error:
                assert message.code in ("stale_turn", "table_full"), message
                story.tally[message.code] += 1
            elif kind is m.Notice:
                story.tally[message.code] += 1
            elif fields["type"] == "dealt":
                self.plays_seen = 0
        if table.round:
            story.referees[table.round].check_cards(table.seat, data)
        else:
            assert not CARD_ON_THE_WIRE.search(data)


def random_settings(rng):
    while True:
        rules = rng.choice([*PRESETS.values(), Rules(), Rules()])
        for rule in rng.sample(list(HOUSE_RULES.values()), rng.choice([0, 3, 8])):
            rules = rule.set_in(rules, rng.choice(rule.values))
        seats = rng.choices(range(3, 13), [30, 30, 10, 6, 3, 3, 1, 1, 1, 1])[0]
        try:
            rules.for_seats(seats)
        except RulesError:
            continue
        return {
            "rules": rules,
            "seats": seats,
            "rounds": rng.choices([1, 2, 3], [8, 11, 1])[0],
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
        for _ in range(rng.randint(1, 3)):
            self._arrive(watch=False)
        self.people[0].send(m.Start())
        self.stage.flush()

    @property
    def game(self):
        return self.stage.table.game

    def referee(self):
        table = self.stage.lobby.tables.get("salon")
        if not (table and table.game):
            return None
        match = table.game.match
        number = len(match.records)
        if number not in self.referees or self.referees[number].record is not match.records[-1]:
            self.referees[number] = Referee(match)
        self.referees[number].catch_up()
        return self.referees[number]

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
            round = self.game.match.round
            delicate = round.over or round.position.returns
            if self.rng.random() < (0.5 if delicate else 0.05):
                self._mishap(delicate)
            else:
                self._go_on()
            self.stage.flush()
        raise AssertionError("the match does not end")

    def _go_on(self):
        online = [person for person in self.people if person.online]
        asked = [person for person in online if person.table.turn or person.table.offer]
        if not any(person.seated for person in online):
            self._let_time_pass(expect_a_step=False)
            self._come_back()
        elif asked and self.rng.random() < 0.95:
            person = self.rng.choice(asked)
            before = self._steps()
            self._answer(person)
            assert self._steps() != before, "a timely move was lost"
        else:
            untimed = any(p.table.turn and p.table.acting.seconds is None for p in asked)
            self._let_time_pass(expect_a_step=not untimed)

    def _answer(self, person):
        prompt = person.table.turn or person.table.offer
        person.last_move = m.Play(prompt.id, self._choose(prompt.legal))
        person.send(person.last_move)

    def _steps(self):
        records = self.game.match.records
        return len(records), len(records[-1].moves)

    def _let_time_pass(self, expect_a_step):
        clock, before = self.stage.clock, self._steps()
        paused = self.stage.table.phase == "paused"
        until = clock.now + LONGEST_WAIT
        while self._steps() == before and clock.ring_next(until):
            self.stage.flush()
        assert self._steps() != before or not expect_a_step, "the table hangs"
        assert self._steps() == before or not paused, "the table played on with nobody there"

    def _mishap(self, delicate):
        rng = self.rng
        person = rng.choice(self.people)
        what = rng.choice(["drop", "return", "return", "sync", "arrive", "leave", "bot", "restart"])
        if what == "return":
            person.connect()  # if still online, as after a half-open link
        elif what == "arrive" and len(self.people) < 5:
            self._arrive(watch=rng.random() < 0.6)
        elif what == "bot" and self.late_answers:
            self.late_answers.pop(rng.randrange(len(self.late_answers)))()
        elif what == "restart":
            what += (
                " between rounds" if self.game.match.round.over else " in a gift" * bool(delicate)
            )
            self._restart(person)
        elif not person.online or not (person.seated or person.watch):
            return
        elif what == "drop":
            person.link.close()
        elif what == "sync":
            person.send(m.Sync())
        elif what == "leave" and sum(p.seated for p in self.people) > person.seated:
            person.send(m.Leave())
            self.people.remove(person)
        else:
            return
        self.tally[what] += 1

    def _arrive(self, watch):
        self.people.append(Person(self, f"P{self.rng.randrange(4)}", watch))
        self.people[-1].connect()
        self.stage.flush()

    def _come_back(self):
        self.rng.choice([person for person in self.people if person.seated]).connect()

    def _restart(self, person):
        committed = [(record.deal, record.moves[:]) for record in self.game.match.records]
        if person.online and person.table.turn:
            self._answer(person)  # the server dies before it has saved this move
        self.late_answers.clear()
        self.stage.restart()
        assert [(record.deal, record.moves) for record in self.game.match.records] == committed

    def _check_the_journal(self):
        final = self.game.match
        saved = self.stage.journal.load(self.game.match_id)
        assert saved.status == "over" and saved.match.over and saved.match.records == final.records
        plays = {}
        for number, record in enumerate(final.records, 1):
            gifts = min(2, final.seats - 2) if number > 1 and final.rules.free_return else 0
            for index, (seat, cards) in enumerate(record.moves[gifts:]):
                plays[number, index] = Played(seat, tuple(sort_cards(cards)))
        assert self.seen.items() <= plays.items(), "a move that was seen is lost"
        for person in self.people:
            if person.seated:
                if not person.online:
                    person.connect()
                table = person.table
                assert (table.phase, tuple(table.scores)) == ("over", final.scores)
                assert table.hand == final.round.hands[table.seat]
        return self.tally
