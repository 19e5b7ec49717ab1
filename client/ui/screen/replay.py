"""The replay of a saved match: every hand of a finished round, a move at a time."""

from functools import partial

from president.cards import RANK_OF
from president.client.ui.narration import seat_status
from president.client.ui.playback import Playback
from president.client.ui.screen import board
from president.client.ui.screen.canvas import Area, Canvas, pad, width_of
from president.client.ui.screen.cards import LARGE, SMALL
from president.client.ui.screen.pages import review_page
from president.client.ui.screen.scene import Scene
from president.client.ui.screen.widgets import Item, KeyTip, MenuBox, Overlay, key_bar, title_bar
from president.client.ui.terminal import Terminal

_TIPS = (
    KeyTip("right", "step"),
    KeyTip("down", "round"),
    KeyTip("r", "review"),
    KeyTip("q", "quit"),
)
_STEPS = {"right": 1, " ": 1, "enter": 1, "wheel-down": 1, "left": -1, "wheel-up": -1}


class ReplayScene(Scene):
    """The arrows step through the moves and the rounds."""

    def __init__(self, playback: Playback, terminal: Terminal) -> None:
        super().__init__()
        self._playback, self._words = playback, playback.words
        self._terminal = terminal
        self._overlay: Overlay | None = None

    def press(self, key: str) -> None:
        playback, overlay, key = self._playback, self._overlay, key.lower()
        if key == "quit" or (key in ("q", "escape") and not overlay):
            self.finished.set()
        elif overlay:
            overlay.press(key)
            if overlay.closed and overlay is self._overlay:
                self._overlay = None
        elif key in _STEPS:
            playback.step(_STEPS[key])
        elif key in ("up", "down", "pageup", "pagedown"):
            playback.turn_round(1 if key.endswith("down") else -1)
        elif key in ("home", "end"):
            playback.move = 0 if key == "home" else playback.moves
        elif key == "r":
            record = playback.record
            names = sorted(record.names, key=lambda name: name != record.kept_by)
            items = [Item(name, partial(self._review, name)) for name in names]
            self._overlay = MenuBox("", lambda: items, self._words("review.who"))

    def _review(self, name: str) -> None:
        self._overlay = review_page(self, self._playback.record, name, self._terminal)

    def draw(self, canvas: Canvas) -> None:
        playback, words = self._playback, self._words
        record, moment = playback.record, playback.moment()
        table = moment.table
        stage = words("screen.round_of", n=table.round, total=record.rounds[-1].lineup.round)
        place = words("replay.step", n=playback.move, total=playback.moves)
        title_bar(
            canvas,
            [words("replay.title"), record.date, stage, words.rules_name(table.rules)],
            place,
        )
        area = Area(1, 2, canvas.width - 2, canvas.height - 3).centred(120, 36)
        name_width = min(16, max(map(width_of, table.names)))
        for seat, name in enumerate(table.names):
            acting = table.acting is not None and table.acting.seat == seat
            role, y = table.roles[seat], area.y + seat
            label = f"{'▸' if acting else ' '} {pad(name, name_width)} "
            x = canvas.put(area.x, y, label, "turn" if acting else "strong")
            x = canvas.put(x, y, pad(words(f"short_role.{role}") if role else "", 8), "quiet")
            hand = "▮" * table.counts[seat]
            if moment.hands:
                hand = " ".join(words.rank(RANK_OF[card]) for card in moment.hands[seat])
            x = canvas.put(x, y, hand, "" if moment.hands else "chat")
            canvas.put(x + 2 * bool(hand), y, seat_status(table, seat, words), "quiet")
        y = area.y + len(table.names)
        if not moment.hands:
            canvas.centre(area, y, words("replay.closed"), "quiet")
        felt = Area(area.x, y + 1, area.width * 57 // 100, min(14, area.bottom - y - 1))
        if felt.height >= SMALL.height + 3:
            size = LARGE if felt.height >= 12 and felt.width >= 60 else SMALL
            board.draw_felt(canvas, felt, size, table, words)
        log = Area(felt.right + 2, felt.y, area.right - felt.right - 2, felt.height)
        board.draw_log(canvas, log, moment.log, 0, words)
        if self._overlay:
            self._overlay.draw(canvas)
        key_bar(canvas, self._overlay.tips if self._overlay else _TIPS, words, self.press)
