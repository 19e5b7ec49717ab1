"""What a checkpoint gives its holder, what it does not, and which of two tables goes on."""

import pytest
from msgspec import structs

from president.client.seats.known_table import KnownTable, ProbeAnswer
from president.client.seats.tickets import Claim, Ticket
from president.protocol import messages as m
from president.protocol.address import Address
from president.protocol.limits import SHEET_ROUNDS
from president.protocol.round_marks import History, RoundMark, contains, hosts_since
from president.protocol.succession import key_after, key_of, token_after, token_at, yields_to
from president.protocol.wire import server_message
from president.scores.identity import HostChange, MatchIdentity
from president.server.table.turn_clock import AFTER_ROUND
from tests.support.stage import Guest, Stage
from tests.support.table.referee import cards_in


def evening():
    stage = Stage(seed=987654321)
    guests = [Guest(stage, address=None), Guest(stage), Guest(stage)]
    for guest, name in zip(guests, ("Ana", "Ben", "Cléo"), strict=True):
        guest.hello(name, can_host=True)
    guests += [stage.greet("Script"), stage.greet("Program", can_host=True, bot=True)]
    for guest in guests:
        guest.say("join")
    guests[0].say("start")
    stage.play_to_next_deal(guests)
    return stage, guests


def taken_over_by(guest, **how):
    stage = Stage()
    stage.lobby.take_over(server_message(guest.last("checkpoint")), **how or {"at_once": True})
    stage.flush()
    return stage


def follow(guest, stage, new_host, **hello):
    there = Guest(stage, address=None if guest.name == new_host else "10.0.0.2")
    there.hello(guest.name, token=token_at(key_of(guest.token), new_host), **hello)
    return there


def test_a_checkpoint_has_no_card_no_seed_and_no_way_into_the_old_table():
    stage, guests = evening()
    guests.pop(2).say("leave")
    guests[0].say("remove", name=guests.pop(2).name)
    keys = [key_of(guest.token) for guest in guests] + [*stage.table.company.leavers]
    keys += [removal.key for removal in stage.table.company.removals]
    for copy in guests[1].all("checkpoint"):
        assert not cards_in(copy) and "987654321" not in repr(copy)
        assert not any(secret in repr(copy) for secret in (*keys, *(g.token for g in guests)))
    for place in copy["checkpoint"]["places"]:
        if place["member"]:
            assert Guest(stage).hello(token=place["member"]["key"])[0]["code"] == "unknown_token"


def test_a_program_gets_only_what_it_takes_to_follow():
    _, (*_, script, program) = evening()
    copy = program.last("checkpoint")
    assert not script.all("checkpoint") and copy["checkpoint"]["rankings"]
    assert {place["member"]["key"] for place in copy["checkpoint"]["places"]} == {""}
    assert copy["checkpoint"]["secret"] == copy["password_hash"] == copy["salt"] == ""


def test_a_round_is_in_the_checkpoint_before_anyone_is_told_that_it_is_over():
    _, (_, ben, *_) = evening()
    told = [message["type"] for message in ben.heard].index("round_over")
    before = [message for message in ben.heard[:told] if message["type"] == "checkpoint"]
    assert before[-1]["checkpoint"]["sheet"]["round"] == 1


def test_a_token_for_one_new_host_is_good_nowhere_else():
    stage, (ana, ben, cleo, *_) = evening()
    at_bens, at_cleos = taken_over_by(ben), taken_over_by(cleo)
    token = token_at(key_of(ana.token), "Ben")
    assert Guest(at_bens).hello(token=token)[0]["table"] == "salon"
    for elsewhere in (stage, at_cleos):
        assert Guest(elsewhere).hello(token=token)[0]["code"] == "unknown_token"


def test_only_a_host_who_had_a_checkpoint_can_prove_itself_and_only_with_its_own_key():
    _, (ana, ben, *_) = evening()
    ticket = Ticket(
        server="",
        address="10.0.0.1",
        name="Ana",
        token=ana.token,
        seated_as="Ana",
        evening=ben.evening["match"]["id"],
        claims=(Claim.at((), ana.token),),
    )

    def is_believed(stage, shown_key="Ben's key"):
        stage.lobby.fingerprint = "Ben's key"
        probe = KnownTable(ticket).probe()
        info = stage.lobby.describe(False, probe)
        return bool(
            KnownTable(ticket).proved_token(
                ProbeAnswer(Address("10.0.0.2"), shown_key, info, probe.nonce)
            )
        )

    assert is_believed(taken_over_by(ben))
    assert not is_believed(taken_over_by(ben), shown_key="the key of a machine in between")
    ben.last("checkpoint")["holder"] = "Cléo"  # Ben passes himself off as another
    assert not is_believed(taken_over_by(ben))


