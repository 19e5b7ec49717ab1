"""What opens over the table: help, scores, standings, the review and the menu."""

from collections.abc import Callable, Sequence
from functools import partial

from president.client.ui.actions import perform
from president.client.ui.review import review
from president.client.ui.scores import Standing, roles_by_round
from president.client.ui.screen.app import Scene
from president.client.ui.screen.canvas import Area, Canvas, pad, width_of
from president.client.ui.screen.widgets import Item, MenuBox, Page, Text, dialog
from president.client.ui.session import TableSession
from president.client.ui.words import Words
from president.record import MatchRecord

# The columns of the standings that are not name, role or total, with the box.
_STANDINGS_FRAME = 15


def help_page(session: TableSession) -> Page:
    def lines(width: int) -> list[Text]:
        words, table = session.words, session.table
        house = words.house_rules(table.rules)
        rules = [
            (f"· {line}", "strong" * (line in house)) for line in words.rules_in_force(table.rules)
        ]
        if table.state.seeded:
            rules.append((f"· {words('rules.seeded')}", "strong"))
        return [*((line, "chat") for line in words("help.keys").splitlines()), ("", ""), *rules]

    return Page(session.words("screen.help"), lines)


def score_page(session: TableSession, final: Sequence[Standing]) -> Page:
    def lines(width: int) -> list[Text]:
        words, table = session.words, session.table
        rounds = roles_by_round(table)
        if not rounds:
            return [(words("screen.no_scores"), "")]
        names = [row.name for row in sorted(final)] or table.names
        name_width = min(16, max(map(width_of, names)))
        per_block = max(1, (width - name_width - 7) // 8)
        rows: list[Text] = []
        # The latest rounds come first, as they are the ones that people look for.
        for end in range(len(rounds), 0, -per_block):
            block = rounds[max(0, end - per_block) : end]
            heads = "".join(pad(str(number), 8) for number, _ in block)
            head = f"{pad(words('screen.round_column'), name_width)} {heads}"
            rows.append((head + words("screen.total") * (end == len(rounds)), "quiet"))
            for seat in sorted(range(len(names)), key=lambda seat: -table.scores[seat]):
                cells = "".join(pad(words(f"short_role.{roles[seat]}"), 8) for _, roles in block)
                total = f"{table.scores[seat]:5}" * (end == len(rounds))
                row = f"{pad(names[seat], name_width)} {cells}{total}"
                rows.append((row, "strong" * (seat == table.seat)))
            rows.append(("", ""))
        return rows[:-1]

    return Page(session.words("screen.scores"), lines)


def draw_standings(
    canvas: Canvas, within: Area, title: str, rows: Sequence[Standing], me: int | None, words: Words
) -> None:
    points = [words.count("unit.pts", row.score) for row in rows]
    points_width = max(map(len, points))
    room = within.width - _STANDINGS_FRAME - points_width
    name_width = max(width_of(row.name) for row in rows)
    roles = [words.role(row.role) for row in rows]
    if name_width + max(map(len, roles)) > room:
        roles = [words(f"short_role.{row.role}") if row.role else "" for row in rows]
    role_width = max(map(len, roles))
    name_width = min(name_width, room - role_width)
    lines = [
        f"{'▸' if row.seat == me else ' '}{row.place:2} {pad(row.name, name_width)}  "
        f"{pad(role, role_width)} {f'+{row.gain}':>3} {total:>{points_width}}"
        for row, role, total in zip(rows, roles, points, strict=True)
    ]
    margin = int(len(rows) + 4 <= within.height)
    area = dialog(canvas, within, title, max(map(width_of, lines)), len(rows) + 2 * margin)
    for y, line, row in zip(range(area.y + margin, area.bottom), lines, rows, strict=False):
        canvas.put(area.x, y, line, "turn" if row.seat == me else "")


def review_page(scene: Scene, record: MatchRecord, seat: int, words: Words) -> Page:
    """It shows a progress bar until the review is done. Closing it stops the work."""
    shown: list[Text] = [("", "")]
    page = Page(words("screen.review"), lambda _: shown)

    def progress(done: int, total: int) -> None:
        if page.closed:
            work.cancel()
        filled = 40 * done // max(1, total)
        bar = "━" * filled + "─" * (40 - filled)
        shown[:] = [(words("review.progress", done=done, total=total), ""), (bar, "turn")]
        scene.redraw()

    async def think() -> None:
        lines = await review(record, seat, words, progress)
        shown[:] = [(line, "" if line.startswith(" ") else "strong") for line in lines]
        shown[-1] = (lines[-1], "quiet")

    work = scene.spawn(think())
    return page


def table_menu(session: TableSession, do: Callable[[str, str], None]) -> MenuBox:
    words, table = session.words, session.table

    def item(action: str, argument: str = "", **blanks: str) -> Item:
        return Item(words(f"menu.{action}", **blanks), partial(do, action, argument))

    def switch(action: str, value: str) -> Item:
        flip = partial(perform, session, action, "", lambda *_: None)
        return Item(words(f"menu.{action}"), None, value, lambda _: flip())

    def owners_items() -> list[Item]:
        players, watchers = table.state.players, table.state.watchers
        items = [
            item("give", f"{seat + 1} {name}", seat=player.name, name=name)
            for seat, player in enumerate(players)
            if player.status in ("away", "covered")
            for name in watchers
        ]
        if table.phase != "waiting":
            items.append(item("stop" if table.in_match else "set_up"))
        people = [p.name for p in players if p.status not in ("bot", "empty")]
        return items + [item("remove", n, name=n) for n in (*people, *watchers) if n != table.name]

    def items() -> list[Item]:
        found = [
            switch(name, words.yes_no(getattr(session.terminal.preferences, name)))
            for name in ("bell", "auto_pass", "show_unseen")
        ]
        found.append(switch("language", words("language")))
        if table.seat is None:
            found.append(item("sit"))
        if session.record:
            found += [item("keep"), item("review")]
        if table.is_owner:
            found += owners_items()
        if session.keeps_seat and not session.host and session.has_company:
            found.append(item("leave"))
        return [*found, item("quit")]

    return MenuBox(words("menu.title"), items)
