"""All that a table knows: what `checks` and `snapshots` read, and what `changes` alters."""

from typing import Protocol

from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.server.table import stage
from president.server.table.attendance import Attendance, Player
from president.server.table.bot_turns import BotTurns
from president.server.table.game import Game
from president.server.table.services import Services


class Roster(Protocol):
    """The server's list of players, in which no two have the same name."""

    def free_name(self, name: str) -> str: ...

    def rename(self, player: Player, name: str) -> None: ...

    def released(self, player: Player) -> None: ...


class TableState:
    """Only the `company` and the `game` are stored. The rest depends on who is connected."""

    def __init__(self, company: Company, services: Services, roster: Roster) -> None:
        self.company, self.services, self.roster = company, services, roster
        self.attendance = Attendance(company)
        # The latest match and its bots, from the first `start` on.
        self.game: Game | None = None
        self.bots: BotTurns | None = None
        self.pause = stage.TablePause(self.attendance)
        self.handover = stage.PlannedHandover(self.attendance)
        self.other_table: m.OtherTable | None = None
        self.was_sought_by_a_table = False  # another server has asked after this evening

    @property
    def phase(self) -> m.Phase:
        return stage.phase(self.company, self.pause.cause is not None)

    @property
    def has_only_watchers_left(self) -> bool:
        """Whether the match is over and all its players have gone, so that its seats are free."""
        return self.company.stage == "over" and not any(p.link for p in self.attendance.members)
