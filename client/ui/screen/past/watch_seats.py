"""The seats of a replay that plays by itself: each name, score and hand, as large as they fit."""

from collections.abc import Sequence
from typing import NamedTuple

from president.cards import RANK_OF, Card
from president.client.ui.narration.trick import Trick, finishing_place
from president.client.ui.past.playback import Moment
from president.client.ui.screen.kit.big_letters import BIG_HEIGHT, big_width, put_big
from president.client.ui.screen.kit.canvas import Area, Canvas, fit, width_of
from president.client.ui.screen.past.watch_cards import card_strip, sets_of
from president.client.ui.words import Words

_MARGIN = 2  # for the mark of whoever has just moved
_GAP = 3
_STATUS_WIDTH = 12


class _Heights(NamedTuple):
    """The rows that each seat's name and hand get. With none of its own, a hand is beside."""

    name: int
    hand: int


_TALLEST_FIRST = (
    _Heights(BIG_HEIGHT, BIG_HEIGHT),
    _Heights(BIG_HEIGHT, 1),
    _Heights(1, 1),
    _Heights(1, 0),
)


class WatchedSeats:
    """Draws the seats of one moment, one under the other."""

    def __init__(self, canvas: Canvas, moment: Moment, words: Words) -> None:
        self._canvas, self._moment, self._words = canvas, moment, words
        self._table, self._trick = moment.table, Trick(moment.table)

    def draw(self, area: Area) -> None:
        seats, heights = len(self._table.names), self._heights_within(area)
        step = max(1, min(sum(heights) + 3, area.height // seats))
        top = area.y + max(0, area.height - step * (seats - 1) - sum(heights)) // 2
        for seat in range(seats):
            self._draw_seat(area._replace(y=top + seat * step, height=sum(heights)), seat, heights)

    def _heights_within(self, area: Area) -> _Heights:
        names = self._table.names
        score_width = max(big_width(f"{score:02}") for score in self._table.scores)
        room = area.width - _MARGIN - _GAP - score_width
        can_be_big = not self._canvas.ascii and 0 < max(map(big_width, names)) <= room
        for heights in _TALLEST_FIRST:
            if sum(heights) * len(names) <= area.height and (can_be_big or heights.name == 1):
                return heights
        return _TALLEST_FIRST[-1]

    def _draw_seat(self, row: Area, seat: int, heights: _Heights) -> None:
        canvas, table, words = self._canvas, self._table, self._words
        name, score, x = table.names[seat], table.scores[seat], row.x + _MARGIN
        y, style = row.y + heights.name // 2, "strong"
        if heights.name == BIG_HEIGHT:
            right = row.right - big_width(str(score))
            put_big(canvas, right, row.y, str(score), "line-0")
        else:
            right = canvas.put_right(row.right, y, words.count("unit.pts", score), "strong")
        room = (right - x - 1) // (1 if heights.hand else 3)
        is_big = heights.name == BIG_HEIGHT and big_width(name) > 0
        name = name if is_big else fit(name, room)
        end = x + (big_width(name) if is_big else width_of(name))
        if seat == self._moment.mover and table.acting:
            style = "gold"
            canvas.fill(Area(x - 1, row.y, end - x + 2, heights.name), style)
            canvas.put(row.x, y, "▸", "strong")
        if is_big:
            put_big(canvas, x, row.y, name, style)
        else:
            canvas.put(x, y, name, style)
        if not heights.hand:
            self._draw_hand(Area(x + room + 1, y, right - x - room - 2, 1), seat)
            return
        role = words.role(held) if (held := table.roles[seat]) else ""
        if end + 2 + width_of(role) < right:
            canvas.put(end + 2, y, role, "quiet")
        cards = Area(x, row.y + heights.name, row.right - x, heights.hand)
        self._draw_hand(cards._replace(width=self._draw_action(cards, seat) - x - 1), seat)

    def _draw_action(self, area: Area, seat: int) -> int:
        """Draw what the seat last did in this trick, on the felt's side. It returns where."""
        action, y = self._trick.actions.get(seat, ()), area.y + area.height // 2
        if isinstance(action, str):
            style = "warning" if action == "skipped" else "quiet"
            left = self._canvas.put_right(area.right, y, self._words(f"status.{action}"), style)
        else:
            strip = self._strip(action, look="" if seat == self._trick.top_seat else "faded")
            self._canvas.stamp(left := area.right - strip.width, y, strip)
        # A large hand always leaves it room, so as not to change size from one move to the next.
        return min(left, area.right - _STATUS_WIDTH) if area.height > 1 else left

    def _draw_hand(self, area: Area, seat: int) -> None:
        """Draw it with large ranks; or failing room, as labels; or else without its suits."""
        canvas, words, hands = self._canvas, self._words, self._moment.hands
        y, is_tall = area.y + area.height // 2, area.height == BIG_HEIGHT
        if place := finishing_place(self._table, seat, words):
            if is_tall and 0 < big_width(place) <= area.width:
                put_big(canvas, area.x, area.y, place, "line-0")
            else:
                canvas.put(area.x, y, fit(f" {place} ", area.width), "headline")
        elif not hands:
            canvas.put(area.x, y, fit("▮" * self._table.counts[seat], area.width), "back")
        elif is_tall and (strip := self._strip(hands[seat], is_big=True)).width <= area.width:
            canvas.stamp(area.x, area.y, strip)
        elif (strip := self._strip(hands[seat])).width <= area.width:
            canvas.stamp(area.x, y, strip)
        else:
            ranks = (words.rank(RANK_OF[same[0]]) * len(same) for same in sets_of(hands[seat]))
            canvas.put(area.x, y, fit(" ".join(ranks), area.width), "black")

    def _strip(self, cards: Sequence[Card], is_big: bool = False, look: str = "") -> Canvas:
        return card_strip(cards, self._words, is_big=is_big, ascii=self._canvas.ascii, look=look)
