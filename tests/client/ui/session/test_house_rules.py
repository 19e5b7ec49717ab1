"""What a player reads, and what is picked for them, under the rules that change what answers."""

import pytest

from president import Dealt, IllegalPlay, Round, parse_rules
from president.client.ui.narration.play import ask
from president.client.ui.past.playback import Playback
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.session.picks import usual_pick
from president.client.ui.words import Words
from president.client.ui.words.rulebook import rules_in_force
from president.scores.record import MatchRecord
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.scenes import seated
from tests.support.stage import Stage

EN = Words("en")


def rules_of(flags):
    return parse_rules("classic", flags.split())


def facing(flags, hand, top=""):
    """The view of a seat with this hand, after that play or on the lead."""
    hands = [[*top.split(), "4S"], hand.split(), ["5S", "6S"]]
    round = Round(rules_of(flags), hands, leader=0 if top else 1)
    if top:
        round.play(0, top.split())
    return round.view(1)


@pytest.mark.parametrize(
    ("flags", "hand", "top", "asked"),
    [
        ("more-cards=allowed", "9C 9D", "7C", "1 card or more, a 7 or higher."),
        ("more-cards=beats", "3C 3D", "7C", "a 7 or higher. More cards of any rank beat it."),
        ("joker-is=trump", "3C XX", "7C 7D", "7s or higher. You may trump with joker."),
        ("joker-is=top top-open", "3C XX", "XX", "a joker or nothing (1 card)."),
        ("joker-is=top", "3C XX", "2C", "1 card, a 2 or higher."),
        ("opener=three-of-clubs opening-card", "3C 9D", "", "open with a 3, or several."),
    ],
)
def test_the_prompt_says_what_may_be_played(flags, hand, top, asked):
    assert ask(facing(flags, hand, top), EN).endswith(asked)


@pytest.mark.parametrize(
    ("flags", "hand", "top", "play", "rule"),
    [
        ("joker-is=top", "9C XX", "", "9C XX", "joker-is"),
        ("more-cards=allowed", "9C 9D", "7C 7D", "9C", "more-cards"),
        ("opener=three-of-clubs opening-card", "3C 9D", "", "9D", "opening-card"),
    ],
)
@pytest.mark.parametrize("words", [EN, Words("fr")])
def test_a_refusal_names_its_house_rule(flags, hand, top, play, rule, words):
    with pytest.raises(IllegalPlay) as refused:
        facing(flags, hand, top).check(play.split())
    assert words(f"rule_name.{rule}") in words.illegal(refused.value).rpartition("(")[2]


@pytest.mark.parametrize(("flags", "picked"), [("", ["9C", "XX"]), ("joker-is=top", ["XX"])])
def test_a_click_on_a_joker_joins_the_pick_only_where_it_is_wild(flags, picked):
    selection = Selection(facing(flags, "9C KD QD XX"), usual_pick)
    selection.toggle(3)
    assert selection.cards == picked


@pytest.mark.parametrize(
    ("flags", "seats", "said", "unsaid"),
    [
        ("joker-is=top", 4, "A joker wins the trick", "Alone, it is a 2"),
        ("joker-is=top jokers=0", 4, "A 2 wins the trick", "above the 2"),
        ("top-open", 4, "does not end the trick", "wins the trick at once"),
        ("exchange=none", 4, "Nobody swaps", "two best cards"),
        ("", 2, "each gets 15 cards", "Vice"),
    ],
)
def test_the_help_says_nothing_that_a_house_rule_undoes(flags, seats, said, unsaid):
    text = " ".join(rules_in_force(rules_of(flags), seats, EN))
    assert said in text and unsaid not in text


@pytest.mark.parametrize(
    ("flags", "topics"),
    [
        (
            "joker-is=trump even-deal exchange=one",
            "joker-is.trump joker_wins set_aside exchange.one",
        ),
        ("top-open more-cards=beats", "top-open more-cards.beats"),
        ("opener=queen-of-hearts opening-card", "opener.queen-of-hearts opening-card"),
    ],
)
async def test_each_house_rule_has_its_tip_and_none_that_is_false_there(tmp_path, flags, topics):
    terminal, rules = MemoryTerminal(plain=True, is_new=True), rules_of(flags)
    async with hosted(tmp_path, rules=rules, rounds=4, start_at=1) as home:
        session = await home.session(terminal, "Ana", HOST)
        async for message in session.client:
            session.take(message)
            if session.playing.must_act:
                session.playing.play(session.table.turn.legal[0])
            if session.table.phase == "over":
                break
    explained = set(terminal.preferences.explained)
    assert set(topics.split()) <= explained and "two-trumps" not in explained
    assert ("two" in explained) == rules.opening_card


async def test_the_draw_and_the_cards_set_aside_are_told_in_lines(tmp_path):
    async with hosted(tmp_path, rules=rules_of("drawn-roles"), seats=2) as home:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana", HOST)
        await ana.answers("start", r"Roles drawn by lot: .* is Président, .* is Pigeon\.")
        await ana.expect("24 cards are set aside")
        await ana.answers("unseen", "24 of them are set aside")


async def test_the_felt_says_why_roles_and_seats_have_changed(tmp_path):
    rules = rules_of("drawn-roles seat-by-rank")
    async with seated(tmp_path, rules=rules, start_at=None, rounds=2) as ana:
        told, felts = ana.session.on_message, []

        def look(message):
            told(message)
            if isinstance(message, Dealt):
                felts.append(ana.text)

        ana.session.on_message = look
        await ana.session.client.start()
        await ana.play_until(lambda: False)
    assert "▀ Roles drawn by lot ▀" in felts[0] and "▀ Seated by rank ▀" in felts[1]


def test_a_replay_shows_the_cards_set_aside_only_at_the_rounds_end():
    stage = Stage(seats=2, rounds=1)
    stage.finish(stage.start("Ana"))
    played = stage.table.state.game.record
    playback = Playback(MatchRecord(rounds=[played]), EN)
    told = f"Set aside: {EN.cards(played.start().set_aside)}"
    for move in (0, playback.moves - 1, playback.moves):
        playback.move = move
        lines = [line.text for line in playback.moment().log]
        assert (told in lines) == (playback.move == playback.moves)
