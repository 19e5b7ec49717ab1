class Patient:
    """Holds its 2s and jokers back until someone has gone out."""

    def on_dealt(self, event):
        self.hurry = False

    def on_out(self, event):
        self.hurry = True

    def play(self, view):
        cards = view.legal[0]
        if view.top and cards and cards[0][0] in "2X" and not self.hurry:
            return []
        return cards
