"""A saved match, a move at a time, with every hand of a finished round."""

from collections.abc import Sequence

from president.client.ui.playback import Playback
from president.client.ui.screen.canvas import Area, Canvas, pad, width_of, wrap
from president.client.ui.screen.cards import LARGE, SMALL
from president.client.ui.screen.felt import draw_felt
from president.client.ui.screen.layout import WIDE
from president.client.ui.screen.panes import Pane
from president.client.ui.screen.seats import is_acting
from president.client.ui.screen.widgets import KeyTip, Overlay, title_bar
from president.client.ui.trick import seat_status

_STEPS = {"right": 1, " ": 1, "enter": 1, "wheel-down": 1, "left": -1, "wheel-up": -1}


class ReplayView(Overlay):
    """The arrows step through the moves and the rounds. `remarks` are about where it starts."""

    tips = (KeyTip("right", "step"), KeyTip("down", "round"), KeyTip("escape", "close"))

    def __init__(self, playback: Playback, remarks: Sequence[str] = ()) -> None:
        self._playback, self._words = playback, playback.words
        self._remarks, self._remarked = remarks, (playback.round, playback.move)

    def press(self, key: str) -> None:
        playback = self._playback
        if key == "escape":
            self.closed = True
        elif key in _STEPS:
            playback.step(_STEPS[key])
        elif key in ("up", "down", "pageup", "pagedown"):
            playback.turn_round(1 if key.endswith("down") else -1)
        elif key in ("home", "end"):
            playback.move = 0 if key == "home" else playback.moves

    def draw(self, canvas: Canvas, within: Area) -> None:
        playback, words = self._playback, self._words
        record, moment = playback.record, playback.moment()
        table, is_wide = moment.table, canvas.width >= WIDE
        canvas.fill(Area(0, 0, canvas.width, canvas.height))
        stage = words("screen.round_of", n=table.round, total=record.rounds[-1].lineup.round)
        parts = [words("replay.title") * is_wide, record.date * is_wide, stage]
        place = words("replay.step", n=playback.move, total=playback.moves)
        title_bar(canvas, [*parts, words.rules_name(table.rules)], place)
        area = Area(1, within.y + 1, within.width - 2, within.height - 1).centred(120, 36)
        name_width = min(16 if is_wide else 8, max(map(width_of, table.names)))
        for seat, name in enumerate(table.names):
            acting, role, y = is_acting(table, seat), table.roles[seat], area.y + seat
            label = f"{'▸' if acting else ' '} {pad(name, name_width)} "
            x = canvas.put(area.x, y, label, "turn" if acting else "strong")
            if role and is_wide:
                x = canvas.put(x, y, pad(words(f"short_role.{role}"), 8), "quiet")
            hand = words.labels(moment.hands[seat]) if moment.hands else "▮" * table.counts[seat]
            x = canvas.put(x, y, hand, "" if moment.hands else "back")
            canvas.put(x + 2 * bool(hand), y, seat_status(table, seat, words), "quiet")
        y = area.y + len(table.names)
        if not moment.hands:
            canvas.centre(area, y, words("replay.closed"), "quiet")
        is_remarked = playback.round == self._remarked[0] and playback.move - self._remarked[1] in (
            0,
            1,
        )
        rows = [row for text in self._remarks for row in wrap(text, area.width, "  ")]
        height = min(14, area.bottom - y - 1 - len(rows))
        felt = Area(area.x, y + 1, area.width * 57 // 100, height)
        if felt.height >= SMALL.height + 2:
            size = LARGE if felt.height >= 12 and felt.width >= 60 else SMALL
            draw_felt(canvas, felt, size, table, words)
        log = Area(felt.right + 2, felt.y, area.right - felt.right - 2, felt.height)
        Pane(moment.log, words).draw(canvas, log)
        for y, row in enumerate(rows * is_remarked, felt.bottom):
            canvas.put(area.x, y, row, "tip")
        canvas.button(area._replace(width=area.width // 2), lambda: playback.step(-1))
        canvas.button(area._replace(x=area.x + area.width // 2), lambda: playback.step(1))
