"""The tables that the learner sits at: rules, sizes, roles and opponents."""

from collections.abc import Iterable, Sequence
from ctypes import Array, c_int
from random import Random

from president import Rules
from president.bots.features import EQUALS, SQUARES
from president.cards import RANK_OF
from president.rules import HOUSE_RULES, MAX_SEATS, MAX_SEATS_ONE_DECK, PRESETS
from president.sampling import OPENING_CARDS

# Who plays a seat, as tables.h numbers them.
LEARNER, FROZEN, LOWEST, KEEPER, ERRATIC = range(5)

# Each of these gives shares of the tables, in percent.
_SEATS = {3: 15, 4: 23, 5: 21, 6: 21, 7: 7, 8: 8, 9: 2, 10: 1, 11: 1, 12: 1}
_STYLES = {"classic": 26, "lycee": 27, "english": 9, "daifugo": 17, "any": 21}
_COMPANY = {"itself": 42, "released": 28, "lowest": 5, "keepers": 18, "mixed": 7}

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
    ]


def setting(rules: Rules, players: Sequence[int], with_roles: bool) -> Setting:
    """A table, laid out as the `Setting` of tables.h."""
    seats = len(players)
    opening = RANK_OF[OPENING_CARDS[rules.opener]] if rules.opener in OPENING_CARDS else -1
    fields = [*rule_fields(rules.for_seats(seats)), seats, with_roles, opening]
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
