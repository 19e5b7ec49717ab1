"""No line of the chat is lost: it is in view, or it is counted and can be opened."""

import re

import pytest

from president.protocol.limits import CHAT_CHARS
from president.protocol.messages import Say
from tests.support.scenes import dealing, seated
from tests.support.terminal import ESCAPE, PAGE_UP

PHONE = (45, 25)
SIZES = [(80, 24), PHONE, (80, 14), (45, 18), (34, 10), (130, 40)]


def numbered_words(length):
    return " ".join(f"w{n:03}" for n in range(length))[: length - 1] + "!"


async def hear(ana, *texts, name="Léa"):
    friend, before = await ana.friend(name, watch=True), len(ana.session.chat)
    for text in texts:
        friend.request(Say(text))
    await ana.session.until(lambda: len(ana.session.chat) == before + len(texts))


def missing(texts, screen):
    return [word for text in texts for word in text.split() if word not in screen]


@pytest.mark.parametrize("length", [85, CHAT_CHARS])
@pytest.mark.parametrize(
    ("size", "start_at"), [((80, 24), 1), ((80, 24), None), (PHONE, None)], ids=str
)
async def test_a_long_line_between_two_short_ones_is_shown(tmp_path, size, start_at, length):
    async with seated(tmp_path, size=size, start_at=start_at, seats=4) as ana:
        await hear(ana, *(texts := ("first", numbered_words(length), "third")))
        if missing(texts, ana.text) and not start_at and length == CHAT_CHARS:
            assert re.search(r"w000(.|\n)*third", ana.text) and re.search(r"\d new", ana.text)
            ana.send("c")
        assert not missing(texts, ana.text), ana.text


async def reach(ana, moment):
    if moment == "paused":
        ana.scene.do("pause")
        await ana.session.until(lambda: ana.table.phase == "paused")
    elif moment == "between rounds":
        ben = await ana.friend("Ben")
        await ana.friend("Cléo")
        for session in (ana.session, ben):
            await session.until(lambda session=session: session.playing.must_act)
            session.playing.play(session.table.turn.legal[0])
        await ana.session.until(lambda: ana.table.result)
    elif moment == "over":
        await ana.play_until(lambda: False)


MOMENTS = {
    "waiting": {"start_at": None, "seats": 12},
    "playing": {"seats": 8},
    "paused": {},
    "between rounds": {"start_at": 3, "seats": 3, "pace": 60, "given": dealing("2 3 45")},
    "over": {"rounds": 1},
}


@pytest.mark.parametrize("moment", MOMENTS)
async def test_whatever_is_not_in_view_is_counted_and_can_be_scrolled_to(tmp_path, moment):
    async with seated(tmp_path, **MOMENTS[moment]) as ana:
        await reach(ana, moment)
        wide = "".join(chr(0x4E00 + n) for n in range(CHAT_CHARS))
        await hear(ana, "first", wide, numbered_words(CHAT_CHARS), "last", name="Marie-Antoinette")
        parts = ("first", " ".join(wide), numbered_words(CHAT_CHARS), "last")
        for ana.size in SIZES:
            count = re.search(r"(\d) new", ana.text)
            lost = [part for part in parts if missing([part], ana.text)]
            assert len(lost) <= (int(count[1]) if count else 0), ana.text
        for ana.size in SIZES:
            ana.send("c")
            pages = [ana.text]
            while len(pages) < 2 or pages[-1] != pages[-2]:
                ana.send(PAGE_UP)
                pages.append(ana.text)
            assert not missing(parts, "".join(pages)), pages[0]
            ana.send(ESCAPE)


async def test_a_finger_scrolls_the_open_chat(tmp_path):
    async with seated(tmp_path, size=PHONE) as ana:
        await hear(ana, "first", *[numbered_words(CHAT_CHARS)] * 2)
        ana.send("c")
        assert "first" not in ana.text
        ana.tap("PgUp")
        assert "first" in ana.text and "PgUp" not in ana.text
