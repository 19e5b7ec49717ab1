"""Protocol 1 as other people's programs know it, against a real `president serve`."""

import re
import struct

import msgpack
import pytest

from tests.support.processes import Serve
from tests.support.raw import frame, messages_to, play_match, play_until

RANKS = "3456789TJQKA2"
CARD = re.compile(r"[3-9TJQKA2][CDHS]|XX")


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    server = Serve(tmp_path_factory.mktemp("data"), "--seats 4 --rounds 2")
    yield server
    server.kill()
    assert server.complaints == []


@pytest.fixture
def server(shared_server):
    """Tests share it, each at a table of its own."""
    yield shared_server
    while shared_server.clients:
        shared_server.clients.pop().close()


@pytest.fixture
def table(request):
    return request.node.name[5:37]


def is_a(type):
    return lambda message: message["type"] == type


def started(server, table, names="Ana Bea"):
    """The clients, with the one that must act first, and its turn."""
    clients = server.seat(names, table=table)
    clients[0].send("start")
    mover, turn = play_until(clients, is_a("turn"))
    return [mover, *(client for client in clients if client is not mover)], turn


def plain(value):
    if isinstance(value, dict):
        return all(type(key) is str and plain(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(plain, value))
    return abs(value) < 2**53 if type(value) is int else isinstance(value, str | float | int | None)


def test_a_whole_match(server, table):
    clients = server.seat("Ana Bea Cyd Dan", table=table)
    assert [client.seat for client in clients] == [0, 1, 2, 3]
    assert clients[0].welcome.items() >= {"version": 1, "table": None}.items()
    clients[0].send("start")
    scores = play_match(clients)

    first, second = clients[0].all("round_over")
    assert sum(scores) == 12 and second["scores"] == scores
    ladder = ["president", "vice_president", "vice_pigeon", "pigeon"]
    assert [first["roles"][seat] for seat in first["order"]] == ladder
    for number in (0, 1):
        hands = [client.all("dealt")[number]["hand"] for client in clients]
        cards = [card for hand in hands for card in hand]
        assert len(cards) == 54 and len(set(cards)) == 53 and all(map(CARD.fullmatch, cards))
        assert clients[0].all("dealt")[number]["counts"] == list(map(len, hands))
    assert [dealt["round"] for dealt in clients[0].all("dealt")] == [1, 2]
    assert clients[0].all("dealt")[1]["leader"] == first["order"][-1]
    gifts = [clients[seat].all("exchanged") for seat in first["order"]]
    assert [[len(told["gave"]) for told in gift] for gift in gifts] == [[2], [1], [1], [2]]
    assert gifts[0][0]["got"] == gifts[3][0]["gave"]
    for client in clients:
        assert plain(client.heard) and not client.all("error")
        for event in ("played", "skipped", "trick_over", "out", "round_over"):
            assert client.all(event) == clients[0].all(event)
    assert sum(len(client.all("turn")) for client in clients) == len(clients[0].all("played"))


def test_legal_is_in_order_and_a_turn_stands_alone(server, table):
    def place(cards):
        natural = [card for card in cards if card != "XX"]
        return len(cards) - len(natural), RANKS.index((natural or ["2"])[0][0]), -len(cards)

    clients = server.seat("Ana Bea Cyd Dan", table=table)
    clients[0].send("start")
    play_match(clients)
    for client in clients:
        for turn in client.all("turn"):
            assert turn["kind"] == "play" and 0 < turn["seconds"] <= 60
            assert turn["counts"][client.seat] == len(turn["hand"])
            plays = turn["legal"][:-1] if turn["top"] else turn["legal"]
            assert (turn["legal"][-1] == []) == bool(turn["top"])
            assert list(map(place, plays)) == sorted(set(map(place, plays)))


def test_any_suits_in_any_order_will_do(server, table):
    def other_spelling(turn):
        for cards in filter(None, turn.get("legal", ())):
            same_rank = [card for card in turn["hand"] if card[0] == cards[0][0]]
            if "XX" not in cards and len(same_rank) > len(cards):
                return next([*cards[1:], card][::-1] for card in same_rank if card not in cards)
        return None

    clients, turn = started(server, table, "Ana Bea Cyd Dan")
    mover = clients[0]
    if not other_spelling(turn):
        mover.answer(turn)
        mover, turn = play_until(clients, other_spelling)
    mover.send("play", id=turn["id"], cards=other_spelling(turn))
    assert sorted(mover.expect("played")["cards"]) == sorted(other_spelling(turn))


def test_unknown_fields_are_ignored_and_nil_is_absent(server, table):
    client = server.connect()
    welcome = client.hello(versions=[7, 1, 0], token=None, password=None, hat={"a": [1.5, None]})
    assert welcome["version"] == 1
    assert client.join(table=table, watch=None, colour="red")["seat"] == 0


def test_names_are_cleaned_and_made_unique(server):
    names = [server.greet(name).welcome["name"] for name in (" Zo\x1b\u202eé\n", "zoé", "Bot Anna")]
    assert names == ["Zoé", "zoé 2", "Bot Anna 2"]
    assert [server.greet("Marie-Thérèse B").welcome["name"] for _ in "12"][1] == "Marie-Thérèse 2"


def test_chat_reaches_the_table_and_no_other(server, table):
    ana, bea = server.seat("Ana Bea", table=table)
    (stranger,) = server.seat("Cyd", table="elsewhere")
    ana.send("chat", text="bien\njoué\x07")
    line = {"type": "chat", "name": ana.welcome["name"], "text": "bien joué"}
    assert ana.expect("chat") == bea.expect("chat") == line
    stranger.sync()
    assert not stranger.all("chat")


def hello(**fields):
    return frame({"type": "hello", "versions": [1], "name": "Ana"} | fields)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (hello(versions=[3, 4]), "unsupported_version"),
        (hello(versions=[]), "unsupported_version"),
        (hello(token="0" * 48), "unknown_token"),
        (b"GET / HTTP/1.1\r\n\r\n", "bad_frame"),
        (bytes(4), "bad_frame"),
        (frame(["hello"]), "bad_frame"),
        (frame({"type": 7}), "bad_frame"),
        (struct.pack(">I", 2) + msgpack.packb({}) * 2, "bad_frame"),
    ],
    ids=range(8),
)
def test_errors_that_close(server, data, code):
    client = server.connect()
    client.socket.sendall(data + hello() * 300)
    (error,) = client.read_to_the_end()
    assert error["code"] == code and error["message"]
    assert error.get("versions") == ([1, 2] if code == "unsupported_version" else None)


