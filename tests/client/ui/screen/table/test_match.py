"""Several real processes, each in its own terminal, over real sockets."""

import re
import socket

import pytest

from tests.support.menus import choose, point_at
from tests.support.raw import RawClient, play_match
from tests.support.tables_in_terminals import choose_in_menu, click_until, host
from tests.support.terminal import CTRL_C, DOWN, ENTER, ESCAPE, RIGHT, play_on


def test_a_host_and_two_guests_play_three_rounds_with_a_bot_and_then_again(run, tmp_path):
    ana, address = host(run)
    ben = run(f"join {address} --name Ben", computer="b")
    ana.expect("2  Ben")
    cleo = run(f"join {address} --name Cléo --lang fr", computer="c")
    ana.expect("3  Cléo")
    point_at(ana, "Rounds")
    ana.send(RIGHT * 3)
    ben.expect(r"Rounds +3")
    cleo.expect(r"Manches +3")
    choose(ana, "Start the match")
    everyone = [ana, ben, cleo]
    play_on(everyone, "─ Match over|─ Fin de la partie")

    tables = [re.findall(r"\d (\w+(?: Hugo)?) +(\d) +3 +\d +\d", t.text) for t in everyone]
    assert tables[0] == tables[1] == tables[2]
    assert {name for name, _ in tables[0]} == {"Ana", "Ben", "Cléo", "Bot Hugo"}
    assert sum(int(score) for _, score in tables[0]) == 3 * (3 + 2 + 1)
    assert "round 3 of 3" in ben.text

    ben.send("s")
    ben.expect(r"Round +1 +2 +3")
    ben.send(ESCAPE)
    ben.until(lambda: "Score sheet" not in ben.text)
    ben.send("k")
    ben.expect("Kept as")
    (kept,) = (tmp_path / "b" / "matches").iterdir()
    elsewhere = run(f"replay {kept}", computer="elsewhere")
    elsewhere.expect(r"round 1 of 3.*move 0 of")
    elsewhere.send(DOWN + DOWN + RIGHT + RIGHT + "\x1b[D")
    elsewhere.expect(r"round 3 of 3.*move 1 of")
    assert re.search(r"Cléo +\d pts? +\S+ +(\S+ ){9}", elsewhere.text), (
        "a finished round's hands are open"
    )

    ana.send("n")
    choose(ana, "Yes")
    cleo.expect("manche 1 sur 3")


def test_closing_the_terminal_and_joining_again_returns_to_the_seat(run, tmp_path):
    ana, address = host(run, "--start-at 3 --grace 0")
    ben = run(f"join {address} --name Ben", computer="shared")
    ana.expect("2  Ben")
    cleo = run(f"join {address} --name Cléo", computer="shared")
    ben.expect("Ben · 14 cards")
    cleo.expect("Cléo · 13 cards")
    hand = [label for label, _, _ in ben.hand]
    for ticket in (tmp_path / "shared" / "seats").glob("*.json"):
        assert ticket.stat().st_mode & 0o077 == 0

    ben.hang_up()
    cleo.hang_up()
    ana.until(lambda: ana.text.count("away: bot") == 2)
    ben = run(f"join {address}", computer="shared")
    ben.expect("Who are you")
    rows = ben.rows
    ben.click(40, next(y for y, row in enumerate(rows) if "Ben" in row))
    ben.expect("Ben · 14 cards")
    assert [label for label, _, _ in ben.hand] == hand
    run("join --no-announce", computer="shared").expect("Cléo · 13 cards")
    ana.expect("Cléo is back")


def test_the_owner_gives_a_dead_laptops_seat_away_and_removes_a_player(run):
    ana, address = host(run, "--start-at 2")
    ben = run(f"join {address} --name Ben", computer="dead")
    ben.expect("Ben · 14 cards")
    ben.close()
    ana.expect("Ben lost the connection")
    ben = run(f"join {address} --name Ben", computer="borrowed")
    ben.expect("A seat is held for Ben")
    assert not ben.hand
    ben.send(ENTER)
    ben.expect("Take a bot's seat")
    ben.send("n")
    ana.expect("Is Ben 2 really Ben")
    choose_in_menu(ana, "Give Ben's seat to Ben 2")
    ben.expect("Ben · 14 cards")
    ana.expect("Ben is back")

    choose_in_menu(ana, "Remove someone", "Remove Ben")
    ana.expect("from the table\\?")
    ana.send("y")
    assert ben.wait() == 1
    assert b"owner removed you" in ben.raw
    assert ben.restored


