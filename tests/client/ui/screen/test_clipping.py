"""No text is cut or half hidden, on a usual terminal or on a phone, in either language."""

import asyncio
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from president import parse_rules
from president.bots.reasons import Reason
from president.client.link.reconnecting import Disconnected
from president.client.ui.home_menu import HomeMenu
from president.client.ui.narration.invitation import Invitation
from president.client.ui.past.playback import Playback
from president.client.ui.past.review import Finding, Review
from president.client.ui.screen.home import HomeScene, QuestionScene
from president.client.ui.screen.kit.canvas import Area, wrapped
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.past.match_scene import MatchScene
from president.client.ui.session.lesson import DEALS, Lesson, deal
from president.client.ui.session.questions import Question
from president.client.ui.words import Words
from president.client.ui.words.reasons import reason_text
from president.protocol import messages as m
from president.protocol.address import Address
from tests.support.clipping import clipped
from tests.support.in_process import MemoryTerminal, PretendServer
from tests.support.scenes import rows_of, seated
from tests.support.texts import catalog

SIZES = [(80, 24), (45, 25)]
EVERY_RULE = parse_rules("lycee", ["pass-locks", "two-trumps", "president-leads"])
LONG_NAME = "Marie-Antoinette"
pytestmark = pytest.mark.parametrize("language", ["en", "fr"])


def check(scene, *must_show):
    for size in SIZES:
        if faults := clipped(scene, size, may_shorten=[LONG_NAME]):
            pytest.fail("\n".join(faults), pytrace=False)
        screen = "".join(rows_of(scene.frame(*size)))
        for text in must_show:
            missing = [word for word in text.split() if word not in screen]
            assert not missing, "\n".join([text, *rows_of(scene.frame(*size))])


def check_each_row(scene, menu):
    for index, item in enumerate(items := menu.items()):
        menu.point_at(index, items)
        check(scene, item.label, item.value, item.help)


def check_menus(scene):
    scene.do("menu")
    main = scene.overlay.menu
    check_each_row(scene, main)
    for item in main.items():
        if item.label.endswith("›"):
            item.choose()
            check(scene)
    scene.open(None)


def own_server():
    addresses = Address("192.168.100.200", 17531), Address("10.0.0.1", 17531)
    return PretendServer(Invitation(addresses, "SHA256:" + "a/b+" * 10 + "xyz", True, True))


def test_the_watcher_sees_each_kind_of_clipping(language):
    text = Words(language)("home.none_found")

    def drawing(*steps):
        scene = Scene()
        scene.draw = lambda canvas: [step(canvas) for step in steps]
        return [fault.partition(":")[0] for fault in clipped(scene, (45, 25))]

    assert drawing(lambda c: c.centre(Area(0, 0, 20, 1), 0, text)) == ["cut"]
    assert drawing(lambda c: c.put(0, 0, text)) == ["off the screen"]
    assert drawing(lambda c: c.put(0, 0, text[:40]), lambda c: c.box(Area(9, 0, 9, 3))) == [
        "half hidden"
    ]
    assert drawing(lambda c: c.put(0, 0, wrapped([(text, "")], 40)[0][0])) == ["unfinished"]


@pytest.mark.parametrize("seats", [4, 12])
async def test_the_waiting_room(tmp_path, language, seats):
    async with seated(tmp_path, language, start_at=None, seats=seats, rules=EVERY_RULE) as ana:
        ana.session.host = own_server()
        await ana.friend(LONG_NAME)
        await ana.friend("Léa", watch=True)
        await ana.session.until(lambda: ana.table.state.watchers)
        check_each_row(ana.scene, ana.scene.settings)
        check_menus(ana.scene)
        ana.scene.do("invite")
        check(ana.scene)


@pytest.mark.parametrize("seats", [3, 6, 12])
async def test_every_moment_of_a_match_for_a_new_player(tmp_path, language, seats):
    settings = {"seats": seats, "rules": EVERY_RULE, "rounds": 2, "turn_time": 60}
    async with seated(tmp_path, language, is_new=True, bots="normal", **settings) as ana:
        await watch_each_new_sight(ana)


