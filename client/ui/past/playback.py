"""A place in a saved match, and what is to be seen there. It moves forward and back."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from president.cards import Card
from president.client.model import TableModel
from president.client.ui.narration.play import Line, tell_event, tell_events
from president.client.ui.words import Words
from president.events import Event
from president.protocol.messages import Acting, PlayerInfo, State
from president.round import Round
from president.scores.record import MatchRecord


class Moment(NamedTuple):
    """What a replay shows after one move."""

    table: TableModel  # as a watcher sees it
    hands: Sequence[Sequence[Card]]  # none while the round is unfinished
    log: list[Line]
    mover: int | None  # the seat that made the move; None before the first
    events: Sequence[Event]  # those that it brought about


class Playback:
    """A round and a move of a saved match."""

    def __init__(self, record: MatchRecord, words: Words) -> None:
        self.record, self.words = record, words
        self.round = self.move = 0

    @property
    def moves(self) -> int:
        return len(self.record.rounds[self.round].moves)

    def step(self, by: int) -> bool:
        """One move on or back, into the next round if need be. False at either end."""
        if 0 <= self.move + by <= self.moves:
            self.move += by
        elif 0 <= self.round + by < len(self.record.rounds):
            self.round += by
            self.move = 0 if by > 0 else self.moves
        else:
            return False
        return True

    def go_before(self, round: int, move: int) -> bool:
        """Go to just before a move of a round, both from 1. False if there is no such round."""
        numbers = [played.lineup.round for played in self.record.rounds]
        if round in numbers:
            self.round = numbers.index(round)
            self.move = max(0, min(move - 1, self.moves))
        return round in numbers

    def go_to_typed(self, typed: str) -> bool:
        found = re.fullmatch(r"(\d{1,7})(?:\W+(\d{1,7}))?", typed)
        return bool(found and self.go_before(int(found[1]), int(found[2] or 1)))

    def turn_round(self, by: int) -> None:
        self.round, self.move = max(0, min(self.round + by, len(self.record.rounds) - 1)), 0

    def moment(self) -> Moment:
        played, words = self.record.rounds[self.round], self.words
        round, is_open = played.start(), played.played().over
        seats = range(len(round.hands))
        names = [played.name_at(0, seat) for seat in seats]
        log = list(tell_events(round.history(None), table_of(round, names), words))
        events: list[Event] = []
        for index, (seat, cards) in enumerate(played.moves[: self.move]):
            before, names = names, [played.name_at(index, seat) for seat in seats]
            log += [Line(words("presence.joined", name=n)) for n in names if n not in before]
            if round.position.returns:
                key = "replay.gift" if is_open else "replay.hidden_gift"
                shown = words.shown_cards(cards)
                log.append(Line(words(key, name=names[seat], cards=shown)))
            since = len(round.log)
            round.play(seat, cards)
            events = round.history(None, since)
            log += [tell_event(event, names, None, round.rules, words) for event in events]
        if round.result and round.set_aside:
            log.append(Line(words("news.were_set_aside", cards=words.cards(round.set_aside))))
        if round.result:
            totals = sorted(zip(names, round.result.scores, strict=True), key=lambda each: -each[1])
            in_brief = ", ".join(f"{name} {points}" for name, points in totals)
            log.append(Line(words("pause.totals", totals=in_brief)))
        mover = played.moves[self.move - 1][0] if self.move else None
        return Moment(table_of(round, names), round.hands if is_open else (), log, mover, events)


def table_of(round: Round, names: Sequence[str], seat: int | None = None) -> TableModel:
    """The round as that seat knows it, or else as a watcher does."""
    result = round.result or round
    players = tuple(map(PlayerInfo, names, round.counts, result.roles, result.scores))
    acting = None if round.over else Acting(round.turn, "play", None)
    history, hand = tuple(round.history(seat)), () if seat is None else tuple(round.hands[seat])
    table = TableModel()
    table.apply(
        State("", seat, "playing", round.number, round.rules, hand, (), players, history, acting)
    )
    return table