def test_a_host_is_asked_before_quitting_and_guests_slip_back_in_on_resume(run):
    ana, address = host(run, "--start-at 2")
    ben = run(f"join {address} --name Ben", computer="b")
    ana.expect("Your turn: lead")
    ana.send(CTRL_C)
    ana.expect("quitting stops the game for")
    ana.send("n")
    ana.until(lambda: "quitting stops" not in ana.text)
    ana.send(CTRL_C + "y")
    assert ana.wait() == 0
    ben.expect("Continue on my computer")
    assert "lost the connection" not in ben.text

    ana = run(f"host --port {address.split(':')[1]}", computer="host")
    ana.expect("unfinished match \\(Ana, Ben")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address.split(":"))
    ana.send(ENTER)
    ana.expect("Your turn: lead")
    ben.expect("Connected again")
    ana.send(ENTER)
    ben.expect("Ana plays 4")

    ana.close()
    ana = run(f"host --port {address.split(':')[1]}", computer="host")
    ana.expect("unfinished match")
    ana.send("n")
    ben.expect("Waiting for Ana(.|\n)*Ben  you")


def test_a_host_is_asked_before_quitting_on_friends_at_another_table(run):
    ana, address = host(run)
    run(f"join {address} --name Ben --table cuisine", computer="b").expect("Ben  you")
    ana.send(CTRL_C)
    ana.expect("quitting closes the game for")


def test_namesakes_on_one_computer_get_their_own_seats_back(run):
    ana, address = host(run, "--start-at 3")
    first = run(f"join {address} --name Ben", computer="shared")
    ana.expect("2  Ben")
    second = run(f"join {address} --name Ben", computer="shared")
    second.expect("Ben 2 · 13 cards")
    first.hang_up()
    second.hang_up()
    asked = run(f"join {address}", computer="shared")
    asked.expect("Who are you(.|\n)*Ben 2")
    asked.close()
    run(f"join {address} --name", "Ben 2", computer="shared").expect("Ben 2 · 13 cards")


def test_chat_never_plays_and_a_turn_never_eats_it(run):
    ana, address = host(run, "--start-at 2")
    ben = run(f"join {address} --name", "小明\x1b[2J\u202e", computer="b")
    ben.expect("Ana to play")
    ben.send("c7 7 ")
    ben.expect("Say: 7 7")
    ana.send(ENTER)
    ben.expect("Your turn: 1 card")
    assert b"\x07" in ben.raw.replace(b"sident\x07", b""), "the bell rings"
    assert "Your turn" in ben.screen.title
    ben.send("\x1b[200~<b>é\n🙂</b>\x1b[201~" + ENTER)
    ana.expect(r"小明\[2J: 7 7 <b>é 🙂</b>")
    assert "14 cards" in ben.text and "Your turn" in ben.text
    edges = {ana.screen.buffer[y][56].data for y in range(1, 15)}
    assert edges == {"│"}, "a wide name moves nothing beside it"


def test_a_watcher_sees_no_hand_and_can_take_a_bots_seat(run):
    ana, address = host(run, "--start-at 1 --door open")
    ana.expect("Your turn")
    ben = run(f"join {address} --name Ben --watch", computer="b")
    ben.expect("salon · watching")
    assert not ben.hand
    ana.expect("1 watching")
    ben.send(ENTER)
    ben.expect("Ben · 14 cards")
    assert len(ben.hand) == 14
    ben.hang_up()
    run(f"join {address} --name Ben --watch", computer="b").expect("Ben · 14 cards")


