"""The rules of a table, explained to its players."""

from msgspec import structs

from president.client.ui.words import Words
from president.rank_order import rank_order
from president.rules import (
    HAND_FOR_TWO,
    HOUSE_RULES,
    MIN_SEATS,
    HouseRule,
    Rules,
    RuleValue,
    idle_rules,
)


def rule_value(rule: HouseRule, value: RuleValue, words: Words) -> str:
    return words.get(f"rule_value.{rule.spell(value)}", rule.spell(value))


def rule_help(rule: HouseRule, rules: Rules, words: Words) -> str:
    """What this rule does, as these rules set it."""
    key = f"rule_help.{rule.name}"
    return words.under(rules, f"{key}.{rule.value_in(rules)}" if rule.value_help else key)


def rule_setting(rule: HouseRule, rules: Rules, words: Words) -> str:
    """The rule's name and its value, as in "Revolution: yes"."""
    value = rule_value(rule, rule.value_in(rules), words)
    return words("news.setting", name=words(f"rule_name.{rule.name}"), value=value)


def house_rules(rules: Rules, seats: int, words: Words) -> list[str]:
    """A line for each way in which this table's game is not the classic one."""
    lines = [words("rules.for_two", n=HAND_FOR_TWO)] if seats == 2 else []
    # The seats of a waiting room may not yet suit its number of decks.
    idle = idle_rules(structs.replace(rules, decks=0), max(seats, MIN_SEATS))
    for rule in rules_that_differ(Rules(), rules):
        if rule.name == "jokers":
            key = "rules.jokers" if rules.jokers else "rules.no_jokers"
            lines.append(words(key, n=rules.jokers))
        elif rule.name == "decks":
            lines += [words("rules.two_decks")] if rules.decks == 2 else []
        elif rule.name not in idle:
            lines.append(rule_help(rule, rules, words))
    return lines


def rules_in_force(rules: Rules, seats: int, words: Words) -> list[str]:
    """The whole game in a few lines, for someone who has never played."""
    order, keys = rank_order(rules, False), ["goal", "order", "follow", "trick"]
    if order.ending is not None:
        keys.append("two")
    if rules.jokers and order.jokers_are_wild:
        keys.append("joker")
    lines = [words.under(rules, f"rules.{key}") for key in keys]
    if rules.equal == "skip":
        lines.append(words("rule_help.equal.skip"))
    if rules.exchange != "classic":
        lines.append(words("rules.roles"))
    else:
        lines.append(words("rules.exchange_for_two" if seats == 2 else "rules.exchange"))
    lines += [words("rules.score"), *house_rules(rules, seats, words)]
    if rules.square != "off":
        lines.append(words("rules.carre"))
    if rules.revolution:
        lines.append(words.under(rules, "rules.reversed"))
    return lines


def rules_that_differ(before: Rules, after: Rules) -> list[HouseRule]:
    return [rule for rule in HOUSE_RULES.values() if rule.value_in(before) != rule.value_in(after)]
