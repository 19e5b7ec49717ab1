"""The scene of `replay --watch`: a saved match plays by itself, and ends on its podium."""

import time
from collections.abc import Callable, Sequence

from president.client.ui.past.autoplay import Autoplay
from president.client.ui.past.playback import Playback
from president.client.ui.screen.kit.big_letters import BIG_HEIGHT, big_width, centre_big
from president.client.ui.screen.kit.canvas import Area, Canvas, wrap
from president.client.ui.screen.kit.key_bar import KeyTip, between_bars, key_bar
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.parts.cards import LARGE, SMALL
from president.client.ui.screen.parts.felt import draw_felt, draw_sparkles, on_felt
from president.client.ui.screen.parts.flourishes import SPARKLE_EVERY, Flourish, Flourishes
from president.client.ui.screen.parts.panes import Pane
from president.client.ui.screen.past.ending import EndingView
from president.client.ui.screen.past.match_scene import usual_key
from president.client.ui.screen.past.watch_cards import card_strip
from president.client.ui.screen.past.watch_podium import (
    draw_large_podium,
    has_room_for_large_podium,
)
from president.client.ui.screen.past.watch_seats import WatchedSeats
from president.client.ui.screen.title_bar import title_bar
from president.events import Played, RoundOver
from president.scores.ending import Ending

_FELT_BESIDE_FROM = 70  # columns
_ROOMY = (44, 30)  # the felt's side, from which it has large cards and a large heading
_PODIUM_SPARKLES = 75


