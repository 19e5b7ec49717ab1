"""`replay --watch` on the full screen, on a clock that the test moves."""

import pytest

from president.client.ui.past.playback import Playback
from president.client.ui.screen.kit.big_letters import big_rows, big_width, wrap_big
from president.client.ui.screen.past.watch import WatchScene
from president.client.ui.words import Words
from president.history.matches import distinct_matches
from president.history.stores import copy_of_record
from president.rules import PRESETS
from president.scores.record import MatchRecord
from tests.support.clipping import clipped
from tests.support.past import played
from tests.support.scenes import SIZES, rows_of

NAMES = ("Éléonore Müller", "François-Xavier", "Zoé", "Maximilien Wömbw", "bot (1)", "李明")
NAMES += tuple(f"Joueur {n}" for n in range(6))
PROJECTOR = (160, 48)


class Watcher:
    def __init__(self, seats=4, rounds=2, language="en", pace=1.0, cut=False):
        record = MatchRecord(rounds=played(NAMES[:seats], rounds, 3, rules=PRESETS["lycee"]))
        if cut:
            del record.rounds[-1].moves[5:]
        match = next(iter(distinct_matches([copy_of_record("", record)])), None)
        self.now, self.playback = 0.0, Playback(record, Words(language))
        self.ending = match and match.ending(None)
        self.scene = WatchScene(self.playback, self.ending, pace, lambda: self.now)

    def text(self, size=(80, 24), ascii=False):
        return "\n".join(rows_of(self.scene.frame(*size, ascii)))

    def wait(self, seconds):
        """The places that are shown meanwhile, drawing only when the scene asks to."""
        until, places = self.now + seconds, {}
        while (wait := self.scene.changes_in) is not None and self.now + wait <= until:
            self.now += wait + 1e-6
            self.scene.frame(45, 10)
            places[self.playback.round, self.playback.move] = None
        self.now = until
        return list(places)

    def shows_in_large(self, text):
        screen = self.text(PROJECTOR)
        return all(row in screen for row in big_rows(text))


def test_it_shows_every_move_in_order_and_stops_on_the_podium():
    watcher = Watcher(pace=0.05)
    rounds = enumerate(watcher.playback.record.rounds)
    every = [(n, move) for n, round in rounds for move in range(len(round.moves) + 1)]
    assert watcher.wait(1000) == every[1:]
    assert f"{watcher.ending.winners[0]} wins!" in watcher.text()
    assert watcher.scene.changes_in is None and not watcher.scene.finished.is_set()
    watcher.scene.press(" ")
    assert watcher.wait(0.21) == [(0, 1)]


def test_the_keys_pause_step_and_change_speed():
    watcher = Watcher(language="fr")
    press = watcher.scene.press
    press(" ")
    assert watcher.wait(100) == [] and "En pause" in watcher.text()
    press("right")
    assert watcher.playback.move == 1 and watcher.wait(100) == []
    press(" ")
    usual = len(watcher.wait(10))
    press("+")
    press("+")
    assert "0,4 s par coup" in watcher.text() and len(watcher.wait(10)) > 1.5 * usual
    press("end")
    assert "Fin de la partie" in watcher.text()
    press("left")
    assert (watcher.playback.round, watcher.playback.move) == (1, watcher.playback.moves)
    assert "manche 2 sur 2" in watcher.text()
    press("Q")
    assert watcher.scene.finished.is_set()


@pytest.mark.parametrize("seats", [4, 9])
def test_on_a_projector_the_names_are_whole_and_large(seats):
    watcher = Watcher(seats)
    assert all(watcher.shows_in_large(name) for name in NAMES[:4])
    assert not watcher.shows_in_large("Nobody")
    assert ("李明" in watcher.text(PROJECTOR)) == (seats == 9)
    watcher.scene.press("end")
    assert watcher.shows_in_large(f"{watcher.ending.standings[0].row.points} pts")


@pytest.mark.parametrize("seats", [3, 8, 12])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_nothing_is_cut_at_any_size(seats, language):
    watcher = Watcher(seats, language=language)
    for keys in (["down"], ["right"] * 12, ["end"], ["left"]):
        for key in keys:
            watcher.scene.press(key)
        for size in SIZES:
            may_shorten = NAMES if size != PROJECTOR else ()
            # A line that has left the log can seem begun, as a later one starts with its words.
            log = tuple(f"unfinished: {line.text!r}" for line in watcher.playback.moment().log)
            faults = clipped(watcher.scene, size, may_shorten)
            assert [fault for fault in faults if not fault.startswith(log)] == []
        assert watcher.text(PROJECTOR, ascii=True).isascii()
        watcher.text((5, 3))


def test_an_unfinished_round_keeps_its_hands_closed_and_needs_no_podium():
    watcher = Watcher(rounds=1, cut=True, pace=0)
    assert "▮▮▮" in watcher.text() and "End of the match" in watcher.text()
    assert "hands stay closed" in watcher.text((200, 48))


def test_large_letters_keep_their_accents_and_wrap_whole():
    assert len({big_rows(letter) for letter in "eéèêë"}) == 5 and big_rows("ç") != big_rows("c")
    assert big_width("équipe n°2") and not big_width("李明") and not big_width("@@")
    assert list(wrap_big("François-Xavier", 46)) == ["François-", "Xavier"]
    lines = list(wrap_big("W" * 16, 46))
    assert "".join(lines) == "W" * 16 and max(map(big_width, lines)) <= 46
