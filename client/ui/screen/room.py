"""The waiting room: who is there, and the table's settings, which its owner can change."""

from president.client.ui.narration import presence
from president.client.ui.screen.board import draw_log
from president.client.ui.screen.canvas import Area, Canvas, fit
from president.client.ui.screen.settings_menu import SettingsMenu
from president.client.ui.session import TableSession


class WaitingRoom:
    """The seats and the log on the left, and the settings on the right."""

    def __init__(self, session: TableSession, menu: SettingsMenu) -> None:
        self._session, self._menu = session, menu

    def draw(self, canvas: Canvas, log_back: int) -> Area:
        """It returns the row left for a message."""
        session, words, table = self._session, self._session.words, self._session.table
        area = Area(0, 1, canvas.width, canvas.height - 2).centred(100, 30)
        area = Area(area.x + 1, area.y, area.width - 2, area.height)
        self._draw_heading(canvas, area)
        left = Area(area.x, area.y + 3, area.width * 45 // 100, area.height - 5)
        for seat, player in enumerate(table.state.players[: left.height]):
            notes = [words("room.you") * (seat == table.seat), presence(player, words)]
            notes.append(words("room.owner") * (seat == table.state.owner))
            x = canvas.put(left.x, left.y + seat, f"{seat + 1:2}  ", "quiet")
            room = left.right - x - (seat == table.seat) * (len(words("room.you")) + 3)
            name = fit(player.name or words("room.empty_seat"), room)
            x = canvas.put(x, left.y + seat, name, "strong" if player.name else "quiet")
            note = fit("  " + ", ".join(filter(None, notes)), left.right - x)
            canvas.put(x, left.y + seat, note, "quiet")
        y = left.y + len(table.state.players)
        if table.state.watchers:
            watchers = words("room.watchers", names=", ".join(table.state.watchers))
            canvas.put(left.x + 1, y, fit(watchers, left.width - 1), "quiet")
        log = Area(left.x + 1, y + 1, left.width - 1, left.bottom - y - 1)
        draw_log(canvas, log, session.log, log_back, words)
        item = self._menu.draw(
            canvas, Area(left.right + 2, left.y, area.right - left.right - 2, left.height)
        )
        canvas.centre(area, area.bottom - 2, item.help, "chat")
        return Area(area.x, area.bottom - 1, area.width, 1)

    def _draw_heading(self, canvas: Canvas, area: Area) -> None:
        words, table, host = self._session.words, self._session.table, self._session.host
        if host:
            for y, line in enumerate(
                host.invitation(words), area.y + 1 - bool(host.ssh_fingerprint)
            ):
                canvas.centre(area, y, line, "turn" if host.addresses else "warning")
            if host.details(words):
                canvas.centre(area, area.y + 2, words("invite.press_m"), "quiet")
        elif table.evening.owner and not table.is_owner:
            waiting = words("room.wait_for", name=table.evening.owner)
            canvas.centre(area, area.y + 1, waiting, "turn")
