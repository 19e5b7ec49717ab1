"""People arrive, leave, sit out and are let in; their points follow them."""

import pytest

from president.protocol import limits
from president.rules import PRESETS, Rules
from president.scores.sheet import MAX_ROWS, Sheet
from president.server.journal.reading import read_whole
from tests.support.stage import Guest, Stage


def evening(names="Ana Ben Cléo Dan", **settings):
    stage = Stage(**settings)
    return stage, stage.start(names)


def rows(guest):
    guest.say("sync")
    return {row["name"]: row for row in guest.evening["sheet"]["rows"]}


def test_latecomers_watch_then_take_a_bots_seat_then_a_new_one():
    stage, guests = evening("Ana Ben Cléo")
    eve, fred = stage.seat("Eve Fred")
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
    guests += stage.seat("I J K L")
    assert stage.greet("M").refusal("join") == "table_full"
    stage.play_to_next_deal(guests)
    assert guests[0].last("dealt")["counts"] == [9] * 12
    for _ in range(4):
        guests.pop().say("leave")
    stage.play_to_next_deal(guests)
    assert sum(guests[0].last("dealt")["counts"]) == 54 and len(guests[0].names) == 8


def test_only_the_servers_own_number_of_seats_caps_a_table():
    stage, _ = evening("Ana Ben Cléo", seats=3)
    assert stage.greet("Dan").refusal("join") == "table_full"
    stage = Stage()
    ana, *_ = stage.seat("Ana Ben Cléo")
    ana.say("configure", seats=3)
    assert len(stage.seat("Dan")[0].names) == 4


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
    guests += stage.seat("ben")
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
    guests += stage.seat("Eve")
    guests[0].say("configure", rounds=2)
    guests[0].say("start")
    stage.finish(guests)
    second = rows(guests[0])
    assert {name: second[name]["earlier"] for name in first} == {
        n: r["points"] for n, r in first.items()
    }
    assert sum(row["points"] for row in second.values()) == 20
    assert sum(row["president"] for row in second.values()) == 2 == second["Eve"]["rounds"]


@pytest.mark.parametrize("versions", [[1], [2], [1, 2], [0, 1, 7]])
def test_a_program_holds_neither_the_seats_nor_the_rules_whatever_its_version(versions):
    stage, guests = evening("Ana Ben Cléo")
    program = stage.greet("Program", versions=versions, bot=True)
    assert program.heard[0]["version"] == (2 if 2 in versions else 1)
    guests[0].say("configure", rules={"revolution": True})
    assert program.say("join")[0]["seat"] is None
    guests += [program, *stage.seat("Eve")]
    stage.play_to_next_deal(guests)
    assert (program.state["seat"], len(program.names)) == (3, 5)
    assert program.state["rules"]["revolution"] and program.state["history"] == []
    assert "president" not in [player["role"] for player in program.state["players"][3:]]
    guests.pop(0).say("leave")
    stage.play_to_next_deal(guests)
    assert (program.state["seat"], len(program.last("dealt")["counts"])) == (2, 4)


def test_a_deal_that_changes_nothing_comes_with_no_state():
    stage, guests = evening()
    told = len(guests[0].all("state"))
    stage.play_to_next_deal(guests)
    assert len(guests[0].all("state")) == told


def test_by_default_those_who_join_in_mid_round_see_no_hand():
    stage = Stage(fixed=True, start_at=1)
    stage.seat("Ana")
    for name in ("One", "Two", "Three"):
        (state,) = stage.greet(name, versions=[1], bot=True).say("join")
        assert state["hand"] == state["history"][0]["hand"] == []


def test_at_an_open_door_a_successor_inherits_no_points_and_no_moves():
    stage = Stage(seats=3, rounds=3, door="open")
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
    setup, rounds = read_whole(stage.db, 1)
    checkpoint = setup.company
    assert checkpoint.sheet.row(leader.name).points == 2
    assert dan.last("match_over")["scores"][seat] == checkpoint.sheet.row("Dan").points
    movers = [
        rounds[1].name_at(n, seat) for n, move in enumerate(rounds[1].moves) if move[0] == seat
    ]
    assert movers[0] == leader.name and set(movers[1:]) == {"Dan"}


