"""Reactions at the seats, moments on the felt, and the roles' names."""

import json
import re

import pytest

from president import parse_rules
from president.client.ui.screen.parts.layout import lay_out
from president.client.ui.session.actions import perform
from president.client.ui.words import Words
from president.protocol.messages import Say
from tests.support.clipping import clipped
from tests.support.in_process import MemoryTerminal
from tests.support.scenes import PHONE, SIZES, dealing, seated, within
from tests.support.terminal import ENTER
from tests.support.texts import catalog


@pytest.mark.parametrize("seats", [3, 12])
async def test_a_reaction_shows_at_its_senders_seat_for_a_moment(tmp_path, seats):
    async with seated(tmp_path, start_at=2, seats=seats) as ana:
        ben = await ana.friend("Ben")
        await ana.session.until(lambda: ana.table.history)
        ben.words.language = "fr"
        perform(ben, "react", "1")
        perform(ana.session, "react", "4")
        await ana.session.until(lambda: len(ana.session.chat) == 2)

        def at_the_seats(size):
            ana.size, ring = size, lay_out(*size, seats, len(ana.table.hand), 2).ring
            return [within(ana.text.splitlines(), place.plate) for place in ring.places]

        for size in SIZES:
            ours, bens, *others = at_the_seats(size)
            assert "GG" in ours and "Joli !" in bens and f"{ana.table.counts[1]} " in bens
            assert not re.search("GG|Joli", "".join(others)) and not clipped(ana.scene, size)
        assert 0 < ana.scene.changes_in < 4.1
        ana.size = PHONE
        assert "unread" not in ana.text
        ana.now += 4.1
        ben.request(Say("not a reaction"))
        await ana.session.until(lambda: len(ana.session.chat) == 3)
        assert not re.search("GG|Joli|not a", "".join(at_the_seats(PHONE)))


async def test_reactions_are_sent_by_taps_and_without_function_keys(tmp_path):
    async with seated(tmp_path) as ana:
        lea = (await ana.friend("Léa", watch=True)).terminal
        await ana.expect("is watching")
        ana.tap("Ouch!")
        ana.send("!")
        assert "1 Nice!   2 Haha" in ana.text
        ana.send("2", "!", "&")  # 1, on an AZERTY keyboard
        ana.size = PHONE
        ana.tap("! react")
        ana.tap("4 GG")
        await lea.expect("Ana: Ouch!\nAna: Haha\nAna: Nice!\nAna: GG")
        ana.send("!", ENTER, gap=0.5)
        assert ana.session.playing.must_act and "Say: !" in ana.text


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    ("rule", "hands", "keys", "headline"),
    [
        ("square=closes", "7777K 34 56", "7777\r", "news.carre"),
        ("jokers=0", "7777K 34 56", "7777\r", "flourish.four"),
        ("revolution", "77773 KA KA", "7777\r", "screen.revolution"),
        ("jokers=0", "3 45 67", "\r", "flourish.president"),
    ],
)
async def test_a_big_event_gets_a_moment_that_hides_no_card_and_delays_nothing(
    tmp_path, language, rule, hands, keys, headline
):
    settings = {"seats": 3, "rules": parse_rules("classic", [rule]), "given": dealing(hands)}
    async with seated(tmp_path, language, pace=60, **settings) as ana:
        headline = ana.session.words(headline).upper().replace("\xa0", " ")
        ana.send(keys)
        await ana.expect(re.escape(headline))
        await ana.session.until(lambda: ana.table.acting)
        began = ana.now
        for size in SIZES:
            ana.size, ana.now = size, began
            during = ana.text
            assert f"★{headline}★".replace(" ", "") in during.replace(" ", "") and not clipped(
                ana.scene, size
            )
            ana.now += 2.1
            assert not re.search("▄ ★|[*+]", ana.text)
            assert re.findall("[♣♦♥♠]", during) == re.findall("[♣♦♥♠]", ana.text)
        if ana.session.playing.must_act:
            ana.now = began
            ana.send(ENTER, gap=0.5)
            assert ana.session.client.answered


async def test_a_president_who_stays_is_not_new(tmp_path):
    async with seated(
        tmp_path, start_at=None, seats=3, rounds=2, given=dealing("222 345 345")
    ) as ana:
        ben = (await ana.friend("Ben", watch=True)).terminal
        await ana.session.client.start()
        await ana.play_until(lambda: False)
        await ben.expect("Match over")
        assert [ranking[0] for ranking in ana.table.rankings] == ["Ana", "Ana"]
        assert ben.text.count("The new Président is Ana.") == 1


@pytest.mark.parametrize("language", ["en", "fr"])
def test_with_the_other_names_no_text_says_pigeon_but_a_player_still_can(language):
    words = Words(language)
    words.role_names = "trou-du-cul"
    texts = [words.get(key, "") for key in catalog(language) if "role_names" not in key]
    texts.append(words("lesson.exchange.vice_pigeon"))
    assert not [text for text in texts if re.search(r"Pig", text)]
    said = words("news.round_over", first="Pigeon", last="Ana")
    assert re.search("Pigeon is Président, Ana is Trou du cul|t.: Pigeon. Trou du cul.: Ana", said)


async def test_the_roles_names_are_chosen_in_either_face_and_remembered(tmp_path):
    async with seated(tmp_path, seats=6) as ana:
        await ana.play_until(lambda: ana.table.round == 2)
        ana.send("m")
        for label in ("My preferences", "Last place", "Back to the table"):
            ana.tap(label)
        for size in SIZES:
            ana.size = size
            seats = within(ana.text.splitlines(), lay_out(*size, 6, 9, 2).ring.area)
            assert re.search("Trou ?du ?c|V-Trou", seats) and "Pig" not in seats
            assert not clipped(ana.scene, size)
        assert MemoryTerminal(tmp_path).words.role("vice_pigeon") == "Vice-Trou du cul"
        ben = (await ana.friend("Ben", watch=True)).terminal
        assert "Pigeon" in (await ben.answers("scores", "Round 1: .*"))[0]
        await ben.answers("roles duck", "Say which")
        await ben.answers("rôles Trou du cul", "Trou du cul")
        assert "Pig" not in (await ben.answers("scores", "Round 1: .*"))[0]


@pytest.mark.parametrize(
    ("stored", "name", "warnings"),
    [
        ({}, "Pigeon", 0),
        ({"Role names": "Trou du Cul"}, "Trou du cul", 0),
        ({"role_names": "duck"}, "Pigeon", 1),
    ],
)
def test_the_roles_names_in_a_settings_file(tmp_path, stored, name, warnings):
    (tmp_path / "settings.json").write_text(json.dumps({"version": 1, "bell": False} | stored))
    terminal = MemoryTerminal(tmp_path)
    assert (terminal.words.role("pigeon"), len(terminal.warnings)) == (name, warnings)
    assert not terminal.preferences.bell
