"""The table's settings as a menu: in the waiting room, and for the owner during a match."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, get_args

from president.bots import LEVELS
from president.client.ui.screen.widgets import Item, Menu
from president.client.ui.session import TableSession
from president.protocol.checkpoint import USUAL_TURN_TIME, Door
from president.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS, PRESETS, HouseRule, preset_name

_TURN_TIMES = (0, 10, 20, 30, 45, 60, 90, 120)
_PACES = (0, 0.4, 0.8, 1.2, 2)
_ROUNDS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20)
_Value = TypeVar("_Value")


def next_of(values: Sequence[_Value], value: _Value, by: int) -> _Value:
    return values[(values.index(value) + by) % len(values)] if value in values else values[0]


class SettingsMenu(Menu):
    """`do` performs an action with its argument."""

    def __init__(self, session: TableSession, do: Callable[[str, str], None]) -> None:
        self._session, self._do = session, do
        super().__init__(self._items)
        self._held_keys: deque[str] = deque()
        self._phase = ""  # when they were pressed

    def press(self, key: str) -> None:
        """A change builds on the one before, so keys wait until the server has answered it."""
        self._phase = self._session.table.phase
        self._held_keys.append(key)
        self.use_held_keys()

    def use_held_keys(self) -> None:
        if not self._session.link.is_up or self._session.table.phase != self._phase:
            self._held_keys.clear()
        while self._held_keys and not self._session.change_is_pending:
            super().press(self._held_keys.popleft())

    def _items(self) -> list[Item]:
        words, table = self._session.words, self._session.table
        state, rules = table.state, table.evening.next_rules
        evening = table.evening
        may_change = table.is_owner and not evening.fixed
        turn_time = USUAL_TURN_TIME if evening.turn_time is None else evening.turn_time
        seats, rounds = len(state.players), state.rounds or 0

        def setting(action: str, shown: str, after: Callable[[int], object]) -> Item:
            change = (lambda by: self._do(action, str(after(by)))) if may_change else None
            return Item(words(f"room.{action}"), None, shown, change, words(f"room.{action}_help"))

        def change_rule(rule: HouseRule, by: int) -> None:
            value = next_of(rule.values, rule.value_in(rules), by)
            self._do("rule", f"{rule.name}={rule.spell(value)}")

        items = [
            setting("seats", str(seats), lambda by: min(MAX_SEATS, max(MIN_SEATS, seats + by))),
            setting(
                "rounds",
                str(rounds or words("room.no_limit")),
                partial(
                    next_of,
                    sorted({0, rounds, *(n for n in _ROUNDS if n > table.sheet.round)}),
                    rounds,
                ),
            ),
            setting("bots", words.level(state.bots), partial(next_of, LEVELS, state.bots)),
            setting("hints", words.yes_no(state.hints), lambda _: ""),
            setting(
                "turn_time",
                words.turn_time(turn_time),
                partial(next_of, sorted({*_TURN_TIMES, turn_time}), turn_time),
            ),
            setting(
                "pace",
                words.seconds(state.pace),
                partial(next_of, sorted({*_PACES, state.pace}), state.pace),
            ),
            setting(
                "door",
                words.get(f"door.{evening.door}", evening.door),
                partial(next_of, get_args(Door), evening.door),
            ),
            setting(
                "preset", words.rules_name(rules), partial(next_of, [*PRESETS], preset_name(rules))
            ),
        ]
        for rule in HOUSE_RULES.values():
            value = rule.value_in(rules)
            changed = value != rule.default
            label = ("* " if changed else "  ") + words(f"rule_name.{rule.name}")
            shown, help = words.rule_value(rule, value), words.rule_help(rule, value)
            change = partial(change_rule, rule) if may_change else None
            items.append(Item(label, None, shown, change, help, "strong" if changed else "quiet"))
        start = Item(words("room.start"), partial(self._do, "start", ""), style="turn")
        start.help = words("room.start_help")
        return items[1:] if table.in_match else [start] * table.is_owner + items
