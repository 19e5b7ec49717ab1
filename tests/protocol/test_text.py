import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from president.protocol.text import clean, is_renumbered
from tests.support.nonsense import examples


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Inès \t et\r\nLéon ", "Inès et Léon"),
        ("Ine\u0300s", "Inès"),
        ("\x1b[31m<b>red\x9b", "[31m<b>red"),
        ("a\u202eb\u2066c\u200bd", "abcd"),
        ("大富豪 🎉", "大富豪 🎉"),
        ("♥\ufe0f 👍\U0001f3fd 🇫🇷", "♥ 👍 FR"),
        ("x" + "\u0301" * 50, "x\u0301\u0301"),
        ("\u3164\u200d\udc80", ""),
        ("fifteen letters and more", "fifteen letters"),
        ("पढ\u093cूँ བསྒྲུབས", "पढ\u093cूँ བསྒྲུབས"),
        ("ก" + "\u0e49" * 50, "ก" + "\u0e49" * 5),
    ],
    ids=range(11),
)
def test_examples(typed, shown):
    assert clean(typed, 16) == shown


@examples(200)
@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("e \u0301\u200b\x1b")))
def test_cleaned_text_is_one_short_line_that_stays_as_it_is(text):
    shown = clean(text, 16)
    assert len(shown) <= 16 and shown == shown.strip()
    assert not {"Cc", "Cf", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, shown))
    # The server cleans a name and the client does it again: both must mean the same player.
    assert clean(shown, 16) == shown


@pytest.mark.parametrize(
    "text", ["e\u200b\u0301", "🇪\u0301", "e" + "\u200b\u0301" * 9], ids=range(3)
)
def test_what_a_removal_brings_together_is_settled_the_first_time(text):
    assert clean(clean(text, 16), 16) == clean(text, 16)


@pytest.mark.parametrize(
    ("name", "original", "expected"),
    [
        ("ana 2", "Ana", True),
        ("Marie-Antoinet 2", "Marie-Antoinette", True),
        ("Ana 2", "Anabel", False),
        ("Ana B", "Ana", False),
        ("Ana", "Ana", False),
    ],
)
def test_a_numbered_name_is_traced_to_its_original(name, original, expected):
    assert is_renumbered(name, original) == expected


def test_an_accent_left_at_the_start_goes_in_the_first_cleaning():
    assert clean("\u0301 \u0301", 16) == ""
