"""Draws the list of past matches. Only the rows in view cost anything."""

from collections.abc import Callable, Sequence
from functools import partial

from president.client.ui.past.history import length, winner_names
from president.client.ui.screen.kit.canvas import Area, Canvas, fit, pad, width_of
from president.client.ui.screen.kit.scroller import Scroller
from president.client.ui.words import Words
from president.client.ui.words.dates import spoken_date
from president.scores.past_match import PastMatch
from president.scores.people import People

_ONE_ROW_FROM = 72
_DATE_WIDTH = 21
_WINNER_WIDTH = 19
_ROUNDS_WIDTH = 10
_STACKED_ROWS = 3


def names_within(names: Sequence[str], width: int) -> str:
    """As many of the names as fit whole, and how many more there are."""
    for shown in range(len(names), 0, -1):
        more = f" +{len(names) - shown}" if shown < len(names) else ""
        if width_of(text := ", ".join(names[:shown]) + more) <= width:
            return text
    return fit(names[0], width - len(more)) + more


def _players(match: PastMatch, people: People, words: Words, width: int) -> str:
    names = people.of(match.people)
    if len(names) == 1:
        key = "history.against_level" if match.bots else "history.name_against_bots"
        text = words(key, name=names[0], level=words.level(match.bots))
        if width_of(text) <= width:
            return text
    return names_within(names or list(match.points), width)


def draw_matches(
    canvas: Canvas,
    area: Area,
    matches: Sequence[PastMatch],
    people: People,
    chosen: int,
    words: Words,
    click: Callable[[int], None],
) -> None:
    """Draw a table, or in a narrow window three rows a match, scrolled to the chosen one."""
    is_table = area.width >= _ONE_ROW_FROM
    if is_table:
        keys = ("history.date", "history.winner", "room.rounds", "history.players")
        canvas.put(area.x + 2, area.y, _in_columns(*map(words, keys)), "quiet")
        area = area._replace(y=area.y + 1, height=area.height - 1)
    step = 1 if is_table else _STACKED_ROWS + 1
    count = max(1, area.height if is_table else (area.height + 1) // step)
    in_view = Scroller().around(range(len(matches)), count, chosen, margin=count // 2)
    for position, index in enumerate(in_view):
        y = area.y + position * step
        rows = _rows(matches[index], people, words, area.width - 2, is_table)
        for below, row in enumerate(rows):
            mark = "▸ " if index == chosen and not below else "  "
            style = "chosen" if index == chosen else ""
            canvas.put(area.x, y + below, pad(mark + row, area.width), style)
        canvas.button(Area(area.x, y, area.width, len(rows)), partial(click, index))


def _in_columns(date: str, winner: str, rounds: str, players: str) -> str:
    cells = pad(date, _DATE_WIDTH), pad(winner, _WINNER_WIDTH), pad(rounds, _ROUNDS_WIDTH)
    return "".join([*cells, players])


def _outcome(match: PastMatch, people: People, words: Words, width: int) -> str:
    names = winner_names(match, people, words)
    return f"★ {names_within(names, width - 2)}" if names else words("history.no_result")


def _rows(match: PastMatch, people: People, words: Words, width: int, is_table: bool) -> list[str]:
    date = spoken_date(match.date, words)
    if not is_table:
        return [
            f"{date} · {length(match, words)}",
            _outcome(match, people, words, width),
            _players(match, people, words, width),
        ]
    outcome = _outcome(match, people, words, _WINNER_WIDTH - 1)
    room = width - _DATE_WIDTH - _WINNER_WIDTH - _ROUNDS_WIDTH
    rounds = f"{match.length:3}"
    if match.missing_rounds:
        rounds = f"{len(match.rounds):3}/{match.length}"
    if match.is_apart:
        rounds = words("history.apart_short", n=match.length)
    return [_in_columns(date, outcome, rounds, _players(match, people, words, room))]
