"""Where each fact is among the network's rows, and the scales on which facts are told."""

from math import prod

KINDS = ("play", "give", "offer")
EQUALS = ("skip", "match", "plain", "forbidden")
SQUARES = ("off", "closes", "anytime")
ROLES = (None, "president", "vice_president", "neutral", "vice_pigeon", "pigeon")
# Rivals are told apart as the next, the previous, the next but one, and all the others.
PLACES = 4
# Ways to play that change what a card is worth, so each has rows of its own for cards: jokers as a
# rank, an open top, more cards allowed, more cards beating, and two seats.
VARIANTS = 5

_block_sizes: list[int] = []


def _block(*shape: int) -> int:
    """Reserve one row for each combination of values, and return the first."""
    _block_sizes.append(prod(shape))
    return sum(_block_sizes[:-1])


# The table.
KIND = _block(3)
SEATS = _block(13)
RIVALS = _block(12)
EQUAL = _block(4)
SQUARE = _block(3)
SWITCH = _block(7)  # six rules or states of the order, and then `BOUND`
BOUND = SWITCH + 6
ROLE = _block(6)
UNSEEN = _block(14, 6)  # strength, copies
PILE = _block(5, 13)  # size, strength
WAITING = _block(2, 5)  # whether the lead falls to us if all pass, rivals yet to answer
SURPRISES = _block(6, 7)  # tenths of the deck played, surprises from all rivals

# Each rival, by place.
RIVAL_CARDS = _block(PLACES, 16)
RIVAL_STATE = _block(PLACES, 4, 4)  # part in this trick, cards
RIVAL_ROLE = _block(PLACES, 6)
RIVAL_SHUNNED = _block(PLACES, 3, 13)  # situation, strength
RIVAL_SURPRISES = _block(PLACES, 3, 3)  # situation, how many
RIVAL_SPLITS = _block(PLACES, 3)

# The move.
PASSES = _block(1)
GIVES = _block(14)
PLAYS = _block(4, 13)  # size, strength
SPENDS = _block(2, 4, 3)  # lead, jokers, copies left behind
ANSWERS = _block(2, 4, 8)  # lead, size, unseen sets that answer it
MATCHES = _block(4, 4)  # the rule on equal plays, rivals
RUN = _block(3, 4, 4)  # the rule on carrés, cards in a row, unseen copies
EFFECT = _block(4)
IS_SURE, REVOLTS, GOES_OUT, DEMOTES = range(EFFECT, EFFECT + 4)
THREAT = _block(PLACES, 3, 3, 4)  # its cards against the size, two counts of likely answers

# The hand that the move leaves.
KEEPS = _block(14, 5)  # strength, copies
KEEPS_SET = _block(4, 8)  # size, unseen sets that answer it
KEEPS_CARDS = _block(19)
KEEPS_SHAPE = _block(10, 6)  # sets that can be answered, sure winners

# New blocks go last, so that training can seat and measure weights that have fewer inputs.
FAR_RIVAL = _block(3, 4, 6)  # third from us, last but one or between; part in this trick; cards
HEIR = _block(PLACES, 2)  # who leads if all pass, whether the pile's owner is out
FEWEST = _block(6, 4)  # cards in the smallest rival hand, rivals with one or two
PARTNER = _block(PLACES, 2, 3)  # whether we have the higher role, cards that it is known to hold
PARTNER_HOLDS = _block(14)
PARTNER_CEILING = _block(2, 13)  # reversed, rank
PARTNER_ANSWER = _block(PLACES, 3)  # it cannot, it may, it can
ORDER = _block(2, 5, 5)  # lead, ranks that we keep below the play, and above
STRONGER = _block(2, 3, 10)  # lead, size, band of stronger unseen cards
RETAKES = _block(2, 4, 2, 4)  # lead, size, whether we keep several higher sets, answers to the best
NEXT = _block(3, 5, 2)  # size, cards of the seat that answers first, whether it is bound
OPEN = _block(3, 6, 7)  # size, unseen sets that answer, share of the cards that may answer
LIKELY = _block(4, 3)  # rivals that are likely to answer, those that would go out by it
KEEPS_TWINS = _block(4, 4, 4)  # the rule on equal plays, size, unseen copies
KEEPS_STRONGER = _block(4, 10)  # size, band of stronger unseen cards
KEEPS_WEAKEST = _block(3, 3, 6)  # order from the weakest set, size, share of stronger unseen cards
KEEPS_BEST = _block(3, 10)  # order from the best set, band of stronger unseen cards
KEEPS_MIX = _block(6, 4, 3)  # singles, pairs, larger sets
VARIANT = _block(VARIANTS)
VARIANT_PLAYS = _block(VARIANTS, 4, 7)  # size, tier
VARIANT_KEEPS = _block(VARIANTS, 7, 4)  # tier, copies
DETAIL = _block(3)
JOKER_TRUMPS, PILE_OF_JOKERS, EXCHANGED_ONE = range(DETAIL, DETAIL + 3)
SET_ASIDE = _block(10)  # tenths of the unseen cards
RESIZES = _block(4, 4, 2)  # the pile's size, the play's, whether its rank is weaker
LARGER_ANSWERS = _block(3, 8)  # size, unseen sets that answer it with one more card

FEATURES = sum(_block_sizes)

# A count of cards, told exactly when it is small and roughly when it is large.
_BANDS = (0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 9)
# A strength, told exactly from the king up.
TIERS = (0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6)


def cap(value: int, most: int) -> int:
    """`min` for two numbers, in a third of its time. A move's features need dozens."""
    return value if value < most else most


def band(count: int) -> int:
    return _BANDS[count if count < len(_BANDS) else -1]