def test_a_name_alone_shows_no_hand_before_the_next_deal():
    stage, (_, ben, *_) = evening()
    ben.say("leave")
    ben.drop()
    (other,) = stage.seat("Ben")
    assert other.state["hand"] == other.state["history"][0]["hand"] == []


def test_a_closed_door_needs_the_owners_say():
    stage, (ana, ben) = evening("Ana Ben", door="closed")
    eve, fred = stage.seat("Eve Fred")
    assert ana.waiting == {"Eve": "door", "Fred": "door"}
    assert ben.refusal("admit", name="Eve") == "not_owner"
    ana.say("admit", name="Eve")
    stage.play_to_next_deal([ana, ben])
    assert eve.last("dealt")["hand"] and not fred.last("dealt")["hand"]
    ana.say("configure", door="next-deal")
    assert ana.waiting == {"Fred": "next_deal"}


@pytest.mark.parametrize(("name", "address"), [("Ben", "10.0.0.9"), ("Not Ben", "10.0.0.2")])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_removed_player_must_be_let_back_in(name, address, restarts):
    stage, (ana, *_) = evening(door="open")
    ana.say("remove", name="Ben")
    if restarts:
        stage.restart()
        ana.come_back()
    again = Guest(stage, address)
    again.hello(name)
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


def test_what_is_set_up_after_a_match_outlasts_a_restart():
    stage, (ana, ben) = evening("Ana Ben", rounds=1)
    stage.finish([ana, ben])
    ana.say("configure", rounds=5)
    ana.say("remove", name="Ben")
    before = ana.state
    stage.restart()
    assert ana.come_back()[1] == before and before["evening"]["sheet"]["rows"]
    assert stage.seat("Ben")[0].waiting == {"Ben": "door"}


def test_a_leaver_takes_their_own_cards_back_after_a_restart():
    stage, (ana, ben) = evening("Ana Ben", door="closed")
    hand = ben.last("dealt")["hand"]
    ben.say("leave")
    stage.restart()
    ana.come_back()
    ben.come_back()
    assert ben.say("join")[0]["hand"] == hand


def test_a_refused_admission_leaves_the_absent_player_and_the_watcher_as_they_were():
    stage, (ana, ben, cleo) = evening("Ana Ben Cléo", seats=3)
    cleo.say("sit_out")
    (dan,) = stage.seat("Dan")
    stage.play_to_next_deal([ana, ben, cleo])
    cleo.drop()
    (watcher,) = stage.seat("Wes", watch=True)
    assert ana.refusal("admit", name="Wes", in_place_of="Cléo") == "table_full"
    assert watcher.say("sync")[0]["evening"]["you"] == "Wes"
    assert cleo.come_back()[0]["table"] == "salon"
    cleo.drop()
    dan.say("leave")
    ana.say("admit", name="Wes", in_place_of="Cléo")
    assert watcher.evening["you"] == "Cléo" and watcher.waiting == {"Cléo": "next_deal"}


def test_the_last_round_is_called_for_one_match_only():
    stage, (ana, ben) = evening("Ana Ben")
    stage.play_to_next_deal([ana, ben])
    ana.say("stop", after_round=True)
    assert (ben.state["phase"], ben.state["rounds"]) == ("playing", 2)
    stage.finish([ana, ben])
    assert len(ben.all("dealt")) == len(ben.all("round_over")) == 2
    ana.say("start")
    assert ben.state["rounds"] is None
    stage.play_until([ana, ben], lambda: len(ben.all("round_over")) == 3)
    ana.say("stop", after_round=True)
    stage.wait(60)
    assert ben.state["phase"] == "over" and len(ben.all("dealt")) == 3


def test_a_stand_ins_rounds_are_told_to_latecomers_through_a_restart():
    stage, guests = evening("Ana Ben Inès Dan")
    stage.play_to_next_deal(guests)
    ines = guests.pop(2)
    ines.say("leave")
    ines.drop()
    stage.play_to_next_deal(guests)
    stage.restart()
    (again,) = stage.seat("ines")
    assert again.evening["you"] == "Inès" and again.evening["stood_in"] == [[], ["Inès"]]
    assert (rows(again)["Inès"]["stand_in_rounds"], rows(again)["Ben"]["stand_in_rounds"]) == (1, 0)
    assert stage.seat("Ines")[0].evening["you"] == "Ines", "a namesake beside her is someone else"
