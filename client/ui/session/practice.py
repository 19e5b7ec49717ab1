"""Practice: five minutes of positions, one move each, from the player's own mistakes first."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import islice
from math import ceil
from random import Random
from time import monotonic
from typing import NamedTuple, TypeVar

from president.bots.exercises import FEW_CARDS, USUAL_CARDS, Solution, making, next_view, solving
from president.bots.expert import decide
from president.bots.reasons import contrast
from president.cards import Card
from president.client.ui.narration.play import Line
from president.client.ui.past.practice_book import BookKeeper
from president.client.ui.session.exercise import (
    GOOD_NEWS,
    ExerciseFace,
    opening_of,
    think_patiently,
)
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words.dates import spoken_date
from president.client.ui.words.reasons import reason_text
from president.protocol.text import clean
from president.storage.practice_book import Exercise, PracticeBook
from president.system.tasks import all_of, first_of
from president.view import View

SECONDS = 300
_READY_AHEAD = 3
_WAIT_FOR_OWN = 0.3  # seconds, before a made position opens the sitting instead
_Result = TypeVar("_Result")


class _Question(NamedTuple):
    exercise: Exercise
    solution: Solution


async def practise(terminal: Terminal, face: ExerciseFace) -> None:
    await _Practice(terminal, face).run()


class _Practice:
    """One sitting. The next positions are worked out while the player thinks."""

    def __init__(self, terminal: Terminal, face: ExerciseFace) -> None:
        self._terminal, self._words, self._face = terminal, terminal.words, face
        self._keeper = BookKeeper(terminal)
        self._own: asyncio.Queue[_Question] = asyncio.Queue(_READY_AHEAD)
        self._made: asyncio.Queue[_Question] = asyncio.Queue(_READY_AHEAD)
        self._has_begun = asyncio.Event()
        self._asked = self._right = 0

    async def run(self) -> None:
        due = self._keeper.read().due(date.today())

        async def prepare() -> None:
            await all_of(self._prepare_own(due), self._prepare_made())

        await first_of(self._ask_until_done(has_own=bool(due)), prepare())

    # Finding positions

    async def _prepare_own(self, due: list[Exercise]) -> None:
        # Late in a round there is the least to work out.
        for exercise in sorted(due, key=lambda exercise: -len(exercise.position.moves)):
            view, played = next_view(exercise.position), exercise.played
            solution = await self._work_out(solving(view))
            if solution and (played is None or view.check(played) in solution.worse):
                await self._own.put(_Question(exercise, solution))
            else:
                await self._keeper.change(partial(PracticeBook.settle, exercise=exercise))

    async def _prepare_made(self) -> None:
        await self._has_begun.wait()
        while True:
            await self._made.put(await self._make(USUAL_CARDS))

    async def _make(self, most_cards: int) -> _Question:
        made = await self._work_out(making(self._terminal.preferences.rules, Random(), most_cards))
        assert made
        return _Question(Exercise(made[0], date.today()), made[1])

    async def _work_out(self, steps: Iterator[_Result | None]) -> _Result | None:
        """The first result. The steps are short, so leaving is quick, and SSH guests take turns."""
        while done := await think_patiently(self._terminal, lambda: list(islice(steps, 1))):
            if done[0] is not None:
                return done[0]
        return None

    async def _next_question(self, wait_for_own: float) -> _Question:
        """One that is ready; or else an ending, which takes no time to work out."""
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_for_own):
                return await self._own.get()
        return await self._make(FEW_CARDS) if self._made.empty() else self._made.get_nowait()

    # Asking them

    async def _ask_until_done(self, *, has_own: bool) -> None:
        while True:
            ends_at = monotonic() + SECONDS
            while monotonic() < ends_at:
                is_first = not self._has_begun.is_set()
                question = await self._next_question(_WAIT_FOR_OWN if is_first and has_own else 0)
                self._has_begun.set()
                await self._ask(question, ends_at)
            if not await self._face.wants_more(self._summary(), self._words("practice.more")):
                return

    async def _ask(self, question: _Question, ends_at: float) -> None:
        exercise, words, face = question.exercise, self._words, self._face
        position, round = exercise.position, exercise.position.played()
        names = [position.name_at(len(position.moves), seat) for seat in range(len(round.hands))]
        if exercise.played is None:
            names[round.turn] = self._terminal.name
        title = words("practice.number", n=self._asked + 1)
        opening = opening_of(round, names, round.turn, title, self._origin(exercise), words)
        face.open(opening)
        self._show_state(ends_at)
        view = round.view(round.turn)
        cards = await face.choose(view)
        is_right = view.check(cards) not in question.solution.worse
        self._asked, self._right = self._asked + 1, self._right + is_right
        self._show_state(ends_at)
        verdict = self._verdict(question, view, cards, opening.table.names)
        today = date.today()
        await all_of(
            self._keeper.change(lambda book: book.note_answer(exercise, is_right, today)),
            face.give_verdict(verdict, question.solution.best),
        )

    def _origin(self, exercise: Exercise) -> str:
        words = self._words
        if exercise.was_missed:
            return words("practice.missed_before")
        if exercise.played is None:
            return ""
        when = spoken_date(clean(exercise.match_date, 40), words)
        key = "practice.from_match" if when else "practice.from_a_match"
        return words(key, date=when, round=exercise.position.lineup.round)

    def _show_state(self, ends_at: float) -> None:
        words, keeper = self._words, self._keeper
        minutes = max(0, ceil((ends_at - monotonic()) / 60))
        score = [f"{self._right}/{self._asked}"] if self._asked else []
        self._face.keep_score(" · ".join([*score, words("practice.minutes", n=minutes)]))
        if keeper.problem:
            self._face.warn(keeper.problem)
            keeper.problem = ""

    def _verdict(
        self, question: _Question, view: View, cards: list[Card], names: list[str]
    ) -> list[Line]:
        words, solution, move = self._words, question.solution, view.check(cards)
        shown, best = words.shown_cards(cards), words.shown_cards(solution.best)
        # A right answer is explained against the player's old mistake, or the nearest rival.
        rival = move
        if move not in solution.worse:
            rival = min(solution.worse, key=solution.worse.__getitem__)
            if question.exercise.played is not None:
                rival = view.check(question.exercise.played)
        reasons = contrast(view, decide(view), rival)
        why, flaw = (reason_text(reason, names, words) for reason in reasons)
        if move == view.check(solution.best):
            other = words.shown_cards(view.legal[view.moves.index(rival)])
            return [
                Line(words("practice.right", cards=shown, other=other), GOOD_NEWS),
                Line(why, ""),
            ]
        if move not in solution.worse:
            as_good = Line(words("practice.as_good", cards=shown), GOOD_NEWS)
            return [as_good, Line(words("practice.best", cards=best, why=why), "")]
        loss = words.decimal(solution.worse[move], 1)
        return [
            Line(words("practice.wrong", cards=shown, loss=loss, why=flaw), "warning"),
            Line(words("practice.best", cards=best, why=why), "turn"),
        ]

    def _summary(self) -> list[Line]:
        words, missed = self._words, self._asked - self._right
        lines = [Line(words("practice.time_up", right=self._right, asked=self._asked))]
        if missed and self._keeper.remembers:
            lines.append(Line(words.count("practice.come_back", missed), ""))
        return lines
