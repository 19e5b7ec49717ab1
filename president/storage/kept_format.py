"""A match as a text file that people can read and the engine can play back.

docs/playing/replay.md describes the format.
Versions 1 and 2 had a local date, and no identity or end. Version 1 gave the seats and the rules
once, at the top.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, get_args
from urllib.parse import quote, unquote

from msgspec import structs

from president.cards import RANK_OF
from president.events import Cards
from president.legality import IllegalPlay
from president.match import Deal
from president.roles import Role
from president.round import Round
from president.rules import Rules, fold, parse_rules, rule_flags
from president.scores.identity import LATEST_DATE, MAX_HOSTS, HostChange, MatchEnd, MatchIdentity
from president.scores.record import MatchRecord, RecordedRound, Takeover, note_orders
from president.scores.sheet import LastPlace, Lineup

MAGIC = "president-match"
VERSION = 3
_CLOSING_KEYS = ("host", "target", "last-place", "ended", "present", "total", "stood-in")
_MOST_DIGITS = 12
_BY_BOT = "(bot)"


class RecordError(ValueError):
    """A file that is no readable match.

    `code` is `not_utf8`, `not_a_record`, `newer`, `too_large`, `bad_line`, `bad_deal`,
    `illegal` or `cut_short`.
    """

    def __init__(self, code: str, line: int, text: str = "", play: IllegalPlay | None = None):
        super().__init__(f"line {line}: {code}")
        self.code = code
        self.line = line
        self.text = text
        self.play = play


def date_of(started: float) -> str:
    """A time as a kept match dates it, by this computer's clock."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(started))


def read_start(text: str) -> float:
    """The Unix time of a `started` line, or ValueError."""
    moment = datetime.fromisoformat(text.upper())
    _expect(moment.tzinfo and 0 <= moment.timestamp() <= LATEST_DATE)
    return moment.timestamp()


def write_record(record: MatchRecord) -> str:
    """The text of a match's file. It holds finished rounds only, as it shows every hand."""
    identity = record.identity
    assert identity
    lines = [
        f"{MAGIC} {VERSION}",
        f"match {quote(identity.id, safe='') or '-'} {identity.number}",
        f"started {datetime.fromtimestamp(int(identity.started), UTC):%Y-%m-%dT%H:%M:%SZ}",
        f"table {record.table}",
    ]
    if record.kept_by:
        lines.append(f"kept-by {record.kept_by}")
    rounds = "".join(map(write_round, record.rounds))
    return "\n".join(lines) + "\n" + rounds + write_closing(record)


def write_closing(record: MatchRecord) -> str:
    """What follows the last round. It is written again whenever the match goes on."""
    hosts = record.identity.hosts if record.identity else ()
    lines = ["", *(f"host {change.number} {change.round} {change.name}" for change in hosts)]
    if record.target:
        lines.append(f"target {record.target}")
    if record.last_place != "pigeon":
        lines.append(f"last-place {record.last_place}")
    if end := record.end:
        lines.append(f"ended {end.rounds}")
        if end.present:
            lines.append(f"present {end.present}")
        if len(record.rounds) < end.rounds:
            lines += [f"total {points} {name}" for name, points in end.points.items()]
            lines += [f"stood-in {name}" for name in end.stood_in]
    return "\n".join([*lines, "end", ""])


def write_round(record: RecordedRound) -> str:
    """The text of one round, which goes just before the closing."""
    lineup = record.lineup
    lines = ["", f"round {lineup.round}", " ".join(["rules", *rule_flags(lineup.rules)])]
    lines += [f"seat {seat} {name}" for seat, name in enumerate(lineup.names)]
    if any(lineup.roles):
        lines.append(" ".join(["roles", *map(str, lineup.roles)]))
    lines.append(" ".join(["scores", *map(str, lineup.scores)]))
    lines += [f"hand {seat} {' '.join(hand)}" for seat, hand in enumerate(record.deal.hands)]
    lines.append(f"leader {record.deal.leader}")
    for index, round, seat, cards in record.steps():
        lines += [f"{t.seat} taken-from {t.name}" for t in record.takeovers if t.move == index]
        words = [str(seat), _verb(round, cards), *cards]
        if index in record.by_bot:
            words.append(_BY_BOT)
        lines.append(" ".join(words))
    return "\n".join(lines) + "\n"


def _verb(round: Round, cards: Cards) -> str:
    if round.position.returns:
        return "gives"
    return "plays" if cards else "passes"


