import tracemalloc
from contextlib import suppress

import msgpack
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from president.protocol import limits
from president.protocol import messages as m
from president.protocol.wire import (
    BadFrame,
    BadMessage,
    FrameReader,
    client_message,
    encode,
    server_message,
)
from president.rules import Rules
from tests.support.nonsense import CLIENT_MESSAGES, examples, one_change, streams
from tests.support.raw import frame, split_frames


def framed(body):
    return len(body).to_bytes(4) + body


@examples(30)
@given(st.integers(1, 40))
def test_frames_may_arrive_in_any_pieces(size):
    data, reader = b"".join(map(frame, CLIENT_MESSAGES)), FrameReader.of_client()
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    assert [fields for piece in pieces for fields in reader.feed(piece)] == CLIENT_MESSAGES


@pytest.mark.parametrize("fields", CLIENT_MESSAGES, ids=lambda fields: fields["type"])
def test_what_we_encode_is_what_msgpack_would(fields):
    message = client_message(fields)
    assert encode(message) == frame(msgspec.to_builtins(message))
    assert client_message(split_frames(encode(message))[0][0]) == message


def test_a_lone_surrogate_can_be_sent():
    assert encode(m.Say("a\udc80")) == frame({"type": "chat", "text": "a?"})


def test_an_oversized_frame_is_refused_from_its_header():
    assert not list(FrameReader.of_client().feed(limits.CLIENT_FRAME_BYTES.to_bytes(4)))
    with pytest.raises(BadFrame):
        list(FrameReader.of_client().feed((limits.CLIENT_FRAME_BYTES + 1).to_bytes(4)))


@pytest.mark.parametrize("header", [b"\xdc\x3f\x00", b"\xdc\x01\x00", b"\xde\x01\x00\xa1a"])
def test_nested_headers_allocate_little(header):
    tracemalloc.start()
    with pytest.raises(BadFrame):
        list(FrameReader.of_client().feed(framed(header * 3000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000_000


def test_a_deeply_nested_value_is_only_a_bad_message():
    body = b"\x82\xa4type\xa4chat\xa4text" + b"\x91" * 1000 + b"\xc0"
    (fields,) = FrameReader.of_client().feed(framed(body))
    with pytest.raises(BadMessage):
        client_message(fields)


PLAY = {"type": "play", "id": 7, "cards": ["3C", "XX"]}


def test_only_a_whole_play_on_its_own_is_read_the_quick_way():
    reader, whole = FrameReader.of_client(), frame(PLAY)
    play = reader.lone_play(memoryview(whole))
    assert (play.id, play.cards) == (7, ("3C", "XX"))
    others = [whole[:-1], whole * 2, whole.replace(b"XX", b"\xff\xff"), frame({"type": "ping"})]
    others += [frame({"id": 7, "cards": []}), frame(PLAY | {"more": 1})]
    assert not any(map(reader.lone_play, others))
    assert not list(reader.feed(whole[:2]))
    assert reader.lone_play(whole) is None


def test_a_play_that_claims_countless_cards_allocates_nothing():
    tracemalloc.start()
    body = b"\x83\xa4type\xa4play\xa2id\x07\xa5cards\xdd\x01\x00\x00\x00"
    assert FrameReader.of_client().lone_play(framed(body)) is None
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


def decode_every_way(chunks):
    reader = FrameReader.of_client()
    for chunk in chunks:
        if play := reader.lone_play(chunk):
            (fields,) = FrameReader.of_client().feed(chunk)
            assert client_message(fields) == m.Play(play.id, play.cards)
    with suppress(BadFrame):
        for fields in (fields for chunk in chunks for fields in reader.feed(chunk)):
            for convert in (client_message, server_message):
                try:
                    convert(fields)
                except BadMessage as error:
                    assert str(error).isprintable() and len(str(error)) < 300


@examples(200)
@given(streams(CLIENT_MESSAGES) | st.lists(st.binary()))
def test_any_bytes_raise_only_our_two_errors(chunks):
    decode_every_way(chunks)


def test_any_wrong_type_raises_only_our_two_errors():
    for message in CLIENT_MESSAGES:
        for changed in one_change(message):
            decode_every_way([framed(msgpack.packb(changed))])


def test_a_client_skips_what_a_later_server_added():
    assert server_message({"type": "confetti"}) is None
    state = m.State("salon", None, "playing", 1, Rules(), (), (), (), ())
    fields = msgspec.to_builtins(state) | {"history": [{"type": "confetti"}], "mood": 1}
    assert server_message(fields) == state
