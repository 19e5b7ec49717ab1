"""People arrive, leave, sit out and are let in; their points follow them."""

import pytest

from president.protocol import limits
from president.rules import PRESETS, Rules
from president.server.saved_matches import read_whole
from president.sheet import MAX_ROWS, Sheet
from tests.support.stage import Guest, Stage


def evening(names="Ana Ben Cléo Dan", **settings):
    stage = Stage(**{"door": "next-deal"} | settings)
    return stage, stage.start(names, version=2)


def rows(guest):
    guest.say("sync")
    return {row["name"]: row for row in guest.evening["sheet"]["rows"]}


def test_latecomers_watch_then_take_a_bots_seat_then_a_new_one():
    stage, guests = evening("Ana Ben Cléo")
    eve, fred = stage.seat("Eve Fred", version=2)
    assert guests[0].waiting == {"Eve": "next_deal", "Fred": "next_deal"}
    assert (eve.state["seat"], eve.state["hand"], eve.state["history"][0]["hand"]) == (None, [], [])
    stage.play_to_next_deal(guests)
    assert eve.names == ["Ana", "Ben", "Cléo", "Eve", "Fred"] and not eve.waiting
    assert len(fred.last("dealt")["hand"]) in (10, 11)
    assert [p["score"] for p in eve.state["players"]][3:] == [0, 0]
    assert rows(eve)["Bot Hugo"]["rounds"] == 1


@pytest.mark.parametrize(
    ("names", "roles"),
    [
        ("DCBAE", "pigeon vice_pigeon vice_president president neutral"),
        ("ABCE", "president vice_president pigeon vice_pigeon"),
        ("BCD", "president neutral pigeon"),
        ("XYZ", "None None None"),
    ],
)
def test_newcomers_rank_in_the_middle_of_those_who_stay(names, roles):
    lineup = Sheet().after("ABCD").lineup(Rules(), list(names))
    assert " ".join(map(str, lineup.roles)) == roles


def test_the_second_deck_comes_with_the_ninth_player_and_goes_with_them():
    stage, guests = evening("A B C D E F G H")
    guests += stage.seat("I J K L", version=2)
    assert stage.greet("M", versions=[2]).refusal("join") == "table_full"
    stage.play_to_next_deal(guests)
    assert guests[0].last("dealt")["counts"] == [9] * 12
    for _ in range(4):
        guests.pop().say("leave")
    stage.play_to_next_deal(guests)
    assert sum(guests[0].last("dealt")["counts"]) == 54 and len(guests[0].names) == 8


def test_only_the_servers_own_number_of_seats_caps_a_table():
    stage, _ = evening("Ana Ben Cléo", seats=3)
    assert stage.greet("Dan", versions=[2]).refusal("join") == "table_full"
    stage = Stage()
    ana, *_ = stage.seat("Ana Ben Cléo", version=2)
    ana.say("configure", seats=3)
    assert len(stage.seat("Dan", version=2)[0].names) == 4


def test_a_leaver_keeps_their_row_and_their_last_round_and_gets_them_back():
    stage, guests = evening("Ana Ben Cléo Dan Eve")
    stage.play_to_next_deal(guests)
    ben = guests.pop(1)
    ben.say("leave")
    ben.drop()
    assert (guests[0].names[1], guests[0].statuses[1]) == ("Ben", "left")
    stage.play_to_next_deal(guests)
    assert guests[0].names == ["Ana", "Cléo", "Dan", "Eve"] and guests[1].state["seat"] == 1
    before = rows(guests[0])["Ben"]
    assert before["rounds"] == 2 and before["stand_in_moves"]
    guests += stage.seat("ben", version=2)
    stage.play_to_next_deal(guests)
    assert guests[0].state["players"][4] | {"role": 0, "cards": 0} == {
        **{"name": "Ben", "score": before["points"], "status": "present"},
        **{"role": 0, "cards": 0},
    }


