"""What opens over the table: help, scores, standings, the review and the menu."""

from collections.abc import Callable, Sequence
from functools import partial

from president.client.ui.actions import perform
from president.client.ui.review import review
from president.client.ui.scores import Standing, match_standings, roles_by_round, round_standings
from president.client.ui.screen.canvas import Area, Canvas, fit, pad, width_of
from president.client.ui.screen.scene import Scene
from president.client.ui.screen.widgets import Item, MenuBox, Page, Text, dialog
from president.client.ui.session import HostRole, TableSession
from president.client.ui.terminal import Terminal
from president.client.ui.words import Words
from president.record import MatchRecord
from president.sheet import Sheet

_BESIDE_NAME_AND_ROLE = 19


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


def invitation_page(host: HostRole, words: Words) -> Page:
    def lines(width: int) -> list[Text]:
        details = [row for line in host.details(words) for row in (("", ""), (line, ""))]
        return [*((line, "turn") for line in host.invitation(words)), *details]

    return Page(words("menu.invite"), lines)


def score_page(session: TableSession) -> Page:
    def lines(width: int) -> list[Text]:
        words, table = session.words, session.table
        if not (standings := match_standings(table.sheet)):
            return [(words("screen.no_scores"), "")]
        rows = [*match_rows(table.sheet, width, table.name, words), ("", "")]
        names = [standing.row.name for standing in standings if standing.row.rounds]
        rounds, name_width = (
            roles_by_round(table),
            max(7, *(width_of(s.row.name) for s in standings)),
        )
        per_block = max(1, (width - name_width - 1) // 8)
        # The latest rounds come first, as they are the ones that people look for.
        for end in range(len(rounds), 0, -per_block):
            block = rounds[max(0, end - per_block) : end]
            heads = "".join(pad(str(number), 8) for number, _ in block)
            rows.append((f"{pad(words('screen.round_column'), name_width)} {heads}", "quiet"))
            for name in names:
                roles = (by_name.get(name) for _, by_name in block)
                cells = "".join(pad(words(f"short_role.{r}") if r else "·", 8) for r in roles)
                rows.append((f"{pad(name, name_width)} {cells}", "strong" * (name == table.name)))
            rows.append(("", ""))
        return rows[:-1]

    return Page(session.words("screen.scores"), lines)


def _columns(rows: Sequence[Sequence[str]], width: int, left: int) -> list[str]:
    """The first `left` columns are text, and the rest numbers. Names, in the second, give way."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    widths[1] = max(3, widths[1] - max(0, sum(widths) + len(widths) - 1 - width))
    return [
        " ".join(
            pad(cell, size) if index < left else cell.rjust(size)
            for index, (cell, size) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]


def _place(standing: Standing, me: str) -> str:
    return f"{'▸' if standing.row.name == me else ' '}{standing.place:2}"


def round_rows(sheet: Sheet, width: int, me: str, words: Words) -> list[Text]:
    standings = round_standings(sheet)
    room = width - _BESIDE_NAME_AND_ROLE - max((width_of(s.row.name) for s in standings), default=0)
    section = "role" if room >= len(words("role.vice_president")) else "short_role"
    cells = [
        [
            _place(s, me),
            s.row.name,
            " " + words(f"{section}.{s.role}"),
            f"+{s.gain}",
            " " + words.count("unit.pts", s.row.points),
        ]
        for s in standings
    ]
    lines = _columns(cells, width, 3) if cells else []
    return [(line, "turn" * (s.row.name == me)) for line, s in zip(lines, standings, strict=True)]


def match_rows(sheet: Sheet, width: int, me: str, words: Words) -> list[Text]:
    standings = match_standings(sheet)
    heads = [words("screen.points"), words("room.rounds")]
    heads += [words("short_role.president"), words("short_role.pigeon")]
    heads += [words("screen.evening")] * any(standing.row.earlier for standing in standings)
    cells = [["", "", *heads]]
    for standing in standings:
        row = standing.row
        numbers = (row.points, row.rounds, row.president, row.pigeon, row.earlier + row.points)
        cells.append([_place(standing, me), row.name, *map(str, numbers[: len(heads)])])
    styles = ["quiet", *("turn" * (standing.row.name == me) for standing in standings)]
    return list(zip(_columns(cells, width, 2), styles, strict=True))


def draw_box(canvas: Canvas, within: Area, title: str, rows: Sequence[Text]) -> None:
    """Rows in a box, with a margin if there is room. Those that do not fit are left out."""
    margin = int(len(rows) + 4 <= within.height)
    width = max((width_of(text) for text, _ in rows), default=0)
    area = dialog(canvas, within, title, width, len(rows) + 2 * margin)
    for y, (text, style) in zip(range(area.y + margin, area.bottom), rows, strict=False):
        canvas.put(area.x, y, fit(text, area.width), style)


def review_page(scene: Scene, record: MatchRecord, name: str, terminal: Terminal) -> Page:
    """It shows a progress bar until the review is done. Closing it stops the work."""
    words = terminal.words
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
        lines = await review(record, name, terminal, progress)
        shown[:] = [(line, "" if line.startswith(" ") else "strong") for line in lines]
        shown[-1] = (lines[-1], "quiet")

    work = scene.spawn(think())
    return page


def lost_host_menu(session: TableSession, do: Callable[[str, str], None]) -> MenuBox:
    words = session.words

    def wait() -> None:
        box.closed = True

    def item(key: str, choose: Callable[[], None]) -> Item:
        return Item(words(f"menu.{key}"), choose, help=words(f"menu.{key}_help"))

    items = [
        item("wait", wait),
        *(item(key, partial(do, key, "")) for key in ("continue", "address")),
    ]
    box = MenuBox("", lambda: items, words("handover.lost"))
    return box


def table_menu(session: TableSession, do: Callable[[str, str], None]) -> MenuBox:
    words, table, version = session.words, session.table, session.client.welcome.version

    def item(action: str, argument: str = "", **blanks: str) -> Item:
        return Item(words(f"menu.{action}", **blanks), partial(do, action, argument))

    def switch(action: str, value: str) -> Item:
        flip = partial(perform, session, action, "", lambda *_: None)
        return Item(words(f"menu.{action}"), None, value, lambda _: flip())

    def owners_items() -> list[Item]:
        players, watchers, waiting = (
            table.state.players,
            table.state.watchers,
            table.evening.waiting,
        )
        places = {entry.name: entry.why for entry in waiting}
        knocking = [name for name, why in places.items() if why == "door"]
        may_admit = version > 1 and table.evening.door == "closed"
        knocking += [name for name in watchers if may_admit and name not in places]
        items = [item("admit", name, name=name) for name in knocking]
        items += [
            item("give", f"{seat + 1} {name}", seat=player.name, name=name)
            for seat, player in enumerate(players)
            if player.status in ("away", "covered")
            for name in watchers
        ]
        if table.in_match:
            items += [item("settings")] * (version > 1) + [item("stop")]
        elif table.phase == "over":
            items.append(item("set_up"))
        people = [p.name for p in players if p.status not in ("bot", "empty", "left")]
        others = dict.fromkeys(n for n in (*people, *watchers, *places) if n != table.name)
        return items + [item("remove", name, name=name) for name in others]

    def items() -> list[Item]:
        found = [
            switch(name, words.yes_no(getattr(session.terminal.preferences, name)))
            for name in ("bell", "auto_pass", "show_unseen")
        ]
        found.append(switch("language", words("language")))
        if not table.is_member or table.why_waiting == "sitting_out":
            found.append(item("sit"))
        elif version > 1 and table.in_match and session.has_company:
            found.append(item("sit_out"))
        if version > 1 and table.in_match and table.is_member:
            found.append(item("resume" if table.evening.paused else "pause"))
        if session.host:
            found.append(item("invite"))
        if session.can_continue:
            found[:0] = [item("continue"), item("address")]
        if session.host and table.evening.handing_over:
            found.append(Item(words("menu.keep_hosting"), partial(do, "hand_over", "no")))
        if session.keeper.record:
            found += [item("keep")] * bool(session.terminal.data_dir) + [item("review")]
        if table.is_owner and not table.evening.fixed:
            found += owners_items()
        if session.keeps_seat and not session.host and session.has_company:
            found.append(item("leave"))
        return [*found, item("quit")]

    return MenuBox(words("menu.title"), items)
