"""Practice and a second try as lines, for `--plain`."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from president.cards import Card
from president.client.model import TableModel
from president.client.ui.narration.play import Line, ask, tell_events
from president.client.ui.narration.unseen import tell_unseen
from president.client.ui.plain.speech import Speech
from president.client.ui.session.exercise import ExerciseFace, ExerciseStart, objection
from president.client.ui.session.typed_play import EntryError, read_play
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words.languages import LANGUAGES
from president.client.ui.words.texts import texts_under
from president.events import Exchanged, TrickOver
from president.protocol.text import clean
from president.rules import fold
from president.view import View


class _Left(Exception):
    """The player has typed `quit`, or there is nothing more to read."""


async def exercise_in_lines(
    exercise: Callable[[Terminal, ExerciseFace], Awaitable[None]], terminal: Terminal
) -> None:
    terminal.write(terminal.words("exercise.how"))
    with suppress(_Left):
        await exercise(terminal, _Lines(terminal))


def _is_command(typed: str, command: str) -> bool:
    aliases = (texts_under(language, "command")[f"command.{command}"] for language in LANGUAGES)
    return fold(typed.removeprefix("/")) in map(fold, " ".join(aliases).split())


class _Lines:
    """The `ExerciseFace` of `--plain`. It never waits, but for a move."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal, self._words = terminal, terminal.words
        self._table = TableModel()
        self._speech = Speech(terminal.write, self._table, self._words)

    def open(self, opening: ExerciseStart) -> None:
        self._table = opening.table
        self._speech = Speech(self._terminal.write, self._table, self._words)
        self._write(f"\n{opening.title}. {opening.intro}".rstrip())
        self._write_table()

    def advance(self, table: TableModel, lines: Sequence[Line]) -> None:
        self._table = table
        self._write_lines(lines)

    def warn(self, text: str) -> None:
        self._terminal.warn(text)

    def keep_score(self, text: str) -> None:
        """A listener hears the score at the end."""

    async def pause(self) -> None:
        """Lines stay, so nobody needs time to follow them."""

    async def choose(self, view: View) -> list[Card]:
        self._prompt(view)
        while (line := await self._terminal.read_line()) is not None:
            typed = clean(line, 4096)
            if _is_command(typed, "quit") or _is_command(typed, "leave"):
                break
            if not typed or _is_command(typed, "table"):
                self._write_table()
                self._prompt(view)
            elif _is_command(typed, "hand"):
                self._prompt(view)
            elif _is_command(typed, "unseen"):
                self._write(tell_unseen(self._table, self._words))
            elif _is_command(typed, "help") or _is_command(typed, "hint"):
                self._write(self._words("exercise.how"))
            elif (cards := self._read(typed, view)) is not None:
                return cards
        raise _Left

    async def give_verdict(self, lines: Sequence[Line], best: Sequence[Card]) -> None:
        self._write_lines(lines)

    async def wants_more(self, lines: Sequence[Line], more: str) -> bool:
        self._write_lines(lines)
        return False

    def _read(self, typed: str, view: View) -> list[Card] | None:
        try:
            cards = read_play(typed, view.hand, self._words)
        except EntryError as error:
            self._write(str(error))
            return None
        if why_not := objection(view, cards, self._words):
            self._write(why_not)
            return None
        return cards

    def _write_lines(self, lines: Sequence[Line]) -> None:
        for line in lines:
            self._speech.tell(line)

    def _write(self, text: str) -> None:
        self._speech.write(text)

    def _write_table(self) -> None:
        """All that the move depends on: the others' counts, the unseen cards and this trick."""
        table, words = self._table, self._words
        seats, history = len(table.counts), table.history
        others = (((table.seat or 0) + step) % seats for step in range(1, seats))
        counts = (
            words.count("exercise.holds", table.counts[seat], name=table.names[seat])
            for seat in others
            if table.counts[seat]
        )
        self._write(words("exercise.others", counts=", ".join(counts)))
        self._write(tell_unseen(self._table, self._words))
        if table.reversed:
            self._write(words.under(table.rules, "news.revolution"))
        start = max((n for n, event in enumerate(history) if type(event) is TrickOver), default=0)
        exchange = [event for event in history[:start] if isinstance(event, Exchanged)]
        self._write_lines(list(tell_events([*exchange, *history[start + 1 :]], table, words)))

    def _prompt(self, view: View) -> None:
        words = self._words
        self._write(words("plain.hand", cards=words.cards(view.hand)))
        if view.kind != "give":
            self._write(words("plain.choices", plays=", ".join(map(words.cards, view.legal))))
        self._write(ask(view, words))
