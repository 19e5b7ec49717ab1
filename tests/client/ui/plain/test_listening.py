"""`--plain` for someone who hears it."""

import pytest

from president.client.ui.plain import speech
from president.protocol import limits
from president.rules import PRESETS
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.scenes import dealing
from tests.support.stage import Stage


async def test_a_rule_is_said_once_and_passes_share_a_line(tmp_path):
    table = {"seats": 11, "rules": PRESETS["lycee"], "rounds": 2, "start_at": 1}
    async with hosted(tmp_path, **table) as home:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana", HOST)
        session, playing = ana.session, ana.session.playing
        while session.table.phase != "over":
            if playing.must_act and not playing.will_pass:
                playing.play(session.table.turn.legal[0])
            await session.next_message()
        assert sum("Ou rien" in line.text for line in session.log) > 1
        assert ana.text.count("Ou rien") == 1
        joined = [line for line in ana.lines if line.endswith(" pass") and " and " in line]
        passes = sum(line.count("Bot ") for line in ana.lines if line.endswith(("pass", "passes")))
        assert joined and passes == sum(line.text.endswith(" passes") for line in session.log)


async def test_a_pass_is_not_held_back_while_the_next_player_thinks(tmp_path, monkeypatch):
    monkeypatch.setattr(speech, "_LONGEST_HOLD", 0.01)
    async with hosted(tmp_path, seats=3, start_at=3, given=dealing("34 56 78")) as home:
        ana, ben, _ = [await home.seat(MemoryTerminal(plain=True), name) for name in "ABC"]
        await ana.expect("Your turn")
        ana.type("3")
        await ben.expect("Your turn")
        ben.type("pass")
        await ana.expect("B passes")


async def test_a_carre_is_offered_once_with_what_to_type(tmp_path):
    table = {"rules": PRESETS["lycee"], "start_at": 4, "given": dealing("J4 56 78 JJJ3")}
    async with hosted(tmp_path, **table) as home:
        ana, *_, dan = [await home.seat(MemoryTerminal(plain=True), name) for name in "ABCD"]
        await ana.expect("Your turn")
        ana.type("j")
        await dan.expect("B and C pass(.|\n)*Your turn.* Type J J J for a carré")
        assert dan.text.count("Carré! Type J J J to close it.") == 1


@pytest.mark.parametrize("company", ["", "Ben"])
def test_bots_leave_time_to_type_a_carre_and_give_no_hand_away(company):
    stage = Stage(rules=PRESETS["lycee"], pace=0.1, seats=6)
    ana = stage.greet("Ana", types_moves=True)
    ana.say("join")
    guests = [ana, *stage.seat(company)]
    ana.say("start")
    waits = set()

    def note_wait():
        game = stage.table.state.game
        if (round := game.open_round) and round.top and game.clock.offers_at < float("inf"):
            is_long = game.clock.offers_at - game.clock._laid_at > limits.TYPING_TIME - 0.01
            waits.add((bool(round.position.closing(0)), is_long))
        return len(ana.all("round_over")) == 3

    stage.play_until(guests, note_wait)
    assert waits == {(True, True), (False, False)} | ({(False, True)} if company else set())
