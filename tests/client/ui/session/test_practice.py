"""Practice and a second try, in both faces: from a review to the file, and back on a later day."""

import asyncio
import re
from datetime import date, timedelta
from functools import cache
from itertools import islice
from random import Random

import msgspec
import pytest
from msgspec import structs

from president import Rules, parse_rules
from president.bots import lowest
from president.bots.exercises import FEW_CARDS, making, next_view
from president.client.ui.faces.practice import give_practice
from president.client.ui.past.playback import Playback
from president.client.ui.past.practice_book import keep_mistakes, progress_section
from president.client.ui.past.review import review
from president.client.ui.plain.replay import play_back_in_lines, try_again_in_lines
from president.client.ui.screen.kit.app import show
from president.client.ui.screen.past.match_scene import MatchScene
from president.client.ui.session import practice
from president.client.ui.session.second_try import move_to_try
from president.client.ui.words import Words
from president.protocol.messages import Start
from president.scores.record import MatchRecord
from president.server.interfaces import HOST
from president.storage.practice_book import Exercise, change_book, read_book
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.past import ALONE, played
from tests.support.ssh_in_process import ssh_host

TODAY = date.today()
ENGLISH = Words("en")


@cache
def endings():
    return list(islice(filter(None, making(Rules(), Random(3), FEW_CARDS)), 6))


def a_mistake():
    """A match whose last move is a clear mistake by `name`: the match, that name, and the moves."""
    position, solution = endings()[0]
    view = next_view(position)
    wrong = view.legal[view.moves.index(next(iter(solution.worse)))]
    round = structs.replace(position, moves=[*position.moves, (view.seat, tuple(wrong))])
    name = position.lineup.names[view.seat]
    return MatchRecord("salon", "2026-03-06 20:15", [round], name), name, wrong, solution.best


async def with_a_mistake_kept(folder, **options):
    terminal, (record, name, wrong, best) = MemoryTerminal(folder, **options), a_mistake()
    await keep_mistakes(terminal, record, name, [(1, len(record.rounds[0].moves))])
    return terminal, ENGLISH.cards(wrong), ENGLISH.cards(best)


@pytest.fixture(autouse=True)
def quick_and_in_order(monkeypatch):
    monkeypatch.setattr(practice, "_WAIT_FOR_OWN", 60)
    monkeypatch.setattr(practice, "USUAL_CARDS", FEW_CARDS)
    monkeypatch.setattr("president.client.ui.screen.past.exercise._PACE", 0)


async def sitting(terminal, opens_with, answer, then):
    terminal.lines = []
    practising = asyncio.create_task(give_practice(terminal))
    await terminal.expect("\nYour hand: .*\nYou can: .*\nYour turn")
    assert re.search(opens_with, terminal.text)
    if answer:
        await terminal.answers(answer, f"{then}(.|\n)*Position 2(.|\n)*Your turn")
    terminal.type("quit")
    await practising


async def test_a_missed_mistake_comes_back_on_a_later_day_until_it_is_found(tmp_path, monkeypatch):
    terminal, wrong, best = await with_a_mistake_kept(tmp_path, plain=True)
    await sitting(terminal, "From your match", wrong, "^Not the best.*\nBest: ")
    await sitting(terminal, r"Position 1\.\n", None, None)
    assert "comes back tomorrow" in progress_section(terminal).sentences[0]

    class Tomorrow(date):
        today = staticmethod(lambda: TODAY + timedelta(1))

    monkeypatch.setattr(practice, "date", Tomorrow)
    await sitting(terminal, "You missed this one", best, "^Right: ")
    await with_a_mistake_kept(tmp_path)  # the same match is reviewed again
    assert read_book(tmp_path / "practice.json").exercises == []
    assert [row[1:] for row in progress_section(terminal).table[1:]] == [("1", "100%"), ("1", "0%")]


