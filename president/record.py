"""A match as a text file that people can read and the engine can play back.

docs/replay.md describes the format.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from president.cards import RANK_OF, Card
from president.events import Cards
from president.legality import IllegalPlay
from president.match import Deal, Match, RoundRecord
from president.round import Round
from president.rules import Rules, parse_rules, rule_flags

MAGIC = "president-match"
VERSION = 1
_BY_BOT = "(bot)"


@dataclass
class MatchRecord:
    """A match as its deals and moves."""

    table: str = ""
    date: str = ""
    rules: Rules = field(default_factory=Rules)
    names: list[str] = field(default_factory=list)
    rounds: list[RoundRecord] = field(default_factory=list)
    kept_by: int | None = None  # the seat of whoever kept it

    @property
    def people(self) -> list[str]:
        """The names that are not those of a table's own bots."""
        return [name for name in self.names if not name.startswith("Bot ")]

    def steps(self) -> Iterator[tuple[Round, tuple[int, Cards] | None]]:
        """Each moment of the match with the move made then, or None after a round's last.

        The round is played on in place: copy it to keep it.
        """
        match = Match(self.rules, len(self.names))
        for record in self.rounds:
            round = match.start_round(record.deal)
            for move in record.moves:
                yield round, move
                match.play(*move)
            yield round, None


class RecordError(ValueError):
    """`code` is `not_a_record`, `newer`, `bad_line`, `bad_deal`, `illegal` or `cut_short`."""

    def __init__(self, code: str, line: int, text: str = "", play: IllegalPlay | None = None):
        super().__init__(f"line {line}: {code}")
        self.code = code
        self.line = line
        self.text = text
        self.play = play


def write_record(record: MatchRecord) -> str:
    """A file holds finished rounds only, as it shows every hand."""
    lines = [f"{MAGIC} {VERSION}", f"table {record.table}", f"date {record.date}"]
    lines.append(" ".join(["rules", *rule_flags(record.rules)]))
    lines += [f"seat {seat} {name}" for seat, name in enumerate(record.names)]
    if record.kept_by is not None:
        lines.append(f"kept-by {record.kept_by}")
    begun = made = 0
    for round, move in record.steps():
        if round.number > begun:
            begun, made, deal = round.number, 0, record.rounds[round.number - 1].deal
            lines += ["", f"round {round.number}"]
            lines += [f"hand {seat} {' '.join(hand)}" for seat, hand in enumerate(deal.hands)]
            lines.append(f"leader {deal.leader}")
        if move:
            seat, cards = move
            verb = "gives" if round.position.returns else "plays" if cards else "passes"
            mark = [_BY_BOT] if made in record.rounds[begun - 1].by_bot else []
            lines.append(" ".join([str(seat), verb, *cards, *mark]))
            made += 1
    return "\n".join([*lines, "", "end", ""])


def read_record(text: str) -> MatchRecord:
    """The record, with every move checked, or `RecordError`."""
    lines = [
        (number, words)
        for number, line in enumerate(text.splitlines(), 1)
        if (words := line.split()) and not words[0].startswith("#")
    ]
    first, head = lines[0] if lines else (1, [])
    if len(head) != 2 or head[0].lower() != MAGIC or not head[1].isdecimal():
        raise RecordError("not_a_record", first)
    if head[1] != str(VERSION):
        raise RecordError("newer", first)
    reader = _Reader()
    for number, words in lines[1:]:
        try:
            reader.take(words[0].lower(), words[1:])
        except IllegalPlay as error:
            raise RecordError("illegal", number, " ".join(words), error) from None
        except ValueError as error:
            code = "bad_deal" if isinstance(error, _BadDeal) else "bad_line"
            raise RecordError(code, number, " ".join(words)) from None
    if not reader.ended:
        raise RecordError("cut_short", lines[-1][0])
    return reader.record


class _BadDeal(ValueError):
    pass


def _expect(condition: object) -> None:
    if not condition:
        raise ValueError


def _cards(words: list[str]) -> tuple[Card, ...]:
    cards = tuple(word.upper().replace("10", "T") for word in words)
    _expect(all(card in RANK_OF for card in cards))
    return cards


class _Reader:
    def __init__(self) -> None:
        self.record = MatchRecord()
        self.ended = False
        self._match: Match | None = None
        self._hands: list[Cards] | None = None  # between a `round` line and its `leader`

    def take(self, key: str, rest: list[str]) -> None:
        _expect(not self.ended)
        record, match = self.record, self._match
        if key == "round":
            self._match = match = match or Match(record.rules, len(record.names))
            record.rounds = match.records
            _expect(self._hands is None and len(match.results) == len(match.records))
            _expect(rest == [str(len(match.records) + 1)])
            self._hands = []
        elif match is None:
            self._take_heading(key, rest)
        elif self._hands is not None:
            self._take_deal(match, self._hands, key, rest)
        elif key == "end":
            _expect(len(match.results) == len(match.records))
            self.ended = True
        else:
            by_bot = bool(rest) and rest[-1].lower() == _BY_BOT
            verb, cards = rest[0].lower() if rest else "", _cards(rest[1 : len(rest) - by_bot])
            _expect(verb in (("plays", "gives") if cards else ("passes",)))
            match.play(int(key), cards, by_bot=by_bot)

    def _take_heading(self, key: str, rest: list[str]) -> None:
        record = self.record
        if key == "table":
            record.table = " ".join(rest)
        elif key == "date":
            record.date = " ".join(rest)
        elif key == "rules":
            record.rules = parse_rules("classic", rest)
        elif key == "seat":
            _expect(rest[:1] == [str(len(record.names))])
            record.names.append(" ".join(rest[1:]))
        else:
            _expect(key == "kept-by" and len(rest) == 1 and 0 <= int(rest[0]) < len(record.names))
            record.kept_by = int(rest[0])

    def _take_deal(self, match: Match, hands: list[Cards], key: str, rest: list[str]) -> None:
        if key == "hand":
            _expect(rest[:1] == [str(len(hands))])
            hands.append(_cards(rest[1:]))
        else:
            _expect(key == "leader" and len(rest) == 1 and 0 <= int(rest[0]) < match.seats)
            try:
                match.start_round(Deal(tuple(hands), int(rest[0])))
            except ValueError:
                raise _BadDeal from None
            self._hands = None
