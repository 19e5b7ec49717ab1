"""Reads a play the way people type it: `k k`, `KK`, `roi roi`, `7,7`, `9 joker`, `passe`."""

import re
import unicodedata
from collections.abc import Sequence

from president.cards import JOKER, RANK_OF, Card
from president.client.ui.words import Words

# What the digit row of a French or Belgian keyboard gives without Shift.
_AZERTY = str.maketrans("&é\"'(-§è_çà", "12345667890")
_SUIT_SIGNS = str.maketrans("♣♦♥♠★", "cdhs*")
_PASS_WORDS = {"p", "pass", "passe", "passer", "je passe", "i pass"}

_NAMES = (
    *("3 three trois", "4 four quatre", "5 five cinq", "6 six sixes", "7 seven sept"),
    *("8 eight huit", "9 nine neuf", "10 0 t ten dix", "j v jack valet", "q d queen dame reine"),
    *("k r king roi", "a ace as", "2 two deux", "x * joker jk"),
)
_RANK_BY_NAME = {name: rank for rank, names in enumerate(_NAMES) for name in names.split()}
_LONGEST_FIRST = "|".join(map(re.escape, sorted(_RANK_BY_NAME, key=len, reverse=True)))
# A suit can follow a digit or an English letter. After V, D or R, a `d` is a dame.
_TOKEN = re.compile(rf"(10|[2-9tjqka])([cdhs])(?![a-z]{{2}})|({_LONGEST_FIRST})s?")
_TIMES = re.compile(r"([1-4]) ?[x×*] ?(?=[^ x*])(\S+)")
_COUNTS = {
    word: count
    for count, names in enumerate(("2 two deux", "3 three trois", "4 four quatre"), 2)
    for word in names.split()
}
_PLURAL = re.compile(rf"({'|'.join(_COUNTS)}) (\S+)s")


class EntryError(ValueError):
    """The text is not a play from this hand. The message says why, or asks what was meant."""


class NotAPlay(EntryError):
    """The text names no cards at all."""


def read_play(
    text: str, hand: Sequence[Card], words: Words, *, amid_chat: bool = False
) -> list[Card]:
    """The cards of `hand` that the text names, or none for a pass.

    Where the text may be meant for the chat, "ah" is a sigh and "xd" a laugh.
    """
    typed = text.strip()
    text = unicodedata.normalize("NFKC", typed).lower()
    text = " ".join(re.sub(r"[,;.+/]", " ", text).split())
    if text in _PASS_WORDS:
        return []
    text = text.translate(_AZERTY).translate(_SUIT_SIGNS)
    if times := _TIMES.fullmatch(text):
        count, what = times.groups()
        if count == what and JOKER in hand:
            raise EntryError(words("entry.times_or_joker", n=count))
        text = " ".join([what] * int(count))
    elif (plural := _PLURAL.fullmatch(text)) and plural[2] in _RANK_BY_NAME:
        count, what = plural.groups()
        if count.isdecimal() and len(what) <= 2:  # the `s` may be for spades
            raise EntryError(words("entry.count_or_card", n=count))
        text = " ".join([what] * _COUNTS[count])
    wanted = [card for word in text.split() for card in _read_word(word, typed, hand, words)]
    is_chat = amid_chat and (any(suit for _, suit in wanted) or text.startswith("xd"))
    if not wanted or is_chat:
        raise NotAPlay(words("entry.unreadable", text=typed))
    return _pick(wanted, hand, words)


def _read_word(word: str, typed: str, hand: Sequence[Card], words: Words) -> list[tuple[int, str]]:
    """Each card of the word as (rank, suit or nothing)."""
    cards = []
    while word:
        if word in _RANK_BY_NAME:
            suited = suit = None
            name, length = word, len(word)
        elif token := _TOKEN.match(word):
            (suited, suit, name), length = token.groups(), token.end()
        elif set(word) == {"1"}:
            raise EntryError(words("entry.ten_or_ace"))
        else:
            raise NotAPlay(words("entry.unreadable", text=typed))
        if name == "j" and words.language == "fr" and JOKER in hand:
            raise EntryError(words("entry.jack_or_joker"))
        cards.append((_RANK_BY_NAME[suited or name], (suit or "").upper()))
        word = word[length:]
    return cards


def _pick(wanted: list[tuple[int, str]], hand: Sequence[Card], words: Words) -> list[Card]:
    left, picked = list(hand), []
    for rank, suit in sorted(wanted, key=lambda card: not card[1]):
        of_rank = [card for card in left if RANK_OF[card] == rank]
        if not of_rank:
            held = sum(RANK_OF[card] == rank for card in hand)
            key = "entry.too_few" if held else "entry.none_held"
            raise EntryError(words(key, rank=words.rank_name(rank), n=held))
        # Suits never matter, so another of the rank will do.
        picked.append(next((card for card in of_rank if card[1] == suit), of_rank[0]))
        left.remove(picked[-1])
    return picked
