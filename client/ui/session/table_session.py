"""A person at a table. The full screen and the plain client are two faces of this."""

import asyncio
from collections import deque
from collections.abc import Callable

from president.client.client import Client
from president.client.link.reconnecting import Disconnected
from president.client.ui.narration.invitation import OwnServer
from president.client.ui.narration.narrator import Narrator
from president.client.ui.narration.play import Line
from president.client.ui.session.guide import Guide
from president.client.ui.session.host_change import HostChangeState
from president.client.ui.session.judging_ahead import JudgingAhead
from president.client.ui.session.last_time import LastTime
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.match_keeper import MatchKeeper
from president.client.ui.session.playing import Playing
from president.client.ui.session.questions import OpenQuestions, Question
from president.client.ui.session.standings_and_luck import StandingsAndLuck
from president.client.ui.terminal.terminal import Terminal
from president.events import Dealt, Tagged
from president.protocol import messages as m
from president.scores.ending import Ending
from president.scores.record import MatchRecord

_LOG_LINES = 2000
_ANSWERED_BY_A_STATE = m.OwnerCommand | m.HandOver | m.Pause | m.Resume | m.SitOut | m.Join


class TableSession:
    """What one person knows and has asked for at a table, whichever face shows it."""

    def __init__(
        self,
        client: Client,
        terminal: Terminal,
        host: OwnServer | None = None,
        guide: type[Guide] = Guide,
    ) -> None:
        self.client, self.table = client, client.table
        self.terminal, self.host = terminal, host
        self.words = terminal.words
        terminal.follow_last_place(self.table.evening.last_place)
        self.finished = asyncio.Event()
        self.change_is_pending = False  # the server has yet to carry out or refuse a request
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self.chat: deque[Line] = deque(maxlen=_LOG_LINES)
        self.on_line: Callable[[Line], None] = lambda line: None
        self.on_message: Callable[[Tagged], None] = lambda message: None
        self.on_change: Callable[[], None] = lambda: None  # that no message brings
        self.leaving_for_good = False
        self.guide = guide(terminal, self.table)
        self.keeper = MatchKeeper(client, terminal)
        self.judging = JudgingAhead(self.keeper, terminal)
        self.narrator = Narrator(self.table, terminal.words)
        self.standings_and_luck = StandingsAndLuck(
            self.table, terminal, self.finished_record, self._changed
        )
        self.last_time = LastTime(self.table, terminal, self._changed)
        self._has_message = asyncio.Event()
        self.questions = OpenQuestions(self._changed, self._tell_of_offer)
        self.host_change = HostChangeState(
            client, terminal, self.questions, self._changed, is_host=lambda: self.host is not None
        )
        self.playing = Playing(
            client, terminal, self.guide, self.narrator, self.questions, lambda: self.link
        )
        self.log.extend(self.narrator.on_arrival())
        self.keeper.take(self.table.state)

    @property
    def link(self) -> LinkState:
        return self.host_change.link

    def _changed(self) -> None:
        self.on_change()  # looked up each time, as a face sets it after we are built

    def _tell_of_offer(self, offer: Question) -> None:
        if self.terminal.face.logs_standing_offers:
            self.say(Line(offer.text, "alert"))

    async def follow(self) -> None:
        """Keep up with the table until the client is closed, or `ConnectionEnded`."""
        try:
            self._follow_beside_the_game()
            async for message in self.client:
                self.take(message)
        finally:
            self.last_time.stop()
            self.judging.stop()
            self.standings_and_luck.stop()
            self.playing.cancel_pass()

    def _follow_beside_the_game(self) -> None:
        if not self.guide.is_lesson:
            self.last_time.follow()  # first, as it reads only the newest matches
            self.standings_and_luck.follow()
            self.judging.follow()

    async def until(self, condition: Callable[[], bool]) -> None:
        """Wait for a message that makes the condition true."""
        while not condition():
            await self.next_message()

    async def next_message(self) -> None:
        self._has_message.clear()
        await self._has_message.wait()

    def say(self, line: Line) -> None:
        (self.chat if line.kind == "chat" else self.log).append(line)
        self.on_line(line)

    def take(self, message: Tagged) -> None:
        self.terminal.follow_last_place(self.table.evening.last_place)
        is_moving, has_answered = self.host_change.destination is not None, self.client.answered
        for line in self.narrator.take(message, is_moving=is_moving, has_answered=has_answered):
            self.say(line)
        for text in self.guide.take(message):
            self.on_line(Line(text, "tip"))
        self.keeper.take(message)
        if isinstance(message, m.State | m.Error | Disconnected):
            self.change_is_pending = False
        if isinstance(message, Dealt) and message.round == 1:
            self._remember_our_rules()
        self.playing.take(message)
        self.host_change.take(message)
        self._follow_beside_the_game()
        self._has_message.set()
        self.on_message(message)

    def _remember_our_rules(self) -> None:
        evening = self.table.evening
        if self.table.is_owner and not evening.fixed:
            self.terminal.remember(rules=evening.next_rules)

    def request(self, message: m.ClientMessage) -> None:
        if isinstance(message, _ANSWERED_BY_A_STATE) and self.link.is_up:
            self.change_is_pending = True
        self.client.send(message)

    def before_suspending(self, suspend: Callable[[], None]) -> None:
        if self.host and (self.table.has_audience or self.host.has_other_tables()):
            self.questions.ask(Question(self.words("confirm.suspend"), suspend, kind="confirm"))
        else:
            suspend()

    def leave(self) -> None:
        self.leaving_for_good = not self.quitting_stops_others
        self.finished.set()

    # After the match

    @property
    def ending(self) -> Ending:
        return self.standings_and_luck.ending

    async def finished_record(self) -> MatchRecord | None:
        """The last match, waiting for it if it is still on its way."""
        await self.until(lambda: not self.keeper.is_behind or not self.link.is_up)
        return self.keeper.record

    def where_kept(self) -> str:
        words, folder = self.words, self.terminal.data_dir
        if folder is None:
            return words("keep.no_folder")
        if error := self.keeper.write():
            return words.cannot_write(folder, error)
        path = self.keeper.path
        return words("keep.done", path=path, name=path.stem) if path else words("keep.nothing")

    @property
    def quitting_stops_others(self) -> bool:
        """Whether this is the host, with a match on or friends around."""
        in_use = self.table.has_company or bool(self.table.state.watchers) or self.table.in_match
        return self.host is not None and (in_use or self.host.has_other_tables())

    @property
    def keeps_seat(self) -> bool:
        """Whether hanging up now leaves a seat to come back to."""
        has_place = self.table.seat is not None or self.table.why_waiting == "sitting_out"
        # A host who cannot hear us leave goes on holding our name.
        if self.table.is_member and not self.link.is_up:
            has_place = True
        return self.table.in_match and has_place and not self.leaving_for_good