def test_bots_fill_the_table_only_up_to_its_set_size():
    stage, guests = evening()
    guests.pop().say("leave")
    stage.play_to_next_deal(guests)
    assert guests[0].names == ["Ana", "Ben", "Cléo", "Bot Hugo"]
    assert guests[0].state["players"][3]["score"] == 0


def test_sitting_out_keeps_the_points_the_title_and_the_token():
    stage, (ana, *others) = evening("Ana Ben Cléo Dan Eve")
    ana.say("sit_out")
    stage.play_to_next_deal([ana, *others])
    assert ana.state["seat"] is None and ana.last("dealt")["hand"] == []
    assert ana.evening["owner"] == "Ana" and ana.waiting == {"Ana": "sitting_out"}
    stage.restart()
    for guest in (ana, *others):
        assert guest.come_back()[0]["table"] == "salon"
    ana.say("join")
    stage.play_to_next_deal(others)
    assert ana.state["seat"] == 4 and rows(ana)["Ana"]["rounds"] == 1


def test_the_last_player_cannot_sit_out():
    _, (ana,) = evening("Ana")
    assert ana.refusal("sit_out") == "wrong_phase"


def test_the_evenings_total_survives_rematches_and_a_late_friend_plays_the_next():
    stage, guests = evening(rounds=1)
    stage.finish(guests)
    first = rows(guests[0])
    guests += stage.seat("Eve", version=2)
    guests[0].say("configure", rounds=2)
    guests[0].say("start")
    stage.finish(guests)
    second = rows(guests[0])
    assert {name: second[name]["earlier"] for name in first} == {
        n: r["points"] for n, r in first.items()
    }
    assert sum(row["points"] for row in second.values()) == 20
    assert sum(row["president"] for row in second.values()) == 2 == second["Eve"]["rounds"]


def test_a_version_1_client_keeps_the_seats_and_whoever_waits_is_told_why():
    stage, guests = evening("Ana Ben Cléo", rounds=3)
    (old,) = stage.seat("Old")
    assert (old.state["seat"], old.state["hand"]) == (3, []) and old.all("chat")
    (eve,) = stage.seat("Eve", version=2)
    assert eve.waiting["Eve"] == "old_client" and eve.evening["old_clients"] == ["Old"]
    assert guests[0].say("configure", rules={"revolution": True})[0]["reason"] == "old_client"
    stage.play_to_next_deal(guests)
    assert old.last("dealt")["hand"] and eve.state["seat"] is None
    guests.pop(1).say("leave")
    stage.finish([*guests, old, eve])
    assert {(s["seat"], len(s["players"])) for s in old.all("state")} == {(3, 4)}
    assert eve.state["seat"] == 1 and not any("evening" in s for s in old.all("state"))


def test_at_an_open_door_a_successor_inherits_no_points_and_no_moves():
    stage = Stage(seats=3, rounds=3)
    guests = stage.start("Ana Ben Cléo")
    stage.play_to_next_deal(guests)
    leader = max(guests, key=lambda g: g.last("round_over")["scores"][g.state["seat"]])
    stage.play_to_turn_of(leader, guests)
    leader.play()
    leader.say("leave")
    guests.remove(leader)
    (dan,) = stage.seat("Dan")
    seat = dan.state["seat"]
    assert dan.state["hand"] and dan.state["players"][seat]["score"] == 0
    stage.finish([dan, *guests])
    checkpoint, rounds = read_whole(stage.db, 1)
    assert checkpoint.sheet.row(leader.name).points == 2
    assert dan.last("match_over")["scores"][seat] == checkpoint.sheet.row("Dan").points
    movers = [
        rounds[1].name_at(n, seat) for n, move in enumerate(rounds[1].moves) if move[0] == seat
    ]
    assert movers[0] == leader.name and set(movers[1:]) == {"Dan"}


@pytest.mark.parametrize("version", [1, 2])
def test_a_name_alone_shows_no_hand_before_the_next_deal(version):
    stage, (_, ben, *_) = evening()
    ben.say("leave")
    ben.drop()
    (other,) = stage.seat("Ben", version=version)
    assert other.state["hand"] == other.state["history"][0]["hand"] == []


