"""The commands as a script or a screen reader meets them: pipes, and no terminal."""

import os
import re
import socket
import subprocess
from pathlib import Path

import pytest

from president.rules import HOUSE_RULES
from tests.support.processes import PRESIDENT, Process, Serve
from tests.support.raw import frame, play_match

KEPT = Path(__file__).parents[1] / "storage" / "match-v1.txt"
LOOPBACK = "--bind 127.0.0.1 --no-announce"
SOLO = "solo --name Ana --bots lowest --seed 5 --pace 0"


@pytest.fixture
def president(tmp_path):
    def run(line, typed=""):
        done = subprocess.run(
            [*PRESIDENT, *line.split(), "--data-dir", tmp_path],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"LC_ALL": "C.UTF-8", "PYTHONUTF8": "1"},
            timeout=60,
        )
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def processes():
    started = []
    yield lambda process: started.append(process) or process
    for process in started:
        process.kill()


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("solo --seats 1", "--seats takes a number from 2 to 12"),
        ("solo --pace nan", "--pace takes a number"),
        ("solo --rule revolutoin", "Did you mean revolution?"),
        ("solo --rule decks=1 --seats 9", "use decks=2"),
        ("solo --bots mine.py", "use --bot FILE"),
        ("solo --lang fr --preset lyce", "Vouliez-vous dire lycee"),
        (f"serve {LOOPBACK} --seats 3 --start-at 4", "can never be reached"),
        ("solo --lang fr --seat 4", "n'existe pas. Vouliez-vous dire l'une de celles-ci"),
        ("--lang fr sol", "La commande sol n'existe pas. Vouliez-vous dire 'solo'"),
        ("--lang fr --plain=3", "L'option --plain ne prend pas de valeur."),
        ("solo --lang fr a {b}", "Arguments en trop"),
        ("join 192.168.1", "is not an address"),
        ("join 127.0.0.1:99999", "is not an address"),
        ("join 127.0.0.1:1", "No game is running at 127.0.0.1:1"),
        ("join --no-announce", "president join ADDRESS"),
        ("replay nothing", "Run president replay to list them"),
    ],
)
def test_a_mistake_gets_a_sentence_that_says_what_to_do(president, line, sentence):
    done = president(line)
    assert done.returncode != 0
    assert sentence in done.stderr


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_help_of_the_rule_flag_lists_every_rule(president, language):
    help = "".join(president(f"solo --lang {language} --help").stdout.split())
    assert all(name in help for name in HOUSE_RULES)
    assert ("Utilisation" in help and "Affichercetteaide" in help) == (language == "fr")


def test_a_busy_port(president):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = president(f"host {LOOPBACK} --port {taken.getsockname()[1]}")
    assert done.returncode == 1
    assert "already in use" in done.stderr and "--port" in done.stderr


def test_a_full_table_and_a_missing_password(president, processes, tmp_path):
    server = processes(Serve(tmp_path / "server", "--seats 3 --password pw"))
    for name in "ABC":
        server.greet(name, password="pw").join()
    assert "add --password" in president(f"join 127.0.0.1:{server.port}").stderr
    done = president(f"join 127.0.0.1:{server.port} --password pw")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Add --watch" in done.stderr


def is_in_order(expected, output):
    return re.search(".*".join(map(re.escape, expected)), output, re.DOTALL)


def test_piped_moves_wait_for_their_turn(president):
    # The hint waits for Ana's turn, so that the match is left at a known point.
    done = president(SOLO, "pass\n1\n2\nunseen\nqq\nhint\n")
    assert done.returncode == 0
    expected = [
        "cannot pass",
        "a ten or an ace",
        "You play a 2",
        "four 3s, three 4s",
        "You play two queens",
    ]
    assert is_in_order(expected, done.stdout), done.stdout
    assert "\x1b" not in done.stdout
    again = president(SOLO, "hint\nhand\n").stdout
    expected = ["unfinished match", "On the pile: an ace and a joker", "Your turn: 2 cards"]
    assert is_in_order(expected, again), again
    assert again.splitlines()[-2] == "Your hand: 4 5 6 7 8 9 9 J Q A joker"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("pause\ntable\n", ["Ana has paused", "1. Ana, 14 cards", "Ana has paused"]),
        ("pause\n2\nresume\n2\n", ["The game is paused.", "Play resumes.", "You play a 2"]),
        ("stop\nscores\nstart\n", ["Match over", "No round is finished", "Round 1: "]),
        ("stop\nseats 3\n2\nstart\n", ["Seats: 3", "You have no 2.", "Round 1: "]),
    ],
)
def test_a_piped_line_has_its_effect_before_the_next_is_read(president, typed, expected):
    output = president(SOLO, typed).stdout
    assert is_in_order(expected, output), output


def test_unseen_says_so_when_no_card_is_left(president):
    done = president(f"{SOLO} --rounds 1", "4\n" + "pass\n" * 60 + "unseen\n")
    assert is_in_order(["Match over", "You have seen every card."], done.stdout), done.stdout


def test_a_piped_move_is_held_until_a_table_starts_itself(processes, tmp_path):
    server = processes(Serve(tmp_path / "server", "--start-at 2 --seed 5"))
    flags = f"join 127.0.0.1:{server.port} --name Ana --lang en"
    ana = processes(Process(*PRESIDENT, *flags.split(), "--data-dir", tmp_path / "ana"))
    ana.type("say ready\n2")
    ana.expect("Ana: ready")
    server.seat("Ben")
    ana.expect("You play a 2")


