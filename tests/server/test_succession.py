"""What a checkpoint gives its holder, what it does not, and which of two tables goes on."""

import pytest

from president.client.tickets import Claim, Ticket
from president.protocol.checkpoint import HostChange, MatchIdentity
from president.protocol.messages import Whereabouts
from president.protocol.succession import goes_on_rather_than, key_of, proof, token_at
from president.protocol.wire import server_message
from tests.server.simulation import CARD_ON_THE_WIRE
from tests.support.raw import frame
from tests.support.stage import Guest, Stage


def evening():
    stage = Stage(seed=987654321)
    guests = [stage.greet(name, can_host=True) for name in ("Ana", "Ben", "Cléo")]
    guests += [stage.greet("Old"), stage.greet("Program", can_host=True, bot=True)]
    for guest in guests:
        guest.say("join")
    guests[0].say("start")
    stage.play_to_next_deal(guests)
    return stage, guests


def taken_over_by(guest):
    stage = Stage()
    stage.lobby.take_over(server_message(guest.last("checkpoint")), planned=False, at_once=True)
    return stage


def test_a_checkpoint_has_no_card_no_seed_and_no_way_into_the_old_table():
    stage, guests = evening()
    assert [bool(guest.all("checkpoint")) for guest in guests] == [True] * 3 + [False] * 2
    for copy in guests[1].all("checkpoint"):
        assert not CARD_ON_THE_WIRE.search(frame(copy)) and "987654321" not in repr(copy)
        assert not any(g.token in repr(copy) or key_of(g.token) in repr(copy) for g in guests)
    for place in copy["checkpoint"]["seats"]:
        assert Guest(stage).hello(token=place["member"]["key"])[0]["code"] == "unknown_token"


def test_a_token_for_one_new_host_is_good_nowhere_else():
    stage, (ana, ben, cleo, *_) = evening()
    at_bens, at_cleos = taken_over_by(ben), taken_over_by(cleo)
    token = token_at(key_of(ana.token), "Ben")
    assert Guest(at_bens).hello(token=token)[0]["table"] == "salon"
    for elsewhere in (stage, at_cleos):
        assert Guest(elsewhere).hello(token=token)[0]["code"] == "unknown_token"


def test_only_a_host_who_had_a_checkpoint_can_prove_itself():
    _, (ana, ben, *_) = evening()
    match = ben.evening["match"]["id"]
    ticket = Ticket(server="", address="", name="", token="", claims=(Claim((), ana.token),))

    def is_believed(stage):
        found = stage.lobby.whereabouts(match, "Ana", "nonce")
        return found.proof == proof(
            key_of(ticket.token_for(found.match.hosts)), "nonce", found.match.hosts
        )

    assert is_believed(taken_over_by(ben))
    copy = ben.last("checkpoint")
    copy["holder"] = "Cléo"  # Ben passes himself off as another
    assert not is_believed(taken_over_by(ben))


def test_those_who_cannot_follow_are_stood_in_for_and_pin_no_seat():
    _, (ana, ben, *_) = evening()
    stage = taken_over_by(ben)
    host, guest = Guest(stage, address=None), Guest(stage)
    host.hello(token=stage.lobby.local_token(0), can_host=True)
    assert host.state["phase"] == "paused"
    guest.hello(token=token_at(key_of(ana.token), "Ben"), can_host=True)
    stage.wait(16)
    assert host.statuses == ["present", "present", "covered", "covered", "covered"]
    assert not host.evening["old_clients"]
    for name in ("Old", "Program", "Cléo"):
        assert host.say("hand_over", name=name)[0]["reason"] == "cannot_host"
    assert guest.say("hand_over", name="Ben")[0]["reason"] == "not_host"
    assert guest.refusal("moved", name="Ana", address="10.0.0.66", port=1) == "not_owner"


def table(hosts, people, round=3):
    changes = tuple(HostChange(name, 1, at) for name, at in hosts)
    return Whereabouts("salon", MatchIdentity("id", 1, 0, changes), round, people)


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        (table([], 2), table([("Ben", 3)], 1, round=9)),
        (table([], 1), table([("Ben", 3)], 1)),
        (table([("Ben", 3)], 2), table([], 1)),
        (table([("Ben", 3)], 1, round=4), table([], 1)),
        (table([("Ben", 3)], 1), table([("Cléo", 2)], 3, round=2)),
        (table([("Ben", 3)], 2), table([("Cléo", 3)], 1)),
        (table([("Cléo", 3)], 1), table([("Ben", 3)], 1)),
    ],
)
def test_both_hosts_agree_on_which_table_goes_on(winner, loser):
    assert goes_on_rather_than(winner, loser) and not goes_on_rather_than(loser, winner)


def test_the_rounds_at_the_old_host_are_still_on_the_sheet_after_a_restart():
    _, (ana, ben, *_) = evening()
    at_bens, token = taken_over_by(ben), token_at(key_of(ana.token), "Ben")
    at_bens.flush()
    at_bens.restart()
    back = Guest(at_bens)
    back.hello(token=token)
    assert back.evening["rankings"] == ben.last("checkpoint")["rankings"] != []
