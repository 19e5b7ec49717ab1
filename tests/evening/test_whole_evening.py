"""A whole evening, with each person on a machine and a terminal of their own."""

import asyncio
import re
from collections import Counter

from president.bots.review import MoveVerdict
from president.client.ui.past.review import review
from president.server.journal.files import saved_match
from president.storage.kept_files import read_kept_match
from tests.support.in_process import MemoryTerminal
from tests.support.tables_in_terminals import choose_in_menu
from tests.support.terminal import CTRL_C, ENTER, PRESIDENT, play_on


def choices_of(name, rounds):
    """How many real choices this person made, worked out afresh from the host's journal."""
    total = 0
    for record in rounds:
        round = record.start()
        for index, (seat, cards) in enumerate(record.moves):
            is_theirs = record.lineup.names[seat] == name and index not in record.by_bot
            total += is_theirs and len(round.legal(seat)) > 1
            round.play(seat, cards)
    return total


def test_friends_arrive_leave_pause_and_outlive_a_crash(lan, run, tmp_path, monkeypatch):
    names = ["Ana", "Ben", "Cléo", "Dan", "Eve", "Fred"]
    machines = {name: lan.machine(f"10.9.0.{n}") for n, name in enumerate(names, 1)}

    def start(name, line):
        command = (*machines[name].inside, *PRESIDENT)
        return run(f"{line} --name {name}", computer=name, command=command)

    hosting = "--lang en host --pace 0 --bots lowest --rounds 4 --start-at 4 --seed 3"
    at = {"Ana": start("Ana", hosting)}
    at["Ana"].expect("10.9.0.1")
    for name in names[1:]:
        at[name] = start(name, "join 10.9.0.1")
        at[name].expect(f"{name}  you|{name} · 1" if name < "E" else "We'll deal you in")
    at["Ben"].expect("Fred will be dealt")
    play_on([*at.values()], "round 2 of")

    choose_in_menu(at["Ben"], "Leave the table")
    assert at.pop("Ben").wait() == 0
    play_on([*at.values()], "round 3 of")
    at["Ben"] = start("Ben", "join")
    at["Ben"].expect("We'll deal you in")
    at["Eve"].send("=" + ENTER)
    for terminal in at.values():
        terminal.expect("Eve has paused the game")

    at["Fred"].send(CTRL_C)
    assert at["Fred"].wait() == 0
    at["Ana"].close()
    at["Ana"] = start("Ana", hosting)
    at["Ana"].expect("Scores:")
    at["Ana"].send(ENTER)
    at["Fred"] = start("Fred", "join")
    at["Fred"].expect(r"Fred · .* cards")
    at["Eve"].expect("Connected again")
    for terminal in at.values():
        terminal.expect("Eve has paused the game")
    at["Eve"].send("=" + ENTER)
    play_on([*at.values()], "─ Match over")

    _, rounds = saved_match(tmp_path / "Ana", "lan-1.1")
    assert [len(record.lineup.names) for record in rounds] == [4, 6, 5, 6]
    points = Counter()
    for record in rounds:
        for behind, seat in enumerate(reversed(record.played().result.order)):
            points[record.lineup.names[seat]] += behind
    played = {"Ana": 4, "Ben": 3, "Cléo": 4, "Dan": 4, "Eve": 3, "Fred": 3}
    monkeypatch.setattr("president.client.ui.past.choices.assess", lambda *_: MoveVerdict())
    for name, terminal in at.items():
        sheet = re.findall(r"\d (\w+) +(\d+) +(\d) +\d +\d", terminal.text)
        assert {who: (int(p), int(r)) for who, p, r in sheet} == {
            n: (points[n], played[n]) for n in names
        }
        (file,) = (tmp_path / name / "matches").iterdir()
        kept = read_kept_match(file)
        assert (kept.rounds, kept.kept_by) == (rounds, name)
        title, *_ = asyncio.run(review(kept, name, MemoryTerminal(), lambda *_: None))
        assert title == f"Review of {name}'s {choices_of(name, rounds)} decisions"
    at["Ana"].send(CTRL_C)
    at["Ana"].expect("quitting closes the game")
    assert "resume" not in at["Ana"].text
