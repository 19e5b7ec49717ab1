"""What players see of a table's target, and of its word for last place."""

import json

import pytest

from tests.support.in_process import MemoryTerminal
from tests.support.scenes import seated


async def test_the_target_is_in_the_title_and_all_are_told_who_can_reach_it(tmp_path):
    async with seated(tmp_path, seats=4, target=6) as ana:
        assert "target 6" in ana.text.splitlines()[0]
        ben = (await ana.friend("Ben", watch=True)).terminal
        await ana.play_until(lambda: ana.table.round == 2)
        president = ana.table.sheet.ranking[0]
        note = f"{president} can reach 6 points this round, and end the match."
        assert [line.text for line in ana.session.log if "can reach" in line.text] == [note]
        await ben.expect(note)


async def test_the_tables_word_is_used_by_those_with_none_of_their_own(tmp_path):
    async with seated(tmp_path, last_place="trou-du-cul") as ana:
        ben = (await ana.friend("Ben", watch=True)).terminal
        assert ben.words.role("pigeon") == ana.session.words.role("pigeon") == "Trou du cul"
        await ben.answers("roles pigeon", "called the Pigeon")
        await ben.answers("roles table", "called the Trou du cul")
        ana.scene.do("last_place", "pigeon")
        await ben.expect("Last place: Pigeon")
        assert ben.words.role("pigeon") == "Pigeon"


@pytest.mark.parametrize(
    ("version", "stored", "chosen"),
    [(1, "pigeon", None), (1, "trou-du-cul", "trou-du-cul"), (2, "pigeon", "pigeon")],
)
def test_only_a_real_choice_in_a_settings_file_overrides_the_table(
    tmp_path, version, stored, chosen
):
    (tmp_path / "settings.json").write_text(json.dumps({"version": version, "role_names": stored}))
    MemoryTerminal(tmp_path).remember(bell=False)
    terminal = MemoryTerminal(tmp_path)
    for of_the_table in ("pigeon", "trou-du-cul"):
        terminal.follow_last_place(of_the_table)
        assert terminal.words.role_names == (chosen or of_the_table)


def test_choosing_the_usual_word_in_an_old_file_is_remembered(tmp_path):
    (tmp_path / "settings.json").write_text('{"version": 1, "role_names": "pigeon"}')
    MemoryTerminal(tmp_path).remember(role_names="pigeon")
    assert MemoryTerminal(tmp_path).preferences.role_names == "pigeon"
