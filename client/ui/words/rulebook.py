"""The rules of a table, explained to its players."""

from msgspec import structs

from president.client.ui.words import Words
from president.client.ui.words.rule_groups import RULES_IN_ORDER, rule_groups
from president.rank_order import rank_order
from president.rules import (
    HAND_FOR_TWO,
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
    """A line for each question to which this table's answer is not the classic one."""
    lines = [words("rules.for_two", n=HAND_FOR_TWO)] if seats == 2 else []
    # The seats of a waiting room may not yet suit its number of decks.
    idle = idle_rules(structs.replace(rules, decks=0), max(seats, MIN_SEATS))
    for group in rule_groups(words, without=idle - {"decks"}):
        changed = (rule for rule in group.rules if rule.value_in(rules) != rule.default)
        if answers := list(filter(None, (_answer(rule, rules, words) for rule in changed))):
            lines.append(" ".join([group.question, *answers]))
    return lines


def _answer(rule: HouseRule, rules: Rules, words: Words) -> str:
    if rule.name == "jokers":
        return words("rules.jokers" if rules.jokers else "rules.no_jokers", n=rules.jokers)
    if rule.name == "decks":
        return words("rules.two_decks") if rules.decks == 2 else ""
    return rule_help(rule, rules, words)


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
    return [rule for rule in RULES_IN_ORDER if rule.value_in(before) != rule.value_in(after)]
