"""Holds docs/protocol.md and its schema to the code."""

import json
import re
from typing import get_args

import jsonschema
import pytest
from msgspec import structs

from president.legality import REASONS
from president.match import Deal, RoundRecord
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.address import SERVER_ID_KEY, SERVICE_TYPE
from president.protocol.checkpoint import USUAL_TURN_TIME, TableSettings
from president.protocol.schema import json_schema
from president.protocol.wire import CLIENT_TYPES, SERVER_TYPES, encode
from president.roles import Role
from president.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS
from president.sheet import Row
from tests.sdk.harness import ROOT, code_blocks
from tests.support.stage import Guest, Stage

PAGE = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text(encoding="utf-8"))
SERVER_SOURCE = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("server/*.py"))
LEFT_OUT = "…"


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def section(title):
    return re.search(rf"^#+ {title}\n(.*?)^#", PAGE, re.S | re.M)[1]


def rows(title):
    """A section's table, as the other cells under each name in a first cell."""
    lines = [line[1:-1].split("|") for line in section(title).splitlines() if line[:3] == "| `"]
    return {name: cells for first, *cells in lines for name in quoted(first)}


def names_in(struct):
    return {field.encode_name for field in structs.fields(struct)}


def validator(side):
    return jsonschema.Draft202012Validator(SCHEMA | {"anyOf": [{"$ref": f"#/$defs/{side}"}]})


def test_the_schema_is_current():
    remedy = "run: python -m president.protocol.schema > docs/protocol.schema.json"
    assert json_schema() == SCHEMA, remedy
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(
    "message",
    [{"type": "played", "seat": 0}, {"type": "played", "seat": 0, "cards": ["1Z"]}, {"type": "x"}],
)
def test_the_schema_refuses_what_is_no_message(message):
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(message)


def test_real_traffic_of_every_type_fits_the_schema(serve, connect):
    address = serve("--preset lycee --rule equal=skip --rounds 6").address
    player, watcher = connect(address), connect(address)
    player.send("probe")
    player.join("Inès")
    watcher.join("Marc", watch=True)
    player.send("configure", hints=False)
    player.send("chat", text="salut")
    player.send("give_seat", seat=1, name="Marc")
    player.send("admit", name="Nobody")
    player.send("hand_over", name="Marc", now=True)
    player.send("will_host", agrees=True)
    player.send("moved", name="Marc", address="", port=1)
    player.send("remove", name="Marc")
    for kind in ("sync", "ping", "pong", "start", "ready", "pause", "resume", "sit_out"):
        player.send(kind)
    player.play_out()
    player.send("get_record", round=1)
    player.send("stop")
    player.send("leave")
    player.expect("notice")
    stage = Stage()
    host = Guest(stage, address=None)
    host.hello(versions=[2], can_host=True)
    for kind in ("join", "start", "pause"):
        host.say(kind)
    host.say("moved", name="Ben", address="10.0.0.2", port=7531)
    for side, types, traffic in (
        ("ClientMessage", CLIENT_TYPES, player.sent),
        ("ServerMessage", SERVER_TYPES, [*player.heard, *host.heard, {"type": "ping"}]),
    ):
        assert {message["type"] for message in traffic} == set(types)
        for kind in types:
            for message in [message for message in traffic if message["type"] == kind][-5:]:
                validator(side).validate(message)


@pytest.mark.parametrize(
    ("titles", "types"),
    [(["Client messages"], CLIENT_TYPES), (["Server messages", "Events"], SERVER_TYPES)],
)
def test_every_message_is_listed_with_exactly_its_fields(titles, types):
    listed = {kind: set(quoted(row[0])) for title in titles for kind, row in rows(title).items()}
    if "state" in listed:
        listed["state"] = set(rows("State"))
    assert listed == {kind: names_in(struct) for kind, struct in types.items()}


def test_the_optional_fields_of_client_messages_are_marked():
    for kind, (fields, _) in rows("Client messages").items():
        optional = {f.encode_name for f in structs.fields(CLIENT_TYPES[kind]) if not f.required}
        assert set(re.findall(r"`(\w+)`\?", fields)) == optional


