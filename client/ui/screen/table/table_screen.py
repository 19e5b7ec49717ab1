"""What the keys and the drawing can reach of a table's scene, which imports them both."""

from collections.abc import Callable
from typing import Protocol

from president.client.ui.screen.kit.canvas import Text
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.stack import Overlay, Stack
from president.client.ui.screen.kit.text_field import TextField
from president.client.ui.screen.parts.panes import ChatPane, Pane
from president.client.ui.screen.parts.seats import RingScreen
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.screen.past.ending import EndingView
from president.client.ui.screen.table.play_entry import PlayEntry
from president.client.ui.screen.table.settings_menu import SettingsMenu
from president.client.ui.session.table_session import TableSession


class TableScreen(RingScreen, Protocol):
    """`TableScene` is the only one, and describes each member."""

    session: TableSession
    entry: PlayEntry
    settings: SettingsMenu
    log: Pane
    chat: ChatPane
    stack: Stack
    field: TextField | None
    shows_reactions: bool
    ending: EndingView | None

    @property
    def overlay(self) -> Overlay | None: ...

    @property
    def is_chatting(self) -> bool: ...

    @property
    def selection(self) -> Selection | None: ...

    @property
    def key_tips(self) -> list[KeyTip]: ...

    @property
    def answer(self) -> Text | None: ...

    @property
    def offer_note(self) -> str: ...

    @property
    def seconds_shown(self) -> float | None: ...

    def do(self, action: str, argument: str = "") -> Callable[[], object] | None: ...

    def tap(self, key: str) -> None: ...

    def click_card(self, place: int) -> None: ...

    def open(self, page: Overlay | None) -> None: ...

    def open_chat(self) -> None: ...

    def play(self) -> None: ...

    def reply(self, text: str | None) -> None: ...

    def hide_offer(self) -> None: ...
