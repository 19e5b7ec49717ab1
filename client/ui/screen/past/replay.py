"""A saved match, a move at a time, with every hand of a finished round."""

from collections.abc import Callable, Sequence

from president.client.model import TableModel
from president.client.ui.narration.trick import seat_status
from president.client.ui.past.playback import Moment, Playback
from president.client.ui.screen.kit.canvas import Area, Canvas, pad, width_of, wrap, wrapped
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.parts.cards import LARGE, SMALL
from president.client.ui.screen.parts.felt import draw_felt
from president.client.ui.screen.parts.layout import WIDE
from president.client.ui.screen.parts.panes import Pane
from president.client.ui.screen.parts.seats import is_acting
from president.client.ui.screen.past.exercise import TRY_KEY, TRY_TIP
from president.client.ui.screen.title_bar import title_bar
from president.client.ui.words.dates import spoken_date

_TALLEST_FELT = 14
_ROUND_TIP = KeyTip("down", "round")
_STEPS = {"right": 1, " ": 1, "enter": 1, "wheel-down": 1, "left": -1, "wheel-up": -1}


class ReplayView(Overlay):
    """A replay whose arrows step through moves and rounds. `remarks` are about its first move."""

    tips = (KeyTip("right", "step"), TRY_TIP, _ROUND_TIP, KeyTip("escape", "close"))
    is_typed_in = True

    def __init__(
        self, playback: Playback, try_again: Callable[[Playback], None], remarks: Sequence[str] = ()
    ) -> None:
        self._try_again = try_again
        self._playback, self._words = playback, playback.words
        self._remarks, self._remarked = remarks, (playback.round, playback.move)

    def takes(self, character: str) -> bool:
        return character == TRY_KEY

    def press(self, key: str) -> None:
        playback = self._playback
        if key == "escape":
            self.dismiss()
        elif key == TRY_KEY:
            self._try_again(playback)
        elif key in _STEPS:
            playback.step(_STEPS[key])
        elif key in ("up", "down", "pageup", "pagedown"):
            playback.turn_round(1 if key.endswith("down") else -1)
        elif key in ("home", "end"):
            playback.move = 0 if key == "home" else playback.moves

    def draw(self, canvas: Canvas, within: Area) -> None:
        playback, words = self._playback, self._words
        moment = playback.moment()
        canvas.fill(Area(0, 0, canvas.width, canvas.height))
        canvas.forget_buttons()
        self._draw_title(canvas, moment.table)
        area = Area(1, within.y, within.width - 2, within.height).centred(120, 36)
        y = self._draw_hands(canvas, area, moment)
        # The remarks keep their rows at every move, so that nothing jumps.
        remarks = wrapped([(text, "tip") for text in self._remarks], area.width, "  ")
        height = min(_TALLEST_FELT, area.bottom - y - len(remarks))
        log = Area(area.x, y, area.width, max(0, height))
        if height >= SMALL.height + 2:
            felt = log._replace(width=area.width * 57 // 100)
            size = LARGE if felt.height >= 12 and felt.width >= 60 else SMALL
            draw_felt(canvas, felt, size, moment.table, words)
            log = log._replace(x=felt.right + 2, width=area.right - felt.right - 2)
        Pane(moment.log, words).draw(canvas, log)
        round, move = self._remarked
        if playback.round == round and playback.move in (move, move + 1):
            for y, (row, style) in enumerate(remarks, log.bottom):
                canvas.put(area.x, y, row, style)
        canvas.button(area._replace(width=area.width // 2), lambda: playback.step(-1))
        canvas.button(area._replace(x=area.middle), lambda: playback.step(1))

    def _draw_title(self, canvas: Canvas, table: TableModel) -> None:
        playback, words, record = self._playback, self._words, self._playback.record
        round = words("screen.round_of", n=table.round, total=record.rounds[-1].lineup.round)
        if canvas.width >= WIDE:
            parts = [words("replay.title"), spoken_date(record.date, words), round]
        else:  # the key bar may have no room for these keys
            parts = [f"{_ROUND_TIP.name(words)} {round}"]
        place = words("replay.step", n=playback.move, total=playback.moves)
        title_bar(canvas, [*parts, words.rules_name(table.rules)], place)

    def _draw_hands(self, canvas: Canvas, area: Area, moment: Moment) -> int:
        """Draw each seat's name, points and hand, and return the row after them."""
        table, words, is_wide = moment.table, self._words, canvas.width >= WIDE
        name_width = min(16 if is_wide else 8, max(map(width_of, table.names)))
        points = [words.count("unit.pts", score) for score in table.scores]
        y = area.y + 1
        for seat, name in enumerate(table.names):
            mark, style = ("▸", "turn") if is_acting(table, seat) else (" ", "strong")
            x = canvas.put(area.x, y, f"{mark} {pad(name, name_width)} ", style)
            if is_wide:
                x = canvas.put(x, y, f"{points[seat]:>{max(map(len, points))}}  ", "quiet")
            if is_wide and (role := table.roles[seat]):
                x = canvas.put(x, y, pad(words.short_role(role), 8), "quiet")
            hand = words.labels(moment.hands[seat]) if moment.hands else "▮" * table.counts[seat]
            rows = wrap(hand, area.right - x)
            for number, row in enumerate(rows):
                end = canvas.put(x, y + number, row, "" if moment.hands else "back")
            y += len(rows)
            status, left = seat_status(table, seat, words), end + 2 if hand else end
            if left + width_of(status) <= area.right:
                canvas.put(left, y - 1, status, "quiet")
        closed = () if moment.hands else wrap(words("replay.closed"), area.width)
        for number, row in enumerate(closed):
            canvas.centre(area, y + number, row, "quiet")
        return y + max(1, len(closed))