@pytest.mark.parametrize(
    ("seats", "flags"),
    [
        (2, "joker-is=trump more-cards=beats revolution opener=queen-of-hearts opening-card"),
        (5, "joker-is=top top-open more-cards=allowed drawn-roles seat-by-rank even-deal"),
    ],
)
async def test_every_moment_under_the_rules_that_change_the_deal(tmp_path, language, seats, flags):
    settings = {"seats": seats, "rules": parse_rules("classic", flags.split()), "rounds": 3}
    async with seated(tmp_path, language, is_new=True, bots="normal", **settings) as ana:
        ana.send("u")
        await watch_each_new_sight(ana)


async def test_every_moment_of_the_lesson(tmp_path, language):
    settings = {"seats": 4, "rounds": len(DEALS), "hints": False, "given": {"dealer": deal}}
    async with seated(tmp_path, language, guide=Lesson, **settings) as ana:
        ana.session.terminal.reminder = ana.session.words("lesson.leave")
        await watch_each_new_sight(ana)


async def watch_each_new_sight(ana):
    """Play to the end, checking a frame whenever a kind of message or a tip is new."""
    session, told, seen, frames = ana.session, ana.session.on_message, set(), []

    def look(message):
        told(message)
        guide = session.guide
        sight = type(message), session.log[-1].text[-7:], *guide.notes, guide.instruction
        if sight not in seen:
            seen.add(sight)
            frames.extend(fault for size in SIZES for fault in clipped(ana.scene, size))

    session.on_message = look
    while await ana.decision():
        if session.guide.is_lesson:
            check(ana.scene, session.guide.instruction)
        session.playing.play(session.guide.pick(ana.table.view()))
    assert not frames, frames[0]
    assert len(seen) > 20


async def test_the_owners_menus_pages_and_questions_at_a_full_table(tmp_path, language):
    async with seated(
        tmp_path, language, start_at=8, seats=8, door="closed", rules=EVERY_RULE
    ) as ana:
        session, scene, words = ana.session, ana.scene, ana.session.words
        session.host = own_server()
        friends = [await ana.friend(name, can_host=True) for name in (LONG_NAME, *"BCDEFG")]
        await friends.pop().client.close()
        for name in ("Hélène", "Inès", "Jules"):
            await ana.friend(name, watch=True)
        await session.until(lambda: len(ana.table.state.watchers) == 3 and ana.table.missing)
        check(scene)
        check_menus(scene)
        scene.do("menu")
        assert len(scene.overlay.menu.items()) <= 15
        for action in ("help", "scores", "invite", "stop", "quit"):
            scene.do(action)
            check(scene)
        scene.do("settings")
        check_each_row(scene, scene.settings)
        scene.reply(refusal := words("refused.sit_out"))
        check(scene, refusal)
        scene.do("pause")
        await session.until(lambda: ana.table.phase == "paused")
        check(scene, words("how_screen.asked"))
        session.questions.ask(
            Question(asked := words("handover.ask_later", name=LONG_NAME), lambda: None)
        )
        check(scene, asked)


def longest_reason(code, words):
    return reason_text(Reason(code, (8, 8, 9, 9), 12, 0, 12), [LONG_NAME], words)


async def test_every_refusal_and_offer_and_a_lost_host(tmp_path, language):
    async with seated(tmp_path, language, seats=6, turn_time=60) as ana:
        session, scene, words = ana.session, ana.scene, ana.session.words
        for key, text in catalog(language).items():
            if key.startswith(("refused.", "illegal.", "entry.", "risk.")):
                scene.reply(text)
                check(scene, text)
            elif key.startswith("reason."):
                why = longest_reason(key.removeprefix("reason."), words)
                scene.reply(text := words("hint.move", cards="10♣ 10♦", reason=why))
                check(scene, text)
        scene.reply(None)
        text = words("handover.other_table", name=LONG_NAME, people="12")
        session.questions.ask(offer := Question(text, lambda: None, kind="standing"))
        check(scene, text)
        session.questions.withdraw(offer)
        session.host_change.continuing = SimpleNamespace()
        session.take(Disconnected())
        check(scene, words("screen.offline"))
        session.host_change.give_host_up()
        check_each_row(scene, scene.overlay.menu)
        ana.send("\x1b")
        check(scene, words("handover.press_m"))


