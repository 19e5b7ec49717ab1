"""Hypothesis strategies for what a broken or hostile peer might send."""

import msgpack
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from tests.support.raw import frame


def examples(count):
    """The same examples on every run, and no time limit."""
    return settings(
        max_examples=count,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


ODD_VALUES = (
    *(None, True, False, 0, 1, 2, 3, 11, 12, -1, 2**53, 2**64 - 1, -(2**63)),
    *(0.5, float("nan"), float("inf"), "", "XX", "3C", "2S\n", "give", "over", "president"),
    *("\x1b[2J\u202e", "a" * 5000, b"3C", msgpack.ExtType(5, b"x"), msgpack.Timestamp(2**62)),
    *([], [[]], [0], [1], [0, 0, 0], [None], ["XX"] * 5, ["3C", "4C"], [["3C"]], [{}]),
    *({}, {"type": []}, {"type": "played"}, {b"id": 1}, {"decks": 2}, {"jokers": True}),
)
values = st.one_of(
    st.sampled_from(ODD_VALUES),
    st.recursive(
        st.sampled_from(ODD_VALUES) | st.text(max_size=8),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
        max_leaves=4,
    ),
)


def one_change(value):
    """Every copy of a message with one part, however deep, missing or made odd."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        for key in value:
            yield {other: item for other, item in value.items() if other != key}
            yield from (value | {key: changed} for changed in one_change(value[key]))
    elif isinstance(value, list) and value:
        yield value[1:]
        yield value + value[-1:]
        yield from ([changed, *value[1:]] for changed in one_change(value[0]))


@st.composite
def wrong_typed(draw, samples):
    """The frame of one of these messages, with any values in up to two of its fields."""
    message = draw(st.sampled_from(samples))
    return frame(
        message | draw(st.dictionaries(st.sampled_from(list(message)), values, max_size=2))
    )


@st.composite
def corrupted(draw, samples):
    """The frame of one of these messages, with a few bytes of its body overwritten."""
    data = bytearray(frame(draw(st.sampled_from(samples))))
    for _ in range(draw(st.integers(1, 3))):
        data[draw(st.integers(4, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data)


def streams(samples):
    """Lists of chunks: sound frames, unsound ones, and bytes that are no frame at all."""
    framed_noise = st.binary(max_size=20).map(lambda body: len(body).to_bytes(4) + body)
    mostly_sound = st.lists(wrong_typed(samples), max_size=8)
    unsound = st.lists(corrupted(samples) | framed_noise | st.binary(max_size=20), max_size=2)
    return st.builds(list.__add__, mostly_sound, unsound)


CLIENT_MESSAGES = [
    {"type": "hello", "versions": [1], "name": "Eve", "token": None, "password": "x", "bot": True},
    {"type": "join", "table": "salon", "watch": False},
    {"type": "play", "id": 64, "cards": ["3C"]},
    {"type": "configure", "seats": 5, "rounds": 2, "bots": "lowest", "rules": {"decks": 1}},
    {"type": "remove", "name": "Wes"},
    {"type": "give_seat", "seat": 1, "name": "Wes"},
    {"type": "get_record", "round": 1},
    {"type": "chat", "text": "hi"},
    *({"type": type} for type in ("probe", "start", "stop", "ready", "sync", "leave", "ping")),
]
