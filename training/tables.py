"""The tables that the learner sits at: rules, sizes, roles and opponents."""

from collections.abc import Iterable, Sequence
from ctypes import Array, c_int
from random import Random

from president import Rules
from president.bots.features.blocks import EQUALS, SQUARES
from president.cards import RANK_OF
from president.rules import HOUSE_RULES, MAX_SEATS, MAX_SEATS_ONE_DECK, PRESETS

# Who plays a seat, as tables.h numbers them.
LEARNER, FROZEN, LOWEST, KEEPER, ERRATIC = range(5)

# Each of these gives shares of the tables, in percent.
_SEATS = {2: 14, 3: 13, 4: 22, 5: 17, 6: 17, 7: 6, 8: 6, 9: 2, 10: 1, 11: 1, 12: 1}
_STYLES = {"classic": 30, "lycee": 25, "english": 10, "daifugo": 15, "any": 20}
_COMPANY = {"itself": 42, "released": 28, "lowest": 5, "keepers": 18, "mixed": 7}

# No preset has these rules, so a table gets each with this chance, at any of its other values.
_EXTRAS = {
    "joker-is": 0.2,
    "top-open": 0.15,
    "more-cards": 0.2,
    "opening-card": 0.1,
    "exchange": 0.1,
    "even-deal": 0.1,
}

Setting = list[int]
Settings = Array[Array[c_int]]


def rule_fields(rules: Rules) -> list[int]:
    """The rules, laid out as the `Rules` of game.h."""
    return [
        rules.no_two_finish,
        rules.revolution,
        EQUALS.index(rules.equal),
        SQUARES.index(rules.square),
        rules.pass_locks,
        rules.two_trumps,
        rules.free_return,
        rules.president_leads,
        rules.jokers,
        rules.decks,
        _place_of_value(rules, "joker-is") if rules.jokers else 0,
        rules.top_open,
        _place_of_value(rules, "more-cards"),
        _place_of_value(rules, "exchange"),
    ]


def _place_of_value(rules: Rules, name: str) -> int:
    return HOUSE_RULES[name].values.index(HOUSE_RULES[name].value_in(rules))


def rank_field(rank: int | None) -> int:
    return -1 if rank is None else rank


def setting(rules: Rules, players: Sequence[int], with_roles: bool) -> Setting:
    """A table, laid out as the `Setting` of tables.h."""
    seats, round = len(players), 2 if with_roles else 1
    opener = rules.opener_card(round)
    fields = [
        *rule_fields(rules.for_seats(seats)),
        seats,
        with_roles or rules.drawn_roles,
        rules.cards_set_aside(seats),
        RANK_OF[opener] if opener else -1,
        rank_field(rules.opening_rank(round)),
    ]
    return [*fields, *players, *[LEARNER] * (MAX_SEATS - seats)]


def to_array(settings: Iterable[Setting]) -> Settings:
    rows = list(map(tuple, settings))
    return (c_int * len(rows[0]) * len(rows))(*rows)


def any_rules(rng: Random) -> Rules:
    rules = Rules()
    for rule in HOUSE_RULES.values():
        if rule.name != "decks":
            rules = rule.set_in(rules, rng.choice(rule.values))
    return rules


def draw_rules(rng: Random) -> tuple[Rules, int]:
    """Rules, and a number of seats."""
    [seats] = rng.choices(list(_SEATS), list(_SEATS.values()))
    [style] = rng.choices(list(_STYLES), list(_STYLES.values()))
    if style == "any":
        rules = any_rules(rng)
    elif style == "daifugo":  # the Japanese form of the game
        rules = Rules(
            equal="forbidden",
            pass_locks=True,
            revolution=True,
            free_return=rng.random() < 0.5,
            jokers=rng.choice((0, 0, 1, 2)),
        )
    else:
        rules = PRESETS[style]
    for name, chance in _EXTRAS.items():
        rule = HOUSE_RULES[name]
        value = rng.choice(rule.values[1:]) if rng.random() < chance else rule.default
        rules = rule.set_in(rules, value)
    if 6 <= seats <= MAX_SEATS_ONE_DECK and rng.random() < 0.06:
        rules = HOUSE_RULES["decks"].set_in(rules, 2)
    return rules, seats


def draw_setting(rng: Random) -> Setting:
    rules, seats = draw_rules(rng)
    [company] = rng.choices(list(_COMPANY), list(_COMPANY.values()))
    kinds = {
        "itself": [LEARNER],
        "released": [LEARNER, FROZEN, FROZEN],
        "lowest": [LOWEST],
        "keepers": [KEEPER],
        "mixed": [LEARNER, LEARNER, LOWEST, KEEPER, ERRATIC],
    }[company]
    return setting(rules, [LEARNER, *rng.choices(kinds, k=seats - 1)], rng.random() < 0.5)
