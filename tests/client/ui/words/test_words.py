import re
from pathlib import Path
from string import Formatter

import pytest

import president
from president.bots import LEVELS
from president.client.ui.session.typed_play import EntryError, read_play
from president.client.ui.words import Words
from president.client.ui.words.ascii import to_ascii
from president.client.ui.words.face import PLAIN
from president.client.ui.words.languages import system_language
from president.client.ui.words.texts import _flatten
from president.rules import HOUSE_RULES, PRESETS, RulesError, parse_rules
from tests.support.texts import catalog, whole_files

EN, FR = catalog("en"), catalog("fr")
SOURCE = "\n".join(
    path.read_text(encoding="utf-8")
    for package in (president, president.client, __import__("president.server").server)
    for path in Path(package.__file__).parent.rglob("*.py")
)
# Their English stands beside the code that raises them.
FRENCH_ONLY = ("also_typed.", "rules_error.", "warn.", "os_error.", "click.", "spoken.")


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_text_is_translated_with_the_same_blanks():
    assert set(EN) - set(FR) == set()
    assert {key for key in set(FR) - set(EN) if not key.startswith(FRENCH_ONLY)} == set()
    assert [key for key in EN if fields(EN[key]) != fields(FR[key])] == []


def test_every_text_that_the_code_asks_for_exists():
    keys = set(re.findall(r'(?:words|HELP_WORDS)\(\s*["\']([\w.-]+)["\']', SOURCE))
    keys |= {f"{key}.many" for key in re.findall(r'words\.count\(\s*["\']([\w.]+)["\']', SOURCE)}
    keys |= {f"key.{key}" for key in re.findall(r'KeyTip\("[^"]+", "(\w+)"\)', SOURCE)}
    keys |= {f"warn.{code}" for code in re.findall(r'"code": "(\w+)"', SOURCE)}
    keys |= {f"rules_error.{code}" for code in re.findall(r'RulesError\(\s*"(\w+)"', SOURCE)}
    keys |= {f"rule_name.{name}" for name in HOUSE_RULES}
    keys |= {f"rule_value.{value}" for rule in HOUSE_RULES.values() for value in rule.value_help}
    keys |= {f"preset.{name}" for name in PRESETS} | {f"level.{name}" for name in LEVELS}
    assert len(keys) > 200
    assert keys - set(FR) == set()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_no_text_has_an_abbreviation_or_a_sign_for_a_listener(language):
    texts, words = catalog(language), Words(language)
    words.face = PLAIN
    for key in (key for key in texts if key.startswith("spoken.")):
        assert fields(texts[key]) == fields(texts[key.removeprefix("spoken.")]), key
    only_on_screen = ("card.labels", "unit.pts", "screen.", "help.", "spoken.", "click.")
    short = r"[*±#♣♦♥♠★]|\} s\b(?!')|\}/\{|\b(Prés|Pig|Diff|[Vv]ict|janv|lun)\.|\b(Jan|pts?)\b"
    heard = {key: words.get(key, "") for key in texts if not key.startswith(only_on_screen)}
    assert {key: text for key, text in heard.items() if re.search(short, text)} == {}


def test_french_has_no_capital_after_a_colon_and_no_role_that_agrees_with_a_player():
    sentences = "rule|message|refusal|reason|change"  # blanks that are filled with one
    faulty = rf":\s\{{({sentences})\}}|(\}} est|êtes|nouveau) (Président|\{{role\}})"
    about_someone = {key: text for key, text in FR.items() if fields(text)}
    assert [key for key, text in about_someone.items() if re.search(faulty, text)] == []


def test_every_text_has_an_ascii_form():
    for text in (*EN.values(), *FR.values()):
        assert to_ascii(text).count("?") == text.count("?"), text


def test_french_survives_ascii_and_names_the_presets():
    assert to_ascii("Dame de cœur") == "Dame de coeur"
    assert to_ascii("le «\u00a0ou rien\u00a0»") == 'le "ou rien"'
    assert all(parse_rules(FR[f"preset.{name}"]) == rules for name, rules in PRESETS.items())


@pytest.mark.parametrize(
    "expected",
    ["d'Inès", "d'Élise", "d'ana", "d'Hugo", "d'Yves", "de Yann", "de Léa", "de 小明", "de {a}"],
)
def test_de_is_elided_before_a_vowel_sound_in_any_french_text(expected):
    name = expected.removeprefix("de ").removeprefix("d'")
    assert Words("fr")("handover.there", name=name).endswith(f"l'ordinateur {expected}.")


def test_a_name_is_never_elided_itself_and_que_is_like_de():
    words = Words("fr")
    assert words("menu.give", seat="Jean de Arc", name="Ana").endswith("de Jean de Arc à Ana")
    assert words("hint.rather_than", cards="un 8", other="un 5") == "un 8 plutôt qu'un 5"


@pytest.mark.parametrize("typed", ["closed", "sur-accord", "Sur accord", "fermée"])
def test_a_door_is_typed_by_any_of_its_french_names(typed):
    assert Words("fr").code_named("door", ["open", "closed"], typed) == "closed"


def test_no_command_can_be_taken_for_a_play():
    hand = [rank + "C" for rank in "3456789TJQKA2"] * 4 + ["XX"] * 4
    for key, aliases in (*EN.items(), *FR.items()):
        for alias in aliases.split() if key.startswith("command.") else ():
            with pytest.raises(EntryError):
                read_play(alias, hand, Words("en"))


def test_a_mistyped_rule_gets_its_suggestion_in_french():
    with pytest.raises(RulesError) as caught:
        parse_rules("classic", ["revolutoin"])
    assert "Vouliez-vous dire revolution" in Words("fr").rules_error(caught.value)


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({"LANG": "fr_CA.UTF-8"}, "fr"),
        ({"LANG": "fr_FR.UTF-8", "LC_ALL": "en_GB.UTF-8"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:en"}, "fr"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_systems_language(monkeypatch, environment, language):
    for name in ("LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.setenv(name, environment.get(name, ""))
    assert system_language() == language


@pytest.mark.parametrize("language", ["en", "fr"])
def test_reading_a_section_at_a_time_misses_no_text(language):
    keys = {key for file in whole_files(language) for key, _ in _flatten(file)}
    assert keys <= catalog(language).keys()
