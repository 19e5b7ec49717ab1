from pathlib import Path
from random import Random

import pytest

from president import Match, parse_rules
from president.client.ui.past.playback import Playback
from president.client.ui.past.review import review
from president.client.ui.words import Words
from president.scores.identity import HostChange, MatchEnd, MatchIdentity
from president.scores.record import MatchRecord, Takeover, with_fixed_company
from president.storage import kept_format
from president.storage.kept_format import RecordError, write_record
from tests.support.in_process import MemoryTerminal

V1 = Path(__file__).with_name("match-v1.txt").read_text(encoding="utf-8")
IDENTITY = MatchIdentity("5e1f", 2, 1_800_000_000, (HostChange("Léa B", 1, 4),))
DATE = kept_format.date_of(IDENTITY.started)


def read_record(text):
    return kept_format.read_record(text.splitlines())


def test_a_file_of_version_1_opens_whole_and_survives_as_version_3():
    record = read_record(V1)
    assert record.identity is None
    record.identity, record.date = IDENTITY, DATE
    assert (record.names, record.kept_by) == (["Inès", "Bot Léon", "Bot Zoé"], "Inès")
    assert [round.played().result.order for round in record.rounds] == [(0, 2, 1), (1, 2, 0)]
    assert record.rounds[1].lineup.scores == (2, 0, 1)
    moves = [
        [line for line in text.splitlines() if line[:1].isdigit()]
        for text in (V1, write_record(record))
    ]
    assert moves[0] == moves[1]
    assert read_record(write_record(record)) == record


@pytest.mark.parametrize("seats", [3, 6, 12])
@pytest.mark.parametrize("preset", ["classic", "lycee", "english"])
def test_any_match_survives_the_file(preset, seats):
    match, rng = Match(parse_rules(preset), seats, 2), Random(seats)
    while not match.over:
        round = match.start_round(match.shuffle(rng))
        while not round.over:
            seat = rng.choice([round.turn, *round.offers()])
            match.play(seat, rng.choice(round.legal(seat)), by_bot=rng.random() < 0.3)
    names = [f"# end {seat} 小" for seat in range(seats)]
    record = MatchRecord("a b", DATE, with_fixed_company(match.rules, names, match.records))
    record.identity, record.end = IDENTITY, MatchEnd(3, dict.fromkeys(names, 9), present=2)
    record.rounds[1].takeovers.append(Takeover(3, 1, "was here (bot)"))
    assert read_record(write_record(record)) == record


def test_a_signature_may_follow_the_end_but_not_another_match():
    assert read_record(V1 + "\n-- \nInès\nSent from my phone\n") == read_record(V1)
    with pytest.raises(RecordError):
        read_record(V1 + V1)


def test_line_ends_case_and_stray_spaces_do_not_matter():
    retyped = V1.replace("plays", " PLAYS\t").replace(" TH", " 10h").replace("\n", " \r\n")
    assert read_record(retyped) == read_record(V1)


@pytest.mark.parametrize(
    ("line", "text", "code", "blamed"),
    [
        (1, "hello", "not_a_record", 1),
        (1, "president-match 4", "newer", 1),
        (4, "rules revolutoin", "bad_line", 4),
        (11, "hand 0 3C", "bad_deal", 14),
        (14, "leader 9", "bad_line", 14),
        (15, "1 plays ZZ", "bad_line", 15),
        (15, "9 passes", "bad_line", 15),
        (16, "1 plays XX", "illegal", 16),
    ],
)
def test_damage_is_located(line, text, code, blamed):
    lines = V1.splitlines()
    lines[line - 1] = text
    with pytest.raises(RecordError) as caught:
        read_record("\n".join(lines))
    assert (caught.value.code, caught.value.line) == (code, blamed)


def test_a_file_cut_anywhere_is_noticed():
    lines = V1.splitlines()
    for index in range(1, len(lines)):
        with pytest.raises(RecordError) as caught:
            read_record("\n".join(lines[:index]))
        assert caught.value.code == "cut_short"


def test_playback_goes_both_ways_and_keeps_an_unfinished_round_closed():
    record = read_record(V1)
    del record.rounds[1].moves[5:]
    playback = Playback(record, Words("en"))
    forward = [playback.moment()]
    while playback.step(1):
        forward.append(playback.moment())
    assert all(bool(moment.hands) == (moment.table.round == 1) for moment in forward)
    assert "gives cards back" in forward[-1].log[2].text
    for moment in reversed(forward):
        assert playback.moment()[1:] == moment[1:]
        playback.step(-1)


async def test_a_review_leaves_out_what_a_stand_in_played():
    record, words = read_record(V1), Words("en")
    for round in record.rounds:
        round.by_bot = list(range(len(round.moves)))
    found = await review(record, "Inès", MemoryTerminal(), lambda *_: None)
    assert (found.title, found.findings) == (words("review.nothing"), ())
    assert {row[-1] for row in found.luck.table[1:]} == {"*"}
    record.rounds[1].by_bot.remove(0)
    giver = record.rounds[1].moves[0][0]
    assert giver == 0
    found = await review(record, "Inès", MemoryTerminal(), lambda *_: None)
    assert found.title == "Review of Inès's 1 decision"
