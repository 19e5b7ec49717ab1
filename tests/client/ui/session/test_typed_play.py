import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from president.client.ui.session.typed_play import EntryError, read_play
from president.client.ui.words import Words

HAND = "3C 3D 3H 7C 7H 9S TC TD JH QC QD KH KS AS 2C XX".split()  # noqa: SIM905
EN, FR = Words("en"), Words("fr")

TYPED = {
    "KH KS": ["k k", "KK", "rr", "roi roi", " Roi  ROI ", "king king", "k,k", "2xk", "ＫＫ", "r+r"],
    "TC": ["10", "t", "T", "dix", "ten", "&à", "0"],
    "TC TD": ["10 10", "1010", "tt", "10,10", "2 x 10"],
    "7C 7H": ["7,7", "77", "7 , 7", "èè", "7;7", "sept sept"],
    "7H": ["7h", "7♥"],
    "9S XX": ["9 joker", "9x", "9 *", "9joker", "ç x", "9 ★"],
    "3C 3D 3H": ["333", "three 3s", '"""'],
    "QC QD": ["dd", "dame dame", "qq", "q d", "2 queens", "deux dames"],
    "JH": ["v", "valet", "jack"],
    "AS": ["a", "as", "ace"],
    "2C": ["2", "é", "É", "e\u0301", "deux"],
    "": ["pass", "passe", "P", " PASSE ", "je passe"],
}


@pytest.mark.parametrize("words", [EN, FR], ids=["en", "fr"])
@pytest.mark.parametrize(("text", "cards"), [(t, c) for c, texts in TYPED.items() for t in texts])
def test_plays_as_people_type_them(text, cards, words):
    assert sorted(read_play(text, HAND, words)) == cards.split()


@pytest.mark.parametrize(
    ("text", "words", "answer"),
    [
        ("1", EN, "ten or an ace"),
        ("1 1", EN, "ten or an ace"),
        ("j", FR, "Valet ou un joker"),
        ("3x3", EN, "or a pair with a joker"),
        ("3 3s", EN, "a count or a card"),
        ("2 jokers", EN, "only 1"),
        ("5", EN, "no 5"),
        ("kkk", EN, "only 2"),
        ("hello", EN, "not a play"),
        (",", EN, "not a play"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_asked_about(text, words, answer):
    with pytest.raises(EntryError, match=answer):
        read_play(text, HAND, words)


def test_j_is_a_jack_where_it_can_be_nothing_else():
    assert read_play("j", HAND, EN) == read_play("j", HAND[:-1], FR) == ["JH"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text() | st.text("0123456789tjqkarvdxchs* ,é"))
def test_any_text_gives_held_cards_or_a_message(text):
    try:
        cards = read_play(text, HAND, EN)
    except EntryError as error:
        assert str(error)
    else:
        assert len(set(cards)) == len(cards) and set(cards) <= set(HAND)