def test_the_table_goes_on_once_one_player_has_followed_and_bots_stand_in_for_the_rest():
    _, (_, ben, cleo, *_) = evening()
    stage = taken_over_by(ben)
    host = follow(ben, stage, "Ben", can_host=True)
    assert host.evening["paused"]["why"] == "following"
    guest = follow(cleo, stage, "Ben", can_host=True)
    assert host.last("dealt")["round"] == 2
    stage.wait(16)
    assert host.statuses == ["covered", "present", "present", "covered", "covered"]
    for name in ("Script", "Program", "Ana"):
        assert host.say("hand_over", name=name)[0]["reason"] == "cannot_host"
    assert guest.say("hand_over", name="Ben")[0]["reason"] == "not_host"
    assert guest.refusal("moved", name="Ana", address="10.0.0.66", port=1) == "not_owner"


def test_a_removal_and_a_pause_go_to_the_new_host_and_a_fixed_table_does_not_stay_so():
    stage, (ana, ben, cleo, *_) = evening()
    ana.say("remove", name="Script")
    stage.table.company.settings = structs.replace(stage.table.company.settings, fixed=True)
    stage.table.company.paused_by = "Cléo"
    cleo.come_back()
    stage = taken_over_by(ben)
    host = follow(ben, stage, "Ben")
    follow(cleo, stage, "Ben")
    assert host.evening["paused"] == {"why": "asked", "by": "Cléo"}
    (script,) = stage.seat("Script")
    assert script.waiting["Script"] == "door" and script.refusal("chat", text="hi") == "not_owner"
    assert host.say("stop")[0]["type"] == "match_over"


def test_no_card_is_taken_once_a_handover_is_due_and_the_turn_comes_again_if_it_is_called_off():
    stage, guests = evening()
    ana, ben, cleo, *_ = guests
    turn = stage.play_to_turn_of(cleo, guests)
    ana.say("hand_over", name="Ben", now=True)
    ben.say("will_host", agrees=True)
    assert cleo.refusal("play", id=turn["id"], cards=turn["legal"][0]) == "stale_turn"
    assert ana.say("stop")[0]["reason"] == "moving"
    ana.say("hand_over")
    assert cleo.heard[-1]["id"] == turn["id"] and cleo.play()[0]["type"] == "played"


def test_a_handover_after_the_round_shows_its_result_and_then_waits_for_everyone():
    stage, guests = evening()
    ana, ben, cleo, script, _ = guests
    ana.say("hand_over", name="Ben")
    ben.say("will_host", agrees=True)
    stage.play_until(guests, lambda: len(ana.all("round_over")) == 2)
    stage.wait(AFTER_ROUND - 1)
    assert ben.evening["handing_over"]["stage"] == "agreed"
    stage.wait(1)
    assert ben.evening["handing_over"]["stage"] == "due" and len(ben.all("dealt")) == 2
    stage = taken_over_by(ben, planned=True, at_once=True)
    host = follow(ben, stage, "Ben")
    follow(cleo, stage, "Ben")
    stage.wait(300)
    assert host.evening["paused"]["why"] == "gathering" and not host.all("dealt")
    assert follow(script, stage, "Ben").last("dealt")["round"] == 3


def history(digests, hosts=(), first=1):
    """A letter is a round, a full stop is a match's end, and a space is the start of a rematch."""
    changes = tuple(HostChange(name, 1, at) for name, at in hosts)
    matches = [match.rstrip(".") for match in digests.split(" ")]
    marks = tuple(
        RoundMark(number, n, digest)
        for number, match in enumerate(matches, 1)
        for n, digest in enumerate(match, first)
    )
    identity = MatchIdentity("id", len(matches), 0, changes)
    return History(identity, marks, is_cut=first > 1, is_over=digests.endswith("."))


def table(digests, people, hosts=()):
    played = history(digests, hosts)
    return m.Whereabouts("salon", played.match, len(digests), people, played)


@pytest.mark.parametrize(
    ("stays", "yields"),
    [
        (table("abcd", 1, [("Ben", 2)]), table("ab", 5)),
        (table("abc", 0), table("ab", 3, [("Ben", 2)])),
        (table("ab", 2, [("Ben", 2)]), table("ab", 1)),
        (table("ab", 1), table("ab", 1, [("Ben", 2)])),
        (table("ab", 1, [("Cléo", 2)]), table("ab", 1, [("Ben", 2)])),
        (table("ab.", 2), table("ab", 1, [("Ben", 2)])),
        (table("abc.", 1, [("Ben", 2)]), table("ab", 2)),
        (table("ab. c", 1, [("Ben", 2)]), table("ab.", 2)),
        (table("abc", 1, [("Ben", 0)]), table(".", 2)),
    ],
)
def test_a_table_yields_only_to_one_that_has_all_its_rounds(stays, yields):
    assert yields_to(yields, stays) and not yields_to(stays, yields)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("abc", "abxyz"),
        ("ab.", "abcdef"),
        ("ab.", "abcdef."),
        ("ab. ", "abcdef"),
        ("ab. ", "abc. d"),
        ("ab.", "ab"),
    ],
)
def test_neither_table_yields_when_each_has_a_round_or_an_end_of_its_own(ours, theirs):
    one, other = table(ours, 1), table(theirs, 5, [("Ben", 2)])
    assert not yields_to(one, other) and not yields_to(other, one)


