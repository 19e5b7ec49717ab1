"""Standings and other tables of figures, as rows of text that fit a width."""

from collections.abc import Iterator, Mapping, Sequence

from president.client.ui.narration.round_end import RoundEnd
from president.client.ui.past.section import Section
from president.client.ui.screen.kit.canvas import Text, pad, width_of, wrapped
from president.client.ui.words import Words
from president.scores.match_standings import Standing, match_standings, round_standings
from president.scores.sheet import Sheet

_BESIDE_NAME_AND_ROLE = 19
_SHORTEST_NAME = 10
_WIDEST_PROSE = 72
_WIDEST_REMARK = 44
_SHORTEST_BAR, _LONGEST_BAR = 3, 12

Cells = Sequence[Sequence[str]]  # a table of text, row by row


def columns(rows: Cells, width: int, left: int) -> list[str]:
    """The rows, aligned. The first `left` columns are text. Names, in the second, give way."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    widths[1] = max(3, widths[1] - max(0, sum(widths) + len(widths) - 1 - width))
    return [
        " ".join(
            pad(cell, size) if index < left else cell.rjust(size)
            for index, (cell, size) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]


def row_style(name: str, me: str | None) -> str:
    return "turn" if name == me else ""


def _place(standing: Standing, me: str | None) -> str:
    return f"{'▸' if standing.row.name == me else ' '}{standing.place:2}"


def round_rows(
    sheet: Sheet,
    width: int,
    me: str | None,
    words: Words,
    reactions: Mapping[str, str] = {},
    steps: Mapping[str, int] = {},
) -> list[Text]:
    """The last round's ranking. A reaction takes the place of its sender's role.

    An arrow marks each name in `steps`, which rose or fell.
    """
    standings = round_standings(sheet)
    arrows = {name: "↑" if step > 0 else "↓" for name, step in steps.items()}
    room = width - _BESIDE_NAME_AND_ROLE - max((width_of(s.row.name) for s in standings), default=0)
    roles = [standing.role for standing in standings if standing.role]
    names = [words.role(role) for role in roles]
    if max(map(width_of, names), default=0) > room:
        names = [words.short_role(role) for role in roles]
    role_width = max(map(width_of, names), default=0)
    cells, styles = [], []
    for standing, role in zip(standings, names, strict=True):
        name, points = standing.row.name, words.count("unit.pts", standing.row.points)
        shown = arrows.get(name, " ") + pad(reactions.get(name, role), role_width)
        cells.append([_place(standing, me), name, shown, f"+{standing.gain}", f" {points}"])
        styles.append("bubble" if name in reactions else row_style(name, me))
    return list(zip(columns(cells, width, 3), styles, strict=True)) if cells else []


def with_round_end(ranking: list[Text], end: RoundEnd | None, width: int, room: int) -> list[Text]:
    """The ranking, and under it as much of what there is to say as fits in `room` rows."""
    if end is None:
        return ranking
    rows, width = list[Text](), min(width, _WIDEST_REMARK)
    for text in (
        (end.left_with, "strong"),
        (end.remark, "chat"),
        *((u, "alert") for u in end.upsets),
    ):
        more = wrapped([text], width)
        if len(ranking) + len(rows) + len(more) > room:
            break
        rows += more
    gap = [("", "")] if rows and len(ranking) + len(rows) < room else []
    return [*ranking, *gap, *rows]


def match_rows(sheet: Sheet, width: int, me: str | None, words: Words) -> list[Text]:
    standings = match_standings(sheet)
    rows = [standing.row for standing in standings]
    by_column = {
        "place": ["", *(_place(standing, me) for standing in standings)],
        "name": ["", *(row.name for row in rows)],
        "points": [words("screen.points"), *(str(row.points) for row in rows)],
        "rounds": [words("room.rounds"), *(str(row.rounds) for row in rows)],
        "president": [words.short_role("president"), *(str(row.president) for row in rows)],
        "pigeon": [words.short_role("pigeon"), *(str(row.pigeon) for row in rows)],
    }
    if any(row.earlier for row in rows):
        totals = (str(row.earlier + row.points) for row in rows)
        by_column["evening"] = [words("screen.evening"), *totals]

    def cells() -> list[tuple[str, ...]]:
        return list(zip(*by_column.values(), strict=True))

    # In a narrow window, the counts of rounds and roles give way to the names and the points.
    for column in ("rounds", "pigeon", "president"):
        if _is_too_wide(cells(), width):
            del by_column[column]
    styles = ["quiet", *(row_style(row.name, me) for row in rows)]
    return list(zip(columns(cells(), width, 2), styles, strict=True))


def table_rows(table: Cells, width: int, me: str | None) -> list[Text]:
    """A section's table. Its last columns give way before the names get very short."""
    cells = [["▸" if row[0] == me else " ", *row] for row in table]
    while len(cells[0]) > 3 and _is_too_wide(cells, width):
        cells = [row[:-1] for row in cells]
    styles = ["quiet", *(row_style(row[0], me) for row in table[1:])]
    return list(zip(columns(cells, width, 2), styles, strict=True))


def _is_too_wide(cells: Cells, width: int) -> bool:
    sizes = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
    return sum(sizes) + len(sizes) - 1 - max(0, sizes[1] - _SHORTEST_NAME) > width


def section_rows(section: Section, width: int, me: str | None) -> list[Text]:
    prose_width = min(width, _WIDEST_PROSE)
    rows = wrapped([(section.title, "strong"), *((s, "") for s in section.sentences)], prose_width)
    for table in _tables_within(section.table, width):
        figures = table_rows(table, width, me)
        if len(table[0]) == len(section.table[0]):
            figures = _with_bars(figures, section.bars, width)
        rows += [("", ""), *figures]
    if section.footnote:
        rows += [("", ""), *wrapped([(section.footnote, "quiet")], prose_width)]
    return rows


def _tables_within(table: Cells, width: int) -> Iterator[Cells]:
    """The table, spaced out if there is room; or if it is too wide, in two, each with the names."""
    if not table:
        return
    spaced = [(row[0], *(f" {cell}" for cell in row[1:])) for row in table]
    if not _is_too_wide([(" ", *row) for row in spaced], width - _SHORTEST_NAME):
        yield spaced
    elif not _is_too_wide([(" ", *row) for row in table], width):
        yield table
    else:
        cut = 1 + len(table[0]) // 2
        yield [row[:cut] for row in table]
        yield [(row[0], *row[cut:]) for row in table]


def _with_bars(figures: list[Text], bars: Sequence[float], width: int) -> list[Text]:
    """Beside each row, its bar, which goes left or right from a middle line."""
    heading, *rows = figures
    reach = min(_LONGEST_BAR, (width - width_of(heading[0]) - 2) // 2)
    if not bars or reach < _SHORTEST_BAR:
        return figures
    drawn, margin = [heading], round(max(0, -min(bars)) * reach)
    for (text, style), bar in zip(rows, bars, strict=True):
        blocks = "■" * round(abs(bar) * reach)
        left, right = (blocks, "") if bar < 0 else ("", blocks)
        drawn.append((f"{text} {left:>{margin}}│{right}", style))
    return drawn
