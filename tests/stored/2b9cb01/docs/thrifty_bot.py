"""A bot with memory: it keeps its sets whole, and its best cards until a rival is nearly out.

president arena examples/thrifty_bot.py lowest
president bot examples/thrifty_bot.py ADDRESS
"""

from president import Dealt, Out, View

NEARLY_OUT = 3


class Thrifty:
    def on_dealt(self, event: Dealt) -> None:
        self.someone_is_out = False

    def on_out(self, event: Out) -> None:
        self.someone_is_out = True

    def play(self, view: View) -> list[str]:
        if view.kind != "play" or not view.top:
            return view.legal[0]
        if self.someone_is_out or min(view.counts) <= NEARLY_OUT:
            return view.legal[0]
        ranks = [card[0] for card in view.hand]
        for cards in view.legal:
            if cards and "XX" not in cards and ranks.count(cards[0][0]) == len(cards):
                return cards
        return view.legal[0] if view.legal[0] and view.legal[0][0][0] in "QKA2" else []
