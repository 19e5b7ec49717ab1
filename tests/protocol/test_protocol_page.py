"""Holds the protocol's two pages and its schema to the code."""

import base64
import hashlib
import hmac
import json
import re
from typing import get_args

import jsonschema
import msgpack
import pytest
from cryptography import x509
from msgspec import structs

from president.legality import REASONS
from president.match import Deal, RoundRecord
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.address import SERVER_ID_KEY, SERVICE_TYPE
from president.protocol.checkpoint import (
    USUAL_TURN_TIME,
    Company,
    Member,
    Place,
    Ranking,
    Removal,
    TableSettings,
)
from president.protocol.round_marks import History
from president.protocol.schema import json_schema
from president.protocol.wire import CLIENT_TYPES, SERVER_TYPES, encode
from president.roles import Role
from president.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS
from president.scores.identity import MAX_HOSTS, HostChange, MatchIdentity
from president.scores.sheet import Lineup, Row, Sheet
from president.server.table.pauses import LONGEST_UNSEEN_PAUSE
from tests.support.docs import code_blocks, page
from tests.support.scripts import ROOT
from tests.support.stage import Guest, Stage

PAGE = page("reference/change-of-host.md") + page("reference/protocol.md")
SCHEMA = json.loads((ROOT / "docs/reference/protocol.schema.json").read_text(encoding="utf-8"))
SERVER_SOURCE = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("server/**/*.py"))
LEFT_OUT = "…"


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def section(title):
    return re.search(rf"^#+ {title}\n(.*?)^#", PAGE, re.S | re.M)[1]


def rows(title):
    """A section's table, as the other cells under each name in a first cell."""
    lines = [line[1:-1].split("|") for line in section(title).splitlines() if line[:3] == "| `"]
    return {name: cells for first, *cells in lines for name in quoted(first)}


def names_in(*kinds):
    return {field.encode_name for kind in kinds for field in structs.fields(kind)}


def validator(side):
    return jsonschema.Draft202012Validator(SCHEMA | {"anyOf": [{"$ref": f"#/$defs/{side}"}]})


def test_the_schema_is_current():
    remedy = "run: python -m president.protocol.schema > docs/reference/protocol.schema.json"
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
    for kind in ("sync", "ping", "pong", "start", "ready", "pause", "resume"):
        player.send(kind)
    player.play_out()
    player.send("sit_out")  # any earlier, and timing would decide the moves, and so the events
    player.send("get_record", round=1)
    player.send("stop")
    player.send("leave")
    player.expect("notice")
    stage = Stage()
    host, heir = Guest(stage, address=None), Guest(stage)
    for guest, name in ((host, "Ana"), (heir, "Ben")):
        guest.hello(name=name, can_host=True)
        guest.say("join")
    host.say("start")
    host.say("hand_over", name="Ben", now=True)
    heir.say("will_host", agrees=True)
    heir.say("moved", name="", address="", port=7531)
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
        (names_in(m.Evening, Row, Sheet, m.Paused, m.Waiting), section("The evening")),
        (names_in(MatchIdentity, HostChange, m.HandingOver, m.OtherTable), section("The evening")),
        (names_in(m.Checkpoint), section("The checkpoint")),
        (names_in(Company, TableSettings, Ranking, Place, Member, Removal), section("The company")),
        (names_in(m.Whereabouts, History), section("Finding the new host")),
        (names_in(m.TableInfo), messages["tables"][1]),
        (names_in(RoundRecord, Deal, Lineup), section("Records")),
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
    "Versions {VERSIONS[0]} and {VERSIONS[1]} name the same",
    "handshakes | {HANDSHAKES_PER_SECOND} a second",
    "| {MAX_HOSTS} changes of host",
    f"ends by itself within {LONGEST_UNSEEN_PAUSE:g} s",
    "{NAMES_OF_AN_ADDRESS} times that for an address",
    "on port {DEFAULT_PORT:d} by default",
    "The default table is `{DEFAULT_TABLE}`",
    "client's frame | {CLIENT_FRAME_BYTES:g} KiB, and {CLIENT_ITEMS} items",
    "server's frame | {SERVER_FRAME_BYTES:g} KiB, and {SERVER_ITEMS:,} items",
    "{NAME_CHARS} characters for a player, {TABLE_NAME_CHARS} for a table",
    "chat line | {CHAT_CHARS} characters",
    "up to {MAX_ROUNDS:,} rounds",
    "a target of up to {MAX_TARGET:,} points",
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
    "They leave {TYPING_TIME} s",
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
    } | {"MAX_HOSTS": MAX_HOSTS}
    assert set(re.findall(r"{([A-Z_]+)", "".join(PHRASES))) == set(values)
    text = " ".join(PAGE.split())
    assert [phrase for phrase in PHRASES if phrase.format(**values) not in text] == []


def test_the_sample_frame_is_a_ping():
    assert bytes.fromhex(code_blocks("reference/protocol.md", "text")[0]) == encode(m.Ping())


def test_the_exchange_replays_against_a_real_server(president, connect):
    words = code_blocks("reference/protocol.md", "sh")[0].split()[1:]
    server = president(*words, "--bind", "127.0.0.1", "--no-announce", "--port", "0")
    client = connect(server.expect("listening on").split()[-1])
    steps = re.findall(
        r"^([<>]) (.*(?:\n .*)*)", code_blocks("reference/protocol.md", "text")[1], re.M
    )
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


def test_the_pages_recipes_give_the_fingerprint_and_the_proof(serve, connect):
    server = serve("--start-at 1")
    player = connect(server.address)
    evening = player.join("Inès")["evening"]["match"]["id"]

    program, (host, port) = {}, server.address.split(":")
    source = code_blocks("reference/protocol.md", "python")[0]
    exec(source.replace('"localhost", 7531', f"{host!r}, {port}"), program)
    with program["link"] as link, link.makefile("rb") as stream:
        certificate = x509.load_der_x509_certificate(link.getpeercert(binary_form=True))
        link.sendall(encode({"type": "probe", "evening": evening, "name": "Inès", "nonce": "abc"}))
        tables = msgpack.unpackb(stream.read(int.from_bytes(stream.read(4))))

    in_ssh_form = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + certificate.public_key().public_bytes_raw()
    fingerprint = "SHA256:" + base64.b64encode(hashlib.sha256(in_ssh_form).digest()).decode()[:-1]
    key = hashlib.sha256(player.token.encode()).hexdigest()[:32]
    proof = hmac.new(key.encode(), f"proof {fingerprint} abc".encode(), "sha256").hexdigest()
    assert tables["whereabouts"]["proof"] == proof
