"""The menus of a table. Each row is an action that is on offer."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from president.client.model import TableModel
from president.client.ui.screen.kit.menu import Item, MenuBox
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.table.question_box import Do, choice_item
from president.client.ui.screen.table.settings_menu import next_of
from president.client.ui.session.actions import ACTIONS, handover_choices, perform
from president.client.ui.session.questions import ActionChoice
from president.client.ui.session.table_session import TableSession
from president.client.ui.words import ROLE_NAMES

_MOST_REQUESTS_IN_THE_MENU = 2


class TableMenus:
    """The menu, and those that it leads to. `show` opens one, or with None closes it."""

    def __init__(
        self, session: TableSession, do: Do, show: Callable[[Overlay | None], None]
    ) -> None:
        self._session, self._words = session, session.words
        self._do, self._show = do, show

    def main(self) -> MenuBox:
        return self._box("title", self._main_items)

    def _box(self, title: str, items: Callable[[], Iterable[Item]]) -> MenuBox:
        def with_way_back() -> list[Item]:
            # It comes first, so that a stray m and Enter do nothing.
            return [Item(self._words("menu.back"), partial(self._show, None)), *items()]

        return MenuBox(self._words(f"menu.{title}"), with_way_back)

    def _main_items(self) -> Iterator[Item]:
        """What people wait for, then the game, then settings, then the ways out."""
        if offer := self._session.questions.standing_offer:
            label = (offer.yes_label or self._words("key.accept")).capitalize()
            yield Item(label, partial(self._do, "offer", ""), style="warning")
        yield from self._offered("continue", "address", "keep_hosting")
        if len(requests := self._requests()) > _MOST_REQUESTS_IN_THE_MENU:
            yield from self._submenu("requests", self._requests)
        else:
            yield from requests
        yield from self._offered("sit", "pause", "resume", "scores")
        yield from self._offered("review", "replay", "keep", "invite")
        yield from self._offered("settings", "set_up")
        yield from self._submenu("preferences", self._preferences)
        yield from self._submenu("choose_removal", self._removals)
        yield from self._offered("sit_out", "last", "stop", "leave")
        yield from self._submenu("choose_heir", self._handovers)
        yield from self._offered("quit")

    def _offered(self, *actions: str) -> list[Item]:
        return self._items(map(ActionChoice, actions))

    def _items(self, choices: Iterable[ActionChoice]) -> list[Item]:
        offered = (choice for choice in choices if ACTIONS[choice.action].available(self._session))
        return [choice_item(choice, self._words, self._do) for choice in offered]

    def _submenu(self, title: str, items: Callable[[], list[Item]]) -> Iterator[Item]:
        if items():
            yield Item(
                f"{self._words(f'menu.{title}')} ›", lambda: self._show(self._box(title, items))
            )

    def _requests(self) -> list[Item]:
        table = self._session.table

        def gift(argument: str, seat: str, name: str) -> Item:
            label = self._words("menu.give", seat=seat, name=name)
            return Item(label, partial(self._do, "give", argument))

        if not ACTIONS["give"].available(self._session):
            return []
        # Someone who is back under a numbered name wants their own place, and no other.
        claims = [gift(name, own, name) for name, own in table.claims.items()]
        watchers = [name for name in table.state.watchers if name not in table.claims]
        gifts = [
            gift(f"{seat + 1} {name}", player.name, name)
            for seat, player in enumerate(table.state.players)
            if player.status in ("away", "covered")
            for name in watchers
        ]
        admissions = self._items(ActionChoice("admit", name) for name in _outside(table, watchers))
        return claims + admissions + gifts

    def _removals(self) -> list[Item]:
        table = self._session.table
        people = [p.name for p in table.state.players if p.status not in ("bot", "empty", "left")]
        people += [*table.state.watchers, *(entry.name for entry in table.evening.waiting)]
        others = (name for name in dict.fromkeys(people) if name != table.name)
        return self._items(ActionChoice("remove", name) for name in others)

    def _handovers(self) -> list[Item]:
        return self._items(handover_choices(self._session))

    def _preferences(self) -> list[Item]:
        session, words = self._session, self._words
        preferences = session.terminal.preferences

        def switch(action: str, value: str) -> Item:
            return Item(words(f"menu.{action}"), None, value, lambda _: perform(session, action))

        def step_role_names(by: int) -> None:
            chosen = next_of(
                ["table", *reversed(ROLE_NAMES)], preferences.role_names or "table", by
            )
            perform(session, "role_names", chosen)

        role_names = words.role("pigeon") if preferences.role_names else words("menu.as_the_table")
        return [
            switch("show_unseen", words.yes_no(preferences.show_unseen)),
            switch("auto_pass", words.yes_no(preferences.auto_pass)),
            switch("bell", words.yes_no(preferences.bell)),
            Item(words("menu.role_names"), None, role_names, step_role_names),
            switch("language", words("language.name")),
        ]


def _outside(table: TableModel, watchers: list[str]) -> list[str]:
    """Those who have asked to be let in; and at a closed door, the watchers who have not."""
    waiting = {entry.name: entry.why for entry in table.evening.waiting}
    names = [name for name, why in waiting.items() if why == "door"]
    if table.evening.door == "closed":
        names += [name for name in watchers if name not in waiting]
    return names
