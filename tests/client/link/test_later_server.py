"""What a client does with messages that it does not know."""

import asyncio
from unittest.mock import Mock

import pytest

from president.client.link.connection import Connection, ConnectionEnded
from president.client.ui.words import Words
from president.protocol import messages as m
from tests.support.raw import frame
from tests.support.stage import Stage


def hearing(*messages):
    reader = asyncio.StreamReader()
    reader.feed_data(b"".join(map(frame, messages)))
    return Connection((reader, Mock()))


async def test_unknown_types_and_fields_are_ignored():
    chat = {"type": "chat", "name": "Ana", "text": "hi", "mood": "good"}
    assert await hearing({"type": "dance"}, chat).receive() == m.Chat("Ana", "hi")


async def test_an_unknown_value_of_a_rule_says_to_update():
    state = Stage().seat("Ana")[0].state
    state["rules"]["equal"] = "doubles"
    with pytest.raises(ConnectionEnded) as ended:
        await hearing(state).receive()
    assert "Update whichever" in Words("en").why_it_ended(ended.value)
