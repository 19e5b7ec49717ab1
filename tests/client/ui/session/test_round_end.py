"""The end of a round, as players and watchers are told it."""

import pytest

from president.client.ui.narration.round_end import round_end
from tests.support.in_process import MemoryTerminal
from tests.support.scenes import dealing, seated
from tests.support.stage import Stage


@pytest.mark.parametrize("size", [(80, 24), (45, 25)])
async def test_the_last_cards_are_shown_to_all_once_the_round_is_over(tmp_path, size):
    table = {"start_at": 3, "seats": 3, "pace": 60, "given": dealing("2 3 45")}
    async with seated(tmp_path, size=size, **table) as ana:
        ben, cleo = await ana.friend("Ben"), await ana.friend("Cléo")
        dan = await ana.friend("Dan", watch=True)
        for session in (ana.session, ben):
            await session.until(lambda session=session: session.playing.must_act)
            assert session.table.reveal is dan.table.reveal is None
            session.playing.play(session.table.turn.legal[0])
        await ana.expect(r"Cléo was left with a 4 and a 5\.(.|\n)*Mint condition")
        await cleo.terminal.expect("You were left with a 4 and a 5")
        await dan.terminal.expect("Cléo was left with a 4 and a 5")
        late = await ana.home.seat(MemoryTerminal(language="fr", plain=True), "Ève", watch=True)
        await late.expect("Cléo reste avec un 4 et un 5")
        assert round_end(ana.table, ana.session.words).steps == {}


def test_a_rise_or_a_fall_is_from_a_round_of_ones_own_to_another():
    stage = Stage()
    ana, ben = stage.start("Ana Ben")
    stage.play_until([ana, ben], lambda: len(ana.all("reveal")) == 2)
    first, second = ana.all("reveal")
    assert first["was"] == [None] * 4
    assert second["was"] == ana.all("round_over")[0]["roles"]
    ana.drop()
    stage.play_until([ben], lambda: len(ben.all("reveal")) == 3)
    assert ben.last("reveal")["was"][ben.names.index("Ana")] is None
    assert any(ben.last("reveal")["was"])