def test_a_newcomer_at_a_finished_table_waits_for_the_rematch(run):
    ana, address = host(run, "--start-at 1 --rounds 1")
    play_on([ana], "─ Match over")
    ben = run(f"join {address} --name Ben", computer="b")
    ben.expect("We'll deal you in at the next match")
    ana.expect("Ben will be dealt")
    assert "Bot Léon" in ana.text and "You play" not in ben.text
    ana.send("n")
    choose(ana, "Yes")
    ben.expect(r"Ben · 1\d cards")


def test_a_plain_host_is_asked_on_ctrl_c(run):
    ana, _ = host(run, "--plain --start-at 1")
    ana.expect("Your turn")
    ana.send(CTRL_C)
    ana.expect("Quit\\? ")
    ana.send("no\n2\n")
    ana.expect("You play a 2")
    ana.send(CTRL_C)
    ana.until(lambda: ana.text.count("Quit? ") == 2)
    ana.send(CTRL_C)
    assert ana.wait() == 0
    assert "The match is saved" in ana.text


def test_the_password_is_asked_for(run):
    ana, address = host(run, "--password sésame")
    ben = run(f"join {address} --name Ben", computer="b")
    ben.expect("Password:")
    ben.send("wrong" + ENTER)
    ben.expect("not the password.*\nPassword:")
    ben.send("sésame" + ENTER)
    ana.expect("2  Ben")


def test_the_owner_picks_rules_and_everyone_sees_them(run):
    ana, address = host(run)
    ben = run(f"join {address} --name Ben", computer="b")
    ben.expect("Waiting for Ana")
    point_at(ana, "Rules")
    ana.send(RIGHT)
    point_at(ana, "Revolution")
    ana.expect("Four cards in one play reverse the ranks")
    ben.expect(r"lycée(.|\n)*\* Revolution +yes")
    choose(ana, "The deal and the seats?")
    ana.expect("Seats by rank")
    assert "Decks" not in ana.text, "four seats have no choice"
    choose(ana, "Start the match")
    ben.expect("round 1 · lycée")
    ana.expect("round 1 · lycée")
    run("solo", computer="host").expect("round 1 · lycée(.|\n)*Ana · 13 cards")


@pytest.mark.parametrize("face", ["--plain", ""])
def test_the_server_goes_on_while_the_hosts_terminal_is_stopped(run, face):
    ana, address = host(run, face)
    ana.stop_output()
    guests = [RawClient(int(address.split(":")[1])) for _ in range(2)]
    for guest, table in zip(guests, ("salon", "cuisine"), strict=True):
        guest.hello("Ben")
        guest.join(table=table)
    guests[0].send("chat", text="anyone there?")
    guests[0].expect("chat")
    guests[1].send("configure", rounds=2)
    guests[1].send("start")
    assert sum(play_match(guests[1:])) == 12
    assert "anyone there?" not in ana.text
    ana.stop_output(False)
    ana.expect("anyone there")
    for guest in guests:
        guest.close()


def test_the_table_is_handed_over_and_then_taken_over(run):
    ana, address = host(run, "--start-at 3")
    ben = run(f"join {address} --name Ben", computer="b")
    ana.expect("2  Ben")
    cleo = run(f"join {address} --name Cléo --lang fr", computer="c")
    ana.expect("Your turn: lead")
    ana.send(CTRL_C)
    click_until(ana, "Hand the table to Ben now", "You are the host")
    ben.expect("asks you to host")
    click_until(ben, "Yes", "asks you to host")
    assert ana.wait() == 0
    cleo.expect("l'ordinateur(.|\n)*redistribuée")
    ben.expect(r"127\.0\.0\.1(.|\n)*Ben · 1\d cards")

    ben.close()
    click_until(cleo, "Continuer sur mon ordinateur", "Attendre")
    cleo.expect(r"127\.0\.0\.1(.|\n)*Cléo · 1\d cartes(.|\n)*sur votre ordinateur")


def test_a_guest_continues_last_nights_match_from_the_home_screen(run):
    ana, address = host(run, "--start-at 2")
    ben = run(f"join {address} --name Ben", computer="b")
    ben.expect("Ben · 14 cards")
    ben.hang_up()
    ana.close()
    home = run("--no-announce", computer="b")
    home.click_on("Continue on my computer")
    home.expect(r"127\.0\.0\.1(.|\n)*Ben · 1\d cards")
