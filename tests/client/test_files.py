import pytest

from president.client.tickets import HeldTicket, Ticket
from tests.support.in_process import MemoryTerminal

SETTINGS_V1 = """{"version": 1, "name": "Zoé", "language": "fr", "bell": false, "auto_pass": false,
"show_unseen": true, "rules": {"revolution": true, "equal": "match", "jokers": 0}}"""
TICKET_V1 = '{"version": 1, "server": "ab", "address": "h:1", "name": "Zoé", "token": "t"}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_of_version_1_open_whole(tmp_path, encoding):
    (tmp_path / "settings.json").write_text(SETTINGS_V1, encoding)
    MemoryTerminal(tmp_path).remember(name="Léa")
    saved = MemoryTerminal(tmp_path).preferences
    assert (saved.name, saved.language, saved.rules.equal) == ("Léa", "fr", "match")
    assert (saved.bell, saved.auto_pass, saved.show_unseen) == (False, False, True)


@pytest.mark.parametrize("text", ["{oops", '{"version": 2}', '{"bell": "no"}', ""])
def test_settings_that_cannot_be_read_are_reported_and_left_alone(tmp_path, text):
    path = tmp_path / "settings.json"
    path.write_text(text)
    settings = MemoryTerminal(tmp_path)
    settings.remember(name="Léa")
    assert (settings.name, path.read_text()) == ("Léa", text)
    assert "mend or delete" in settings.warnings[0]


def test_a_folder_that_cannot_be_written_costs_only_a_warning(tmp_path):
    (tmp_path / "file").touch()
    terminal = MemoryTerminal(tmp_path / "file")
    terminal.remember(name="Léa")
    ticket = Ticket(server="s", address="a", name="n", token="t")
    HeldTicket.new(tmp_path / "file").save(ticket, terminal.cannot_write)
    assert [warning[:12] for warning in terminal.warnings] == ["Cannot write"] * 2


def test_a_ticket_of_version_1_is_held_by_one_client_at_a_time(tmp_path):
    (tmp_path / "seats").mkdir()
    (tmp_path / "seats" / "a.json").write_text(TICKET_V1, "utf-8")
    (tmp_path / "seats" / "damaged.json").write_text("{")
    (held,) = HeldTicket.all_free(tmp_path)
    assert held.ticket == Ticket(server="ab", address="h:1", name="Zoé", token="t")
    assert HeldTicket.all_free(tmp_path) == []
    held.release()
    assert len(HeldTicket.all_free(tmp_path)) == 1
