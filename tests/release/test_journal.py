"""Journals that a release wrote, and was killed over."""

import re
from contextlib import closing

import pytest

from tests.release.commands import LOOPBACK, NO_STAND_INS, port_of
from tests.release.comparisons import assert_in_order, without_additions
from tests.release.plain import moves_in, play_into_round_two, play_on_to_round_three, told_in
from tests.release.wire import answering, names_at, played_in
from tests.support.raw import RawClient, play_match, play_until

HOME_TABLE = f"--plain --name Ana --seats 3 --rounds 3 --bots lowest --pace 0 {NO_STAND_INS}"


def play_to_turn(clients, round, kind, count):
    """The `count`th turn of that kind in that round, left unanswered, and its client."""
    play_until(clients, lambda message: message["type"] == "dealt" and message["round"] == round)
    for left in reversed(range(count)):
        client, turn = play_until(clients, lambda m: m["type"] == "turn" and m["kind"] == kind)
        if left:
            client.answer(turn)
    return client, turn


def replay(commands, match):
    return commands.run(f"replay {match} --plain --data-dir server")


@pytest.mark.parametrize(
    ("rules", "people", "kind", "count"),
    [
        pytest.param("--rule jokers=4", "Ana Inès", "play", 5, id="mid-trick"),
        pytest.param("--preset lycee", "Ana Inès Cy Di", "give", 2, id="between-two-gifts"),
    ],
)
def test_serve_resumes_a_match_where_it_was(release, head, rules, people, kind, count):
    old = release.serve(
        f"{rules} --seats 4 --rounds 3 --bots normal --no-hints --seed 1 --password pw"
    )
    before = [old.greet(name, password="pw") for name in people.split()]
    for client in before:
        client.join(table="cave")
    before[0].send("start")
    actor, turn = play_to_turn(before, 2, kind, count)
    states = [client.sync() for client in before]
    assert all(player["role"] for player in states[0]["players"])
    old.kill()

    new = head.serve()
    assert new.connect().hello("Eve", password="guess")["code"] == "bad_password"
    new.greet("Eve", password="pw")
    after = [new.greet("Whoever", token=client.token) for client in before]
    for was, now, state in zip(before, after, states, strict=True):
        welcome = was.welcome | {"table": "cave"}
        assert without_additions(now.welcome, welcome) == welcome
        assert without_additions(now.sync(), state) == state
        turns = [turn] if was is actor else []
        assert without_additions(now.all("turn"), turns) == turns

    after[before.index(actor)].answer(turn)
    assert sum(play_match(after)) == 3 * (3 + 2 + 1)
    ids = [turn["id"] for client in before + after for turn in client.all("turn")]
    assert len(ids) == len(set(ids)) + 1  # only the pending turn came twice
    new.kill()

    names = names_at(states[0])
    whole_match = played_in(before[0].heard + after[0].heard, names)
    assert_in_order(whole_match, told_in(replay(head, "lan-1.1"), names))


def test_replay_lists_and_tells_finished_and_unfinished_matches(release, head):
    server = release.serve("--preset lycee --seats 4 --rounds 2 --start-at 2 --seed 2")
    finished = server.seat("Ana Inès")
    play_match(finished)
    unfinished = server.seat("Cy Di", table="cave")
    play_to_turn(unfinished, 2, "play", 3)
    names = {name for table in (finished, unfinished) for name in names_at(table[0].sync())}
    server.kill()

    # The release goes first, as HEAD may convert the file.
    listing = "replay --plain --data-dir server"
    matches = re.findall(r"(?m)^lan-\S+", release.run(listing))
    assert len(matches) == 2
    moves = {match: moves_in(replay(release, match), names) for match in matches}
    assert set(matches) <= set(re.findall(r"[\w-]+\.\d+", head.run(listing)))
    for match in matches:
        assert_in_order(moves[match], told_in(replay(head, match), names))


def test_solo_resumes_a_match(release, head):
    old = release.start(f"solo {HOME_TABLE} --seed 1")
    hand = play_into_round_two(old)
    old.kill()

    new = head.start("solo --plain")
    new.type("yes")
    assert play_on_to_round_three(new) == hand


def test_host_resumes_a_match_and_its_guest_returns(release, head, stack):
    old = release.start(f"host {LOOPBACK} {HOME_TABLE} --start-at 2 --seed 1")
    before = stack.enter_context(closing(RawClient(port_of(old))))
    before.hello("Inès")
    before.join()
    with answering(before):
        hand = play_into_round_two(old)
    old.kill()

    new = head.start(f"host {LOOPBACK} --plain")
    new.type("yes")
    after = stack.enter_context(closing(RawClient(port_of(new))))
    assert after.hello("Inès", token=before.token)["table"] == "salon"
    assert after.expect("state")["seat"] == before.seat
    with answering(after):
        assert play_on_to_round_three(new) == hand
