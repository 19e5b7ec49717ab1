"""Which names are one person, and renames."""

import json

import pytest

from president.cli.options import BadFlag, Problem
from president.history.archive import Archive
from president.scores.people import People
from tests.support.past import keep, played

BOT = "Bot Zoé"


@pytest.mark.parametrize(
    ("tables", "everyone"),
    [
        ([["ines"], ["ines"], ["Inès"], ["INÈS"], ["inès"]], ["Inès"]),
        ([["Łukasz"], ["lukasz"], ["STRAUSS"], ["Strauß"]], ["Łukasz", "Strauß"]),
        ([["Inès", "Ines"], ["inès"], ["ines"], ["ines"]], ["Ines", "Inès"]),
        ([["Ana"], ["Ana 2"], ["Anna"]], ["Ana", "Ana 2", "Anna"]),
        ([["かき"], ["がき"], ["मीना"], ["मोना"]], ["かき", "がき", "मीना", "मोना"]),
        ([["Bot Zoe"], [BOT]], ["Bot Zoe"]),
    ],
)
def test_spellings_are_one_person_unless_they_sat_together(tables, everyone):
    assert sorted(People(tables).everyone) == sorted(everyone)
    assert sorted(People(tables[::-1]).everyone) == sorted(everyone)


def test_a_third_spelling_goes_to_the_closer_namesake():
    people = People([["Inès", "Ines"], ["inès"]])
    assert list(map(people.person, ["inès", "INES", "INÈS"])) == ["Inès", "Ines", "Inès"]


@pytest.mark.parametrize(
    ("renames", "counted_as"),
    [
        ("Al>Bea", "Bea Bea Cy"),
        ("al>béa", "Bea Bea Cy"),
        ("Al>Bea Bea>Cy", "Cy Cy Cy"),
        ("Al>Bea Bea>Cy Bea>Bea", "Bea Bea Cy"),
        ("Al>Bea Al>Cy", "Cy Bea Cy"),
        ("Al>Bea Bea>Al", "Al Al Cy"),
        ("Al>Bea Bea>Cy Cy>Al", "Al Al Al"),
        ("Al>Di Bea>di", "Di Di Cy"),
        ("Al>Di Di>Ed", "Ed Bea Cy"),
        ("Al>Di al>al", "Al Bea Cy"),
        ("Al>AL Bea>Al", "AL AL Cy"),
        ("Al>AL Al>Al", "Al Bea Cy"),
    ],
)
def test_renames_chain_and_the_latest_wins(renames, counted_as):
    people = People([["Al"], ["Bea"], ["Cy"]])
    for rename in renames.split():
        people = people.under(people.with_rename(*rename.split(">")))
    assert " ".join(map(people.person, ["Al", "Bea", "Cy"])) == counted_as


def test_a_circle_written_by_hand_is_one_person():
    assert People([["Al"], ["Bea"]], {"Al": "Bea", "Bea": "Al"}).everyone == ["Al"]


@pytest.fixture
def folder(tmp_path):
    for day, names in enumerate([("Inès", "Bob"), ("inès", "Robert"), ("ines", "Robert")], 1):
        keep(tmp_path, played((*names, BOT), 1, day), f"2026-03-0{day} 20:15", by=names[0])
    return tmp_path


async def test_a_person_is_one_row_everywhere_and_a_rename_changes_no_match(folder, ask, as_json):
    async def rounds():
        return {person["name"]: person["rounds"] for person in (await as_json(folder))["people"]}

    before = {path: path.read_bytes() for path in (folder / "matches").iterdir()}
    assert await rounds() == {"Inès": 3, "Robert": 2, "Bob": 1}
    told = (await ask(folder, rename=("bob", "Robert"))).text
    assert "now counts bob as Robert" in told and "history --rename bob bob" in told
    assert await rounds() == {"Inès": 3, "Robert": 3}
    stored = json.loads((folder / "renames.json").read_bytes())
    assert stored == {"version": 1, "renames": {"Bob": "Robert"}}
    shown = (await ask(folder)).text + str(await as_json(folder))
    assert not any(name in shown for name in ("Bob", "inès", "ines"))
    await ask(folder, rename=("Bob", "Bob"))
    assert await rounds() == {"Inès": 3, "Robert": 2, "Bob": 1}
    assert before == {path: path.read_bytes() for path in before}


async def test_a_table_shows_careers_under_the_names_that_people_have_there(folder, ask):
    archive = Archive(folder)
    await archive.all_time()
    await ask(folder, rename=("Bob", "Robert"))  # by another process, for all the archive knows
    standings = await archive.all_time()
    assert {c.name: c.rounds for c in standings.of({"INES", "bob"}).together} == {
        "INES": 3,
        "bob": 3,
    }
    assert [career.name for career in standings.of({"Inés", "Inès"}).together] == ["Inès"]


async def test_two_who_sat_together_can_be_joined_with_a_word_about_it(folder, ask):
    assert "a seat each in 1 round" in (await ask(folder, rename=("Bob", "Inès"))).text
    standings = await Archive(folder).all_time()
    assert [(c.name, c.matches, c.rounds) for c in standings.alone] == [("Inès", 1, 2)]


@pytest.mark.parametrize(
    ("names", "why"),
    [
        (("Bib", "Robert"), "Nobody called Bib .* Bob, Inès, Robert"),
        (("Bob", " "), "cannot be a name"),
        (("Bob", "x" * 40), "cannot be a name"),
        (("Bob", BOT), "own bots"),
        (("Bob", "--plain"), "takes two names"),
    ],
)
async def test_a_rename_that_cannot_be_meant_is_refused(folder, ask, names, why):
    with pytest.raises((Problem, BadFlag), match=why):
        await ask(folder, rename=names)
    assert not (folder / "renames.json").exists()


@pytest.mark.parametrize(
    "content",
    [
        b"{",
        b'{"rename": {"Bob": "Al"}}',
        b'{"version": 2}',
        b'{"renames": {"Bob": ""}}',
        '{"renames": {}}'.encode("utf-16"),
    ],
)
async def test_a_file_of_renames_that_cannot_be_read_is_named_and_kept(folder, ask, content):
    (path := folder / "renames.json").write_bytes(content)
    (problem,) = (await Archive(folder).read()).problems
    assert problem.name == path
    with pytest.raises(Problem, match="no rename counts"):
        await ask(folder, rename=("Bob", "Robert"))
    assert path.read_bytes() == content
