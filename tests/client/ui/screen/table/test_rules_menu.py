"""The rules as questions: in the menu, and in the list of `--plain`."""

import pytest

from president.client.ui.words.rule_groups import RULES_IN_ORDER
from president.rules import HOUSE_RULES, PRESETS, Rules
from tests.support.clipping import clipped
from tests.support.menus import choose, point_at
from tests.support.scenes import seated


def rules_shown(player):
    names = (item.name.split() for item in player.scene.settings.items())
    return [name[1] for name in names if name[:1] == ["rule"]]


def open_every_question(player):
    for item in player.scene.settings.items():
        if item.name.startswith("group"):
            item.change(1)


async def answered(player):
    await player.session.until(lambda: not player.session.change_is_pending)


def test_each_rule_is_under_one_question():
    assert sorted(rule.name for rule in RULES_IN_ORDER) == sorted(HOUSE_RULES)


async def test_a_closed_question_shows_only_what_is_not_classic(tmp_path):
    async with seated(tmp_path, start_at=None, rules=Rules(revolution=True)) as ana:
        assert rules_shown(ana) == ["revolution"]
        choose(ana, "Jokers?")
        assert rules_shown(ana) == ["jokers", "joker-is", "revolution"]
        choose(ana, "Jokers?")
        choose(ana, "Revolution")
        await answered(ana)
        assert rules_shown(ana) == ["equal", "square", "revolution"]
        ana.scene.take("enter")  # the cursor has stayed on its row
        await answered(ana)
        assert ana.table.evening.next_rules == Rules(revolution=True)


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ({}, {"decks", "opening-card"}),
        ({"seats": 6, "rules": PRESETS["english"]}, {"joker-is"}),
        ({"seats": 2}, {"decks", "opening-card", "pass-locks", "seat-by-rank", "even-deal"}),
    ],
)
async def test_rules_that_change_nothing_are_left_out(tmp_path, settings, hidden):
    async with seated(tmp_path, start_at=None, **settings) as ana:
        open_every_question(ana)
        assert set(HOUSE_RULES) - set(rules_shown(ana)) == hidden
        ben = (await ana.friend("Ben", watch=True)).terminal
        await ben.answers("rules", "decks=")
        listed = dict(line.split("=", 1) for line in ben.text.splitlines() if "=" in line)
        assert list(listed) == [rule.name for rule in RULES_IN_ORDER]
        assert {name for name, rest in listed.items() if "changes nothing" in rest} == hidden


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_every_open_row_fits_a_phone(tmp_path, language):
    async with seated(tmp_path, language, (45, 25), start_at=None, seats=7) as ana:
        open_every_question(ana)
        for _ in ana.scene.settings.items():
            ana.scene.take("down")
            assert not clipped(ana.scene, ana.size)


async def test_two_seats_can_be_chosen(tmp_path):
    async with seated(tmp_path, start_at=None, seats=3) as ana:
        point_at(ana, "Seats")
        ana.scene.take("left")
        await answered(ana)
        assert len(ana.table.names) == 2