def test_a_closed_door_needs_the_owners_say():
    stage, (ana, ben) = evening("Ana Ben", door="closed")
    assert stage.greet("Old").say("join")[0]["reason"] == "door"
    eve, fred = stage.seat("Eve Fred", version=2)
    assert ana.waiting == {"Eve": "door", "Fred": "door"}
    assert ben.refusal("admit", name="Eve") == "not_owner"
    ana.say("admit", name="Eve")
    stage.play_to_next_deal([ana, ben])
    assert eve.last("dealt")["hand"] and not fred.last("dealt")["hand"]
    ana.say("configure", door="next-deal")
    assert ana.waiting == {"Fred": "next_deal"}


@pytest.mark.parametrize(("name", "address"), [("Ben", "10.0.0.9"), ("Not Ben", "10.0.0.2")])
def test_a_removed_player_must_be_let_back_in(name, address):
    stage, (ana, *_) = evening(door="open")
    ana.say("remove", name="Ben")
    again = Guest(stage, address)
    again.hello(name, versions=[2])
    again.say("join")
    assert ana.waiting == {name: "door"} and again.refusal("chat", text="boo") == "not_owner"
    ana.say("admit", name=name)
    assert again.state["hand"]


@pytest.mark.parametrize("door", ["open", "next-deal", "closed"])
def test_leaving_and_coming_back_gains_no_time_and_no_other_seat(door):
    stage, (ana, ben) = evening("Ana Ben", door=door)
    stage.play_to_turn_of(ben, [ana])
    for _ in range(5):
        stage.wait(11)
        ben.say("leave")
        ben.say("join")
    assert (ben.state["seat"], ben.turn["seconds"]) == (1, 5)
    stage.wait(5)
    assert ben.last("notice")["code"] == "late"


@pytest.mark.parametrize(("new_names", "allowed"), [(False, 1), (True, limits.NAMES_OF_AN_ADDRESS)])
def test_connecting_again_does_not_lift_the_limit_on_chat(new_names, allowed):
    stage, (ana, *_) = evening()
    for number in range(20):
        (troll,) = stage.seat(f"Troll{number * new_names}", watch=True)
        for _ in range(10):
            troll.say("chat", text="spam")
        troll.drop()
    assert len(ana.all("chat")) == allowed * limits.CHAT_BURST


def test_the_owner_changes_the_clock_at_once_and_the_rules_from_the_next_round():
    stage, (ana, ben) = evening("Ana Ben")
    stage.play_to_turn_of(ben, [ana])
    ana.say("configure", turn_time=10, pace=0.5, bots="normal", rules={"jokers": 0})
    assert (ben.state["acting"]["seconds"], ben.state["bots"]) == (10, "normal")
    assert (ben.state["rules"]["jokers"], ben.evening["next_rules"]["jokers"]) == (2, 0)
    stage.play_to_next_deal([ana, ben])
    assert sum(ben.last("dealt")["counts"]) == 52 and ben.state["rules"]["jokers"] == 0
    assert ana.say("configure", rounds=1)[0]["reason"] == "rounds"


def test_at_a_fixed_table_the_first_to_sit_has_no_more_power_than_the_others():
    stage = Stage(fixed=True, start_at=3, rounds=2, rules=PRESETS["english"])
    ana, ben = stage.seat("Ana Ben")
    assert ana.say("start")[0]["reason"] == ana.say("configure", rounds=1)[0]["reason"] == "fixed"
    (cleo,) = stage.seat("Cléo")
    assert ana.refusal("stop") == ana.refusal("remove", name="Ben") == "not_owner"
    stage.finish([ana, ben, cleo])
    assert ana.say("start")[-1]["type"] != "error" and ben.last("dealt")["round"] == 1


def test_the_sheet_has_a_limit():
    sheet = Sheet()
    for number in range(MAX_ROWS):
        sheet = sheet.after(["Ana", f"second {number}", f"last {number}"])
    assert len(sheet.rows) == MAX_ROWS and sheet.row("Ana").points == 2 * MAX_ROWS