def play_plainly(player):
    while not (line := player.expect(r"^(Your hand|You can|Your turn|Match over)(.*)"))[
        1
    ].startswith("M"):
        if line[1] == "Your hand":
            choice = line[2].split()[1]
        elif line[1] == "You can":
            choice = line[2][2:].split(",")[0]
        else:
            player.type(choice)


def test_a_whole_match_in_plain_is_set_up_kept_listed_and_replayed(president, processes, tmp_path):
    flags = f"host {LOOPBACK} --port 0 --pace 0 --seed 1 --name Ana --lang en"
    ana = processes(Process(*PRESIDENT, *flags.split(), "--data-dir", tmp_path))
    address = ana.expect(r"president join (\S+)")[1]
    for line, answer in [
        ("seats 1", "2 to 12 seats"),
        ("seats 3", "Seats: 3"),
        ("rounds 2", "Rounds: 2"),
        ("bots lowest", "Bots: lowest"),
        ("rule pass-lock", "Did you mean pass-locks"),
        ("rule pass-locks", "Once you pass"),
    ]:
        ana.type(line)
        ana.expect(answer)
    flags = f"join {address} --watch --lang fr --name Léa"
    lea = processes(Process(*PRESIDENT, *flags.split(), "--data-dir", tmp_path / "b"))
    lea.type("dire \x1b[31mallez\u202e !")
    ana.expect(r"^Léa: \[31mallez !$")
    ana.type("start")
    play_plainly(ana)
    lea.expect("Fin de la partie")
    assert "Votre jeu" not in lea.output
    ana.type("keep")
    name = ana.expect(r"president replay (\S+)")[1]
    ana.type("quit")
    ana.expect("You are the host")
    ana.type("yes")
    assert ana.wait() == 0
    lea.expect("L'hôte a fermé le jeu")

    listing = president("replay").stdout
    assert name not in listing and "lan-1.1" in listing
    choices = president("replay --review Ana").stdout
    assert "  1. " in choices and "  2. " not in choices
    played = re.findall(r"^You play (.*)", ana.output, re.MULTILINE)
    for match in (name, "lan-1.1"):
        assert re.findall(r"Ana plays (.*)", president(f"replay {match}").stdout) == played


def test_leaving_for_good_is_confirmed(president, processes, tmp_path):
    server = processes(Serve(tmp_path / "server", ""))
    done = president(f"join 127.0.0.1:{server.port} --name Ana", "leave\n")
    assert done.stdout.endswith("You have left the table for good.\n")


def test_serve_prints_each_result_with_the_stand_ins_share(processes, tmp_path):
    server = processes(Serve(tmp_path, "--rounds 1 --start-at 1 --turn-time 0.01 --fixed"))
    (mute,) = server.seat("Mute")
    assert mute.refusal("stop") == "not_owner"
    result = server.expect(
        r"^Match over at salon, after 1 round: .*Mute \d \(a stand-in made (\d+) of its (\d+)"
    )
    assert result[1] == result[2]


def test_a_real_match_is_listed_behind_any_number_of_false_starts(president, processes, tmp_path):
    server = processes(Serve(tmp_path, "--rounds 1"))
    marley = server.greet("Bot Marley")
    marley.join()
    marley.send("start")
    play_match([marley])
    for _ in range(40):
        marley.socket.sendall(frame({"type": "start"}) + frame({"type": "stop"}))
        marley.expect("match_over")
    assert re.search(
        r"(?m)^lan-1\.1 .* 1 round · classic · Bot Marley$", president("replay").stdout
    )


def test_a_damaged_file_says_where(president, tmp_path):
    damaged = tmp_path / "damaged.txt"
    lines = KEPT.read_text("utf-8").splitlines()
    damaged.write_text("\n".join([*lines[:15], "1 plays XX", *lines[16:]]), "utf-8-sig")
    done = president(f"replay {damaged}")
    assert done.returncode == 1
    assert "line 16: “1 plays XX” breaks the rules" in done.stderr


def test_review_from_the_command_line(president):
    assert "The players are: Inès, " in president(f"replay {KEPT} --review nobody").stderr
    done = president(f"replay {KEPT} --review ines")
    assert "Review of Inès's" in done.stdout and "Reviewing: 0 of" in done.stderr


def test_the_plain_replay_explains_a_key_that_it_does_not_know(president):
    done = president(f"replay {KEPT}", "r\n+\nq\n")
    assert done.stdout.count("--review NAME") == 2
    assert "Round 2" in done.stdout and " plays " not in done.stdout and not done.stderr


def test_a_suggested_command_works_as_it_stands(president, tmp_path, monkeypatch):
    monkeypatch.setenv("PRESIDENT_LAUNCHER", "play.py")
    assert f"python3 play.py solo --data-dir {tmp_path}" in president(SOLO).stdout
    assert "python3 play.py join ADDRESS" in president("join --no-announce").stderr


@pytest.mark.parametrize("line", [SOLO, "history", f"serve {LOOPBACK} --port 0"])
def test_a_reader_that_has_gone_ends_the_command_quietly(line, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*PRESIDENT, *line.split(), "--data-dir", tmp_path]
    done = subprocess.run(command, input=b"", stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