def _open(text: Iterable[str]) -> tuple[int, Iterator[tuple[int, list[str]]]]:
    """The file's version, and the number and words of each line that follows its first."""
    lines = (
        (number, words)
        for number, line in enumerate(text, 1)
        if (words := line.split()) and not words[0].startswith("#")
    )
    number, head = next(lines, (1, []))
    if len(head) != 2 or head[0].lower() != MAGIC or not head[1].isdecimal():
        raise RecordError("not_a_record", number)
    if head[1] not in ("1", "2", "3"):
        raise RecordError("newer", number)
    return int(head[1]), lines


def check_first_line(text: Iterable[str]) -> None:
    """Raise `RecordError` unless the text begins as a match that this version can read."""
    _open(text)


def read_record(text: Iterable[str]) -> MatchRecord:
    """The record in these lines, with every move checked, or `RecordError`."""
    version, lines = _open(text)
    reader, number = _Reader(version), 1
    for number, words in lines:
        try:
            if reader.ended:
                # A mail's signature may follow, but a second match would be lost in silence.
                _expect(words[0].lower() != MAGIC and words[1:2] not in (["plays"], ["passes"]))
            else:
                reader.take(words[0].lower(), words[1:])
        except IllegalPlay as error:
            raise RecordError("illegal", number, " ".join(words), error) from None
        except ValueError as error:
            code = "bad_deal" if isinstance(error, _BadDeal) else "bad_line"
            raise RecordError(code, number, " ".join(words)) from None
    if not reader.ended:
        raise RecordError("cut_short", number)
    return reader.record


class _BadDeal(ValueError):
    """Hands that the round's rules and seats could not have been dealt."""


def _expect(condition: object) -> None:
    if not condition:
        raise ValueError


def _count(word: str) -> int:
    _expect(word.isdecimal() and len(word) <= _MOST_DIGITS)
    return int(word)


def _cards(words: Sequence[str]) -> Cards:
    cards = tuple(" ".join(words).upper().replace("10", "T").split())
    _expect(all(map(RANK_OF.__contains__, cards)))
    return cards


@lru_cache(maxsize=2048)  # most lines are moves, and the same ones keep coming
def _move(verb: str, *words: str) -> tuple[Cards, bool]:
    """The cards in what follows a move's seat, and whether a table's bot chose them."""
    by_bot = bool(words) and words[-1].lower() == _BY_BOT
    cards = _cards(words[:-1] if by_bot else words)
    _expect(verb.lower() in (("plays", "gives") if cards else ("passes",)))
    return cards, by_bot


