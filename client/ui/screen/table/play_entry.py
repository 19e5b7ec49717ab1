"""The move that a player is putting together, with arrows, clicks or typed ranks."""

from president.cards import Card
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.session.table_session import TableSession
from president.client.ui.session.typed_play import EntryError, NotAPlay, read_play
from president.protocol import messages as m

_MAX_TYPED = 200


class PlayEntry:
    """The raised cards, and any text typed outside the chat. A method that can fail says why."""

    def __init__(self, session: TableSession) -> None:
        self._session, self._table = session, session.table
        self._turn: m.Turn | None = None
        self.selection: Selection | None = None
        self.typed: str | None = None

    def follow_turn(self) -> bool:
        """Raise a first pick if a turn has just come, and say whether one has."""
        turn = self._table.turn
        if turn is self._turn:
            return False
        self._turn = turn
        self.selection = Selection(self._table.view(), self._session.guide.pick) if turn else None
        self.set_typed(self.typed)
        return turn is not None

    def set_typed(self, typed: str | None) -> None:
        """Raise the cards that this text names; or with None, the first pick again."""
        self.typed = typed and typed[:_MAX_TYPED]
        if self.selection and self.typed is not None:
            try:
                self.selection.pick_typed(self._read(self.typed))
            except EntryError:
                self.selection.clear()
        elif self.selection:
            self.selection.reset()

    @property
    def is_words(self) -> bool:
        """Whether the typed text cannot be meant as a play."""
        try:
            self._read(self.typed or "")
        except EntryError as error:
            if isinstance(error, NotAPlay):
                return True
        return bool(self._table.result or not self._table.hand)

    def click_card(self, place: int) -> str | None:
        self.typed, selection = None, self.selection
        if selection and place < len(self._table.hand):
            selection.toggle(place)
            is_a_play = selection.picked and not selection.giving
            return self._session.playing.objection(selection.cards) if is_a_play else None
        return self.close_carre() if self._table.offer else self._session.playing.objection([])

    def press(self, key: str) -> str | None:
        selection = self.selection
        if key == "enter":
            return self.play()
        if key == "tab":
            return self.close_carre()
        if key == " " and not (selection and selection.giving):
            return self._session.playing.play([], warns=True)
        if selection and key in ("left", "right"):
            selection.step(1 if key == "right" else -1)
        elif selection and key in ("up", "down", " "):
            selection.vary(-1 if key == "down" else 1)
        return None

    def play(self) -> str | None:
        typed, selection, self.typed = self.typed, self.selection, None
        if typed == "":
            self.set_typed(None)
            return None
        try:
            cards = self._read(typed) if typed else []
        except EntryError as error:
            return str(error)
        if selection and not (selection.picked or selection.passing):
            return self._session.words("screen.choose_cards")
        return self._session.playing.play(selection.cards if selection else cards, warns=True)

    def close_carre(self) -> str | None:
        if cards := self._session.playing.carre:
            return self._session.playing.play(cards, warns=True)
        return self._session.words("screen.no_offer")

    def _read(self, typed: str) -> list[Card]:
        return read_play(typed, self._table.hand, self._session.words, amid_chat=True)
