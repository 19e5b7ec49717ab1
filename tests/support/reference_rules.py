"""The rules again, as naively as possible and with none of the engine's code, to compare with.

Suits never matter, so a card is its rank's letter, a joker is X, and a hand or a play is a
string from the 3 up.
"""

from functools import lru_cache
from itertools import combinations

ORDER = "3456789TJQKA2X"


def letters(cards):
    return "".join(sorted((card[0] for card in cards), key=ORDER.index))


def minus(hand, cards):
    for card in cards:
        assert card in hand
        hand = hand.replace(card, "", 1)
    return hand


@lru_cache(maxsize=64)
def sets_in(hand, wild):
    """Every one to four cards of the hand that are of one rank, jokers aside."""
    return {
        rank * naturals + "X" * jokers
        for rank in set(hand) - {"X"} or "3"
        for naturals in range(hand.count(rank) + 1)
        for jokers in range(hand.count("X") + 1)
        if 1 <= naturals + jokers <= 4 and (wild or not naturals or not jokers)
    }


def hand_sizes(rules, seats):
    """From the smallest."""
    cards = rules.decks * (52 + rules.jokers)
    if seats == 2:
        return [15, 15]
    if rules.even_deal:
        return [cards // seats] * seats
    return sorted(len(range(seat, cards, seats)) for seat in range(seats))


def exchanges(order, rules):
    """(who gets the best cards, who gives them, how many), after a round that ended so."""
    if not order or rules.exchange == "none":
        return []
    if rules.exchange == "one":
        return [(order[0], order[-1], 1)]
    trades = [(order[0], order[-1], 2)]
    if len(order) > 3:
        trades.append((order[1], order[-2], 1))
    return trades


class Reference:
    def __init__(self, rules, hands, leader, last_order=()):
        """`last_order` is the seats as the round before, or the draw, ranked them."""
        self.rules = rules
        self.wild = rules.joker_is == "wild" or rules.jokers == 0
        self.must_open = ""
        if rules.opening_card and not last_order:
            self.must_open = {"left": "", "queen-of-hearts": "Q", "three-of-clubs": "3"}[
                rules.opener
            ]
        self.hands = [letters(hand) for hand in hands]
        self.leader = self.turn = leader
        self.pile = []  # (seat, rank, size) for each play of the trick
        self.passed = set()  # or skipped, since the last play
        self.locked = set()
        self.must_match = False
        self.upside_down = False
        self.out = []
        self.offenders = []
        self.order = None
        self.events = []
        self.owed = []
        for high, low, size in exchanges(last_order, rules):
            best, weakest = self.hands[low][-size:], self.hands[high][:size]
            self.hand_over(low, high, best)
            if rules.free_return:
                self.owed.append((high, low, size))
            else:
                self.hand_over(high, low, weakest)
        if self.owed:
            self.turn = self.owed[0][0]

    def hand_over(self, giver, taker, cards):
        self.hands[giver] = minus(self.hands[giver], cards)
        self.hands[taker] = letters(self.hands[taker] + cards)

    def two(self):
        return "3" if self.upside_down else "2"

    def best_rank(self):
        return self.two() if self.wild else "X"

    def rank_of(self, play):
        return self.best_rank() if play[0] == "X" else play[0]

    def power(self, rank):
        return -ORDER.index(rank) if self.upside_down and rank != "X" else ORDER.index(rank)

    def run(self):
        count = 0
        for _, rank, size in reversed(self.pile):
            if rank != self.pile[-1][1]:
                break
            count += size
        return count

    def completes_square(self, seat, play):
        return (
            self.rules.square == "anytime"
            and seat not in self.locked
            and self.rank_of(play) == self.pile[-1][1]
            and self.run() + len(play) == 4
        )

    def is_trump(self, play):
        if play == "X" and not self.wild and self.rules.joker_is == "trump":
            return True
        return self.rules.two_trumps and play in ("X", self.two())

    def answers(self, play):
        _, top, size = self.pile[-1]
        rank = self.rank_of(play)
        has_more = len(play) > size and self.rules.more_cards != "off"
        if self.must_match:
            return rank == top and (len(play) == size or has_more)
        if has_more and self.rules.more_cards == "beats":
            return True
        if len(play) != size and not has_more and not self.is_trump(play):
            return False
        if rank == top:
            return self.rules.equal != "forbidden"
        return self.power(rank) > self.power(top)

    def may_follow(self, seat, play):
        return (seat == self.turn and self.answers(play)) or self.completes_square(seat, play)

    def legal(self, seat):
        hand = self.hands[seat]
        if self.order or (seat != self.turn and not self.pile):
            return []
        if self.owed:
            gifts = {"".join(cards) for cards in combinations(hand, self.owed[0][2])}
            return sorted(gifts, key=lambda gift: (gift.count("X"), [*map(ORDER.index, gift)]))
        plays = [
            play
            for play in sets_in(hand, self.wild)
            if (self.may_follow(seat, play) if self.pile else self.must_open in play)
        ]
        plays.sort(key=lambda play: (play.count("X"), self.power(self.rank_of(play)), -len(play)))
        return [*plays, ""] if self.pile and seat == self.turn else plays

    def left_of(self, seat):
        """The other seats that hold cards, going round."""
        seats = len(self.hands)
        return [s % seats for s in range(seat + 1, seat + seats) if self.hands[s % seats]]

    def play(self, seat, play):
        if self.owed:
            high, low, _ = self.owed.pop(0)
            self.hand_over(high, low, play)
            self.turn = self.owed[0][0] if self.owed else self.leader
            return
        self.events.append(("played", seat, play))
        if play:
            self.lay(seat, play)
            return
        self.passed.add(seat)
        self.must_match = False
        if self.rules.pass_locks:
            self.locked.add(seat)
        self.move_on(seat)

    def lay(self, seat, play):
        rank = self.rank_of(play)
        equal = bool(self.pile) and self.pile[-1][1] == rank
        ends_by_rank = rank == self.best_rank() and not self.rules.top_open
        is_forbidden_finish = play[0] in (self.two(), "X")
        self.must_open = ""
        self.hands[seat] = minus(self.hands[seat], play)
        self.pile.append((seat, rank, len(play)))
        self.passed = set()
        if self.rules.revolution and len(play) == 4:
            self.upside_down = not self.upside_down
            self.events.append(("revolution", self.upside_down))
        if not self.hands[seat]:
            offends = self.rules.no_two_finish and is_forbidden_finish
            (self.offenders if offends else self.out).append(seat)
            self.events.append(("out", seat, offends))
            if len(self.left_of(seat)) == 1:
                self.order = self.out + self.left_of(seat) + self.offenders[::-1]
                return
        if ends_by_rank or (self.rules.square != "off" and self.run() >= 4):
            self.clear()
            return
        self.must_match = equal and self.rules.equal == "match"
        still_in = [other for other in self.left_of(seat) if other not in self.locked]
        if equal and self.rules.equal == "skip" and still_in:
            self.passed.add(still_in[0])
            self.events.append(("skipped", still_in[0]))
        self.move_on(seat)

    def move_on(self, seat):
        done = self.passed | self.locked | {self.pile[-1][0]}
        for other in self.left_of(seat):
            if other not in done:
                self.turn = other
                return
        self.clear()

    def clear(self):
        winner = self.pile[-1][0]
        self.turn = winner if self.hands[winner] else self.left_of(winner)[0]
        self.pile, self.passed, self.locked, self.must_match = [], set(), set(), False
        self.events.append(("trick_over", self.turn))
