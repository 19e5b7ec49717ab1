"""What one frame of a table is drawn from. Drawing sees no session, and decides nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from president.client.model import TableModel
from president.client.ui.past.standings import Career
from president.client.ui.screen.kit.canvas import Text
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.menu import Menu
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.past.ending import EndingView
from president.client.ui.screen.table.flourishes import Flourish
from president.client.ui.screen.table.panes import ChatPane, Pane
from president.client.ui.screen.table.selection import Selection
from president.client.ui.words import Words


class Notice(NamedTuple):
    """A box on the felt."""

    title: str
    texts: list[Text]


class Clicks(NamedTuple):
    """Where the picture's buttons lead."""

    action: Callable[[str], object]
    key: Callable[[str], None]
    card: Callable[[int], None]  # by its place in the hand
    pile: Callable[[], None]


@dataclass(frozen=True, kw_only=True)
class Picture:
    """A table as one player sees it at one instant."""

    table: TableModel
    words: Words
    clicks: Clicks
    # The two bars
    title: list[str]
    corner: str
    key_tips: list[KeyTip]
    # The waiting room
    room_heading: list[Text]
    careers: Sequence[Career]  # of those present
    settings: Menu
    is_host: bool
    # The cards
    selection: Selection | None
    seconds: float | None  # on the clock, if it is shown
    notice: Notice | None
    flourish: Flourish | None
    reactions: dict[str, str]  # by the sender's name
    ending: EndingView | None  # in place of the cards
    # Between the table and the hand
    guidance: list[Text]
    is_lesson: bool
    offer: str  # a standing offer, until the player hides it
    prompt: Text
    status: Text
    answer: Text | None  # to the player's last key. It stays in view under an overlay.
    # Beside the table
    log: Pane
    chat: ChatPane
    has_audience: bool
    is_chatting: bool
    shows_unseen: bool
    # Over it all
    overlay: Overlay | None