def test_bad_password(serve):
    server = serve("--password sésame")
    for guess in ({}, {"password": "sesame"}):
        client = server.connect()
        assert client.hello(**guess)["code"] == "bad_password"
        assert client.read() is None
    server.greet(password="se\u0301same")


def test_bad_message_leaves_the_connection_open(server, table):
    client = server.connect()
    assert client.refusal("join") == "bad_message"
    assert client.refusal("hello", versions="1", name="Ana") == "bad_message"
    client.hello()
    assert client.refusal("dance") == "bad_message"
    assert client.refusal("play", id=True, cards=[]) == "bad_message"
    assert client.join(table=table)["phase"] == "waiting"


def test_table_full(server, table):
    server.seat("Ana Bea Cyd Dan", table=table)
    fifth = server.greet()
    assert fifth.refusal("join", table=table) == "table_full"
    assert fifth.join(table=table, watch=True)["seat"] is None


def test_refused_plays_leave_the_turn_open(server, table):
    (mover, other), turn = started(server, table)
    missing = next(r + s for r in RANKS for s in "CDHS" if r + s not in turn["hand"])
    assert other.refusal("play", id=turn["id"], cards=[]) == "not_your_turn"
    assert mover.refusal("play", id=turn["id"] + 1000, cards=turn["legal"][0]) == "stale_turn"
    for cards in ([missing], ["ace"], turn["hand"], turn["hand"][:1] * 2):
        assert mover.refusal("play", id=turn["id"], cards=cards) == "illegal_play"
    assert mover.sync()["hand"] == turn["hand"]
    assert mover.all("turn") == [turn]
    mover.answer(turn)
    assert mover.expect("played")["cards"] == turn["legal"][0]
    assert mover.refusal("play", id=turn["id"], cards=turn["legal"][0]) == "stale_turn"


def test_rate_limited_but_never_a_timely_answer(server, table):
    (mover, _), turn = started(server, table)
    play = frame({"type": "play", "id": turn["id"], "cards": turn["legal"][0]})
    mover.socket.sendall(frame({"type": "pong"}) * 250 + play)
    while (message := mover.read())["type"] != "played":
        pass
    assert message["seat"] == mover.seat
    assert {error["code"] for error in mover.all("error")} == {"rate_limited"}


