def play(view):
    deals = [view.sample() for _ in range(10)]

    def points(move):
        total = 0
        for deal in deals:
            position = deal.copy()
            if move.size or view.kind != "offer":  # declining an offer is not a move
                position.play(move, view.seat)
            total += position.playout().points(view.seat)
        return total

    return view.legal[view.moves.index(max(view.moves, key=points))]
