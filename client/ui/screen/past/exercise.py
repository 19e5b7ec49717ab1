"""Practice and a second try on the full screen: a table that needs no server, over any scene."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from president.cards import Card
from president.client.model import TableModel
from president.client.ui.narration.play import Line, ask
from president.client.ui.past.playback import Playback
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, wrapped
from president.client.ui.screen.kit.key_bar import KeyTip, between_bars, key_bar
from president.client.ui.screen.kit.page import Page
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.parts.flourishes import Flourishes
from president.client.ui.screen.parts.panes import Pane
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.screen.past.exercise_table import ExerciseTable, draw_exercise
from president.client.ui.screen.title_bar import title_bar
from president.client.ui.session.exercise import GOOD_NEWS, ExerciseFace, ExerciseStart, objection
from president.client.ui.session.second_try import move_to_try, try_again
from president.client.ui.session.typed_play import EntryError, read_play
from president.client.ui.terminal.terminal import Terminal
from president.view import View

TRY_KEY = "t"
TRY_TIP = KeyTip(TRY_KEY, "try_again")
_LEAVE = KeyTip("escape", "leave")
_PACE = 0.6
_MOST_TYPED = 40
# A doubled Enter must not wave away a verdict that has not been read.
_BOUNCE = 0.25

RunExercise = Callable[[Terminal, ExerciseFace], Awaitable[None]]


def open_second_try(scene: Scene, terminal: Terminal, name: str | None, playback: Playback) -> None:
    """Play on from that player's move at this place of a replay."""
    words = terminal.words
    if move := move_to_try(playback, name):
        scene.stack.push(ExerciseView(scene, terminal, partial(try_again, move)))
    else:
        why_not = [(words("second_try.no_move"), "")]
        scene.stack.push(Page(words("second_try.title"), lambda width: why_not))