class WatchScene(Scene):
    """`ending` is None for a match with no finished round, which stops on its last move."""

    def __init__(
        self,
        playback: Playback,
        ending: Ending | None,
        pace: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__()
        self._ending, self._words, self._clock = ending, playback.words, clock
        self._autoplay = Autoplay(playback, pace, clock)
        self._pages: EndingView | None = None  # of the ending, once they are shown
        if not pace:
            self._autoplay.skip_to_the_end()

    @property
    def _frame(self) -> int:
        return int((self._clock() - self._autoplay.shown_at) / SPARKLE_EVERY)

    @property
    def changes_in(self) -> float | None:
        autoplay = self._autoplay
        if autoplay.is_paused and not autoplay.is_over:
            return None
        if (seconds := autoplay.seconds_left) is not None:
            return min(seconds, SPARKLE_EVERY)
        return SPARKLE_EVERY if self._frame < _PODIUM_SPARKLES else None

    def press(self, key: str) -> None:
        key, autoplay = usual_key(key), self._autoplay
        if key in ("escape", "quit"):
            self.finished.set()
        elif autoplay.is_over and self._ending and key in ("enter", "right"):
            if self._pages:
                self._pages.press("right")
            else:
                self._pages = EndingView(self._ending, self._words)
        elif key == "home" or (autoplay.is_over and key == " "):
            autoplay.is_paused = False
            autoplay.turn_round(-autoplay.playback.round)
        elif key in (" ", "enter"):
            autoplay.is_paused = not autoplay.is_paused
        elif key in ("+", "="):  # they share a key
            autoplay.faster()
        elif key == "-":
            autoplay.slower()
        elif key in ("left", "right"):
            autoplay.is_paused = True
            autoplay.step(1 if key == "right" else -1)
        elif key in ("up", "down", "pageup", "pagedown"):
            autoplay.turn_round(1 if key.endswith("down") else -1)
        elif key == "end":
            autoplay.skip_to_the_end()

    @property
    def _tips(self) -> Sequence[KeyTip]:
        words, autoplay, leave = self._words, self._autoplay, KeyTip("q", "quit")
        if autoplay.is_over:
            pages = [KeyTip("enter", "pages")] if self._ending else []
            return (*pages, KeyTip(" ", "", text=words("watch.again")), leave)
        return (
            KeyTip(" ", "resume" if autoplay.is_paused else "pause"),
            KeyTip("+", "", text=words("watch.faster")),
            KeyTip("-", "", text=words("watch.slower")),
            KeyTip("right", "step"),
            KeyTip("down", "round"),
            leave,
        )

    def draw(self, canvas: Canvas) -> None:
        autoplay, words, area = self._autoplay, self._words, between_bars(canvas)
        if autoplay.seconds_left == 0:
            autoplay.step()
        rules = words.rules_name(autoplay.moment.table.rules)
        if autoplay.is_over and self._ending:
            title_bar(canvas, [words("screen.match_over"), rules])
            self._draw_ending(canvas, area, self._ending)
        else:
            self._pages = None
            status = words("replay.end") if autoplay.is_over else autoplay.status
            title_bar(canvas, [self._round_heading, rules], status)
            self._draw_table(canvas, Area(0, area.y, area.width - 1, area.height))
        key_bar(canvas, self._tips, words, self.press)

    def _draw_ending(self, canvas: Canvas, area: Area, ending: Ending) -> None:
        if not self._pages and has_room_for_large_podium(canvas, area, ending):
            frame = min(self._frame, _PODIUM_SPARKLES)
            draw_large_podium(canvas, area, ending, self._words, frame)
        else:
            self._pages = self._pages or EndingView(ending, self._words)
            self._pages.draw(canvas, area)

    @property
    def _round_heading(self) -> str:
        last = self._autoplay.playback.record.rounds[-1].lineup.round
        return self._words("screen.round_of", n=self._autoplay.moment.table.round, total=last)

    def _draw_table(self, canvas: Canvas, area: Area) -> None:
        moment = self._autoplay.moment
        if area.width >= _FELT_BESIDE_FROM:
            seats = area._replace(width=area.width * 66 // 100)
            side = area._replace(x=seats.right + 2, width=area.width - seats.width - 2)
        else:
            rest = max(0, min(SMALL.height + 2, area.height - 2 * len(moment.table.names)))
            seats = area._replace(height=area.height - max(1, rest))
            side = area._replace(x=1, y=seats.bottom, width=area.width - 1, height=max(1, rest))
        WatchedSeats(canvas, moment, self._words).draw(seats)
        self._draw_side(canvas, side)

    def _draw_side(self, canvas: Canvas, area: Area) -> None:
        """Draw the round's number, the felt and the log, as far as there is room."""
        moment, words, y = self._autoplay.moment, self._words, area.y
        is_roomy = area.width >= _ROOMY[0] and area.height >= _ROOMY[1]
        flourish, is_big = self._flourish(), is_roomy and not canvas.ascii
        if is_big:
            self._draw_heading(canvas, area, flourish)
            y += BIG_HEIGHT + 1
        if area.height >= SMALL.height + 2:
            felt = Area(area.x, y, area.width, min(area.height, 15 if is_roomy else 10))
            draw_felt(canvas, felt, LARGE if is_roomy else SMALL, moment.table, words, 2, flourish)
            if flourish:
                draw_sparkles(canvas, felt, on_felt(moment.table), flourish.frame)
            y = felt.bottom + 1
        if is_big:
            self._draw_move(canvas, area._replace(y=y))
            y += BIG_HEIGHT + 1
        if not moment.hands and y + 2 < area.bottom:
            for row in wrap(words("replay.closed"), area.width):
                canvas.put(area.x, y, row, "quiet")
                y += 1
        Pane(moment.log, words).draw(canvas, Area(area.x, y, area.width, max(0, area.bottom - y)))

    def _draw_heading(self, canvas: Canvas, area: Area, flourish: Flourish | None) -> None:
        if flourish and 0 < big_width(flourish.headline) <= area.width:
            centre_big(canvas, area, area.y, flourish.headline, "line-0")
        else:
            heading = self._words("watch.round", n=self._autoplay.moment.table.round)
            centre_big(canvas, area, area.y, heading, "quiet")

    def _draw_move(self, canvas: Canvas, area: Area) -> None:
        """Draw the latest play or pass in large; or once the round is over, who has won it."""
        moment = self._autoplay.moment
        match moment.events:
            case [*_, RoundOver(order)]:
                centre_big(canvas, area, area.y, moment.table.names[order[0]], "line-0")
            case [Played(_, cards), *_] if cards:
                strip = card_strip(cards, self._words, is_big=True)
                canvas.stamp(area.middle - strip.width // 2, area.y, strip)
            case [Played(), *_]:
                centre_big(canvas, area, area.y, self._words("status.passed"), "quiet")

    def _flourish(self) -> Flourish | None:
        """That of the latest move, which stays for as long as the move does."""
        moment, words = self._autoplay.moment, self._words
        flourishes = Flourishes(moment.table, words, lambda: 0.0)
        for event in moment.events:
            flourishes.take(event)
            if isinstance(event, RoundOver):
                flourishes.begin(words.role("president"), moment.table.names[event.order[0]])
        flourish = flourishes.flourish
        return flourish._replace(frame=self._frame) if flourish else None
