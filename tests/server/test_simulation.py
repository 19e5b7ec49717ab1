"""1,000 seeded evenings: none hangs, loses a move or a point, or shows a hidden card."""

import logging
from collections import Counter

import pytest

from president.round import Round
from tests.server.simulation import Story

EVERY_BATCH_MEETS = {
    *("drop", "return", "sync", "arrive", "leave", "bot", "late", "idle", "stale_turn"),
    *("restart", "restart between rounds", "restart in a gift"),
    *("grew", "shrank", "next_deal", "door", "old_client", "sitting_out", "asked", "gathering"),
}


@pytest.mark.parametrize("first_seed", range(0, 1000, 125))
def test_evenings_survive_mishaps(first_seed, caplog):
    caplog.set_level(logging.ERROR)
    tally = Counter()
    for seed in range(first_seed, first_seed + 125):
        try:
            tally += Story(seed).run()
        except Exception as error:
            error.add_note(f"To see it again: Story({seed}).run()")
            raise
    assert not EVERY_BATCH_MEETS - set(tally)


def test_the_referee_would_catch_a_leak(monkeypatch):
    monkeypatch.setattr(Round, "received", lambda round, seat: tuple(round.hands[seat - 1][:1]))
    with pytest.raises(AssertionError, match="was shown"):
        Story(0).run()
