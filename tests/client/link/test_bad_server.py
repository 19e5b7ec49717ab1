"""Whatever a server sends, the client either follows it or ends with `bad_server`."""

import asyncio
from contextlib import suppress
from copy import copy
from functools import cache
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from president.client.link.connection import Connection, ConnectionEnded
from president.client.model import TableModel
from president.legality import IllegalPlay
from president.protocol.wire import BadFrame, BadMessage, FrameReader, server_message
from president.rules import PRESETS
from tests.support.nonsense import examples, one_change, streams
from tests.support.raw import frame
from tests.support.stage import Stage


def twin(model):
    copied = copy(model)
    vars(copied).update({key: copy(value) for key, value in vars(model).items()})
    return copied


@cache
def moments():
    """Each kind of message that a real match brings, with the model as it was just before."""
    stage = Stage(rules=PRESETS["lycee"], rounds=4, seats=3)
    (ana,) = stage.start("Ana")
    (wes,) = stage.seat("Wes", watch=True)
    stage.play_until([ana], lambda: len(ana.all("played")) > 2)
    for type in ("sync", "dance", "probe"):
        ana.say(type)
    wes.say("chat", text="hi")
    stage.finish([ana])
    ana.say("get_record", round=1)
    model, found = TableModel(), {}
    for fields in ana.heard:
        kind = fields["type"], fields.get("kind"), bool(fields.get("history"))
        found.setdefault(kind, (twin(model), fields))
        model.apply(server_message(fields))
    assert {"offer", "exchanged", "record", "round_over"} < {kind[0] for kind in found}
    return list(found.values())


def read_as_a_face_would(model):
    texts = [model.name, model.state.table, *model.names, *model.state.watchers]
    assert all(text.isprintable() for text in texts)
    for seat in filter(None, (model.seat, model.acting and model.acting.seat)):
        assert seat < len(model.names) == len(model.counts) == len(model.roles)
    _ = model.rules, model.result, model.reversed, model.seconds
    if model.seat is not None and model.history:
        view = model.view()
        _ = view.pile, view.unseen
        with suppress(IllegalPlay):
            view.check(view.hand[:1])


async def follow(model, chunks):
    reader = asyncio.StreamReader()
    reader.feed_data(b"".join(chunks))
    reader.feed_eof()
    wire = Connection((reader, Mock(**{"transport.get_write_buffer_size.return_value": 0})))
    with pytest.raises((ConnectionEnded, ConnectionResetError)):
        while True:
            model.apply(await wire.receive())
            read_as_a_face_would(model)


@examples(150)
@given(st.data())
def test_any_stream(data):
    model, _ = data.draw(st.sampled_from(moments()))
    chunks = data.draw(streams([fields for _, fields in moments()]))
    asyncio.run(follow(twin(model), chunks))


def test_every_field_with_every_odd_value():
    accepted = 0
    for before, fields in moments():
        for changed in one_change(fields):
            try:
                (decoded,) = FrameReader.of_server().feed(frame(changed))
                message = server_message(decoded)
                model = twin(before)
                model.apply(message)
            except (BadFrame, BadMessage, ConnectionEnded):
                continue
            accepted += 1
            read_as_a_face_would(model)
    assert accepted > 100
