"""Lists that both faces show: the standings, the score sheet, the cards unseen, tables found."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from president.cards import JOKER_RANK, RANK_OF
from president.client.discovery import Host
from president.client.model import TableModel
from president.client.ui.words import Words
from president.protocol.messages import TableInfo
from president.roles import Role, roles_for
from president.view import unseen_cards


class Standing(NamedTuple):
    """A row of the standings."""

    seat: int
    place: int
    name: str
    role: Role | None
    gain: int
    score: int


def standings(table: TableModel) -> list[Standing]:
    """By the last round's ranking, or by score once the match is over."""
    order = list(table.sheet[-1] if table.sheet else range(len(table.scores)))
    gains = {seat: len(order) - 1 - place if table.sheet else 0 for place, seat in enumerate(order)}
    places = {seat: place for place, seat in enumerate(order, 1)}
    scores = table.scores
    if table.phase == "over":
        places = {seat: 1 + sum(other > scores[seat] for other in scores) for seat in order}
    return [
        Standing(
            seat, places[seat], table.names[seat], table.roles[seat], gains[seat], scores[seat]
        )
        for seat in sorted(order, key=places.__getitem__)
    ]


def roles_by_round(table: TableModel) -> list[tuple[int, Sequence[Role]]]:
    """The number of each finished round that we know of, with each seat's role."""
    last = table.round if table.result else table.round - 1
    first = max(1, last - len(table.sheet) + 1)
    return [(first + index, roles_for(order)) for index, order in enumerate(table.sheet)]


def unseen_counts(table: TableModel) -> list[tuple[int, int]]:
    """For each rank in the deck, how many cards are in the other hands."""
    rules = table.rules
    counts = Counter(RANK_OF[card] for card in unseen_cards(rules, table.hand, table.history))
    return [(rank, counts[rank]) for rank in range(JOKER_RANK + bool(rules.jokers))]


def tables_of(hosts: Sequence[Host]) -> list[tuple[Host, TableInfo]]:
    return [(host, table) for host in hosts for table in host.info.tables]


def describe_table(host: Host, table: TableInfo, words: Words) -> str:
    who = ", ".join(table.players) or words("list.locked" if host.info.locked else "list.nobody")
    facts = [table.name, who, f"{table.people}/{table.seats}", words.rules_name(table.rules)]
    return " · ".join([*facts, words(f"phase.{table.phase}"), host.address.short])
