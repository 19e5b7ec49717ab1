"""One player's keys, clicks and terminals."""

import re
import signal

import pytest

from tests.support.menus import choose
from tests.support.tables_in_terminals import SOLO, choose_in_menu
from tests.support.terminal import (
    CTRL_C,
    DOWN,
    ENTER,
    ESCAPE,
    LEFT,
    PAGE_UP,
    RIGHT,
    TAB,
    UP,
    play_on,
)

# We lead with 4 5 6 7 8 9 9 J Q Q Q A 2 and a joker.


@pytest.fixture
def table(run):
    terminal = run(SOLO)
    terminal.expect("Your turn: lead")
    return terminal


def picks(terminal, keys, cards):
    terminal.send(keys)
    terminal.until(lambda: terminal.raised == cards)


def test_arrows_step_through_the_plays_split_a_set_and_add_a_joker(table):
    assert " ".join(label for label, _, _ in table.hand) == "4 5 6 7 8 9 9 J Q Q Q A 2 ★"
    assert table.raised == "4"
    picks(table, RIGHT * 5, "9 9")
    picks(table, UP, "9 ★")
    picks(table, UP, "9 9 ★")
    picks(table, RIGHT * 2, "Q Q Q")
    picks(table, DOWN * 2, "Q Q")
    picks(table, LEFT * 8, "★")
    table.send(ENTER)
    table.expect("You play joker(.|\n)*Your trick!(.|\n)*13 cards")


@pytest.mark.parametrize(("typed", "cards"), [("qq", "Q Q"), ("9 joker", "9 ★"), ("çç", "9 9")])
def test_typing_picks_cards(table, typed, cards):
    picks(table, typed, cards)


def test_an_illegal_try_is_explained_and_costs_nothing(table):
    for keys, reason in [
        (" ", "You lead, so you cannot pass"),
        ("4 5" + ENTER, "must all be of one rank"),
        ("k" + ENTER, "You have no king"),
        ("1" + ENTER, "a ten or an ace"),
        (TAB, "no carré"),
    ]:
        table.send(keys)
        table.expect(reason)
    assert "14 cards" in table.text


def test_the_key_that_takes_the_seat_back_still_opens_the_chat(run):
    table = run(f"{SOLO} --turn-time 0.2 --pace 0.1")
    table.expect("A bot is playing for you")
    table.send("c10")
    table.expect("Say: 10")


def test_the_player_hears_of_their_bots_faults(run, tmp_path):
    (bot := tmp_path / "forgetful.py").write_text("def play(view):\n    view.legal[0]\n")
    table = run(SOLO, "--bot", bot, size=(120, 36))  # room in the log for a long path
    table.expect("Loading")
    play_on([table], "made a fault")
    table.until(lambda: list((tmp_path / "a" / "faults").glob("*.json")))
    assert "Fault 1 (nonsense)" in (tmp_path / "a" / "bot-1.log").read_text()


def test_a_click_on_the_suggested_card_keeps_it(table):
    table.click(*table.hand[0][1:])
    table.click(28, 8)
    table.expect("You play 4")


def test_the_mouse_picks_cards_and_the_pile_plays_them(table):
    _, x, y = table.hand[8]
    table.click(x, y)
    table.until(lambda: table.raised == "Q Q Q")
    table.click(x, y)
    table.until(lambda: table.raised == "Q Q")
    table.click(28, 8)
    table.expect("You play Q. Q.")


def test_cards_that_cannot_be_played_differ_in_shape(table):
    table.send("8" + ENTER)
    table.expect("Your turn: 1 card")
    edges = {label: table.rows[y][x - 1] for label, x, y in table.hand}
    assert (edges["4"], edges["2"]) == ("┆", "│")


def test_help_unseen_cards_hints_and_the_log(table):
    table.send("?")
    table.expect("Rules and keys(.|\n)*An equal play skips(.|\n)*table is seeded")
    table.send(ESCAPE)
    table.expect("Your turn: lead")
    table.send("u")
    table.expect(r"3  4  5  6  7  8  9.*\n.*4  3  3  3  3  3  2")
    table.expect(r"10  J  Q  K  A  2  ★.*\n.*4  3  1  4  3  3  1")
    table.send(RIGHT + "h")
    advice = table.expect(r"Hint: (.+?)( rather than .+?)?\. \w")[1]
    assert table.raised == re.sub("[♣♦♥♠]", "", advice.replace("joker", "★"))
    play_on([table], r"Ana · \d cards")
    table.send(PAGE_UP * 40)
    table.expect("Round 1: you lead(.|\n)*PgDn")


def test_a_table_can_forbid_hints(run):
    table = run(f"{SOLO} --no-hints")
    table.expect("Your turn")
    table.send("h")
    table.expect("Hints are off")


def test_the_automatic_pass_can_be_turned_off(table):
    choose_in_menu(table, "My preferences")
    table.expect("Pass when")
    choose(table, "Pass when I have no play")
    table.send(ESCAPE)
    table.until(lambda: "Pass when" not in table.text)
    play_on([table], "you have no play, so pass", turn="Your turn: (lead|\\d)")
    table.send(" ")
    table.expect("You pass")