class _Reader:
    """Builds a record from a file's lines, and plays each move as it comes."""

    def __init__(self, version: int) -> None:
        self.record = MatchRecord()
        self.ended = False
        self._version = version
        self._round: Round | None = None
        self._number = 0
        self._match: tuple[str, int] | None = None
        self._started: float | None = None
        self._is_closing = False  # no round may follow
        self._rules = Rules()
        self._names: list[str] = []
        self._roles: tuple[Any, ...] = ()
        self._scores: tuple[int, ...] = ()
        self._hands: list[Cards] | None = None  # between a `round` line and its `leader`

    def take(self, key: str, rest: list[str]) -> None:
        round = self._round
        if key in ("round", "end"):
            _expect(self._hands is None and (round.over if round else key == "round"))
            self.ended = key == "end"
            if self.ended:
                self._check_end()
            else:
                self._begin_round(rest)
        elif self._hands is not None:
            self._take_deal(self._hands, key, rest)
        elif round and key in _CLOSING_KEYS:
            _expect(round.over)
            self._take_closing(key, rest)
        elif round:
            self._take_move(round, int(key), rest)
        elif key == "match" and self._version > 2:
            _expect(len(rest) == 2 and self._match is None)
            self._match = unquote(rest[0]).lower(), _count(rest[1])
        elif key == "started" and self._version > 2:
            _expect(self._started is None)
            self._started = read_start(" ".join(rest))
        elif key == "table" or (key == "date" and self._version < 3):
            setattr(self.record, key, " ".join(rest))
        elif key == "kept-by":
            self.record.kept_by = " ".join(rest)
            if self._version == 1:
                _expect(0 <= int(self.record.kept_by) < len(self._names))
                self.record.kept_by = self._names[int(self.record.kept_by)]
        else:
            _expect(self._version == 1)
            self._take_company(key, rest)

    def _take_closing(self, key: str, rest: list[str]) -> None:
        record, identity, end = self.record, self.record.identity, self.record.end
        self._is_closing = True
        if identity is None or not rest:
            raise ValueError
        if key == "last-place":
            word: Any = fold(" ".join(rest))
            _expect(word in get_args(LastPlace))
            record.last_place = word
            return
        if key == "stood-in":
            name = " ".join(rest)
            if end is None or name not in end.points or name in end.stood_in:
                raise ValueError
            record.end = structs.replace(end, stood_in=(*end.stood_in, name))
            return
        count = _count(rest[0])
        if key == "target":
            _expect(len(rest) == 1)
            record.target = count
        elif key == "host":
            _expect(len(rest) > 2 and len(identity.hosts) < MAX_HOSTS)
            change = HostChange(" ".join(rest[2:]), count, _count(rest[1]))
            record.identity = structs.replace(identity, hosts=(*identity.hosts, change))
        elif key == "ended":
            _expect(len(rest) == 1 and end is None and count >= self._number)
            record.end = MatchEnd(count)
        elif end is None:
            raise ValueError
        elif key == "present":
            _expect(len(rest) == 1)
            record.end = structs.replace(end, present=count)
        else:
            name = " ".join(rest[1:])
            _expect(name and name not in end.points)
            end.points[name] = count

    def _check_end(self) -> None:
        """Without the last round, only the totals can say who won."""
        if (end := self.record.end) and end.rounds > self._number:
            _expect(set(self._names) <= set(end.points))

    def _identify(self) -> None:
        if self._match is None or self._started is None:
            raise ValueError
        self.record.identity = MatchIdentity(*self._match, self._started)
        self.record.date = date_of(self._started)

    def _begin_round(self, rest: list[str]) -> None:
        _expect(not self._is_closing)
        if self._version > 2 and not self._number:
            self._identify()
        before, self._number, self._hands = self._number, int(" ".join(rest)), []
        _expect(self._number == before + 1 or (self._number > before and self._version > 1))
        if self._version > 1:
            self._rules, self._names = Rules(), []
            self._roles, self._scores = (), ()
        elif result := self._round and self._round.result:
            self._roles, self._scores = result.roles, result.scores

    def _take_company(self, key: str, rest: list[str]) -> None:
        if key == "rules":
            self._rules = parse_rules("classic", rest)
        else:
            _expect(key == "seat" and rest[:1] == [str(len(self._names))])
            self._names.append(" ".join(rest[1:]))

    def _take_deal(self, hands: list[Cards], key: str, rest: list[str]) -> None:
        seats = len(self._names)
        if key == "hand":
            _expect(rest[:1] == [str(len(hands))])
            hands.append(_cards(rest[1:]))
        elif key == "leader":
            _expect(len(rest) == 1 and 0 <= int(rest[0]) < seats)
            self._start_round(Deal(tuple(hands), int(rest[0])))
        elif self._version == 1:
            raise ValueError
        elif key == "roles":
            self._roles = tuple(word.lower() for word in rest)
            _expect(len(rest) == seats and set(self._roles) <= set(get_args(Role)))
        elif key == "scores":
            _expect(len(rest) == seats and all(word.isdecimal() for word in rest))
            self._scores = tuple(map(int, rest))
        else:
            self._take_company(key, rest)

    def _start_round(self, deal: Deal) -> None:
        seats = len(self._names)
        roles, scores = self._roles or (None,) * seats, self._scores or (0,) * seats
        lineup = Lineup(self._number, self._rules.for_seats(seats), (*self._names,), roles, scores)
        self.record.rounds.append(RecordedRound(deal, [], lineup=lineup))
        try:
            self._round, self._hands = self.record.rounds[-1].played(), None
        except ValueError:
            raise _BadDeal from None

    def _take_move(self, round: Round, seat: int, rest: list[str]) -> None:
        record = self.record.rounds[-1]
        _expect(rest and 0 <= seat < len(round.hands))
        if rest[0].lower() == "taken-from":
            record.takeovers.append(Takeover(len(record.moves), seat, " ".join(rest[1:])))
            return
        cards, by_bot = _move(*rest)
        round.play(seat, cards)
        if by_bot:
            record.by_bot.append(len(record.moves))
        record.moves.append((seat, cards))
        if result := round.result:
            note_orders({record.course(): result.order})
