"""Whatever one client sends, nothing is raised, and other tables play on."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from president.protocol.messages import FATAL_ERRORS
from president.protocol.wire import server_message
from tests.support.nonsense import CLIENT_MESSAGES, examples, one_change, streams
from tests.support.raw import frame
from tests.support.stage import Guest, Stage

POSITIONS = ("before hello", "at no table", "waiting", "playing", "over")


def eve_at(position):
    """A stage where Eve has got that far, and Ana has a turn at another table."""
    stage = Stage()
    (ana,) = stage.start("Ana", table="quiet")
    stage.play_to_turn_of(ana)
    eve = Guest(stage)
    steps = [CLIENT_MESSAGES[0], {"type": "join"}, {"type": "start"}, {"type": "stop"}]
    for message in steps[: POSITIONS.index(position)]:
        eve.say(**message)
    stage.seat("Wes", watch=True)
    return stage, ana, eve


def check_no_harm(stage, ana, eve):
    stage.wait(20)
    assert all(map(server_message, eve.heard))
    if eve.link.closed:
        assert eve.heard[-1]["code"] in FATAL_ERRORS
    eve.drop()
    assert ana.play()[0]["type"] == "played"
    stage.wait(3600)
    stage.restart()
    assert ana.come_back()[0]["table"] == "quiet"


@examples(200)
@given(st.sampled_from(POSITIONS), streams(CLIENT_MESSAGES))
def test_any_stream(position, chunks):
    stage, ana, eve = eve_at(position)
    for chunk in chunks:
        eve.write(chunk)
    check_no_harm(stage, ana, eve)


@pytest.mark.parametrize("position", POSITIONS)
def test_every_field_with_every_odd_value(position):
    for message in CLIENT_MESSAGES[:8]:
        stage, ana, eve = eve_at(position)
        for changed in one_change(message):
            if not isinstance(changed, dict) or changed.get("type") != message["type"]:
                continue
            if eve.link.closed or (position == "before hello" and eve.all("welcome")):
                stage, ana, eve = eve_at(position)
            stage.clock.now += 0.04  # within the allowance of messages
            eve.write(frame(changed))
        check_no_harm(stage, ana, eve)