def test_standings_and_the_exchange_stay_up(run):
    table = run(SOLO.replace("--pace 0", "--pace 0.1"))
    play_on([table], "Round 1 is over", keys=RIGHT + LEFT + ENTER)
    assert re.search(r"1 .* Président +\+3 +3 pts", table.text)
    table.expect(r"Your turn.*\n +You gave \S+.* and got \S+")


def test_choosing_what_to_give_back_and_closing_a_carre_in_french(run):
    table = run("solo --preset lycee --lang fr --bots lowest --seed 7 --pace 0")
    play_on([table], "Choisissez . cartes? à rendre", turn="À vous :")
    size = int(table.expect("Choisissez (.)")[1])
    best = " ".join(label for label, _, _ in table.hand[-size:])
    picks(table, (LEFT + " ") * size, best)
    table.send(ENTER)
    table.expect(f"Vous donnez {best.replace(' ', '. ')}. et recevez")
    play_on([table], "Tab CARRÉ(.|\n)*", turn="Choisissez|À vous :(?![\\s\\S]*Tab CARRÉ)")
    table.send(TAB)
    table.expect("Carré !")


def test_a_revolution_is_spelled_out(run):
    table = run("solo --rule revolution --bots lowest --seed 5 --pace 60")
    table.expect("Your turn: lead")
    table.send("qqqx" + ENTER)
    table.expect("REVERSED: the 3 is strongest")
    table.send("?" + DOWN * 9)
    table.expect("the 3 is strongest, and takes on")


def test_review_shows_the_costliest_moves(run):
    table = run(f"{SOLO} --rounds 1")
    table.expect("Your turn: lead")
    table.send("2x" + ENTER)
    play_on([table], "─ Match over")
    table.send("r")
    table.expect(r"Review of Ana's \d+ decisions")
    table.expect("Work on: ")
    table.send("\x1b[B")
    table.expect(
        r"Round 1, move 1, leading.*\n.*Hand: 4 5 .*\n.*Bot Léon \(14\), Bot Zoé \(13\).*\n"
        r".*Played: 2♥ ★\. It spent a joker.*\n.*Better: .*\n.*Cost: about 0\.\d\d"
    )
    table.click(20, next(y for y, row in enumerate(table.rows) if "move 1, leading" in row))
    table.expect(r"move 0 of \d+(.|\n)*Bot Léon 0 pts +3(.|\n)*It spent a joker")
    table.send(ESCAPE)
    table.expect("─ Review ─")


@pytest.mark.parametrize(("language", "turn"), [("en", "Your turn"), ("fr", "À vous")])
def test_the_table_survives_every_resize(run, language, turn):
    table = run(f"{SOLO} --lang {language}")
    table.expect(turn)
    for size, sign in [
        ((160, 50), r"│A +│(.|\n)*│ +A│"),
        ((50, 14), r"\[4\] 5 6 7 8 9 9(.|\n)*(you lead|à vous d'ouvrir)"),
        ((80, 23), r"│9 │9  │"),
        ((30, 6), "--plain"),
        ((80, 24), r"│9 │9  │"),
    ]:
        table.resize(*size)
        table.expect(sign)
    assert turn in table.text


def test_the_systems_language_is_used_with_french_cards(run):
    table = run(SOLO, env={"LANGUAGE": "fr_FR", "LANG": "fr_FR.UTF-8", "LC_CTYPE": "C.UTF-8"})
    table.expect("À vous : ouvrez")
    assert " ".join(label for label, _, _ in table.hand) == "4 5 6 7 8 9 9 V D D D A 2 ★"
    picks(table, "dame dame", "D D")


@pytest.mark.parametrize(("flag", "env"), [("--ascii", {}), ("", {"LC_ALL": "C"})])
def test_ascii_only(run, flag, env):
    table = run(f"{SOLO} --lang fr --rounds 1 {flag}", env=env)
    play_on([table], "- Fin de la partie", turn="A vous :")
    table.send("?")
    table.expect("Regles et touches")
    assert table.raw.isascii()
    assert "?" not in table.text


def test_no_color(run):
    table = run(SOLO, env={"NO_COLOR": "1"})
    table.expect("Your turn: lead")
    codes = {code for sgr in re.findall(rb"\x1b\[([\d;]*)m", table.raw) for code in sgr.split(b";")}
    assert codes <= {b"", b"0", b"1", b"7"}
    assert table.raised == "4"


@pytest.mark.parametrize("way", [CTRL_C, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_the_terminal_is_restored_on_every_way_out(table, way):
    table.send(way) if way == CTRL_C else table.process.send_signal(way)
    assert table.wait() == 0
    assert table.restored


def test_solo_offers_to_resume_after_a_crash(table, run):
    table.send("x" + ENTER)
    table.expect("13 cards")
    table.close()
    again = run(SOLO)
    again.expect("unfinished match")
    again.send("y")
    again.expect("You play joker(.|\n)*13 cards")
    again.close()
    afresh = run(SOLO)
    afresh.expect("unfinished match")
    afresh.send("n")
    afresh.expect("14 cards")
