"""Lists that both faces show: the standings, the score sheet, the cards unseen, tables found."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from president.cards import JOKER_RANK, RANK_OF
from president.client.link.discovery import Host
from president.client.model import TableModel
from president.client.ui.words import Words
from president.protocol.messages import TableInfo
from president.roles import Role, roles_for
from president.scores.sheet import Row, Sheet, is_bot
from president.view import unseen_cards


class Standing(NamedTuple):
    """A row of the standings. Only those of a round have a `role` and a `gain`."""

    place: int
    row: Row
    role: Role | None = None
    gain: int = 0


def round_standings(sheet: Sheet) -> list[Standing]:
    count = len(sheet.ranking)
    roles = roles_for(range(count)) if count else ()
    return [
        Standing(place + 1, sheet.row(name), roles[place], count - 1 - place)
        for place, name in enumerate(sheet.ranking)
    ]


def match_standings(sheet: Sheet) -> list[Standing]:
    """Those who played this match, by their points; then the people who only played before it."""

    def merit(row: Row) -> tuple[int, bool]:
        return row.points, row.rounds > 0

    rows = [row for row in sheet.rows if row.rounds or (row.earlier and not is_bot(row.name))]
    rows.sort(key=lambda row: (merit(row), row.earlier), reverse=True)
    return [Standing(1 + sum(merit(other) > merit(row) for other in rows), row) for row in rows]


def roles_by_round(table: TableModel) -> list[tuple[int, dict[str, Role]]]:
    """The number of each finished round that we know of, with the role that each name earned."""
    first = table.sheet.round - len(table.rankings) + 1
    return [
        (number, dict(zip(ranking, roles_for(range(len(ranking))), strict=True)))
        for number, ranking in enumerate(table.rankings, first)
    ]


def totals_in_brief(sheet: Sheet) -> str:
    return ", ".join(
        f"{row.name} {row.points}" for _, row, *_ in match_standings(sheet) if row.rounds
    )


def date_of(started: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(started))


def unseen_counts(table: TableModel) -> list[tuple[int, int]]:
    """For each rank in the deck, how many cards are in the other hands."""
    rules = table.rules
    counts = Counter(RANK_OF[card] for card in unseen_cards(rules, table.hand, table.history))
    highest = JOKER_RANK if rules.jokers else JOKER_RANK - 1
    return [(rank, counts[rank]) for rank in range(highest + 1)]


def tables_of(hosts: Sequence[Host]) -> list[tuple[Host, TableInfo]]:
    return [(host, table) for host in hosts for table in host.info.tables]


def describe_table(host: Host, table: TableInfo, words: Words) -> str:
    who = ", ".join(table.players) or words("list.locked" if host.info.locked else "list.nobody")
    facts = [table.name, who, f"{table.people}/{table.seats}", words.rules_name(table.rules)]
    return " · ".join([*facts, words(f"phase.{table.phase}"), host.address.short])
