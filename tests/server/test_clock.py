import asyncio
import time

import pytest

from president.server.clock import LoopClock


@pytest.mark.parametrize(("slept", "calls"), [(0, ["due"]), (3600, ["woke", "due"])])
async def test_a_sleep_that_only_the_wall_clock_shows_is_noticed_first(slept, calls, monkeypatch):
    monkeypatch.setattr("president.server.clock._SLEEP_GAP", 60)
    called, rang, wall = [], asyncio.Event(), time.time
    clock = LoopClock(lambda: called.append("woke"))
    clock.call_at(clock.time(), lambda: (called.append("due"), rang.set()))
    monkeypatch.setattr(time, "time", lambda: wall() + slept)
    await rang.wait()
    assert called == calls
