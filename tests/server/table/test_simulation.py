"""Seeded evenings: none hangs, loses a move or a point, or shows a hidden card."""

import logging
from collections import Counter

import pytest

from president.round import Round
from president.rules import HOUSE_RULES
from president.server.table import changes, checks
from president.server.table.table import Table
from tests.support.table.simulation import EVERY_MESSAGE, Story

MUST_HAPPEN = {
    *("drop", "return", "arrive", "leave", "bot", "late", "idle", "stale_turn", "table_full"),
    *("restart", "restart between rounds", "restart in a gift", "steady deal"),
    *("grew", "shrank", "next_deal", "door", "sitting_out", "asked", "gathering"),
    *(
        f"granted {type}"
        for type in ("remove", "give_seat", "admit", "admit in place", "stop", "configure")
    ),
    *("for two", *HOUSE_RULES),
    *(f"sent {type}" for type in EVERY_MESSAGE),
}


def test_evenings_survive_mishaps(caplog, monkeypatch):
    caplog.set_level(logging.ERROR)
    tally = Counter()

    def deal_if_nothing_was_skipped(table, game, deal=Table._deal):
        if table._is_steady:
            tally["steady deal"] += 1
            before = table.company.copy(), table.attendance.by_seat, table.attendance.links, None
            table._draw_consequences()
            changes.seat_next_round(table.state)
            table._update_pause()
            here = table.attendance
            assert before == (table.company, here.by_seat, here.links, table.state.pause.cause)
            assert not table.company.overruled
        deal(table, game)

    monkeypatch.setattr(Table, "_deal", deal_if_nothing_was_skipped)
    for seed in range(80):
        try:
            tally += Story(seed).run()
        except Exception as error:
            error.add_note(f"To see it again: Story({seed}).run()")
            raise
    assert not MUST_HAPPEN - set(tally)


def test_the_referee_would_catch_a_leak(monkeypatch):
    monkeypatch.setattr(Round, "received", lambda round, seat: tuple(round.hands[seat - 1][:1]))
    with pytest.raises(AssertionError, match="was shown"):
        Story(0).run()


def test_a_refusal_that_changed_something_would_be_caught(monkeypatch):
    def admit_then_check(table, guest, in_place_of, check=checks._check_admission):
        table.company.leavers += (guest.member.key,)
        check(table, guest, in_place_of)

    monkeypatch.setattr(checks, "_check_admission", admit_then_check)
    with pytest.raises(AssertionError, match="changed something"):
        for seed in range(250):
            Story(seed).run()
