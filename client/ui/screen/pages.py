"""What there is to read over the table: help, scores, standings and the invitation."""

from collections.abc import Sequence

from president.client.ui.scores import Standing, match_standings, roles_by_round, round_standings
from president.client.ui.screen.canvas import Area, Canvas, fit, pad, width_of
from president.client.ui.screen.widgets import Page, PageToCopy, Text, dialog
from president.client.ui.session import TableSession
from president.client.ui.words import Words
from president.sheet import Sheet

_BESIDE_NAME_AND_ROLE = 19
_SHORTEST_NAME = 6


def help_page(session: TableSession) -> Page:
    def lines(width: int) -> list[Text]:
        words, table = session.words, session.table
        house = words.house_rules(table.rules)
        rules = [
            (f"· {line}", "strong" * (line in house)) for line in words.rules_in_force(table.rules)
        ]
        if table.state.seeded:
            rules.append((f"· {words('rules.seeded')}", "strong"))
        keys = words.under(table.rules, "help.choosing").splitlines()
        if table.rules.square == "anytime":
            keys.append(words("help.carre"))
        keys += words("help.keys").splitlines()
        return [*rules, ("", ""), *((line, "chat") for line in keys)]

    return Page(session.words("screen.help"), lines)


def invitation_page(session: TableSession) -> Page:
    words, host = session.words, session.host
    assert host

    def lines(width: int) -> list[Text]:
        details = [row for line in host.details(words) for row in (("", ""), (line, ""))]
        return [*((line, "turn") for line in host.invitation(words)), *details]

    return PageToCopy(words("menu.invite"), lines, words)


def kept_page(session: TableSession) -> Page:
    lines = [(line, "") for line in session.where_kept().splitlines()]
    return PageToCopy(session.words("menu.keep"), lambda _: lines, session.words)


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
    # In a narrow window, the counts of rounds and roles give way to the names and the points.
    for dropped in (3, 4, 3):
        sizes = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
        if sum(sizes) + len(sizes) - 1 - max(0, sizes[1] - _SHORTEST_NAME) > width:
            cells = [[*row[:dropped], *row[dropped + 1 :]] for row in cells]
    styles = ["quiet", *("turn" * (standing.row.name == me) for standing in standings)]
    return list(zip(_columns(cells, width, 2), styles, strict=True))


def draw_box(canvas: Canvas, within: Area, title: str, rows: Sequence[Text]) -> None:
    """Rows in a box, with a margin if there is room. Those that do not fit are left out."""
    margin = int(len(rows) + 4 <= within.height)
    width = max((width_of(text) for text, _ in rows), default=0)
    area = dialog(canvas, within, title, width, len(rows) + 2 * margin)
    for y, (text, style) in zip(range(area.y + margin, area.bottom), rows, strict=False):
        canvas.put(area.x, y, fit(text, area.width), style)