async def test_a_review_keeps_only_the_players_own_mistakes(tmp_path):
    (record, _, _, _), terminal = a_mistake(), MemoryTerminal(tmp_path)
    round = record.rounds[0]
    place, names = len(round.moves) - 1, ["Bot Anna", "Bot Léon", "Bot Zoé", "Bot Hugo"]
    names[round.moves[place][0]] = "Inès"
    round.lineup, rest = structs.replace(round.lineup, names=tuple(names)), round.played()
    while not rest.over:
        round.moves.append((rest.turn, tuple(lowest(rest.view(rest.turn)))))
        rest.play(*round.moves[-1])
    round.by_bot = [index for index in range(len(round.moves)) if index != place]
    for record.kept_by, expected in ((None, []), ("Inès", [round.moves[:place]])):
        assert (await review(record, "Inès", terminal, lambda *_: None)).findings
        kept = read_book(tmp_path / "practice.json").exercises
        assert [exercise.position.moves for exercise in kept] == expected


async def test_a_sitting_ends_when_its_time_is_up(tmp_path, monkeypatch):
    terminal, _, best = await with_a_mistake_kept(tmp_path, plain=True)
    now = [0]
    monkeypatch.setattr(practice, "monotonic", lambda: now[0])
    practising = asyncio.create_task(give_practice(terminal))
    await terminal.expect("Your turn")
    await terminal.answers("hello", "hello")
    now[0] = 301
    await terminal.answers(best, "five minutes are up: 1 right out of 1")
    await practising


@pytest.mark.parametrize("size", [(80, 24), (45, 25), (36, 12)])
async def test_the_screen_takes_a_typed_answer_and_shows_the_verdict(tmp_path, size):
    terminal, wrong, _ = await with_a_mistake_kept(tmp_path, size=size)
    practising = asyncio.create_task(give_practice(terminal))
    await terminal.expect("From your match")
    await terminal.answers("\r", "Choose cards first")
    await terminal.answers(wrong, f"> {wrong}_")
    await terminal.answers("\r", "Not the best(.|\n)*Best: ")
    terminal.type("\x03")
    await practising


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-40].encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"version":1', '"version":2').encode(),
        lambda text: text.replace('"moves":[', '"moves":[[9,[]],').encode(),
        lambda text: re.sub(r'"played":\[.*?\]', '"played":["ZZ"]', text).encode(),
    ],
)
async def test_a_damaged_file_is_named_and_left_alone_and_practice_goes_on(tmp_path, damage):
    terminal, *_ = await with_a_mistake_kept(tmp_path, plain=True)
    path = tmp_path / "practice.json"
    path.write_bytes(damaged := damage(path.read_text("utf-8")))
    practising = asyncio.create_task(give_practice(terminal))
    first = (await terminal.expect("You can: ([^,]+)"))[1]
    assert re.search("practice.json.*delete it", terminal.text)
    await terminal.answers(first, "Position 2")
    terminal.type(None)
    await practising
    assert path.read_bytes() == damaged


async def test_terminals_that_answer_at_once_lose_nothing(tmp_path):
    path = tmp_path / "practice.json"

    def miss(position):
        change_book(path, lambda book: book.note_answer(Exercise(position, TODAY), False, TODAY))

    await asyncio.gather(*(asyncio.to_thread(miss, position) for position, _ in endings()))
    book = read_book(path)
    assert len(book.exercises) == book.days[TODAY].wrong == len(endings())


