import re

import pytest

import president
from president import View, parse_rules
from president.rules import HOUSE_RULES, PRESETS
from tests.support.docs import examples, page
from tests.support.notation import moments


def rows(text):
    """For each table row that starts with code, the code in its second cell."""
    found = re.findall(r"^\| `(.+?)` \|(.*?)\|", text, re.MULTILINE)
    return {name: re.findall("`(.+?)`", cell) for name, cell in found}


@pytest.mark.parametrize("name", ["playing/rules.md", "fr/regles.md"])
def test_the_rules_pages_follow_the_code(name):
    _, classic, house, presets, *_ = page(name).split("\n## ")
    assert re.findall(r"^(\d+)\. ", classic, re.MULTILINE) == [str(n) for n in range(1, 15)]
    assert rows(house) == {
        rule.name: list(dict.fromkeys(map(rule.spell, (rule.default, *rule.values))))
        for rule in HOUSE_RULES.values()
    }
    assert {name: parse_rules(changes=rules) for name, rules in rows(presets).items()} == PRESETS


def test_the_library_page_names_all_that_is_public():
    members = {*View.__dataclass_fields__, *(name for name in vars(View) if name[0] != "_")}
    named = set(re.findall(r"`(\w+)", page("bots/library.md")))
    assert {*president.__all__, *members} - named == set()


def test_the_library_pages_code_runs():
    names = {}
    for example in examples("bots/library.md"):
        exec(example, names)
    kinds = set()
    for match in moments(4, 0, PRESETS["lycee"]):
        round = match.round
        for view in map(round.view, [round.turn, *round.offers()]):
            if view.legal and view.kind not in kinds:
                kinds.add(view.kind)
                assert names["play"](view) in view.moves
    assert kinds == {"play", "give", "offer"}
