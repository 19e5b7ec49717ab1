import asyncio

from president import Dealt, Played, View


class Watchful:
    """Plays high when the next seat has not passed yet this round."""

    def on_dealt(self, event: Dealt) -> None:
        self.passed: set[int] = set()

    def on_played(self, event: Played) -> None:
        if not event.cards:
            self.passed.add(event.seat)

    async def play(self, view: View) -> list[str]:
        await asyncio.sleep(0)  # ask a model, say
        plays = [cards for cards in view.legal if cards and "XX" not in cards]
        neighbour = (view.seat + 1) % len(view.counts)
        if view.top and plays and neighbour not in self.passed:
            return plays[-1]
        return view.legal[0]