def test_the_oldest_positions_give_way_so_that_the_file_always_opens(tmp_path):
    path, exercise = tmp_path / "practice.json", Exercise(endings()[0][0], TODAY)
    many = [exercise] * (300_000 // len(msgspec.json.encode(exercise)))
    change_book(path, lambda book: book.exercises.extend(many))
    assert 0 < len(read_book(path).exercises) < len(many)


async def test_an_ssh_guest_practises_with_a_word_and_leaves_no_file(tmp_path):
    async with ssh_host(tmp_path) as (_, call), call() as connection:
        guest = await connection.create_process("practice plain lang en")
        await guest.stdout.readuntil("You can: ")
        guest.stdin.write(f"{(await guest.stdout.readline()).split(',')[0]}\nquit\n")
        assert re.search("(Right|Not the best): (.|\n)*Position 2", await guest.stdout.read())
        assert (await guest.wait()).exit_status == 0
    assert not list(tmp_path.rglob("practice*"))


# A second try


def a_match():
    return MatchRecord("salon", "", played(ALONE, 2, 1, bots={"Inès": lowest}), "Inès")


def test_only_a_choice_of_ones_own_in_a_finished_round_is_tried_again():
    playback = Playback(a_match(), ENGLISH)
    round = playback.record.rounds[0]
    steps = round.steps()
    mine = [n for n, before, seat, _ in steps if seat == 0 and len(before.legal(0)) > 1]
    for move in range(playback.moves + 1):
        playback.move = move
        place = move_to_try(playback, "Inès").place
        assert place in mine and (move not in mine or place == move)
    round.moves.pop()
    assert move_to_try(playback, "Inès") is None


async def test_a_second_try_in_lines_compares_the_places_and_keeps_nothing(tmp_path):
    terminal, playback = MemoryTerminal(tmp_path, plain=True), Playback(a_match(), ENGLISH)
    round = playback.record.rounds[0]
    before = ENGLISH.ordinal(round.played().result.order.index(0) + 1)
    replaying = asyncio.create_task(play_back_in_lines(playback, terminal))
    typed = "t"
    while typed := (await terminal.answers(typed, "You can: ([^,\n]+)|Back in the replay"))[1]:
        pass
    assert re.search(f"{before}(, as)? in the match", terminal.text)
    terminal.type("q")
    await replaying
    assert not list(tmp_path.iterdir())


async def test_on_the_screen_q_is_a_queen_in_a_second_try_and_escape_returns(tmp_path):
    terminal = MemoryTerminal(tmp_path)
    scene = MatchScene(terminal)
    scene.open_replay(Playback(a_match(), terminal.words))
    showing = asyncio.create_task(show(scene, terminal))
    await terminal.expect("t try again")
    await terminal.answers("t", "Try it again(.|\n)*Your turn")
    await terminal.answers("q", "> q_")
    await terminal.answers("\x1b", "^(?!(.|\n)*> q_)")
    await terminal.answers("\x1b", "t try again")
    terminal.type("q")
    await showing


@pytest.mark.parametrize("seats", [2, 11])
async def test_a_second_try_plays_gifts_and_carres_out_of_turn(seats, monkeypatch):
    monkeypatch.setattr("president.client.ui.session.second_try.expert", lowest)
    rules = parse_rules("lycee", ["square=anytime", "free-return"])
    rounds = played([f"P{seat}" for seat in range(seats)], 2, 2, rules=rules)
    playback = Playback(MatchRecord("", "", rounds), ENGLISH)
    playback.turn_round(1)
    terminal = MemoryTerminal(plain=True)
    trying = asyncio.create_task(try_again_in_lines(playback, terminal))
    hand = (await terminal.expect("Your hand: (.*)\n.* to give back"))[1].split()
    typed = " ".join(hand[: len(rounds[1].moves[0][1])])
    while typed := (await terminal.answers(typed, "You can: ([^,\n]+)|You came"))[1]:
        pass
    await trying
    assert not re.search(r"P\d+ passes\nP\d+ passes", terminal.text)  # they are joined
    assert seats == 2 or re.search(r"P\d+ and P\d+ pass\n", terminal.text)


async def test_at_a_table_letters_are_cards_in_a_second_try_until_a_rematch(tmp_path):
    async with hosted(tmp_path, rounds=1, start_at=1) as home:
        ana = await home.seat(MemoryTerminal(), "Ana", HOST)
        session, table = ana.session, ana.session.table
        while table.phase != "over":
            await session.until(lambda: session.playing.must_act or table.phase == "over")
            if session.playing.must_act:
                session.playing.play(table.turn.legal[0])
        await session.finished_record()
        await ana.answers("v", "t try again")
        await ana.answers("t", "Try it again(.|\n)*Your turn")
        await ana.answers("v", "> v_")
        session.request(Start())
        await ana.expect("round 1 of 1(.|\n)*h hint")