async def test_a_resumed_match_that_waits_for_eleven_people(tmp_path, language):
    async with seated(tmp_path, language, seats=12, rounds=3) as ana:
        await ana.play_until(lambda: ana.table.round == 2)
        players = [replace(player, status="away") for player in ana.table.state.players]
        ana.table.state = replace(ana.table.state, players=tuple(players))
        ana.table.evening = replace(ana.table.evening, paused=m.Paused("gathering"))
        ana.table.phase = "paused"
        check(ana.scene, ana.session.words("how_screen.gathering"))


@pytest.mark.parametrize("seats", [3, 12])
async def test_after_a_match_its_sheet_replay_and_review(tmp_path, language, seats, monkeypatch):
    async def review(*_):
        finding = Finding(1, 3, words("review.lead", round=1, move=3), [], verdict)
        return Review("", (finding,), words("review.method"))

    words = Words(language)
    verdict = [longest_reason("wins_ending", words), longest_reason("spends_top", words)]
    monkeypatch.setattr("president.client.ui.screen.past.review.review", review)
    async with seated(tmp_path, language, seats=seats, rounds=1, rules=EVERY_RULE) as ana:
        await ana.play_until(lambda: False)
        record = await ana.session.finished_record()
        for action in ("scores", "keep"):
            ana.scene.do(action)
            await asyncio.gather(*ana.scene.tasks)
            check(ana.scene)
        playback = Playback(record, words)
        replay = MatchScene(ana.session.terminal)
        replay.open_replay(playback)
        for move in (0, 7, playback.moves):
            playback.move = move
            check(replay)
        replay.press("r")
        check(replay)
        ana.scene.do("review")
        await asyncio.gather(*ana.scene.tasks)
        await asyncio.gather(*ana.scene.tasks)
        check(ana.scene, *verdict)
        ana.scene.overlay.press("enter")
        check(ana.scene, *verdict)


@pytest.mark.parametrize("tables", [0, 3])
async def test_the_home_screen_and_a_question_before_a_table(language, tables, monkeypatch):
    words, people = Words(language), (LONG_NAME, "Ben", "Cléo", "Dan", "Eve", "Fred")
    listed = [
        m.TableInfo(f"cuisine {n}", "playing", people, 6, 8, EVERY_RULE) for n in range(tables)
    ]
    host = SimpleNamespace(
        address=Address("192.168.100.200", 17531), info=m.Tables("", (2,), False, listed)
    )

    found = asyncio.Event()

    async def watch_lan():
        yield [host][:tables]
        found.set()

    async def find_seat():
        await asyncio.Event().wait()

    monkeypatch.setattr("president.client.ui.home_menu.watch_lan", watch_lan)
    problem = words("ended.unreachable", address="192.168.100.200") if tables else ""
    unfinished = words("handover.unfinished", date="2026-01-01 20:30", totals=", ".join(people))
    terminal = MemoryTerminal(language=language, is_new=True)
    menu = HomeMenu(
        terminal, find_seat, use_mdns=bool(tables), unfinished=unfinished, can_resume=True
    )
    home = HomeScene(menu, problem)
    if tables:
        await found.wait()
    home.take("x")
    home._problem = problem
    check(home, problem or words("home.none_found"))
    check_each_row(home, home._menu)
    for task in home.tasks:
        task.cancel()
    labels = [item.label for item in home._menu.items()[:3]]
    check(QuestionScene(question := words("lesson.next"), labels, words, {}), question, *labels)
