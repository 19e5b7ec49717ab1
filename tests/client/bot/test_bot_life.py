"""A bot from match to match and from run to run, and programs at a table."""

import json
import re

from president.client.seats.tickets import HeldTicket
from tests.support.program_bots import cmd, program
from tests.support.scripts import LOWEST

DIARIST = """
    class Diarist:
        def on_match_start(self, event):
            print("start", event.seat, event.rules.decks, *event.names, event.rounds)
            self.seat = event.seat
        def on_event(self, event):
            print("heard", type(event).__name__, getattr(event, "round", ""))
        def on_match_over(self, event):
            print("end", event.scores[self.seat])
        def play(self, view):
            return view.legal[0]
"""


def told(output):
    return re.findall(r"(?m)^(?:start|end|heard Dealt).*", output)


def stand_in_moves(owner, seat, rounds):
    records = []
    for round in range(1, rounds + 1):
        owner.send("get_record", round=round)
        records.append(owner.expect("record")["record"])
    return sum(
        record["moves"][index][0] == seat for record in records for index in record["by_bot"]
    )


def test_a_killed_bot_gets_its_seat_back_and_counts_what_was_played_for_it(
    president, serve, connect, write_bot, tmp_path
):
    address = serve("--grace 0 --start-at 3 --rounds 3 --preset lycee").address
    owner = connect(address)
    owner.join("Owner")
    words = ("bot", write_bot(LOWEST, "mine.py"), address)
    first = president(*words)
    assert first.expect("Waiting") == "Waiting for the match to start.\n"
    twin = president(*words)
    assert twin.expect("sits").startswith("mine 2 sits")
    assert HeldTicket.latest_free(tmp_path / "data", 1) == []

    def play_until(round):
        while (message := owner.expect("turn", "dealt")).get("round") != round:
            if message["type"] == "turn":
                owner.send("play", id=message["id"], cards=message["legal"][0])

    play_until(2)
    first.kill()
    play_until(3)
    again = president(*words)
    assert (
        again.expect("sits") == f"mine sits at table salon of {address}, in the seat that it had.\n"
    )
    owner.play_out()
    assert f"Faults: {stand_in_moves(owner, 1, 3)} missed.\n" in again.finish()
    assert "Faults: none.\n" in twin.finish()
    assert list(tmp_path.glob("data/bots/seats/*")) == []


def test_a_seat_whose_match_has_ended_is_given_up_for_a_new_match(
    president, run_here, connect, shared_address, table, tmp_path
):
    owner = connect(shared_address)
    owner.join("Ender", table=table)
    words = ("lowest", shared_address, "--table", table, "--data-dir", str(tmp_path))
    killed = president("bot", *words)
    killed.expect("Waiting")
    killed.kill()
    for command in ("start", "stop", "leave"):
        owner.send(command)
    owner.expect("notice")
    output = run_here(*words, "--start")
    assert "had a seat has ended" in output
    assert "that it had" not in output and re.search(r"Match over: \D+ [1-9].*Faults: none", output)


def test_it_stays_for_rematches_and_hears_of_each_start_and_end(
    president, write_bot, connect, shared_address, table
):
    owner = connect(shared_address)
    owner.join("Again", table=table)
    bot = president(
        "bot", write_bot(DIARIST), shared_address, "--table", table, "--stay", "--name=Di"
    )
    bot.expect("Waiting")
    expected = []
    for _ in range(2):
        owner.send("start")
        names = [player["name"] for player in owner.expect("state")["players"]]
        while not all(names):
            names = [player["name"] for player in owner.expect("state")["players"]]
        points = owner.play_out()["scores"][1]
        expected += [f"start 1 1 {' '.join(names)} 2", "heard Dealt 1", "heard Dealt 2"]
        expected.append(f"end {points}")
        bot.expect("Match over")
    assert told(bot.output) == expected and "heard Match" not in bot.output
    owner.send("remove", name="Di")
    bot.finish(4)


def test_bots_that_wait_for_the_next_deal_hear_nothing_of_this_round(
    president, serve, connect, write_bot, tmp_path
):
    address = serve("--door next-deal").address
    owner = connect(address)
    owner.join("Owner")
    owner.send("start")
    turn = owner.expect("turn")
    write_bot(program("with open('heard', 'a') as log: log.write(line)"), "program.py")
    bots = [president("bot", bot, address) for bot in (write_bot(DIARIST), cmd("program.py"))]
    for bot in bots:
        bot.expect("dealt in at the next one")
    owner.send("play", id=turn["id"], cards=turn["legal"][0])
    owner.play_out()
    assert all("Faults: none.\n" in bot.finish() for bot in bots)
    start, dealt, end = told(bots[0].output)
    assert (start[:5], dealt, end[:3]) == ("start", "heard Dealt 2", "end")
    assert bots[0].output.count("heard RoundOver") == 1
    _, table, deal, *rest = map(json.loads, (tmp_path / "heard").read_text().splitlines())
    assert table["players"][table["seat"]]["name"] == "program"
    assert all(player["role"] for player in table["players"])
    assert (deal["round"], rest[-1]["type"]) == (2, "match_over") and deal["hand"]


def test_a_programs_fault_at_a_table_is_saved_and_replayed(
    run_here, write_bot, shared_address, table, tmp_path
):
    write_bot(program("if asked and turns == 2 and mode == 'buggy': print('oops')"))
    output = run_here(cmd("bot.py", "buggy"), shared_address, "--table", table, "--start")
    assert "It is retired" in output and "Faults: 3 protocol." in output
    (file,) = tmp_path.glob("faults/*")
    assert json.loads(file.read_text())["calls"][0]["event"]["type"] == "match_start"
    assert "It wrote 'oops'" in run_here(cmd("bot.py", "buggy"), "--replay", str(file), status=1)
    assert "No fault" in run_here(cmd("bot.py"), "--replay", str(file))


def test_a_file_too_large_for_a_fault_is_refused(run_here, tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(2**27)
    assert "larger than 8 MB" in run_here("lowest", "--replay", "big.json", status=2)
