"""The table on a real server, drawn at many sizes under random keys and rules."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from president import parse_rules
from president.client.ui.narration.trick import Trick
from president.client.ui.screen.kit.canvas import Area, Canvas, fit, width_of, wrap
from president.client.ui.screen.kit.dialog import draw_box
from president.client.ui.screen.kit.keys import Click
from president.client.ui.screen.parts.layout import lay_out
from president.client.ui.screen.score_rows import match_rows, round_rows
from president.client.ui.words import Words
from president.client.ui.words.ascii import to_ascii
from president.protocol.messages import Resume, Say
from president.scores.sheet import Row, Sheet
from tests.support.in_process import PretendServer
from tests.support.scenes import PHONE, SIZES, dealing, rows_of, seated, within
from tests.support.terminal import ESCAPE, RIGHT

KEYS = [*"34789tjqkadrx2 usmh?c", "left", "right", "up", "down", "tab", "escape", "backspace"]
KEYS += ["pageup", "pagedown", "wheel-up", "erase-word", "home"]
# A Windows console reports 79 columns of its 80, and tmux takes a row.


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("seats", [2, 3, 6, 12])
async def test_each_seat_has_its_place_with_its_name_count_and_role(tmp_path, language, seats):
    async with seated(tmp_path, language, seats=seats, rounds=2, seed=1) as ana:
        table, words = ana.table, ana.session.words
        await ana.play_until(lambda: table.round == 2)
        ana.send(ESCAPE)  # the note on the last round takes a row from a phone's felt
        for size, ascii in ((size, ascii) for size in SIZES for ascii in (False, True)):
            rows, shown = rows_of(ana.draw(size, ascii)), to_ascii if ascii else str
            assert "".join(rows).isascii() == ascii
            places = lay_out(*size, seats, len(table.hand), 2).ring.places
            for seat, place in enumerate(places):
                plate = within(rows, place.plate)
                assert shown(table.names[seat]) in plate and f"{table.counts[seat]} " in plate
                roles = words.role(table.roles[seat]), words(f"short_role.{table.roles[seat]}")
                assert size == PHONE or any(shown(role) in plate for role in roles), plate
            faces = re.findall(r"[│┆|:][♣♦♥♠★cdhs*]", "\n".join(rows[places[0].plate.bottom :]))
            assert len(faces) == len(table.hand)
        await ana.play_until(lambda: False)
        for size in SIZES:
            ana.size, pages = size, ""
            for _ in range(5):
                ana.send(RIGHT)
                pages += ana.text
            totals = re.findall(r"\d (Ana|Bot \w+…?) +\d+(?: +\d){2,3}", pages)
            assert len(set(totals)) == seats, pages


@pytest.mark.parametrize("size", [*SIZES, (100, 30), (124, 38), (60, 40), (250, 70)])
def test_seats_go_clockwise_and_touch_neither_each_other_nor_the_felt(size):
    for seats in range(2, 13):
        ring = lay_out(*size, seats, 9, 2).ring
        areas = [ring.felt, *(place.plate for place in ring.places)]
        cells = [(x, y) for a in areas for x in range(a.x, a.right) for y in range(a.y, a.bottom)]
        assert len(cells) == len(set(cells))
        along = [
            {"bottom": (0, 0), "left": (1, -y), "top": (2, x), "right": (3, y)}[side]
            for (x, y, *_), side in ring.places
        ]
        assert along == sorted(along) and len(along) == seats


@pytest.mark.parametrize("size", SIZES)
async def test_each_seats_last_action_is_beside_it(tmp_path, size):
    given = dealing("3K 79 79 89 45 45")
    async with seated(tmp_path, size=size, seats=6, given=given) as ana:
        ana.send("\r")
        await ana.decision()
        ring = lay_out(*size, 6, 1, 2).ring
        rows = ana.text.splitlines()
        for seat, action in [(1, "7"), (2, "7"), (3, "skipped"), (4, "passed"), (5, "passed")]:
            plate, reach = ring.places[seat].plate, 10 if size[0] > 100 else 9
            near = Area(max(0, plate.x - reach - 2), plate.y, plate.width + 2 * reach + 4, 7)
            assert action in within(rows, near)


@pytest.mark.parametrize("size", [(160, 48), (140, 44), (250, 70)])
async def test_at_a_full_table_no_card_hides_a_neighbours_action(tmp_path, size):
    given = dealing("3K 45 56 57 68 79 8T 8J 9Q 34 34 34")
    async with seated(tmp_path, size=size, seats=12, given=given) as ana:
        ana.send("\r")
        await ana.decision()
        felt = within(ana.text.splitlines(), lay_out(*size, 12, 1, 2).ring.felt)
        actions = [a for a in Trick(ana.table).actions.values() if isinstance(a, str)]
        assert Trick(ana.table).actions[4] == "skipped"
        assert sorted(re.findall("(?<!is )(?:skipped|passed)", felt)) == sorted(actions)


@pytest.mark.parametrize(
    ("rules", "hands", "keys", "seen"),
    [
        ("equal=match", "7K 79 89", "\r", "7 or nothing!"),
        ("square=closes", "7777K 34 56", "\r", "Carré! Your trick!"),
        ("revolution", "77773 KA KA", "7777\r", r"REVOLUTION!(.|\n)*The 3 is strongest"),
        ("jokers=0", "7K 3 45", "7\r", "Your trick!"),
        ("jokers=0", "3K 4 Q5", "\r", r"out first"),
        ("no-two-finish", "3K4 2 Q5", "\r", r"ranks last"),
    ],
)
async def test_what_happens_is_seen_on_the_table_itself(tmp_path, rules, hands, keys, seen):
    rules = parse_rules("classic", [rules])
    async with seated(tmp_path, seats=3, rules=rules, given=dealing(hands)) as ana:
        area, shown = lay_out(80, 24, 3, 5, 2).ring.area, []
        told = ana.session.on_message

        def look(message):
            told(message)
            shown.append(within(ana.text.splitlines(), area))

        ana.session.on_message = look
        ana.send(keys)
        await ana.decision()
        assert any(re.search(seen, frame) for frame in shown), shown[-1]


async def test_a_watcher_sees_the_exchange_but_not_its_cards(tmp_path):
    async with seated(tmp_path, given=dealing("33 45 67 89"), pace=0.0) as ana:
        watcher = await ana.friend("Léa", watch=True)
        ana.send("\r")
        await watcher.terminal.expect(r"Round 2.*\n.* and Ana swap two cards.\n.* swap a card.")
        await ana.expect(r"The exchange.*\n.*←▮▮→ Ana.*\n.*←▮→")
        assert "gave" not in watcher.terminal.text


async def test_the_largest_hand_fits_and_each_card_can_be_tapped(tmp_path):
    rules = parse_rules("classic", ["jokers=4", "free-return"])
    async with seated(tmp_path, rules=rules, seats=3, rounds=40, seed=2, bots="normal") as ana:
        await ana.play_until(lambda: len(ana.table.hand) == 21)
        for size in SIZES:
            tapped, top = [], lay_out(*size, 3, 21, 2).hand.y
            ana.scene.entry.click_card = tapped.append
            canvas = ana.draw(size)
            for y, row in enumerate(rows_of(canvas)[top:], top):
                for face in re.finditer("(?<=[│┆])[♣♦♥♠★]", row):
                    canvas.click(face.start(), y)
            assert sorted(tapped) == list(range(21))


async def test_a_phone_plays_a_whole_match_by_taps(tmp_path):
    async with seated(tmp_path, size=PHONE, rounds=1) as ana:
        ana.tap("(?<=│)Q")
        assert ana.raised == "Q Q Q"
        ana.tap("PLAY")
        await ana.decision()
        assert len(ana.table.hand) == 11
        while await ana.decision():
            ana.tap("PASS" if len(ana.table.history) < 30 and ana.table.top else "PLAY")
            assert ana.session.client.answered
        ana.tap("menu")
        ana.tap("Score sheet")
        ana.tap("close")
        ana.tap("REMATCH")
        await ana.expect("Your turn")


async def test_only_chat_that_is_not_on_the_screen_counts_as_unread(tmp_path):
    async with seated(tmp_path) as ana:
        lea = await ana.friend("Léa", watch=True)
        for text in ("hello", "good luck"):
            lea.request(Say(text))
        await ana.expect(r"Léa: hello.*\n.*Léa: good luck")
        await ana.play_until(lambda: len(ana.table.history) > 30)
        assert "Léa: hello" in ana.text and "new" not in ana.text
        ana.size = PHONE
        ana.tap("(?<=Léa: good luck)(?= +1 new)")
        assert "Léa: hello" in ana.text and "new" not in ana.text
        ana.tap("Haha")
        ana.send("\x1bOQ")
        await lea.terminal.expect("Ana: Haha(.|\n)*Ana: Nice!")


async def test_chat_that_stayed_in_view_is_read_and_a_long_message_opens_whole(tmp_path):
    async with seated(tmp_path, size=PHONE) as ana:
        lea = await ana.friend("Léa", watch=True)
        for text in ("one", "two", "three"):
            lea.request(Say(text))
            await ana.expect(f"Léa: {text}")
            ana.now += 3
        assert "new" not in ana.text
        lea.request(Say("blah " * 38 + "end"))
        await ana.expect("Léa: blah.*… +1 new")
        ana.send("c")
        for ana.size in SIZES:
            assert "end" in ana.text and ana.text.count("blah") == 38


@pytest.mark.parametrize("seed", range(6))
async def test_random_keys_and_clicks_at_any_size_break_nothing(tmp_path, seed):
    rng = Random(seed)
    rules = parse_rules(rng.choice(["classic", "lycee", "english"]), [f"jokers={seed % 5}"])
    settings = {"rules": rules, "seats": rng.randint(3, 12), "rounds": 2, "seed": seed}
    async with seated(tmp_path, ("en", "fr")[seed % 2], bots="normal", **settings) as ana:
        scene = ana.scene
        while await ana.decision():
            for _ in range(4):
                ana.now += rng.choice([0.1, 5])
                scene.take(rng.choice(KEYS))
                width, height = rng.randint(1, 170), rng.randint(1, 50)
                rows = rows_of(ana.draw((width, height), ascii=seed < 3))
                assert {width_of(row) for row in rows} == {width}
                assert "".join(rows).isascii() or seed >= 3
                if not scene.overlay:
                    scene.take(Click(rng.randrange(width), rng.randrange(1, height + 1)))
            ana.session.client.send(Resume())
            ana.send("\x1b", "\x1b", "\x1b[C", "\r")
            ana.send(*"y" * bool(scene.overlay))
        assert scene.table.sheet.round == 2


async def test_a_question_keeps_its_answers_in_the_smallest_window(tmp_path):
    async with seated(tmp_path, "fr", size=(36, 10)) as ana:
        ana.session.host = PretendServer()
        ana.send("\x03")
        assert re.search("Non(.|\n)*Oui", ana.text)


@pytest.mark.parametrize("length", [3, 10, 16])
def test_standings_stay_in_their_box(length):
    names = ("Ana", "小" * length, "Ben", "Cléo")
    sheet = Sheet(9, tuple(Row(name, 1234, 9, 3, 2, earlier=1) for name in names), names)
    for rows, ending in ((round_rows, r"\+2 +1234 pts"), (match_rows, "1234 .* 1235")):
        canvas = Canvas(80, 9)
        draw_box(canvas, Area(1, 0, 50, 9), "", rows(sheet, 46, names[1], Words("en")))
        text = "\n".join(rows_of(canvas))
        assert re.search(rf"│ ▸ \d 小.*{ending} +│", text)


def test_wide_text_is_cut_and_wrapped_by_columns():
    assert fit("小明小明", 6) == "小明…"
    assert wrap("ab 小明小明小 c", 6) == ("ab 小", "明小明", "小 c")
    assert wrap("is it SHA256:ab/cd+ef", 16) == ("is it", "SHA256:ab/cd+ef")


def test_half_a_wide_character_is_never_left_behind():
    canvas = Canvas(5, 1)
    canvas.put(0, 0, "小明小")
    canvas.put(1, 0, "x\x1by")
    assert rows_of(canvas) == [" xy  "]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_an_evenings_sheet_keeps_its_names_and_totals_on_a_phone(language):
    sheet = Sheet(9, (Row("Élise", 12, 9, 3, 2, earlier=30),), ("Élise",))
    rows = [text for text, _ in match_rows(sheet, PHONE[0] - 4, "Élise", Words(language))]
    assert max(map(width_of, rows)) <= PHONE[0] - 4
    assert re.search("Élise +12 .* 42$", rows[1])


async def test_a_seats_count_does_not_run_into_its_play_on_a_phone(tmp_path):
    hands = dealing("45 67 89 3333456789TJQ")

    def dealer(lineup, rng):
        return replace(hands["dealer"](lineup, rng), leader=3)

    async with seated(tmp_path, size=(45, 25), start_at=4, given={"dealer": dealer}) as ana:
        *_, dan = [await ana.friend(name) for name in ("Ben", "Cléo", "Dan")]
        await dan.until(lambda: dan.playing.must_act)
        dan.playing.play(dan.table.hand[:4])
        await ana.expect("9 ?▮ 4×3♣")
