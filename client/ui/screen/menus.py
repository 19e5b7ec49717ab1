"""The menus of a table."""

from collections.abc import Callable
from functools import partial

from president.client.ui.actions import handover_choices, perform
from president.client.ui.screen.widgets import Item, MenuBox
from president.client.ui.session import TableSession

Do = Callable[[str, str], None]  # an action, with its argument


def lost_host_menu(session: TableSession, do: Do) -> MenuBox:
    words = session.words
    items = [
        Item(words(f"menu.{key}"), partial(do, action, ""), help=words(f"menu.{key}_help"))
        for key, action in (("wait", "back"), ("continue", "continue"), ("address", "address"))
    ]
    return MenuBox("", lambda: items, session.why_host_is_lost)


def heir_menu(session: TableSession, do: Do) -> MenuBox:
    def items() -> list[Item]:
        choices = [(session.words("menu.back"), "back", ""), *handover_choices(session)]
        return [Item(label, partial(do, action, heir)) for label, action, heir in choices]

    return MenuBox(session.words("menu.choose_heir"), items)


def table_menu(session: TableSession, do: Do) -> MenuBox:
    """What people wait for, then the game, then this player's settings, then the ways out."""
    words, table = session.words, session.table

    def item(action: str, argument: str = "", **blanks: str) -> Item:
        return Item(words(f"menu.{action}", **blanks), partial(do, action, argument))

    def switch(action: str, value: str) -> Item:
        flip = partial(perform, session, action, "", lambda *_: None)
        return Item(words(f"menu.{action}"), None, value, lambda _: flip())

    def requests() -> list[Item]:
        # Someone who is back under a numbered name wants their own place, and no other.
        claims = [item("give", name, seat=own, name=name) for name, own in table.claims.items()]
        watchers = [name for name in table.state.watchers if name not in table.claims]
        places = {entry.name: entry.why for entry in table.evening.waiting}
        knocking = [name for name, why in places.items() if why == "door"]
        may_admit = table.evening.door == "closed"
        knocking += [name for name in watchers if may_admit and name not in places]
        gifts = [
            item("give", f"{seat + 1} {name}", seat=player.name, name=name)
            for seat, player in enumerate(table.state.players)
            if player.status in ("away", "covered")
            for name in watchers
        ]
        return claims + [item("admit", name, name=name) for name in knocking] + gifts

    def removals() -> list[Item]:
        people = [p.name for p in table.state.players if p.status not in ("bot", "empty", "left")]
        people += [*table.state.watchers, *(entry.name for entry in table.evening.waiting)]
        return [item("remove", n, name=n) for n in dict.fromkeys(people) if n != table.name]

    def items() -> list[Item]:
        owns, plays = table.is_owner and not table.evening.fixed, table.in_match
        is_out = not table.is_member or table.why_waiting == "sitting_out"
        preferences = session.terminal.preferences
        offered: list[tuple[object, list[Item]]] = [
            (True, [item("back")]),  # so that a stray m and Enter do nothing
            (session.can_continue, [item("continue"), item("address")]),
            (owns, requests()),
            (
                session.host and table.evening.handing_over,
                [Item(words("menu.keep_hosting"), partial(do, "hand_over", "no"))],
            ),
            (is_out, [item("sit")]),
            (plays and table.is_member, [item("resume" if table.evening.paused else "pause")]),
            (table.sheet.round, [item("scores")]),
            (session.keeper.record, [item("review")]),
            (session.keeper.record and session.terminal.data_dir, [item("keep")]),
            (session.host, [item("invite")]),
            (owns and plays, [item("settings")]),
            (owns and table.phase == "over", [item("set_up")]),
            (
                True,
                [
                    switch(name, words.yes_no(getattr(preferences, name)))
                    for name in ("show_unseen", "auto_pass", "bell")
                ]
                + [switch("language", words("language"))],
            ),
            (owns, removals()),
            (plays and not is_out and session.has_company, [item("sit_out")]),
            (owns and table.in_match, [item("stop")]),
            (session.keeps_seat and not session.host and session.has_company, [item("leave")]),
            (session.heirs and not table.evening.handing_over, [item("choose_heir")]),
            (True, [item("quit")]),
        ]
        return [each for applies, group in offered if applies for each in group]

    return MenuBox(words("menu.title"), items)
