"""How this computer's latest match with other people was played, whoever hosted it.

It is looked up beside the waiting room, and offered to the table's owner once it is found.
"""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from msgspec import structs

from president.client.model import TableModel
from president.client.ui.narration.company import target_value
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words.dates import spoken_date
from president.protocol import messages as m
from president.protocol.limits import MAX_TARGET
from president.rules import MAX_SEATS_ONE_DECK, MIN_SEATS_TWO_DECKS, Rules
from president.scores.past_match import PastMatch
from president.storage.history import PastMatches
from president.system.tasks import spawn


async def latest_with_others(past: PastMatches) -> PastMatch | None:
    """It reads no further back than it must."""
    async with aclosing(past.readings()) as readings:
        async for reading in readings:
            shared = (match for match in reading.matches if len(match.humans) > 1)
            latest = max(shared, key=lambda match: match.date, default=None)
            if latest and (not reading.unread or latest.date > reading.next_date):
                return latest
    return None


class LastTime:
    """The offer to set a waiting room up as last time."""

    def __init__(self, table: TableModel, terminal: Terminal, on_found: Callable[[], None]) -> None:
        self._table, self._terminal, self._on_found = table, terminal, on_found
        self._match: PastMatch | None = None
        self._search: asyncio.Task[None] | None = None
        self._has_differed = False

    def follow(self) -> None:
        """Look once in each waiting room whose settings this player may change."""
        table, past = self._table, self._terminal.past
        if not (table.phase == "waiting" and table.is_owner and not table.evening.fixed):
            self.stop()
        elif past and not self._search:
            self._search = spawn(self._look(past))
        elif self._match and not self.is_in_force:
            self._has_differed = True

    def stop(self) -> None:
        if self._search:
            self._search.cancel()
        self._match, self._search, self._has_differed = None, None, False

    async def ready(self) -> None:
        self.follow()  # a script can ask before the table is followed
        if self._search:
            await asyncio.wait([self._search])

    async def _look(self, past: PastMatches) -> None:
        self._match = await latest_with_others(past)
        self.follow()
        self._on_found()

    @property
    def is_on_offer(self) -> bool:
        """It stays on offer once taken, so that no other row slips under the cursor."""
        return self._has_differed

    @property
    def change(self) -> m.Configure | None:
        if self._match is None:
            return None
        change = m.Configure(rules=self._rules_of(self._match), seats=self._seats_of(self._match))
        # An older release's copies cannot say, so the table keeps its own target and word.
        recent = (copy for copy in self._match.copies if copy.identity)
        if latest := max(recent, key=lambda copy: copy.length, default=None):
            target = min(latest.target, MAX_TARGET)
            return structs.replace(change, target=target, last_place=latest.last_place)
        return change

    def _seats_of(self, match: PastMatch) -> int | None:
        """A couple gets its table for two again. Any other table grows as friends arrive."""
        people = [p for p in self._table.state.players if p.status not in ("bot", "empty")]
        return 2 if len(match.rounds[-1].ranking) == 2 and len(people) <= 2 else None

    def _rules_of(self, match: PastMatch) -> Rules:
        """A stored round has a number of decks even if nobody chose it."""
        chose_two = match.rules.decks == 2 and len(match.rounds[-1].ranking) <= MAX_SEATS_ONE_DECK
        fits_two = len(self._table.names) >= MIN_SEATS_TWO_DECKS
        return structs.replace(match.rules, decks=2 if chose_two and fits_two else 0)

    @property
    def is_in_force(self) -> bool:
        change, evening = self.change, self._table.evening
        return (
            change is not None
            and change.rules == evening.next_rules
            and change.seats in (None, len(self._table.names))
            and change.target in (None, evening.target or 0)
            and change.last_place in (None, evening.last_place)
        )

    @property
    def description(self) -> str:
        match, change, words = self._match, self.change, self._terminal.words
        assert match and change and change.rules
        facts = [words.rules_name(change.rules)]
        if change.seats:
            facts.append(words("room.for_two"))
        if change.target:
            facts.append(target_value(change.target, words))
        if change.last_place not in (None, "pigeon"):
            facts.append(words.last_place(change.last_place or ""))
        return words(
            "room.last_time_was", date=spoken_date(match.date, words), facts=", ".join(facts)
        )
