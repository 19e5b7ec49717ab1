"""One version's `join`, `bot` and `pipe` play a match at the other's server."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.release.comparisons import assert_in_order
from tests.release.plain import moves_in, play_until_line, told_in
from tests.release.wire import names_at, played_in, ranks_of

# Small hands and this seed leave little to review, which is the costly part.
TABLE = "--seats 8 --rounds 2 --start-at 3 --seed 10 --rule revolution --rule jokers=0"
BOT_FLAGS = "--table salon --seed 1 --move-time 0 --start-time 0 --data-dir data"
GOODBYE = "Merci"
BOT = """
def play(view):
    cards = ([cards for cards in view.legal if cards] or view.legal)[-1]
    if cards:
        with open("answers.txt", "a") as file:
            print(*cards, file=file)
    return cards
"""


def send(pipe, type, **fields):
    pipe.type(json.dumps({"type": type, **fields}))


def read_until(pipe, heard, reached):
    while True:
        heard.append(message := json.loads(pipe.expect(r"^\{.*")[0]))
        assert message["type"] != "error", message
        if reached(message):
            return message
        if message["type"] == "turn":
            send(pipe, "play", id=message["id"], cards=message["legal"][0])


def play_keep_and_review(clients, server):
    """Gives the kept match, the players' names, and the moves as the wire told them."""
    Path("mine.py").write_text(BOT)
    door = server.serve(f"{TABLE} --password pw").address + " --password pw"
    heard = []
    # One at a time, so that each has the same seat and hand at every run.
    pipe = clients.start(f"pipe {door} --name Script")
    read_until(pipe, heard, lambda m: m["type"] == "state")
    person = clients.start(f"join {door} --name Inès --plain --no-announce")
    read_until(pipe, heard, lambda m: m["type"] == "state" and "Inès" in names_at(m))
    bot = clients.start(f"bot mine.py {door} --name Mine --no-announce {BOT_FLAGS}")
    names = names_at(read_until(pipe, heard, lambda m: m.get("phase") == "playing"))

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play_until_line, person, GOODBYE)
        end = read_until(pipe, heard, lambda m: m["type"] == "match_over")
        send(pipe, "chat", text=GOODBYE)
        playing.result()
    assert sum(end["scores"]) == 2 * sum(range(8))
    played = played_in(heard, names)

    assert bot.wait() == 0, bot.output
    answers = [ranks_of(line.split()) for line in Path("answers.txt").read_text().splitlines()]
    assert answers == [ranks for name, ranks in played if name == "Mine" and ranks]

    person.type("review")
    person.expect("Inès")
    person.type("keep")
    person.type("quit")
    assert person.wait() == 0, person.output
    pipe.popen.stdin.close()
    assert pipe.wait() == 0, pipe.output
    kept, *_ = Path("data/matches").glob("*.txt")
    return kept, names, played


def test_released_clients_play_at_heads_server_and_head_opens_what_they_keep(release, head):
    kept, names, played = play_keep_and_review(clients=release, server=head)
    moves = moves_in(release.run(f"replay {kept} --plain"), names)
    assert_in_order(played, moves)

    assert kept.stem in head.run("replay --plain")
    assert_in_order(moves, told_in(head.run(f"replay {kept.stem} --plain"), names))
    assert "Inès" in head.run(f"replay {kept} --plain --review ines")


def test_heads_clients_play_at_a_released_server(release, head):
    kept, names, played = play_keep_and_review(clients=head, server=release)
    assert_in_order(played, told_in(head.run(f"replay {kept} --plain"), names))