def test_nested_fields_and_named_values_are_listed():
    messages, state = rows("Server messages"), rows("State")
    notices = re.findall(r'"(\w+)"', "".join(re.findall(r"Notice\(.*", SERVER_SOURCE)))
    for names, text in (
        (names_in(m.PlayerInfo), state["players"][0]),
        (get_args(m.Phase), state["phase"][0]),
        (quoted(m.PlayerInfo.__doc__), section("State")),
        (names_in(m.Evening) | names_in(Row) | names_in(m.Paused), section("Version 2")),
        (names_in(m.TableInfo), messages["tables"][1]),
        (names_in(RoundRecord) | names_in(Deal), messages["record"][1]),
        (notices, messages["notice"][1]),
        ([*HOUSE_RULES, *get_args(Role)], section("Values")),
        (set(REASONS) - {"round_over"}, rows("Errors")["illegal_play"][1]),
        ([SERVICE_TYPE, SERVER_ID_KEY], section("Discovery")),
    ):
        assert names and set(names) <= set(quoted(text))


def test_the_error_codes_are_those_that_the_server_sends():
    sent = set(re.findall(r'\b(?:Refusal|Error)\(\s*"([a-z_]+)"', SERVER_SOURCE))
    errors = rows("Errors")
    assert set(errors) == sent | {"not_joined"}  # that one is chosen before the call
    assert '"not_joined"' in SERVER_SOURCE
    assert {code for code, (final, _) in errors.items() if final.strip()} == m.FATAL_ERRORS


PHRASES = [
    "wire protocol, versions {VERSIONS[0]} and {VERSIONS[1]}",
    "should speak version {PROGRAM_VERSIONS[0]},",
    "{NAMES_OF_AN_ADDRESS} times that for an address",
    "on port {DEFAULT_PORT:d} by default",
    "The default table is `{DEFAULT_TABLE}`",
    "client's frame | {CLIENT_FRAME_BYTES:g} KiB, and {CLIENT_ITEMS} items",
    "server's frame | {SERVER_FRAME_BYTES:g} KiB, and {SERVER_ITEMS:,} items",
    "{NAME_CHARS} characters for a player, {TABLE_NAME_CHARS} for a table",
    "chat line | {CHAT_CHARS} characters",
    "up to {MAX_ROUNDS:,} rounds",
    "`hello` | {HELLO_WITHIN:g} s",
    "pinged after {PING_AFTER:g} s, dropped after {DROP_AFTER:g} s",
    "Messages | {MESSAGES_PER_SECOND} a second, in bursts of {MESSAGE_BURST};",
    "Chat lines | {CHATS_PER_SECOND} a second, in bursts of {CHAT_BURST} ",
    "Probes | {PROBES_PER_SECOND} a second, in bursts of {PROBE_BURST} ",
    "a burst of {REFUSALS_BEFORE_CLOSE} closes",
    "passwords | {GUESSES_PER_SECOND} a second",
    "unread | {UNSENT_BYTES:g} KiB",
    "| {MAX_CONNECTIONS:,} connections",
    "and {MAX_TABLES} tables, of which {LISTED_TABLES} are listed",
    "| {MAX_WATCHERS} watchers",
    "leave people {REACTION_TIME} s",
    f"{MIN_SEATS} to {MAX_SEATS} seats",
    "the last {SHEET_ROUNDS} rounds",
    f"a turn lasts {USUAL_TURN_TIME:g} s",
    f"grace, {TableSettings().grace:g} s by default",
]


def test_every_limit_is_stated_with_its_value():
    values = {
        name: value / 1024 if name.endswith("_BYTES") else value
        for name, value in vars(limits).items()
        if name.isupper()
    }
    assert set(re.findall(r"{([A-Z_]+)", "".join(PHRASES))) == set(values)
    text = " ".join(PAGE.split())
    assert [phrase for phrase in PHRASES if phrase.format(**values) not in text] == []


def test_the_sample_frame_is_a_ping():
    assert bytes.fromhex(code_blocks("protocol.md", "text")[0]) == encode(m.Ping())


def test_the_exchange_replays_against_a_real_server(president, connect):
    words = code_blocks("protocol.md", "sh")[0].split()[1:]
    server = president(*words, "--bind", "127.0.0.1", "--no-announce", "--port", "0")
    client = connect(server.expect("listening on").split()[-1])
    steps = re.findall(r"^([<>]) (.*(?:\n .*)*)", code_blocks("protocol.md", "text")[1], re.M)
    assert len(steps) > 20
    real_ids = {}  # ids are opaque, so the page's need only stand for the server's, one for one
    for direction, text in steps:
        written = json.loads(text)
        if direction == ">":
            client.send(**written | ({"id": real_ids[written["id"]]} if "id" in written else {}))
            continue
        real = client.receive()
        if "id" in written:
            assert real["id"] not in real_ids.values()
            real_ids[written["id"]] = written["id"] = real["id"]
        if written.pop(LEFT_OUT, None):
            real = {name: real[name] for name in written}
        assert real == {k: real[k] if v == LEFT_OUT else v for k, v in written.items()}
