"""The rules of a table, explained to its players."""

from president.client.ui.words import Words
from president.rules import HOUSE_RULES, HouseRule, Rules, RuleValue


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


def house_rules(rules: Rules, words: Words) -> list[str]:
    """A line for each way in which these rules are not the classic ones."""
    lines = []
    for rule in rules_that_differ(Rules(), rules):
        if rule.name == "jokers":
            key = "rules.jokers" if rules.jokers else "rules.no_jokers"
            lines.append(words(key, n=rules.jokers))
        elif rule.name != "decks":
            lines.append(rule_help(rule, rules, words))
        elif rules.decks == 2:
            lines.append(words("rules.two_decks"))
    return lines


def rules_in_force(rules: Rules, words: Words) -> list[str]:
    """The whole game in a few lines, for someone who has never played."""
    lines = [words(f"rules.{key}") for key in ("goal", "order", "follow", "trick", "two")]
    if rules.jokers:
        lines.append(words("rules.joker"))
    if rules.equal == "skip":
        lines.append(words("rule_help.equal.skip"))
    lines += [words("rules.exchange"), words("rules.score"), *house_rules(rules, words)]
    if rules.square != "off":
        lines.append(words("rules.carre"))
    if rules.revolution:
        lines.append(words("rules.reversed"))
    return lines


def rules_that_differ(before: Rules, after: Rules) -> list[HouseRule]:
    return [rule for rule in HOUSE_RULES.values() if rule.value_in(before) != rule.value_in(after)]
