def play(view):
    ranks = [card[0] for card in view.hand]

    def breaks_a_set(cards):
        return ranks.count(cards[0][0]) > len(cards)

    plays = [cards for cards in view.legal if cards]
    whole = [cards for cards in plays if not breaks_a_set(cards)]
    return (whole or view.legal)[0]
