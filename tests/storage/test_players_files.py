import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from president.client.seats.tickets import HeldTicket, Ticket
from president.client.ui.terminal.terminal import Preferences
from president.rules import Rules
from president.storage.kept_files import read_kept_match
from president.storage.kept_format import RecordError
from tests.support.in_process import MemoryTerminal

SETTINGS_V1 = """{"version": 1, "name": "Zoé", "language": "fr", "bell": false, "auto_pass": false,
"show_unseen": true, "rules": {"revolution": true, "equal": "match", "jokers": 0}}"""
TICKET_V1 = '{"version": 1, "server": "ab", "address": "h:1", "name": "Zoé", "token": "t"}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_settings_of_version_1_open_whole(tmp_path, encoding):
    (tmp_path / "settings.json").write_text(SETTINGS_V1, encoding)
    MemoryTerminal(tmp_path).remember(name="Léa")
    saved = MemoryTerminal(tmp_path).preferences
    assert (saved.name, saved.language, saved.rules.equal) == ("Léa", "fr", "match")
    assert (saved.bell, saved.auto_pass, saved.show_unseen) == (False, False, True)


@pytest.mark.parametrize("text", ["{oops", '{"version": 3}', '{"bell": "no"}', ""])
def test_settings_that_cannot_be_read_are_reported_and_left_alone(tmp_path, text):
    path = tmp_path / "settings.json"
    path.write_text(text)
    settings = MemoryTerminal(tmp_path)
    settings.remember(name="Léa")
    assert (settings.name, path.read_text()) == ("Léa", text)
    assert "mend or delete" in settings.warnings[0]


def test_two_terminals_with_one_folder_keep_each_others_settings(tmp_path):
    first, second = MemoryTerminal(tmp_path), MemoryTerminal(tmp_path)
    first.remember(name="Ben")
    second.remember(name="Cléo")
    first.remember(level="expert")
    saved = MemoryTerminal(tmp_path).preferences
    assert (saved.name, saved.level, first.name) == ("Cléo", "expert", "Ben")


def test_two_terminals_that_save_in_the_same_instant_lose_nothing(tmp_path):
    first, second = MemoryTerminal(tmp_path), MemoryTerminal(tmp_path)
    with ThreadPoolExecutor(2) as pool:
        for name, level in [("Ben", "expert"), ("Cléo", "lowest")] * 5:
            saving = [
                pool.submit(first.remember, name=name),
                pool.submit(second.remember, level=level),
            ]
            for save in saving:
                save.result()
            saved = MemoryTerminal(tmp_path).preferences
            assert (saved.name, saved.level) == (name, level)


def test_settings_that_are_damaged_during_a_game_are_reported_and_left_alone(tmp_path):
    terminal = MemoryTerminal(tmp_path)
    (path := tmp_path / "settings.json").write_text("{oops")
    terminal.remember(name="Léa")
    assert (terminal.name, path.read_text()) == ("Léa", "{oops")
    assert "mend or delete" in terminal.warnings[0]


async def test_a_folder_that_cannot_be_written_costs_one_warning(tmp_path):
    (tmp_path / "file").touch()
    terminal = MemoryTerminal(tmp_path / "file")
    terminal.remember(name="Léa")
    terminal.remember(bell=False)
    held = HeldTicket.new(tmp_path / "file")
    held.cannot_write = terminal.cannot_write
    for address in "abc":
        held.save(Ticket(server="s", address=address, name="n", token="t"), None)
        await held.saved()
    assert [warning[:12] for warning in terminal.warnings] == ["Cannot write"]
    assert not held.is_on_disk


def test_a_ticket_of_version_1_is_held_by_one_client_at_a_time(tmp_path):
    (tmp_path / "seats").mkdir()
    (tmp_path / "seats" / "a.json").write_text(TICKET_V1, "utf-8")
    (tmp_path / "seats" / "damaged.json").write_text("{")
    (held,) = HeldTicket.latest_free(tmp_path, 5)
    assert held.ticket == Ticket(version=1, server="ab", address="h:1", name="Zoé", token="t")
    assert HeldTicket.latest_free(tmp_path, 5) == []
    held.release()
    assert len(HeldTicket.latest_free(tmp_path, 5)) == 1


@pytest.mark.parametrize("language", ["FR", "fr_FR", " Français", "fr-CA.UTF-8"])
def test_settings_are_read_as_people_spell_them(tmp_path, language):
    typed = {
        "Language": language,
        "auto-pass": False,
        "rules": {"no_two_finish": True, "Equal": "Match"},
    }
    (tmp_path / "settings.json").write_text(json.dumps(typed))
    terminal = MemoryTerminal(tmp_path, is_new=True)
    rules = Rules(no_two_finish=True, equal="match")
    assert terminal.preferences == Preferences(language="fr", auto_pass=False, rules=rules)
    assert not terminal.warnings


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"language": "de"}', "ignored: de."),
        ('{"langage": "fr"}', "ignored: langage."),
        ('{"rules": {"revolutoin": true}}', "ignored: revolutoin."),
        ('{"rules": {"jokers": "many"}}', "rules.jokers"),
        ('{"name": ' + "[" * 100_000, "Cannot read"),
        (" " * 300_000 + "{}", "over 256 KiB"),
    ],
    ids=range(6),
)
def test_a_setting_that_means_nothing_is_named_and_left_in_the_file(tmp_path, text, named):
    (file := tmp_path / "settings.json").write_text(text)
    terminal = MemoryTerminal(tmp_path)
    terminal.remember(name="Léa")
    assert named in terminal.warnings[0] and file.read_text() == text


@pytest.mark.parametrize(
    ("start", "code"), [(b"a b c\n", "not_a_record"), (b"president-match 2\n", "too_large")]
)
def test_a_large_file_is_refused_without_being_read(tmp_path, start, code):
    with (path := tmp_path / "large.txt").open("wb") as file:
        file.write(start)
        file.truncate(65 * 2**20)
    tracemalloc.start()
    with pytest.raises(RecordError) as caught:
        read_kept_match(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert caught.value.code == code and peak < 2**20
