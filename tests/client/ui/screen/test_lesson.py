"""`president learn`, in a real terminal."""

import json
import re
from random import Random

import pytest

from president.client.ui.words import Words
from president.client.ui.words.face import PLAIN
from tests.support.terminal import CTRL_C, DOWN, ENTER, RIGHT, play_on
from tests.support.texts import catalog

TOPICS = {"goal", "follow", "sets", "pass", "skip", "two", "joker", "roles", "exchange"}
ASKS = r"▸ Ana · "
INVITES = r"Yes, against bots|Oui, contre des bots"
# Without a pace, a spare Enter may accept the invitation before it is seen.
REAL_GAME = r"Ana · 1[34] ca"


def taught(folder):
    return set(json.loads((folder / "a" / "settings.json").read_text("utf-8"))["explained"])


def answer_in_lines(lesson, choose):
    """At each turn, `choose` gets what was said since the last one. Gives all that was said."""
    said = []
    while True:
        start = len("".join(said))

        def news(start=start):
            text = lesson.raw.decode(errors="ignore")[start:]
            return re.search(r"(Your turn|À vous :).*\n|2\. (Not now|Pas m)", text) and text

        said.append(lesson.until(news))
        if re.search(INVITES, said[-1]):
            return "".join(said)
        lesson.send(choose(said[-1]) + ENTER)


@pytest.mark.parametrize(("language", "size"), [("fr", (80, 24)), ("en", (160, 48))])
def test_the_suggested_moves_meet_every_topic_and_lead_to_a_real_game(
    run, tmp_path, language, size
):
    lesson = run(f"learn --pace 0 --name Ana --lang {language}", size=size)
    lesson.expect("Be the first|Le but")
    play_on([lesson], f"{INVITES}|{REAL_GAME}", turn=ASKS)
    assert taught(tmp_path) >= TOPICS
    assert not list(tmp_path.glob("a/*/*.txt"))
    if re.search(INVITES, lesson.text):
        lesson.send(ENTER)
    lesson.expect(REAL_GAME)
    assert "Be the first" not in lesson.text and "le premier" not in lesson.text


@pytest.mark.parametrize("seed", range(2))
def test_random_moves_on_the_screen_reach_the_end(run, tmp_path, seed):
    lesson, rng = run("learn --pace 0 --name Ana"), Random(seed)

    def ended():
        if re.search(ASKS, lesson.text):
            lesson.send(RIGHT * rng.randrange(6) + DOWN * rng.randrange(3) + ENTER)
        return re.search(f"{INVITES}|{REAL_GAME}", lesson.text)

    lesson.until(ended)
    assert taught(tmp_path) >= {"goal", "roles", "exchange"}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_suggested_moves_in_lines(run, language):
    def suggested(said):
        """In the second round, where nothing is suggested, the weakest play."""
        hand, choices = (words(key, cards="", plays="") for key in ("plain.hand", "plain.choices"))
        for pattern in (r"(?:Type|Tapez)[^:\n]*: (.*)\r", f"{choices}([^,\r]+)", rf"{hand}(\S+)"):
            if found := re.findall(pattern.replace("\xa0", " "), said):
                return found[-1]
        raise AssertionError(said)

    words = Words(language)
    said = answer_in_lines(run(f"learn --plain --pace 0 --lang {language}"), suggested)
    words.face = PLAIN
    texts = {
        key.removeprefix("lesson."): words.get(key, "")
        for key in catalog(language)
        if key.startswith("lesson.")
    }
    for key in ("advice.goal", "advice.sets", "advice.joker", "remark.skip", "exchange.president"):
        assert texts[key].replace("\xa0", " ").split("{")[0] in said


@pytest.mark.parametrize("seed", range(3))
def test_random_moves_in_lines_reach_the_end(run, seed):
    rng = Random(seed)

    def any_move(said):
        if choices := re.findall(r"You can: (.*)\r", said):
            return rng.choice(choices[-1].split(", "))
        return rng.choice(re.findall(r"Your hand: (.*)\r", said)[-1].split())

    said = answer_in_lines(run("learn --plain --pace 0"), any_move)
    assert "The first one out is the Président" in said and "best card" in said


def test_the_lesson_can_be_left_at_once(run):
    lesson = run("learn")
    lesson.expect("Ctrl-C leaves")
    lesson.send(CTRL_C)
    assert lesson.wait() == 0 and lesson.restored
