"""The house rules, grouped by what a player would ask about a table."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from president.client.ui.words import Words
from president.rules import HOUSE_RULES, HouseRule

# Each question is under `rule_group.` in the texts. A rule comes before those that depend on it.
_GROUPS = {
    "jokers": ("jokers", "joker-is"),
    "two": ("no-two-finish", "two-trumps", "top-open"),
    "equal": ("equal", "square", "revolution"),
    "answers": ("pass-locks", "more-cards"),
    "exchange": ("exchange", "free-return"),
    "lead": ("drawn-roles", "opener", "opening-card", "president-leads"),
    "deal": ("even-deal", "seat-by-rank", "decks"),
}
RULES_IN_ORDER = tuple(HOUSE_RULES[name] for names in _GROUPS.values() for name in names)


class RuleGroup(NamedTuple):
    """A question, and the rules that answer it."""

    name: str
    question: str
    rules: list[HouseRule]


def rule_groups(words: Words, without: Collection[str] = ()) -> Iterator[RuleGroup]:
    """The groups that have a rule left, once those named are taken out."""
    for group, names in _GROUPS.items():
        if rules := [HOUSE_RULES[name] for name in names if name not in without]:
            yield RuleGroup(group, words(f"rule_group.{group}"), rules)