class ExerciseView(Overlay):
    """The `ExerciseFace` of the full screen. Closing it ends the exercise."""

    is_typed_in = True

    def __init__(self, scene: Scene, terminal: Terminal, exercise: RunExercise) -> None:
        self._scene, self._words = scene, terminal.words
        self._opening: ExerciseStart | None = None
        self._table, self._log = TableModel(), Pane([], self._words)
        self._flourishes = self._no_flourish()
        self._score = self._intro = self._typed = self._refusal = self._warning = ""
        self._view: View | None = None  # while a move is due
        self._selection: Selection | None = None
        self._verdict: Sequence[Line] = ()
        self._verdict_at = 0.0
        self._answer: asyncio.Future[list[Card]] | None = None
        self.tips = (_LEAVE,)

        async def run() -> None:
            await exercise(terminal, self)

        self._work = scene.spawn(run())

    def dismiss(self) -> None:
        super().dismiss()
        self._work.cancel()

    def _no_flourish(self) -> Flourishes:
        """Its clock stands still, so a cheer lasts for as long as its verdict."""
        return Flourishes(self._table, self._words, lambda: 0.0)

    # What the exercise asks for

    def open(self, opening: ExerciseStart) -> None:
        self._opening, self._table, self._intro = opening, opening.table, opening.intro
        self._log = Pane(opening.log, self._words)
        self._verdict, self._selection = (), None
        self._flourishes = self._no_flourish()

    def advance(self, table: TableModel, lines: Sequence[Line]) -> None:
        self._table, self._intro, self._selection = table, "", None
        self._log = Pane([*self._log.lines, *lines], self._words)
        self._scene.redraw()

    def warn(self, text: str) -> None:
        self._warning = text

    def keep_score(self, text: str) -> None:
        self._score = text

    async def pause(self) -> None:
        await asyncio.sleep(_PACE)

    async def choose(self, view: View) -> list[Card]:
        self._view, self._selection = view, Selection(view, lambda view: view.legal[0])
        self._selection.clear()  # a raised card would be an answer, or a trap
        tips = [KeyTip("right", "choose"), KeyTip("enter", "play", True), KeyTip("down", "vary")]
        if view.kind == "give":
            tips = [KeyTip("right", "move"), KeyTip(" ", "pick"), KeyTip("enter", "give", True)]
        elif [] in view.legal:
            tips.insert(2, KeyTip(" ", "pass", True))
        try:
            return await self._wait_for_answer(tips)
        finally:
            self._view, self._warning = None, ""

    async def give_verdict(self, lines: Sequence[Line], best: Sequence[Card]) -> None:
        if self._selection:
            self._selection.pick(best)
        await self._wait_for_enter(lines, self._words("key.next"))

    async def wants_more(self, lines: Sequence[Line], more: str) -> bool:
        self._flourishes = self._no_flourish()
        await self._wait_for_enter(lines, more)
        return True

    async def _wait_for_enter(self, lines: Sequence[Line], label: str) -> None:
        self._verdict, self._verdict_at = lines, time.monotonic()
        if lines[0].kind == GOOD_NEWS:
            self._flourishes.begin(self._words("exercise.cheer"))
        await self._wait_for_answer([KeyTip("enter", "next", True, text=label)])

    async def _wait_for_answer(self, tips: Sequence[KeyTip]) -> list[Card]:
        self._answer, self.tips = asyncio.get_running_loop().create_future(), (*tips, _LEAVE)
        self._scene.redraw()
        try:
            return await self._answer
        finally:
            self.tips = (_LEAVE,)

    # Keys and clicks

    def takes(self, character: str) -> bool:
        return True

    def press(self, key: str) -> None:
        self._refusal, answer = "", self._answer
        if key == "escape" and not self._typed:
            self.dismiss()
        elif key.startswith(("page", "wheel")):
            self._log.scroll(-3 if key.endswith("up") else 3)
        elif answer is None or answer.done():
            return
        elif self._view and self._selection:
            if (cards := self._press_in_hand(key, self._view, self._selection)) is not None:
                self._refusal = objection(self._view, cards, self._words) or ""
                if not self._refusal:
                    answer.set_result(cards)
        elif key in ("enter", " ", "right") and time.monotonic() > self._verdict_at + _BOUNCE:
            answer.set_result([])

    def _press_in_hand(self, key: str, view: View, selection: Selection) -> list[Card] | None:
        """The cards that this key plays, if it does."""
        typed, self._typed = self._typed, ""
        if key in ("backspace", "escape"):
            self._type(typed[:-1] if key == "backspace" else "", view, selection)
        elif len(key) == 1 and (typed or key != " "):
            self._type((typed + key)[:_MOST_TYPED], view, selection)
        elif key == "enter" and (selection.picked or selection.passing):
            return selection.cards
        elif key == "enter":
            self._refusal = self._type(typed, view, selection) if typed else ""
            self._typed, self._refusal = "", self._refusal or self._words("screen.choose_cards")
        elif key == "tab" and view.kind == "offer":
            return view.legal[0]
        elif key == " " and not selection.giving:
            return []
        elif key in ("left", "right"):
            selection.step(1 if key == "right" else -1)
        elif key in ("up", "down", " "):
            selection.vary(-1 if key == "down" else 1)
        return None

    def _type(self, typed: str, view: View, selection: Selection) -> str:
        """Raise the cards that this text names. It returns why it names none, if so."""
        self._typed = typed
        try:
            selection.pick_typed(read_play(typed, view.hand, self._words))
        except EntryError as error:
            selection.clear()
            return str(error)
        return ""

    def _click_card(self, place: int) -> None:
        if self._view and self._selection:
            self._typed = self._refusal = ""
            self._selection.toggle(place)

    # Drawing

    def _notes(self) -> list[Text]:
        words, table, selection = self._words, self._table, self._selection
        if self._verdict:
            return list(self._verdict)
        # The answer to a key takes the intro's place, so that the table does not jump.
        is_answering = self._typed or self._refusal or (selection and selection.passing)
        notes = [(self._warning, "warning"), ("" if is_answering else self._intro, "tip")]
        if self._view:
            notes.append((ask(self._view, words), "turn"))
        elif table.acting and table.acting.seat != table.seat:
            notes.append((words("prompt.their_turn", name=table.names[table.acting.seat]), "quiet"))
        if self._typed:
            notes.append((f"> {self._typed}_", "strong"))
        elif self._refusal:
            notes.append((self._refusal, "warning"))
        elif self._view and selection and selection.passing:
            notes.append((f" {words('key.pass')} ", "chosen"))
        return [note for note in notes if note[0]]

    def draw(self, canvas: Canvas, within: Area) -> None:
        canvas.fill(Area(0, 0, canvas.width, canvas.height))
        canvas.forget_buttons()
        words, opening = self._words, self._opening
        if opening is None:
            title_bar(canvas, [])
            for row, style in wrapped([(words("practice.dealing"), "quiet")], within.width):
                canvas.centre(within, within.y + within.height // 2, row, style)
            return
        title_bar(canvas, [opening.title, words.rules_name(self._table.rules)], self._score)
        shown = ExerciseTable(
            self._table, words, self._flourishes, self._log, self._selection, self._notes()
        )
        draw_exercise(canvas, shown, self.tips, self.press, self._click_card)


class ExerciseScene(Scene):
    """An exercise by itself."""

    def __init__(self, terminal: Terminal, exercise: RunExercise) -> None:
        super().__init__()
        self._words, self._view = terminal.words, ExerciseView(self, terminal, exercise)

    def press(self, key: str) -> None:
        self._view.press(key)
        if key == "quit" or self._view.closed:
            self.finished.set()

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas, between_bars(canvas))
        key_bar(canvas, self._view.tips, self._words, self.press)
