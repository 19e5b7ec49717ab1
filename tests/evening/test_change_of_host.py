"""The game outlives its host: real processes on machines of their own."""

import json
import re

import pytest

from president.storage.kept_files import read_kept_match
from tests.support.friends import Party

NO_MDNS = {"flags": "--no-announce", "joining": "--no-announce"}


def all_play_at(host, friends, totals):
    """They are at one table, which has lost no point, and they can finish a round there."""
    for friend in friends:
        friend.expect("goes on at your computer" if friend is host else f"goes on at {host.name}'s")
    play_on_together(friends, totals)


def play_on_together(friends, totals):
    round = 1 + max(rounds for _, rounds in totals.values())
    for friend in friends:
        friend.until_dealt(round)
        assert friend.totals == totals
    for friend in friends:
        friend.play_until(round + 1)
    for friend in friends:
        friend.until_dealt(round + 1)
        assert friend.totals[friend.name][1] == totals[friend.name][1] + 1


def test_a_planned_handover_after_the_round_and_then_another_at_once(lan, tmp_path):
    with Party(lan, tmp_path, "Ana Ben Cléo Dan") as party:
        ana, ben, cleo, dan = party.friends
        ana.type("quit")
        ana.expect("These can host: Ben, Cléo, Dan")
        ana.type("handover cleo")
        cleo.expect("asks you to host")
        cleo.type("no")
        ana.expect("Cléo is not taking the game over")
        ana.type("handover-later ben")
        ben.expect("after this round. That opens a port")
        ben.type("yes")
        dan.expect("Ben takes over from Ana after this round")
        for friend in party.friends:
            friend.play_until(3)
        ana.expect("Ben hosts the game now. To come back: president join 10.9.0.2")
        assert ana.wait() == 0
        for friend in (ben, cleo, dan):
            friend.expect("The game goes on at")
            friend.expect("^Round 3: .* leads?")
        totals = dan.totals
        assert totals["Ana"][1] == 2 and "dealt again" not in dan.output
        assert [name for name, _ in dan.roles] == ["Bot Anna", "Ben", "Cléo", "Dan"]

        ben.type("handover dan")
        dan.expect("from now on")
        dan.type("yes")
        assert ben.wait() == 0
        all_play_at(dan, [cleo, dan], totals)
        assert "Round 3 is dealt again" in cleo.output

        ana = party.start("Ana", "join", rests_at=0)
        ana.expect("You sit the next rounds out")
        assert ana.totals["Ana"] == totals["Ana"]
        (kept,) = tmp_path.glob("Cléo/matches/*")
        assert [round.lineup.round for round in read_kept_match(kept).rounds] == [1, 2, 3]


@pytest.mark.parametrize("network", [{}, NO_MDNS], ids=["mdns", "no mdns"])
def test_a_killed_host_is_replaced_and_later_offered_their_seat(lan, tmp_path, network):
    with Party(lan, tmp_path, "Ana Ben Cléo", **network) as party:
        ana, ben, cleo = party.friends
        ben.type("continue")
        ben.expect("The host is there")
        ana.kill()
        cleo.expect("type continue")
        cleo.type("continue")
        ben.expect("goes on at Cléo's computer. Round 2 is dealt again")
        ben.expect("^Round 2: .* leads?")
        assert ben.roles == party.roles and "pass-locks=on" in ben.output
        cleo.expect("have the game: president join 10.9.0.3")
        play_on_together([ben, cleo], party.totals)

        party.machines["Eve"] = lan.machine("10.9.0.9")
        party.start("Eve", "join 10.9.0.3").expect("needs its password")
        party.start("Eve", "join 10.9.0.3 --password sésame --watch").expect("You are Eve")
        ana = party.start("Ana", f"host {network.get('flags', '')}", rests_at=0)
        ana.expect("Your match goes on at Cléo's computer")
        ana.type("yes")
        ben.expect("Ana is back")
        assert ana.totals == ben.totals


def test_two_takers_at_once_end_at_one_table(lan, tmp_path):
    with Party(lan, tmp_path, "Ana Ben Cléo Dan") as party:
        ana, ben, cleo, dan = party.friends
        lan.cut(party.machines["Cléo"])
        ana.kill()
        for friend in (ben, cleo):
            friend.expect("type continue")
            friend.type("continue")
        for friend in (ben, cleo):
            friend.expect("goes on at your computer")
        dan.expect("goes on at Ben's")
        lan.mend(party.machines["Cléo"])
        cleo.expect("goes on at Ben's")
        play_on_together([ben, cleo, dan], party.totals)


def test_a_guest_who_was_cut_off_and_took_over_alone_comes_back(lan, tmp_path):
    with Party(lan, tmp_path, "Ana Ben Cléo") as party:
        ana, ben, cleo = party.friends
        lan.cut(party.machines["Ben"])
        ben.expect("type continue")
        ben.type("continue")
        ben.expect("Still missing: Cléo")
        ben.type("resume")
        ben.expect("^Round 2: .* leads?")
        lan.mend(party.machines["Ben"])
        ben.expect("goes on at its first host")
        assert "goes on at" not in ana.output + cleo.output
        play_on_together([ana, ben, cleo], party.totals)


def test_a_host_who_was_cut_off_joins_the_others(lan, tmp_path):
    with Party(lan, tmp_path, "Ana Ben Cléo", **NO_MDNS) as party:
        ana, ben, cleo = party.friends
        lan.cut(party.machines["Ana"])
        ben.expect("type continue")
        ben.type("continue")
        cleo.expect("goes on at Ben's")
        lan.mend(party.machines["Ana"])
        ana.expect("goes on at Ben's")
        play_on_together([ana, ben, cleo], party.totals)


def test_the_next_day_a_guest_continues_from_a_checkpoint_unless_it_was_edited(lan, tmp_path):
    with Party(lan, tmp_path, "Ana Ben Cléo", **NO_MDNS) as party:
        for friend in party.friends:
            friend.kill()
        (file,) = tmp_path.glob("Cléo/checkpoints/*.json")
        text = file.read_text("utf-8")
        assert not re.search(r'"([3-9TJQKA2][CDHS]|XX)"', text)
        for ticket in tmp_path.glob("*/seats/*.json"):
            assert json.loads(ticket.read_bytes())["token"] not in text
        for damaged in (text.replace('"points": 0', '"points": 9'), text[:-99]):
            file.write_text(damaged, "utf-8")
            cleo = party.start("Cléo", "join --no-announce")
            cleo.expect("is damaged or was edited")
            assert cleo.wait() == 1
        file.write_text(text, "utf-8")

        ben = party.start("Ben", "join 10.9.0.1 --no-announce")
        ben.expect("is unfinished. Its host is not there")
        ben.type("continue")
        ben.expect("Still missing: Cléo")
        play_on_together([party.start("Cléo", "join --no-announce"), ben], party.totals)


def test_a_handover_between_matches_keeps_the_evenings_total(lan, tmp_path):
    with Party(lan, tmp_path, "Ana Ben Cléo") as party:
        ana, ben, cleo = party.friends
        ana.type("stop")
        ana.expect("Match over")
        ana.type("handover ben")
        ben.expect("Host it")
        ben.type("yes")
        ben.expect("goes on at your computer")
        cleo.expect("goes on at Ben's")
        assert cleo.totals == party.totals
        ben.type("start")
        cleo.expect("^Round 1")
        for friend in (ben, cleo):
            friend.until_dealt(2)
        total = party.totals["Cléo"][0] + cleo.totals["Cléo"][0]
        assert re.search(f"Cléo, .*evening total {total}", cleo.ask("scores"))
