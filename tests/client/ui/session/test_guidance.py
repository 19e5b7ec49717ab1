"""What a player is told the first time, and what is picked for them."""

from collections import Counter

import pytest

from president import Round, parse_rules
from president.client.ui.session.actions import perform
from president.client.ui.session.picks import risk, usual_pick
from president.client.ui.words import Words
from president.client.ui.words.face import PLAIN
from president.events import Exchanged, Played, RoundOver, Skipped, TrickOver
from president.protocol.messages import Turn
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.scenes import dealing, seated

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
        await ana.answers("yes", "You play a queen")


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
                if session.playing.must_act:
                    session.playing.play(table.turn.legal[0])
                if table.phase == "over":
                    break
        return told

    first, words = await tips_of_a_match("first"), Words(language)
    words.face = PLAIN
    assert len(first) == len(set(first))
    assert {words(f"tip.{topic}") for topic in ("goal", "follow", "roles", "exchange")} < set(first)
    for rule in ("no-two-finish", "free-return", "equal.match"):
        assert words("tip.house", rule=words.under(LYCEE, f"rule_help.{rule}")) in first
    assert not {*await tips_of_a_match("second")} & {*first}
    assert "joker" not in " ".join(first).lower()


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_help_mentions_no_joker_at_a_table_with_none(tmp_path, language):
    rules = parse_rules("lycee", ["two-trumps"])
    async with seated(tmp_path, language, size=(160, 48), rules=rules) as ana:
        ana.send("?")
        ben = (await ana.friend("Ben", watch=True)).terminal
        ben.words.language = language
        await ben.answers("?", "handover|confier")
        for text in (ana.text, ben.text):
            (line,) = (line for line in text.splitlines() if "joker" in line.lower())
            assert ben.words("rules.no_jokers") in line


@pytest.mark.parametrize("preset", ["classic", "lycee"])
async def test_a_tip_comes_with_what_it_explains_and_does_not_linger(tmp_path, preset):
    causes = {"two": TrickOver, "trick": TrickOver, "pass": Played, "skip": Skipped}
    causes |= {"roles": RoundOver, "exchange": Exchanged, "follow": Turn, "sets": Turn}
    terminal, rules = MemoryTerminal(is_new=True), parse_rules(preset)
    async with hosted(tmp_path, rules=rules, rounds=6, start_at=1) as home:
        session = await home.session(terminal, "Ana", HOST)
        came_with, tricks_in_view = {}, Counter()
        async for message in session.client:
            session.take(message)
            for tip in session.guide.notes:
                came_with.setdefault(tip, type(message))
                tricks_in_view[tip] += isinstance(message, TrickOver)
            if session.playing.must_act:
                session.client.play_now(session.table.turn.legal[0])  # as the automatic pass does
            if session.table.phase == "over":
                break
    tips = {terminal.words.under(rules, f"tip.{topic}"): kind for topic, kind in causes.items()}
    shown = tips.keys() & came_with.keys()
    assert len(shown) >= 6 and all(came_with[tip] is tips[tip] for tip in shown)
    assert max(tricks_in_view.values()) == 1


async def test_a_hint_names_the_play_that_it_beats(tmp_path):
    async with seated(tmp_path) as ana:
        ana.send("\x1b[D", "h")
        await ana.expect(r"Hint: \S+( \S+)? rather than joker\. It ")


async def test_a_change_of_rule_says_what_changed_and_nothing_else(tmp_path):
    async with seated(tmp_path, rules=LYCEE, start_at=None) as ana:
        ben = (await ana.friend("Ben", watch=True)).terminal
        for stage in ("waiting", "playing"):
            ben.lines.clear()
            perform(ana.session, "rule", "pass-locks" if stage == "waiting" else "two-trumps")
            await ben.expect("A pass locks: yes. Once you|The 2 trumps: yes. A single 2 beats")
            assert "ranks you last" not in ben.text
            if stage == "waiting":
                await ana.session.client.start()
                await ana.decision()
        for ana.size in ((80, 24), (45, 25)):
            await ana.expect(r"for the next round. The 2 trumps:\s+yes.(.|\n)*any\s+size")


@pytest.mark.parametrize(
    ("hands", "play", "topic"),
    [("3333K 45 67", "3333", "trick"), ("2K 45 67", "2", "two"), ("2222K 45 67", "2222", None)],
)
async def test_the_tip_at_a_tricks_end_gives_the_engines_reason(tmp_path, hands, play, topic):
    rules, terminal = (
        parse_rules("classic", ["revolution"]),
        MemoryTerminal(plain=True, is_new=True),
    )
    async with hosted(tmp_path, rules=rules, seats=3, given=dealing(hands), start_at=1) as home:
        session = await home.session(terminal, "Ana", HOST)
        async for message in session.client:
            session.take(message)
            if isinstance(message, TrickOver):
                break
            if session.playing.must_act:
                session.playing.play([card for card in session.table.hand if card[0] in play])
    assert {"two", "trick"} & {*terminal.preferences.explained} == {topic} - {None}
