"""One evening under random mishaps, with a referee who sees every hand and every message."""

from collections import Counter
from itertools import pairwise
from random import Random

from president.cards import sort_cards
from president.client.model import TableModel
from president.events import Dealt, Played
from president.protocol import messages as m
from president.protocol.wire import CLIENT_TYPES, FrameReader, encode, server_message
from president.roles import roles_for
from president.rules import HOUSE_RULES, PRESETS, Rules, RulesError, rule_flags
from president.server.journal.reading import read_whole
from tests.support.stage import Stage
from tests.support.table.random_requests import REQUESTS, replace
from tests.support.table.referee import Referee, all_that_is_known, cards_in, seen_apart_from_links

LONGEST_WAIT = 100  # more than a turn's time, a grace, a pause and a bot's overrun together
FAIR_REFUSALS = {
    *("stale_turn", "table_full", "not_owner", "wrong_phase", "rate_limited", "bad_settings"),
    *("no_such_player", "seat_not_held", "no_record", "already_joined", "bad_message"),
    *("not_your_turn", "illegal_play", "removed"),
}
MISHAPS = ["drop", "drop", "bot", "restart", *["return", "arrive"] * 2, "leave", *["ask"] * 9]
EVERY_MESSAGE = set(CLIENT_TYPES)


class Person:
    """A client that keeps the real table model, and reports all that it hears."""

    def __init__(self, story, name, watch, hello):
        self.story, self.name, self.watch, self.hello = story, name, watch, hello
        self.token = self.last_move = self.link = None
        self.was_given_a_seat = False
        self.heard = []
        self.frames = FrameReader.of_server()
        self.table = TableModel()
        self.is_known = False  # to the table, when it said hello
        self.plays_seen = 0
        self.address = f"10.0.0.{story.rng.randrange(20)}" if story.people else None  # the host's

    @property
    def online(self):
        return self.link is not None and not self.link.closed

    def send(self, message):
        self.story.tally[f"sent {message.__struct_config__.tag}"] += 1
        self.link.conversation.receive(encode(message))

    def connect(self):
        older, self.link = self.link, self.story.stage.connect(self.hear, self.address)
        if older:
            older.deliver = lambda data: None
        self.send(m.Hello(name=self.name, token=self.token, **self.hello))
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
            self.heard.append(message)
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
                is_expected = message.table or table.seat is None or story.tally["sent away"]
                assert is_expected, "a seat was lost"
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
                self._check_told_of(story.referees[message.round].record.lineup)
            if kind is m.Record:
                assert message.round <= story.company.sheet.round, "an open round was shown"
            elif table.history:
                may_take_cards = story.stage.settings.door == "open" or self.was_given_a_seat
                story.referees[table.round].check_cards(
                    table.name, table.seat, may_take_cards, fields
                )
            else:
                assert not cards_in(fields)

    def _check_told_of(self, lineup):
        """The last `state` and the events since have given all that this deal starts from."""
        table = self.table
        assert (tuple(table.roles), tuple(table.scores)) == (lineup.roles, lineup.scores)
        assert (tuple(table.names), table.rules) == (lineup.names, lineup.rules)

    def _check_state(self, state):
        # Within a round, no seat changes but by the taking of one, and never the size or the rules.
        if state.history:
            facts = len(state.players), state.rules
            assert self.story.seen_of_round.setdefault(state.round, facts) == facts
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
        for rule in rng.sample(list(HOUSE_RULES.values()), rng.choice([0, 5, 14])):
            rules = rule.set_in(rules, rng.choice(rule.values))
        seats = rng.choices(range(2, 13), [20, 55, 20, 5, 3, 2, 2, 1, 1, 1, 1])[0]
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
        self.seen_of_round = {}
        self.program_share = rng.choice([0, 0, 0.3, 0.7])
        for _ in range(rng.randint(1, 4)):
            self._arrive(watch=False)
        self.people[0].send(m.Start())
        self.stage.flush()
        for _ in range(rng.choice([0, 0, 3])):  # latecomers, of whom one is soon gone
            self._arrive(watch=rng.random() < 0.5)
        if len(self.people) > 4:
            self._drop(self.people[-1])

    @property
    def game(self):
        return self.stage.table.state.game

    @property
    def company(self):
        return self.stage.table.company

    @property
    def is_over(self):
        return self.company.stage in ("over", "waiting")

    def referee(self):
        table = self.stage.lobby.tables.get("salon")
        if not (table and table.state.game and (record := table.state.game.record)):
            return None
        number = record.lineup.round
        referee = self.referees.setdefault(number, None) or Referee(record)
        self.referees[number], referee.record = referee, record  # a restart reads it afresh
        for each in self.referees.values():
            each.catch_up()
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
            if self.is_over:
                return self._check_the_journal()
            round = self.game.round
            delicate = round is None or round.over or round.position.returns
            if self.rng.random() < (0.6 if delicate else 0.06):
                self._mishap(delicate)
            else:
                self._go_on()
            self.stage.flush()
        raise AssertionError("the match does not end")

    def _go_on(self):
        online = [person for person in self.people if person.online]
        asked = [person for person in online if person.table.turn or person.table.offer]
        if self.stage.table.state.phase == "paused" and self.rng.random() < 0.7:
            self._let_time_pass()
            self._end_the_pause()
        elif asked and not self.stage.table.state.handover.is_due and self.rng.random() < 0.95:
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
        return self.game.step

    def _let_time_pass(self):
        clock, before = self.stage.clock, self._steps()
        paused = self.stage.table.state.phase == "paused"
        is_seen = any(p.link and p.member.sees_pauses for p in self.stage.table.attendance.members)
        until = clock.now + LONGEST_WAIT
        while self._steps() == before and clock.ring_next(until):
            self.stage.flush()
        untimed = any(p.online and p.table.turn and p.table.seconds is None for p in self.people)
        may_wait = untimed or paused or self.stage.table.state.pause.cause or self.is_over
        assert self._steps() != before or may_wait, "the table hangs"
        assert self._steps() == before or not (paused and is_seen), (
            "the table played on through a pause"
        )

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
            if delicate:
                what += " in a gift" if self.game.open_round else " between rounds"
            self._restart(person)
        elif not (person.online and person.table.state.table):
            return
        elif what == "drop":
            self._drop(person)
        elif what == "leave" and any(m.name != person.table.name for m in self.company.seated):
            person.send(m.Leave())
            self.stage.flush()
            person.link.close()
            self.people.remove(person)
        elif what == "ask":
            asker = rng.choice([person, *self._owners, *self._owners])
            self._ask(asker, rng.choice(REQUESTS)(rng, self.people))
        else:
            return
        self.tally[what] += 1

    @property
    def _owners(self):
        return [person for person in self.people if person.online and person.table.is_owner]

    def _drop(self, person):
        person.link.close()
        self.stage.flush()
        if self._owners and self.rng.random() < 0.5:
            self._ask(self._owners[0], replace(person, self.rng, self.people))

    def _ask(self, person, request):
        stage, table = self.stage, self.stage.table
        if isinstance(request, m.Moved) and table.state.handover.is_due:
            return  # that would close the table
        if isinstance(request, m.Play):
            person.send(m.Sync())  # any `play` takes an idle seat back, even one that is refused
            stage.flush()
        before, heard = all_that_is_known(stage), [len(each.heard) for each in self.people]
        by_name = {each.table.name: each for each in self.people if each.online}
        if isinstance(request, m.GiveSeat) and request.name in by_name:
            by_name[request.name].was_given_a_seat = True
        person.send(request)
        stage.flush()
        news = [each.heard[count:] for each, count in zip(self.people, heard, strict=True)]
        if any(isinstance(message, m.Error) for message in news[self.people.index(person)]):
            assert all_that_is_known(stage) == before, f"the refusal of {request} changed something"
            assert sum(map(len, news)) == 1, f"others were told of the refused {request}"
            return
        in_place = " in place" if getattr(request, "in_place_of", None) else ""
        self.tally[f"granted {request.__struct_config__.tag}{in_place}"] += 1
        self.tally["sent away"] += isinstance(request, m.Remove | m.GiveSeat | m.Admit)
        for each in self.people:
            each.name = each.table.name or each.name

    def _arrive(self, watch):
        rng = self.rng
        is_program = bool(self.people) and rng.random() < self.program_share
        hello = {"versions": rng.choice([(1,), (2,), (1, 2)])}
        if is_program:
            hello["bot"] = rng.random() < 0.7
        else:
            hello |= {"sees_pauses": True, "checks_rules": True, "can_host": rng.random() < 0.3}
        self.people.append(Person(self, f"P{rng.randrange(6)}", watch, hello))
        self.people[-1].connect()
        self.stage.flush()

    def _end_the_pause(self):
        for person in self.rng.sample(self.people, len(self.people)):
            if self.stage.table.state.pause.cause and not person.online:
                person.connect()
                self.stage.flush()
            if self.stage.table.state.pause.cause and person.online and person.table.is_member:
                if person.table.why_waiting == "sitting_out":
                    person.send(m.Join())
                if self.rng.random() < 0.5:
                    is_moving = self.stage.table.state.handover.is_due
                    person.send(m.HandOver() if is_moving else m.Resume())
                self.stage.flush()

    def _restart(self, person):
        before = seen_apart_from_links(self.stage.table), self.company.copy()
        if person.online and person.table.turn and not self.stage.table.state.handover.is_due:
            self._answer(person)  # the server dies before it has saved this move
        self.late_answers.clear()
        self.stage.restart()
        for company in (before[1], after := self.company.copy()):
            for member in company.members:
                member.late_turns = 0  # within a round, it is stored only with something else
        assert (seen_apart_from_links(self.stage.table), after) == before

    def _check_lineup(self, lineup, before):
        self.tally.update(flag.partition("=")[0] for flag in rule_flags(lineup.rules))
        self.tally["for two"] += len(lineup.names) == 2
        if before is None:
            assert any(lineup.roles) == lineup.rules.drawn_roles
        elif lineup.rules.seat_by_rank and any(lineup.roles):
            assert lineup.roles == roles_for(range(len(lineup.names)))
            ranked = [before.lineup.names[seat] for seat in before.played().result.order]
            stayers = [name for name in ranked if name in lineup.names]
            # Someone who takes a bot's cards takes its seat too, whatever their own rank was.
            if self.stage.settings.door != "open" and not self.tally["granted give_seat"]:
                assert [name for name in lineup.names if name in stayers] == stayers

    def _check_the_journal(self):
        setup, rounds = read_whole(self.stage.db, self.game.match_id)
        company = setup.company
        assert company == self.company
        was_stopped = self.tally["granted stop"] or not company.members
        assert was_stopped or company.sheet.round == self.stage.settings.rounds
        plays, points, played = {}, Counter(), Counter()
        for number, record in enumerate(rounds, 1):
            names = record.lineup.names
            assert record.moves == self.referees[number].record.moves
            assert record.lineup.scores == tuple(points[name] for name in names)
            assert len(set(names)) == len(names)
            result = record.played().result
            for behind, seat in enumerate(reversed(result.order if result else ())):
                points[names[seat]] += behind
                played[names[seat]] += 1
            gifts = self.referees[number].gifts
            self._check_lineup(record.lineup, rounds[number - 2] if number > 1 else None)
            for index, (seat, cards) in enumerate(record.moves[gifts:]):
                plays[number, index] = Played(seat, tuple(sort_cards(cards)))
        sizes = [len(record.lineup.names) for record in rounds]
        self.tally.update("grew" if a < b else "shrank" for a, b in pairwise(sizes) if a != b)
        assert self.seen.items() <= plays.items(), "a move that was seen is lost"
        totals = {name: (points[name], played[name]) for name in played}
        assert {row.name: (row.points, row.rounds) for row in company.sheet.rows} == totals
        for person in (person for person in self.people if person.table.seat is not None):
            if not person.online:
                person.connect()
                self.stage.flush()
            if not (table := person.table).is_member or not person.is_known:
                continue
            assert table.phase == "over"
            assert {row.name: (row.points, row.rounds) for row in table.sheet.rows} == totals
            if table.seat is not None:
                assert table.scores[table.seat] == points[table.name]
        return self.tally
