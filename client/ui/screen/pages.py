"""What opens over the table: help, scores, standings, the review and the menu."""

from collections.abc import Callable, Sequence
from functools import partial

from president.client.ui.review import review
from president.client.ui.scores import Standing, roles_by_round
from president.client.ui.screen.app import Scene
from president.client.ui.screen.canvas import Area, Canvas, pad, width_of
from president.client.ui.screen.widgets import Confirm, Item, MenuBox, Overlay, Page, Text, dialog
from president.client.ui.session import Sitting
from president.client.ui.words import Words
from president.protocol import messages as m
from president.record import MatchRecord

# The columns of the standings that are not name, role or total, with the box.
_STANDINGS_FRAME = 15


def help_page(sitting: Sitting) -> Page:
    def lines(width: int) -> list[Text]:
        words, table = sitting.words, sitting.table
        house = words.house_rules(table.rules)
        rules = [
            (f"· {line}", "strong" * (line in house)) for line in words.rules_in_force(table.rules)
        ]
        if table.state.seeded:
            rules.append((f"· {words('rules.seeded')}", "strong"))
        return [*((line, "chat") for line in words("help.keys").splitlines()), ("", ""), *rules]

    return Page(sitting.words("screen.help"), lines)


def score_page(sitting: Sitting, final: Sequence[Standing]) -> Page:
    def lines(width: int) -> list[Text]:
        words, table = sitting.words, sitting.table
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

    return Page(sitting.words("screen.scores"), lines)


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


def table_menu(
    sitting: Sitting, open: Callable[[Overlay | None], None], do: Callable[[str], None]
) -> MenuBox:
    """`do` takes the table scene's own actions: `keep`, `review`, `leave` and `quit`."""
    words, table, settings = sitting.words, sitting.table, sitting.settings

    def switch(key: str, name: str) -> Item:
        value = getattr(settings.values, name)
        flip = partial(settings.change, **{name: not value})
        return Item(words(f"menu.{key}"), None, words.yes_no(value), lambda _: flip())

    def sending(label: str, message: m.ClientMessage, question: str = "") -> Item:
        def choose() -> None:
            send = partial(sitting.client.send, message)
            open(Confirm(question, words, send) if question else None)
            if not question:
                send()

        return Item(label, choose)

    def owners_items() -> list[Item]:
        players, watchers = table.state.players, table.state.watchers
        items = [
            sending(words("menu.give", seat=player.name, name=name), m.GiveSeat(seat, name))
            for seat, player in enumerate(players)
            if player.status in ("away", "covered")
            for name in watchers
        ]
        if table.in_match:
            items.append(sending(words("menu.stop"), m.Stop(), words("menu.really_stop")))
        elif table.phase == "over":
            items.append(sending(words("menu.set_up"), m.Configure()))
        people = [p.name for p in players if p.status not in ("bot", "empty")]
        return items + [
            sending(words("menu.remove", name=n), m.Remove(n), words("menu.really_remove", name=n))
            for n in (*people, *watchers)
            if n != table.name
        ]

    def items() -> list[Item]:
        def speak(_: int) -> None:
            sitting.speak(words.other_language)

        found = [
            switch("bell", "bell"),
            switch("auto_pass", "auto_pass"),
            switch("unseen", "show_unseen"),
            Item(words("menu.language"), None, words("language"), speak),
        ]
        if table.seat is None:
            found.append(sending(words("menu.sit"), m.Join()))
        if sitting.record:
            found += [Item(words(f"menu.{key}"), partial(do, key)) for key in ("keep", "review")]
        if table.is_owner:
            found += owners_items()
        if sitting.keeps_seat and sitting.invitation is None and sitting.has_company:
            found.append(Item(words("menu.leave"), partial(do, "leave")))
        return [*found, Item(words("menu.quit"), partial(do, "quit"))]

    return MenuBox(words("menu.title"), items)
