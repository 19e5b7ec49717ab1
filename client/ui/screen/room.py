"""The waiting room: who is there, and the table's settings, which its owner can change."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from president.bots import LEVELS
from president.client.ui.narration import presence
from president.client.ui.screen.board import draw_log
from president.client.ui.screen.canvas import Area, Canvas, fit
from president.client.ui.screen.widgets import Item, Menu
from president.client.ui.session import TableSession
from president.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS, PRESETS, HouseRule, preset_name

_ROUNDS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20)
_Value = TypeVar("_Value")


def next_of(values: Sequence[_Value], value: _Value, by: int) -> _Value:
    return values[(values.index(value) + by) % len(values)] if value in values else values[0]


class WaitingRoom:
    """`do` performs an action with its argument."""

    def __init__(self, session: TableSession, do: Callable[[str, str], None]) -> None:
        self._session, self._do = session, do
        self._menu = Menu(self._items)
        self._held_keys: deque[str] = deque()

    def press(self, key: str) -> None:
        """A change builds on the one before, so keys wait until the server has answered it."""
        self._held_keys.append(key)
        self.use_held_keys()

    def use_held_keys(self) -> None:
        if self._session.link_down or self._session.table.phase != "waiting":
            self._held_keys.clear()
        while self._held_keys and not self._session.change_is_pending:
            self._menu.press(self._held_keys.popleft())

    def _items(self) -> list[Item]:
        words, table = self._session.words, self._session.table
        state, rules = table.state, table.state.rules
        seats, rounds = len(state.players), state.rounds or 0

        def setting(action: str, shown: str, after: Callable[[int], object]) -> Item:
            change = (lambda by: self._do(action, str(after(by)))) if table.is_owner else None
            return Item(words(f"room.{action}"), None, shown, change, words(f"room.{action}_help"))

        def change_rule(rule: HouseRule, by: int) -> None:
            value = next_of(rule.values, rule.value_in(rules), by)
            self._do("rule", f"{rule.name}={rule.spell(value)}")

        items = [
            setting("seats", str(seats), lambda by: min(MAX_SEATS, max(MIN_SEATS, seats + by))),
            setting(
                "rounds",
                str(rounds or words("room.no_limit")),
                partial(next_of, sorted({*_ROUNDS, rounds}), rounds),
            ),
            setting("bots", words.level(state.bots), partial(next_of, LEVELS, state.bots)),
            setting("hints", words.yes_no(state.hints), lambda _: ""),
            setting(
                "preset", words.rules_name(rules), partial(next_of, [*PRESETS], preset_name(rules))
            ),
        ]
        for rule in HOUSE_RULES.values():
            value = rule.value_in(rules)
            changed = value != rule.default
            label = ("* " if changed else "  ") + words(f"rule_name.{rule.name}")
            shown, help = words.rule_value(rule, value), words.rule_help(rule, value)
            change = partial(change_rule, rule) if table.is_owner else None
            items.append(Item(label, None, shown, change, help, "strong" if changed else "quiet"))
        start = Item(words("room.start"), partial(self._do, "start", ""), style="turn")
        start.help = words("room.start_help")
        return [start] * table.is_owner + items

    def draw(self, canvas: Canvas, log_back: int) -> Area:
        """It returns the row left for a message."""
        session, words, table = self._session, self._session.words, self._session.table
        area = Area(0, 1, canvas.width, canvas.height - 2).centred(100, 30)
        area = Area(area.x + 1, area.y, area.width - 2, area.height)
        self._draw_heading(canvas, area)
        left = Area(area.x, area.y + 3, area.width * 45 // 100, area.height - 5)
        for seat, player in enumerate(table.state.players[: left.height]):
            notes = [words("room.you") * (seat == table.seat), presence(player, words)]
            notes.append(words("room.owner") * (seat == table.state.owner))
            x = canvas.put(left.x, left.y + seat, f"{seat + 1:2}  ", "quiet")
            room = left.right - x - (seat == table.seat) * (len(words("room.you")) + 3)
            name = fit(player.name or words("room.empty_seat"), room)
            x = canvas.put(x, left.y + seat, name, "strong" if player.name else "quiet")
            note = fit("  " + ", ".join(filter(None, notes)), left.right - x)
            canvas.put(x, left.y + seat, note, "quiet")
        y = left.y + len(table.state.players)
        if table.state.watchers:
            watchers = words("room.watchers", names=", ".join(table.state.watchers))
            canvas.put(left.x + 1, y, fit(watchers, left.width - 1), "quiet")
        log = Area(left.x + 1, y + 1, left.width - 1, left.bottom - y - 1)
        draw_log(canvas, log, session.log, log_back, words)
        item = self._menu.draw(
            canvas, Area(left.right + 2, left.y, area.right - left.right - 2, left.height)
        )
        canvas.centre(area, area.bottom - 2, item.help, "chat")
        return Area(area.x, area.bottom - 1, area.width, 1)

    def _draw_heading(self, canvas: Canvas, area: Area) -> None:
        words, table, host = self._session.words, self._session.table, self._session.host
        invitation = host.addresses if host else None
        if invitation:
            canvas.centre(area, area.y + 1, words("room.invite", address=invitation[0]), "turn")
            if invitation[1:]:
                others = words("room.also", addresses=", ".join(invitation[1:]))
                canvas.centre(area, area.y + 2, others, "quiet")
        elif invitation is not None:
            canvas.centre(area, area.y + 1, words("room.no_network"), "warning")
        elif table.state.owner is not None and not table.is_owner:
            waiting = words("room.wait_for", name=table.names[table.state.owner])
            canvas.centre(area, area.y + 1, waiting, "turn")
