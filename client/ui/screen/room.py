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
from president.client.ui.session import Sitting
from president.protocol.messages import Configure, Start
from president.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS, PRESETS, HouseRule

_ROUNDS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20)
_Value = TypeVar("_Value")


def next_of(values: Sequence[_Value], value: _Value, by: int) -> _Value:
    return values[(values.index(value) + by) % len(values)] if value in values else values[0]


class WaitingRoom:
    def __init__(self, sitting: Sitting, complain: Callable[[str | None], None]) -> None:
        self._sitting = sitting
        self._complain = complain
        self._menu = Menu(self._items)
        self._held_keys: deque[str] = deque()
        self._change_is_pending = False

    def press(self, key: str) -> None:
        """A change builds on the one before, so keys wait until the server has answered it."""
        self._held_keys.append(key)
        self._use_held_keys()

    def answered(self) -> None:
        self._change_is_pending = False
        self._use_held_keys()

    def _use_held_keys(self) -> None:
        if self._sitting.link_down or self._sitting.table.phase != "waiting":
            self._held_keys.clear()
        while self._held_keys and not self._change_is_pending:
            self._menu.press(self._held_keys.popleft())

    def _items(self) -> list[Item]:
        sitting, words = self._sitting, self._sitting.words
        state, rules = sitting.table.state, sitting.table.state.rules
        seats, rounds = len(state.players), state.rounds or 0

        def setting(key: str, value: str, change: Callable[[int], Configure]) -> Item:
            return self._setting(words(f"room.{key}"), value, words(f"room.{key}_help"), change)

        def change_rule(rule: HouseRule, by: int) -> Configure:
            value = next_of(rule.values, rule.value_in(rules), by)
            return Configure(rules=rule.set_in(rules, value))

        items = [
            setting(
                "seats",
                str(seats),
                lambda by: Configure(seats=min(MAX_SEATS, max(MIN_SEATS, seats + by))),
            ),
            setting(
                "rounds",
                str(rounds or words("room.no_limit")),
                lambda by: Configure(rounds=next_of(sorted({*_ROUNDS, rounds}), rounds, by)),
            ),
            setting(
                "bots",
                words.level(state.bots),
                lambda by: Configure(bots=next_of(LEVELS, state.bots, by)),
            ),
            setting("hints", words.yes_no(state.hints), lambda _: Configure(hints=not state.hints)),
            setting(
                "preset",
                words.rules_name(rules),
                lambda by: Configure(rules=next_of(list(PRESETS.values()), rules, by)),
            ),
        ]
        for rule in HOUSE_RULES.values():
            value = rule.value_in(rules)
            changed = value != rule.default
            label = ("* " if changed else "  ") + words(f"rule_name.{rule.name}")
            shown, help = words.rule_value(rule, value), words.rule_help(rule, value)
            items.append(self._setting(label, shown, help, partial(change_rule, rule)))
            items[-1].style = "strong" if changed else "quiet"
        if sitting.table.is_owner:
            items.insert(
                0,
                Item(words("room.start"), self._start, "", None, words("room.start_help"), "turn"),
            )
        return items

    def _start(self) -> None:
        self._sitting.client.send(Start())
        self._change_is_pending = True

    def _setting(
        self, label: str, value: str, help: str, change: Callable[[int], Configure]
    ) -> Item:
        def apply(by: int) -> None:
            problem = self._sitting.configure(change(by))
            self._complain(problem)
            self._change_is_pending = problem is None

        return Item(label, None, value, apply if self._sitting.table.is_owner else None, help)

    def draw(self, canvas: Canvas, log_back: int) -> Area:
        """It returns the row left for a message."""
        sitting, words, table = self._sitting, self._sitting.words, self._sitting.table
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
        draw_log(canvas, log, sitting.log, log_back, words)
        item = self._menu.draw(
            canvas, Area(left.right + 2, left.y, area.right - left.right - 2, left.height)
        )
        canvas.centre(area, area.bottom - 2, item.help, "chat")
        return Area(area.x, area.bottom - 1, area.width, 1)

    def _draw_heading(self, canvas: Canvas, area: Area) -> None:
        words, table, invitation = (
            self._sitting.words,
            self._sitting.table,
            self._sitting.invitation,
        )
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
