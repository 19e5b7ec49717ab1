"""The waiting room: who is there, and the table's settings, which its owner can change."""

from collections.abc import Callable

from president.client.ui.narration import presence
from president.client.ui.screen.canvas import Area, Canvas, fit, wrap
from president.client.ui.screen.settings_menu import SettingsMenu
from president.client.ui.screen.widgets import Text
from president.client.ui.session import TableSession

_TWO_COLUMNS = 64


class WaitingRoom:
    """The seats and the news on the left and the settings on the right; on a phone, stacked."""

    def __init__(self, session: TableSession, menu: SettingsMenu) -> None:
        self._session, self._menu = session, menu

    def draw(
        self,
        canvas: Canvas,
        within: Area,
        draw_news: Callable[[Canvas, Area], None],
        invite: Callable[[], None],
    ) -> Area:
        """It returns the area that it took."""
        area = within.centred(100, 30)
        area = Area(area.x + 1, area.y, area.width - 2, area.height)
        heading = [
            (row, style) for text, style in self._heading() for row in wrap(text, area.width)
        ]
        for y, (row, style) in enumerate(heading, area.y + (len(heading) < 2)):
            canvas.centre(area, y, row, style)
        top = max(3, len(heading) + 1)
        if self._session.host:
            canvas.button(area._replace(height=top), invite)
        is_wide = area.width >= _TWO_COLUMNS
        help_rows = 1 if is_wide else 2
        body = Area(area.x, area.y + top, area.width, area.height - top - help_rows)
        if is_wide:
            left = body._replace(width=area.width * 45 // 100)
            menu = body._replace(x=left.right + 2, width=body.right - left.right - 2)
        else:
            left = body._replace(height=body.height // 2)
            menu = body._replace(y=left.bottom, height=body.bottom - left.bottom)
        y = self._draw_seats(canvas, left, columns=1 if is_wide else 2) + 1
        draw_news(canvas, Area(left.x + 1, y, left.width - 1, max(0, left.bottom - y - 1)))
        help = wrap(self._menu.draw(canvas, menu).help, area.width)
        for y, row in zip(range(body.bottom, area.bottom), help, strict=False):
            canvas.centre(area, y, row, "chat")
        return area

    def _heading(self) -> list[Text]:
        words, table, host = self._session.words, self._session.table, self._session.host
        if host and host.addresses:
            lines = [(line, "turn") for line in host.invitation(words)]
            return [*lines, (words("invite.press_i"), "quiet")]
        if host:
            return [(line, "warning") for line in host.invitation(words)]
        if table.evening.owner and not table.is_owner:
            return [(words("room.wait_for", name=table.evening.owner), "turn")]
        return []

    def _draw_seats(self, canvas: Canvas, area: Area, columns: int) -> int:
        """It returns the row after them."""
        words, table = self._session.words, self._session.table
        players, width = table.state.players[: area.height * columns], area.width // columns
        for seat, player in enumerate(players):
            notes = [words("room.you") * (seat == table.seat), presence(player, words)]
            notes.append(words("room.owner") * (seat == table.state.owner))
            y, left = area.y + seat // columns, area.x + seat % columns * width
            x = canvas.put(left, y, f"{seat + 1:2}  ", "quiet")
            room = left + width - x - (seat == table.seat) * (len(words("room.you")) + 3)
            name = fit(player.name or words("room.empty_seat"), room)
            x = canvas.put(x, y, name, "strong" if player.name else "quiet")
            canvas.put(x, y, fit("  " + ", ".join(filter(None, notes)), left + width - x), "quiet")
        y = area.y + (len(players) + columns - 1) // columns
        if table.state.watchers:
            watchers = words("room.watchers", names=", ".join(table.state.watchers))
            canvas.put(area.x + 1, y, fit(watchers, area.width - 1), "quiet")
        return y
