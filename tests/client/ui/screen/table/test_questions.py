"""Questions and standing offers in both faces, and actions that are on offer or take a text."""

import pytest

from president import parse_rules
from president.client.ui.session.actions import ACTIONS, Action
from president.client.ui.session.questions import Question
from president.client.ui.words.texts import texts_under
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, PretendServer, hosted
from tests.support.menus import choose
from tests.support.scenes import dealing, seated
from tests.support.terminal import CTRL_C, ENTER, ESCAPE

CTRL_O = "\x0f"


def offer_to(session):
    answers = []
    offer = Question(
        "Ben has a table too.", lambda: answers.append("yes"), kind="standing", yes_label="go over"
    )
    session.questions.ask(offer)
    return offer, answers


async def test_a_standing_offer_interrupts_no_turn_and_one_key_accepts_it_later(tmp_path):
    async with seated(tmp_path) as ana:
        _, answers = offer_to(ana.session)
        assert "Ben has a table too. Ctrl-O" in ana.text
        ana.send(ENTER, gap=0.01)
        assert ana.session.client.answered
        ana.send(ESCAPE, *"yes", ENTER, ENTER)
        await ana.play_until(lambda: ana.table.round == 2)
        assert "Ben has a table" not in ana.text and "Ctrl-O go over" in ana.text and not answers
        ana.send(CTRL_O, CTRL_O)
        assert answers == ["yes"] and "Ctrl-O" not in ana.text


async def test_on_a_phone_an_offer_is_read_again_from_the_menu_and_no_means_not_now(tmp_path):
    async with seated(tmp_path, size=(45, 25)) as ana:
        _, answers = offer_to(ana.session)
        ana.tap("┃ Ben has a table")
        ana.tap("No ")
        for label in ("menu", "Go over", "Yes"):
            assert not answers
            ana.tap(label)
        assert answers == ["yes"]


async def test_in_lines_an_offer_waits_for_a_yes_that_answers_nothing_else(tmp_path):
    async with hosted(tmp_path, start_at=1) as home:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana", HOST)
        await ana.expect("Your turn")
        offer, answers = offer_to(ana.session)
        await ana.expect(r"Ben has a table too. \(Type yes")
        ana.type("no")
        await ana.answers("4", "You play a 4")
        await ana.answers("stop", "End the match")
        await ana.answers("yes", "Match over")
        await ana.answers("", "Ben has a table too")
        assert not answers
        ana.type("yes")
        await ana.answers("scores", "No round")
        assert answers == ["yes"]
        ana.session.questions.ask(offer)
        ana.session.questions.withdraw(offer)
        await ana.answers("yes", "is not a play")


async def test_a_question_that_came_unasked_outlasts_one_that_the_player_brings_up(tmp_path):
    async with seated(tmp_path) as ana:
        ana.session.host = PretendServer()
        ana.session.questions.ask(question := Question("Host it?", lambda: None))
        ana.send(CTRL_C)
        assert "Quit?" in ana.text and "Host it?" not in ana.text
        ana.send("n")
        assert "Host it?" in ana.text
        ana.session.questions.withdraw(question)
        assert "Host it?" not in ana.text


@pytest.mark.parametrize("is_over", [False, True])
async def test_the_menu_the_key_and_the_key_bar_agree_on_what_is_offered(tmp_path, is_over):
    async with seated(tmp_path, size=(160, 48), rounds=1) as ana:
        await ana.play_until(lambda: not is_over)
        in_the_bar = "= pause" in ana.text
        ana.send("=")
        by_its_key = "Pause the game?" in ana.text
        ana.send(ESCAPE, "m")
        assert [in_the_bar, by_its_key, "Pause" in ana.text] == [not is_over] * 3


async def test_a_setting_can_take_a_typed_text(tmp_path, monkeypatch):
    mottos = []

    def set_motto(session, text):
        return (lambda: mottos.append(text)) if text else "Type something."

    monkeypatch.setitem(ACTIONS, "motto", Action(set_motto, "owner", takes_text=True))
    for key in ("room.motto", "room.motto_help", "typing.motto"):
        monkeypatch.setitem(texts_under("en", key.partition(".")[0]), key, key)
    async with seated(tmp_path, start_at=None) as ana:
        menu = ana.scene.settings
        start, *others = menu.items()
        menu.items = lambda: [start, menu.row("motto", "".join(mottos)), *others]
        choose(ana, "room.motto")
        ana.send(ENTER)
        assert "typing.motto" in ana.text and "Type something." in ana.text
        ana.send("m 2 é", ENTER)
        ana.find("room.motto +m 2 é")


@pytest.mark.parametrize("face", ["screen", "plain"])
async def test_a_question_about_a_play_goes_with_its_turn(tmp_path, face):
    rules = parse_rules("classic", ["no-two-finish"])
    given = dealing("K2 345 345")
    async with hosted(tmp_path, given=given, seats=3, start_at=1, rules=rules) as home:
        ana = await home.seat(MemoryTerminal(plain=face == "plain"), "Ana", HOST)
        await ana.expect("Your turn")
        ana.session.playing.play(["KC"], warns=True)
        await ana.expect("anyway")
        ana.session.client.play_now(["2D"])  # as a stand-in would
        await ana.session.until(lambda: len(ana.session.table.hand) == 1)
        assert ana.session.questions.current is None


async def test_in_plain_a_command_in_place_of_a_yes_or_a_no_is_carried_out(tmp_path):
    async with hosted(tmp_path, start_at=1) as home:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana", HOST)
        await ana.answers("stop", "yes or no")
        await ana.answers("last", "Last round!")
        assert ana.session.questions.current is None and ana.session.table.in_match
