"""What a client does with messages that it does not know."""

import asyncio
from unittest.mock import Mock

import pytest

from president.client.link.connection import Connection, ConnectionEnded
from president.client.ui.words import Words
from president.protocol import messages as m
from president.rules import Rules
from tests.support.raw import frame
from tests.support.stage import Stage


def hearing(*messages):
    reader = asyncio.StreamReader()
    reader.feed_data(b"".join(map(frame, messages)))
    return Connection((reader, Mock()))


async def test_unknown_types_and_fields_are_ignored():
    chat = {"type": "chat", "name": "Ana", "text": "hi", "mood": "good"}
    assert await hearing({"type": "dance"}, chat).receive() == m.Chat("Ana", "hi")


async def test_an_unknown_rule_that_is_off_is_ignored():
    state = Stage().seat("Ana")[0].state
    state["rules"] |= {"runs": False, "top-suit": "off"}
    assert (await hearing(state).receive()).rules == Rules()


@pytest.mark.parametrize("later", [{"equal": "doubles"}, {"runs": True}, {"top-suit": "hearts"}])
@pytest.mark.parametrize("is_next", [False, True])
async def test_an_unknown_rule_or_value_says_to_update(later, is_next):
    state = Stage().seat("Ana")[0].state
    (state["evening"]["next_rules"] if is_next else state["rules"]).update(later)
    with pytest.raises(ConnectionEnded) as ended:
        await hearing(state).receive()
    assert "does not know. Update it" in Words("en").why_it_ended(ended.value)
