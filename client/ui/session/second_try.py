"""Try it again: a finished round, played on from one of the player's moves, against experts."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from president.bots.expert import expert
from president.cards import Card
from president.client.ui.narration.play import Line, tell_events
from president.client.ui.past.playback import Playback, table_of
from president.client.ui.session.exercise import (
    GOOD_NEWS,
    ExerciseFace,
    opening_of,
    think_patiently,
)
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.round import Round
from president.scores.record import RecordedRound


class PastMove(NamedTuple):
    """A move of a finished round, by its index."""

    played: RecordedRound
    place: int


def move_to_try(playback: Playback, name: str | None) -> PastMove | None:
    """That player's choice that is nearest to this place of a replay; with no name, anyone's."""
    played = playback.record.rounds[playback.round]
    if not played.played().over:  # it may be resumed, so its hands stay closed
        return None
    choices = [
        index
        for index, round, seat, _ in played.steps()
        if name in (None, played.name_at(index, seat)) and len(round.view(seat).legal) > 1
    ]
    nearest = min(choices, key=lambda index: abs(index - playback.move + 0.4), default=None)
    return None if nearest is None else PastMove(played, nearest)


async def try_again(move: PastMove, terminal: Terminal, face: ExerciseFace) -> None:
    """It keeps nothing, so it counts in no history."""
    (played, index), words = move, terminal.words
    start, (seat, cards) = played.start(), played.moves[index]
    for earlier in played.moves[:index]:
        start.play(*earlier)
    names = [played.name_at(index, each) for each in range(len(start.hands))]
    before = _place(played.played(), seat)
    intro = words(
        "second_try.intro" if cards else "second_try.intro_pass",
        round=start.number,
        move=index + 1,
        cards=words.shown_cards(cards),
        place=words.place(before),
    )
    while True:
        round = start.copy()
        face.open(opening_of(round, names, seat, words("second_try.title"), intro, words))
        await _SecondTry(round, names, seat, terminal, face).play()
        outcome = _outcome(_place(round, seat), before, words)
        if not await face.wants_more(outcome, words("second_try.once_more")):
            return


def _place(round: Round, seat: int) -> int:
    return round.position.order.index(seat) + 1


def _outcome(now: int, before: int, words: Words) -> list[Line]:
    places = words("second_try.places", now=words.place(now), before=words.place(before))
    if now == before:
        return [Line(words("second_try.same", now=words.place(now)))]
    key, kind = ("better", GOOD_NEWS) if now < before else ("worse", "warning")
    return [Line(f"{words.count(f'second_try.{key}', abs(now - before))} {places}", kind)]


class _SecondTry:
    """Plays a round to its end, with an expert in every seat but the player's."""

    def __init__(
        self, round: Round, names: Sequence[str], seat: int, terminal: Terminal, face: ExerciseFace
    ) -> None:
        self._round, self._names, self._seat = round, names, seat
        self._terminal, self._face = terminal, face

    async def play(self) -> None:
        round = self._round
        # In the match, nobody closed a carré ahead of this move.
        await self._step([self._seat, round.turn])
        while not round.over:
            await self._step([*round.offers(), round.turn])

    async def _step(self, seats: Sequence[int]) -> None:
        """Make the move of the first of these seats that has the turn, or closes a carré."""
        round = self._round
        for seat in seats:
            if (cards := await self._choose(seat)) or seat == round.turn:
                since = len(round.log)
                round.play(seat, cards)
                table = table_of(round, self._names, self._seat)
                lines = tell_events(round.history(self._seat, since), table, self._terminal.words)
                self._face.advance(table, list(lines))
                return

    async def _choose(self, seat: int) -> Sequence[Card]:
        view = self._round.view(seat)
        is_automatic = view.legal == [[]] and self._terminal.preferences.auto_pass
        if seat == self._seat and not is_automatic:
            return await self._face.choose(view)
        # A wait for someone who may close a carré would show what they hold.
        if self._round.hands[self._seat] and view.kind != "offer":
            await self._face.pause()
        return await think_patiently(self._terminal, partial(expert, view))
