"""The table's settings as a menu: in the waiting room, and for the owner during a match."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar, get_args

from president.bots import LEVELS
from president.client.ui.narration.company import idle_at, setting_values
from president.client.ui.screen.kit.menu import Item, Menu
from president.client.ui.screen.table.question_box import Do
from president.client.ui.session.actions import ACTIONS
from president.client.ui.session.table_session import TableSession
from president.client.ui.words.rule_groups import RuleGroup, rule_groups
from president.client.ui.words.rulebook import rule_help, rule_value
from president.protocol.checkpoint import USUAL_TURN_TIME, Door
from president.rules import MAX_SEATS, MIN_SEATS, PRESETS, HouseRule, preset_name
from president.scores.sheet import LastPlace

_TURN_TIMES = (0, 10, 20, 30, 45, 60, 90, 120)
_PACES = (0, 0.4, 0.8, 1.2, 2)
_ROUNDS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20)
_TARGETS = (5, 10, 15, 20, 25, 30, 40, 50, 75, 100)
_Value = TypeVar("_Value")


def next_of(values: Sequence[_Value], value: _Value, by: int) -> _Value:
    return values[(values.index(value) + by) % len(values)] if value in values else values[0]


def _among(usual: Sequence[float], value: float) -> Callable[[int], float]:
    return partial(next_of, sorted({*usual, value}), value)


class SettingsMenu(Menu):
    """A row for each setting. Its label and its help are under `room.` in the texts."""

    def __init__(self, session: TableSession, do: Do) -> None:
        self._session, self._do = session, do
        super().__init__(lambda: list(self._items()))
        self._held_keys: deque[str] = deque()
        self._open_groups: set[str] = set()
        self._phase = ""  # when they were pressed

    def press(self, key: str) -> None:
        """Hold the key until the server has answered the last change, which the next builds on."""
        self._phase = self._session.table.phase
        self._held_keys.append(key)
        self.use_held_keys()

    def use_held_keys(self) -> None:
        if not self._session.link.is_up or self._session.table.phase != self._phase:
            self._held_keys.clear()
        while self._held_keys and not self._session.change_is_pending:
            super().press(self._held_keys.popleft())

    def _items(self) -> Iterator[Item]:
        words, table = self._session.words, self._session.table
        state, evening = table.state, table.evening
        shown, seats = setting_values(state, evening, words), len(state.players)
        turn_time = USUAL_TURN_TIME if evening.turn_time is None else evening.turn_time
        rounds_ahead = [0, *(rounds for rounds in _ROUNDS if rounds > table.sheet.round)]
        best = max((row.points for row in table.sheet.rows), default=0)
        targets_ahead = [0, *(target for target in _TARGETS if target > best)]
        if ACTIONS["start"].available(self._session):
            start = partial(self._do, "start", "")
            yield Item(words("room.start"), start, help=words("room.start_help"), style="turn")
        if ACTIONS["last_time"].available(self._session):
            yield self._last_time_row()
        if not table.in_match:
            yield self.row(
                "seats", str(seats), lambda by: min(MAX_SEATS, max(MIN_SEATS, seats + by))
            )
        yield self.row("rounds", shown["rounds"], _among(rounds_ahead, state.rounds or 0))
        yield self.row("target", shown["target"], _among(targets_ahead, evening.target or 0))
        if host := self._session.host:
            yield self.row("password", words.yes_no(host.invitation.has_password))
        yield from self._rule_rows()
        word = partial(next_of, get_args(LastPlace), evening.last_place)
        yield self.row("last_place", shown["last_place"], word)
        yield self.row("bots", shown["bots"], partial(next_of, LEVELS, state.bots))
        yield self.row("hints", shown["hints"], lambda _: "")
        yield self.row("turn_time", shown["turn_time"], _among(_TURN_TIMES, turn_time))
        yield self.row("pace", shown["pace"], _among(_PACES, state.pace))
        yield self.row("door", shown["door"], partial(next_of, get_args(Door), evening.door))

    def row(self, action: str, value: str, step: Callable[[int], object] | None = None) -> Item:
        """The arrows change it to `step(±1)`. Without `step`, Enter opens a line to type it on."""
        words = self._session.words
        item = Item(words(f"room.{action}"), value=value, help=words(f"room.{action}_help"))
        if ACTIONS[action].available(self._session):
            if step:
                item.change = lambda by: self._do(action, str(step(by)))
            else:
                item.choose = partial(self._do, action, "")
        return item

    def _last_time_row(self) -> Item:
        words, last_time = self._session.words, self._session.last_time
        return Item(
            words("room.last_time"),
            partial(self._do, "last_time", ""),
            value=words("room.last_time_set") if last_time.is_in_force else "",
            help=last_time.description,
            style="quiet" if last_time.is_in_force else "turn",
        )

    def _rule_rows(self) -> Iterator[Item]:
        """The preset, then each question. A closed one shows only what is not classic."""
        words, table = self._session.words, self._session.table
        rules = table.evening.next_rules
        next_preset = partial(next_of, [*PRESETS], preset_name(rules))
        yield self.row("preset", words.rules_name(rules), next_preset)
        for group in rule_groups(words, without=idle_at(table)):
            yield self._group_row(group)
            for rule in group.rules:
                if group.name in self._open_groups or rule.value_in(rules) != rule.default:
                    yield self._rule_row(rule, group)

    def _group_row(self, group: RuleGroup) -> Item:
        words, is_open = self._session.words, group.name in self._open_groups

        def show(whole: bool) -> None:
            (self._open_groups.add if whole else self._open_groups.discard)(group.name)

        return Item(
            f"  {group.question}{'' if is_open else ' ›'}",
            choose=partial(show, not is_open),
            change=lambda by: show(by > 0),
            help=" · ".join(words(f"rule_name.{rule.name}") for rule in group.rules),
            name=f"group {group.name}",
        )

    def _rule_row(self, rule: HouseRule, group: RuleGroup) -> Item:
        words, rules = self._session.words, self._session.table.evening.next_rules
        value = rule.value_in(rules)
        mark, style = (" ", "quiet") if value == rule.default else ("*", "strong")
        item = Item(
            f"  {mark} {words(f'rule_name.{rule.name}')}",
            value=rule_value(rule, value, words),
            help=rule_help(rule, rules, words),
            style=style,
            name=f"rule {rule.name}",
        )

        def change(by: int) -> None:
            self._open_groups.add(group.name)  # or else the row would go once it is classic
            self._do("rule", f"{rule.name}={rule.spell(next_of(rule.values, value, by))}")

        if ACTIONS["rule"].available(self._session):
            item.change = change
        return item
