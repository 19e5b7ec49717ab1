"""The cards that a player has not seen, which both faces can count for them."""

from collections import Counter

from president.cards import JOKER_RANK, RANK_OF
from president.client.model import TableModel
from president.client.ui.words import Words
from president.view import unseen_cards


def unseen_counts(table: TableModel) -> list[tuple[int, int]]:
    """For each rank in the deck, how many cards are in the other hands or set aside."""
    rules = table.rules
    counts = Counter(RANK_OF[card] for card in unseen_cards(rules, table.hand, table.history))
    highest = JOKER_RANK if rules.jokers else JOKER_RANK - 1
    return [(rank, counts[rank]) for rank in range(highest + 1)]


def tell_unseen(table: TableModel, words: Words) -> str:
    counts = [words.so_many(count, rank) for rank, count in unseen_counts(table) if count]
    if not counts:
        return words("plain.all_seen")
    unseen = words("plain.unseen", cards=", ".join(counts))
    if aside := table.cards_set_aside:
        unseen += f". {words.count('plain.of_which_aside', aside)}"
    return unseen
