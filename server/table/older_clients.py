"""Keeps a game that would misread a table's rules away from it. Nothing here changes the table.

Releases before 3.0 ignore a rule that they do not know, and cannot show a table for two. A program
that answers from `legal` is none the worse, but a person would be shown another game.
"""

from president.protocol import messages as m
from president.protocol.checkpoint import TableSettings
from president.rules import HOUSE_RULES, Rules
from president.server.interfaces import Refusal
from president.server.table.state import TableState

_KNOWN_TO_ALL = {
    *("no-two-finish", "revolution", "equal", "square", "pass-locks", "two-trumps"),
    *("free-return", "opener", "president-leads", "jokers", "decks"),
}


def is_outdated(hello: m.Hello) -> bool:
    """Whether it shows the table to a person, and would not notice a rule that it lacks."""
    return (hello.sees_pauses or hello.can_host) and not (hello.bot or hello.checks_rules)


def _is_beyond_them(rules: Rules, seats: int) -> bool:
    later = (rule for name, rule in HOUSE_RULES.items() if name not in _KNOWN_TO_ALL)
    return seats == 2 or any(rule.value_in(rules) != rule.default for rule in later)


def check_arrival(table: TableState) -> None:
    """Refuse an outdated client, if the round on the table or the next is beyond it."""
    settings = table.company.settings
    round = table.game.round if table.game and table.company.stage != "waiting" else None
    if _is_beyond_them(settings.rules, settings.opening_seats) or (
        round and _is_beyond_them(round.rules, len(round.hands))
    ):
        text = "This table has a rule, or a number of seats, that your version lacks: update it."
        raise Refusal("unsupported_version", text)


def check_settings(table: TableState, settings: TableSettings) -> None:
    """Refuse settings that someone who is here could not play, rather than send them away."""
    if _is_beyond_them(settings.rules, settings.opening_seats):
        for player in table.attendance.players.values():
            if player.link and player.is_outdated:
                text = f"{player.name} must update their game first."
                raise Refusal("bad_settings", text, "outdated", player.name)