def test_a_server_that_does_not_tell_of_ends_is_judged_by_its_rounds():
    def untold(digests):
        return structs.replace(history(digests), is_over=None)

    assert contains(untold("ab"), history("ab.")) and not contains(untold("abc"), history("ab."))


@pytest.mark.parametrize(("taken_in_match", "has_our_result"), [(2, True), (1, False)])
def test_an_end_too_old_to_compare_counts_if_it_came_before_the_takeover(
    taken_in_match, has_our_result
):
    identity = MatchIdentity("id", 2, 0, (HostChange("Ben", taken_in_match, 2),))
    far_ahead = History(identity, (RoundMark(2, 500, "x"),), is_cut=True, is_over=False)
    assert contains(far_ahead, history("ab.")) == has_our_result


def test_a_rematch_keeps_the_place_of_whoever_is_away_and_deals_them_in_once_they_are_back():
    stage, (ana, ben, cleo, *rest) = evening()
    cleo.drop()
    ana.say("stop")
    ana.say("start")
    assert "Cléo" not in ana.names and ana.waiting == {"Cléo": "next_deal"}
    ana.say("pause")
    ana.say("resume")
    stage.wait(200)
    cleo.come_back()
    stage.play_to_next_deal([ana, ben, cleo, *rest])
    assert "Cléo" in ana.names and cleo.last("dealt")


def test_a_match_that_ended_elsewhere_is_put_aside_only_while_nobody_is_at_it():
    stage, (ana, *_) = evening()
    evening_id = ana.evening["match"]["id"]

    def is_there(ended):
        return bool(stage.lobby.describe(False, m.Probe(evening_id, ended=ended)).whereabouts)

    assert is_there(ended=1)
    stage.restart()
    assert is_there(ended=0) and not is_there(ended=1)
    assert stage.seat("Ben")[0].name == "Ben"
    back = Guest(stage)
    assert back.hello(token=ana.token)[0]["table"] == "salon 2"
    assert back.evening["sheet"]["round"] == 1


def test_the_hosts_token_takes_their_seat_from_no_other_computer():
    stage, (ana, *_) = evening()
    assert Guest(stage).hello(token=ana.token)[0]["code"] == "unknown_token"
    assert not ana.all("error") and ana.say("sync")[0]["type"] == "state"


def test_an_ssh_guests_key_follows_only_to_a_table_that_comes_from_theirs():
    ben, cleo, dan = (HostChange(name, 1, 2) for name in ("Ben", "Cléo", "Dan"))
    new_hosts = hosts_since((ben, cleo, dan), (ben,))
    assert key_after(key_of("token"), new_hosts) == key_of(token_after("token", (cleo, dan)))
    assert hosts_since((ben,), (cleo,)) == hosts_since((), (cleo,)) == ()


@pytest.mark.parametrize(("taken_after", "has_them_all"), [(3, True), (2, False)])
def test_rounds_too_old_to_compare_count_if_they_came_before_the_takeover(
    taken_after, has_them_all
):
    far_ahead = history("x" * SHEET_ROUNDS, [("Ben", taken_after)], first=500)
    assert contains(far_ahead, history("abc")) == has_them_all


def test_the_rounds_at_the_old_host_are_still_on_the_sheet_after_a_restart():
    _, (ana, ben, *_) = evening()
    at_bens = taken_over_by(ben)
    at_bens.restart()
    back = follow(ana, at_bens, "Ben")
    assert back.evening["rankings"] == ben.last("checkpoint")["rankings"] != []


def test_a_new_host_knows_which_rounds_a_stand_in_played():
    stage, guests = evening()
    guests.pop(2).say("leave")
    stage.play_to_next_deal(guests)
    (watcher,) = taken_over_by(guests[1]).seat("Eve", watch=True)
    rounds = {row["name"]: row["stand_in_rounds"] for row in watcher.evening["sheet"]["rows"]}
    assert (watcher.evening["stood_in"], rounds["Cléo"], rounds["Ben"]) == ([[], ["Cléo"]], 1, 0)
