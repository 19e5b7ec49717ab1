"""What a player is told the first time, and what is picked for them."""

import pytest

from president import Round, parse_rules
from president.client.ui.picks import risk, usual_pick
from president.client.ui.words import Words
from president.server.interfaces import HOST
from tests.screen.scenes import dealing, seated
from tests.support.in_process import MemoryTerminal, hosted

LYCEE = parse_rules("lycee")


def leading(hand, rules=LYCEE):
    return Round(rules, [hand.split(), ["3C", "4C"], ["5C", "6C"]], leader=0).view(0)


@pytest.mark.parametrize(
    ("hand", "picked"),
    [("QD 2D", "2D"), ("QD QS 2D 2S", "2D 2S"), ("7D QD 2D", "7D"), ("2D", "2D"), ("7D QD", "7D")],
)
def test_the_pick_does_not_leave_a_2_for_last(hand, picked):
    assert usual_pick(leading(hand)) == picked.split()


def test_each_way_to_be_ranked_last_is_named():
    assert risk(leading("QD 2D"), ["QD"]) == "strands"
    assert risk(leading("2D"), ["2D"]) == "demotes"
    assert risk(leading("QD 2D"), ["2D"]) is None
    assert risk(leading("2D", parse_rules("classic")), ["2D"]) is None


async def test_a_needless_last_place_is_asked_about_on_the_screen(tmp_path):
    rules = parse_rules("classic", ["no-two-finish"])
    async with seated(tmp_path, rules=rules, given=dealing("Q2 34 56 78")) as ana:
        assert ana.raised == "2"
        ana.send("\x1b[D")
        assert "only cards that rank you last" in ana.text
        ana.send("\r")
        assert "Play it anyway?" in ana.text and not ana.session.client.answered


async def test_a_needless_last_place_is_asked_about_in_lines(tmp_path):
    rules = parse_rules("classic", ["no-two-finish"])
    async with hosted(tmp_path, rules=rules, given=dealing("Q2 34 56 78")) as home:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana", HOST)
        await ana.answers("start", "Your turn")
        await ana.answers("q", "Play it anyway")
        await ana.answers("yes", "You play a Q")


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_each_thing_is_explained_once_house_rules_included(tmp_path, language):
    async def tips_of_a_match(name):
        terminal = MemoryTerminal(tmp_path / "ana", language, plain=True, is_new=True)
        async with hosted(tmp_path / name, rules=LYCEE, rounds=8, start_at=1) as home:
            session = await home.session(terminal, "Ana", HOST)
            told, table = [], session.table
            session.on_line = lambda line: line.kind == "tip" and told.append(line.text)
            async for message in session.client:
                session.take(message)
                if session.must_act:
                    session.play(table.turn.legal[0])
                if table.phase == "over":
                    break
        return told

    first, words = await tips_of_a_match("first"), Words(language)
    assert len(first) == len(set(first))
    assert {words(f"tip.{topic}") for topic in ("goal", "follow", "roles", "exchange")} < set(first)
    for rule in ("no-two-finish", "free-return", "equal.match"):
        assert words("tip.house", rule=words(f"rule_help.{rule}")) in first
    assert await tips_of_a_match("second") == []
