"""Text meant for the chat makes no move, changes no setting and answers no question."""

import asyncio
from random import Random

import pytest

from president.client.ui.session.questions import Question
from tests.support.in_process import inviting_to
from tests.support.menus import choose
from tests.support.scenes import dealing, seated

ALT_BACKSPACE, ALT_ENTER, LEFT, DOWN = "\x1b\x7f", "\x1b\r", "\x1b[D", "\x1b[B"
PROSE = [
    *("merci", "merci a tous", "ah", "ha", "hm", "mmm", "so what", "ss", "??", "? quoi", "=)"),
    *("= ok", "==", "un instant", "u ok", "uh", "uu", "xd", "no", "non", "ny", "oui", "yes", "ok"),
    *("i see", "re", "kk merci", "7 of them", "pas mal", "MERCI", "Ha ha", "lol ", "s  ", "m "),
]


class Witness:
    """Notes all that leaves a player's computer or changes on it, but for chat."""

    def __init__(self, player):
        self._player, self.sent = player, []
        self._before = player.session.terminal.preferences
        player.session.client.send = self.sent.append

    @property
    def said(self):
        return [message.text for message in self.sent if hasattr(message, "text")]

    @property
    def saw_nothing(self):
        session = self._player.session
        unchanged = session.terminal.preferences == self._before
        return unchanged and len(self.said) == len(self.sent) and not session.finished.is_set()


async def reach(ana, where):
    if where == "waiting room":
        return
    ana.session.host = inviting_to("10.0.0.1")
    await ana.session.client.start()
    await ana.decision()
    if where == "answering":
        await ana.play_until(lambda: ana.table.top)
    elif where == "paused":
        ana.send("=", "\r")
        await ana.expect("Ana has paused")
    elif where == "over":
        await ana.play_until(lambda: False)


@pytest.mark.parametrize("where", ["waiting room", "leading", "answering", "paused", "over"])
async def test_words_typed_outside_the_chat_do_nothing_and_are_not_lost(tmp_path, where):
    async with seated(tmp_path, start_at=None, rounds=1) as ana:
        await reach(ana, where)
        witness = Witness(ana)
        for prose in PROSE:
            for bursts, gap in [
                (prose, 0.1),
                (prose, 2),
                ([prose], 1),
                ([f"\x1b[200~{prose}\x1b[201~"], 1),
            ]:
                ana.now += 10
                ana.send(*bursts, "\r", gap=gap)
                await asyncio.sleep(0)
                assert "That is not a play" in ana.text and witness.saw_nothing, prose
                ana.send("\r")
                assert witness.said.pop().strip() == prose.strip()


@pytest.mark.parametrize(
    "bursts",
    [
        ["c", "some words", ALT_BACKSPACE, " "],
        ["c", "word", ALT_ENTER],
        ["c", "word", "\x1b[13;3u", "\x1b[I", "\t", "\x04", " "],
        ["c", "word", "\r\n"],
        ["c", "word", "\r", "\r", " "],
        ["c", "word", "\x1b", " "],
        ["c", "one\r\r 2\rthree\r"],
        ["c", "one\r", "\r", " ", "\r"],
        ["word", *"\x7f" * 9, " ", "\r"],
        ["word", LEFT, " "],
        ["word", ALT_BACKSPACE, " ", "\r"],
        ["word", "\t", "\r", "\r", "\r"],
        ["m", "\r"],
        ["m", DOWN * 3, "\x1b[200~hello\x1b[201~", "\r"],
        ["\rhello\r"],
        [" hello"],
    ],
    ids=repr,
)
async def test_editing_keys_and_pastes_stay_in_the_text(tmp_path, bursts):
    async with seated(tmp_path) as ana:
        await ana.play_until(lambda: ana.table.top)
        witness = Witness(ana)
        ana.send(*bursts, gap=0.2)
        assert witness.saw_nothing


async def test_any_sentence_at_any_speed(tmp_path):
    rng = Random(3)
    async with seated(tmp_path) as ana:
        await ana.play_until(lambda: ana.table.top)
        witness = Witness(ana)
        for _ in range(300):
            word = rng.choice("abcdefghijklmnopqrstuvwxyz?=") + rng.choice("eilouz)")
            rest = "".join(rng.choices("ahmsuyon =?7k", k=rng.randrange(6)))
            ana.now += 10
            ana.send(*word + rest, "\r", gap=rng.uniform(0, 2))
            ana.send(*"\r" * bool(ana.scene.field))
            assert witness.saw_nothing, word + rest


async def test_a_sentence_outlasts_the_end_of_a_round(tmp_path):
    async with seated(tmp_path, given=dealing("33 45 67 89")) as ana:
        ana.send("\r", "so close")
        await ana.decision()
        witness = Witness(ana)
        ana.send(" ", "a", "\r", "\r")
        assert ana.table.round == 2 and witness.saw_nothing and witness.said == ["so close a"]


async def test_only_an_arrow_or_a_click_answers_a_question_that_came_unasked(tmp_path):
    async with seated(tmp_path) as ana:
        answers = []
        ana.session.questions.ask(
            Question("Host it?", lambda: answers.append(1), lambda: answers.append(0))
        )
        ana.send(DOWN, DOWN, "\r", gap=0.1)
        ana.send("\r", " ", "\x1b", "y", "\r", "\r", *"oui", "\r", "\r", "n", "\x1b")
        assert answers == [] and "Host it?" in ana.text
        choose(ana, "Yes")
        assert answers == [1]


async def test_commands_and_plays_still_follow_each_other(tmp_path):
    async with seated(tmp_path) as ana:
        ana.send("u", "9", gap=0.3)
        assert ana.raised == "9" and ana.session.terminal.preferences.show_unseen
        ana.send("\x7f", "s")
        assert "Score sheet" in ana.text
        ana.send("s", "q", "\r")
        await ana.expect("You play Q")


async def test_a_doubled_enter_does_not_lead_unseen_cards(tmp_path):
    async with seated(tmp_path, pace=60) as ana:
        ana.send("2\r")
        await ana.decision()
        ana.send("\r", gap=0.1)
        assert ana.session.playing.must_act
        ana.send("\r", gap=1)
        assert not ana.session.playing.must_act


async def test_a_word_that_begins_with_h_brings_no_late_hint(tmp_path):
    async with seated(tmp_path) as ana:
        ana.send("ha\r")
        await asyncio.wait(ana.scene.tasks)
        assert "That is not a play" in ana.text


async def test_an_enter_held_down_plays_once_but_quick_presses_play_on(tmp_path):
    async with seated(tmp_path, pace=60) as ana:
        ana.send("2\r")
        await ana.decision()
        ana.send(*"\r" * 30, gap=0.03)
        assert ana.session.playing.must_act
        ana.send("\r", gap=0.2)
        assert not ana.session.playing.must_act