@pytest.mark.parametrize("older_is_open", [False, True])
def test_a_token_resumes(server, older_is_open):
    (mover, _), turn = started(server, f"resume {older_is_open}")
    if not older_is_open:
        mover.close()
    back = server.greet("Another name", token=mover.token)
    assert back.welcome == mover.welcome | {"table": f"resume {older_is_open}"}
    state, again = back.read(), back.read()
    assert (state["type"], state["seat"], state["hand"]) == ("state", mover.seat, turn["hand"])
    assert state["history"][0] == mover.all("dealt")[0]
    assert again | {"seconds": 0} == turn | {"seconds": 0}
    if older_is_open:
        assert mover.read_to_the_end()[-1]["code"] == "replaced"
    back.answer(again)
    assert back.expect("played")["seat"] == mover.seat


def test_leave_is_for_good(server, table):
    (mover, other), _ = started(server, table)
    mover.send("leave")
    play_match([other])
    assert server.greet(token=mover.token).welcome["table"] is None


def test_the_end_is_told_again_and_nothing_restarts(server, table):
    (ana,) = server.seat("Ana", table=table)
    ana.send("start")
    scores = play_match([ana])
    ana.close()
    back = server.greet(token=ana.token)
    assert back.read()["phase"] == "over"
    assert back.read() == {"type": "match_over", "scores": scores}
    assert back.sync()["phase"] == "over"


def test_a_watcher_sees_what_is_public(server, table):
    (watcher,) = server.seat("Wes", table=table, watch=True)
    (ana,) = server.seat("Ana", table=table)
    assert watcher.refusal("start") == "not_owner"
    ana.send("start")
    play_match([ana, watcher])
    assert watcher.all("played") == ana.all("played")
    assert not watcher.all("turn") and not watcher.all("exchanged")
    assert all(message.get("hand", []) == [] for message in watcher.heard)
    assert watcher.refusal("play", id=1, cards=[]) == "not_your_turn"


def test_ids_last_through_restarts_and_never_repeat(serve):
    server = serve("--rounds 1 --start-at 1")
    (ana,) = server.seat("Ana")
    ids = []
    for _ in range(2):
        play_match([ana])
        ana.send("start")
        turn = ana.expect("turn")
        ids += [seen["id"] for seen in ana.all("turn")[:-1]]
        server.kill()
        server = serve("--rounds 1")
        ana = server.greet(token=ana.token)
        assert ana.welcome["table"] == "salon"
        assert ana.expect("turn") == turn
        ana.answer(turn)
    play_match([ana])
    ids += [seen["id"] for seen in ana.all("turn")]
    assert len(ids) == len(set(ids)) > 10


def test_seeds_repeat_and_differ_by_table_and_round(serve):
    def hands(flags):
        server = serve(f"--rounds 2 --start-at 1 {flags}")
        clients = [server.seat("Ana", table=name)[0] for name in ("one", "two")]
        play_match(clients)
        assert clients[0].all("state")[0]["seeded"] == bool(flags)
        return [tuple(dealt["hand"]) for client in clients for dealt in client.all("dealt")]

    seeded = hands("--seed 5")
    assert hands("--seed 5") == seeded
    assert len({*seeded, *hands("--seed 6"), *hands("")}) == 12


def test_gifts_and_offers_under_lycee(serve):
    clients = serve("--preset lycee --seed 1 --start-at 4").seat("Ana Bea Cyd Dan")
    giver, turn = play_until(clients, lambda m: m["type"] == "turn" and m["kind"] == "give")
    assert all(len(gift) == 2 for gift in turn["legal"])
    assert giver.refusal("play", id=turn["id"], cards=[]) == "illegal_play"
    giver.send("play", id=turn["id"], cards=turn["legal"][-1])
    assert giver.expect("exchanged")["gave"] == turn["legal"][-1]

    # Nobody answers from the moment an offer is out, so that it is still open.
    for client, message in messages_to(clients):
        if message["type"] == "turn":
            for other in clients:
                other.send("ping")
                while not other.all("pong"):
                    other.fill()
                other.heard.remove({"type": "pong"})
            if closer := next((c for c in clients if c.heard[-1]["type"] == "offer"), None):
                break
            client.answer(message)
    offer = closer.heard[-1]
    closer.unread.clear()
    closer.answer(offer)
    assert closer.expect("played") == {
        "type": "played",
        "seat": closer.seat,
        "cards": offer["legal"][0],
    }
    assert closer.expect("trick_over")["leader"] == closer.seat
    assert client.refusal("play", id=message["id"], cards=message["legal"][0]) == "stale_turn"
