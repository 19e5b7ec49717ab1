"""How long a table waits for someone who is away, and how long it lasts with nobody there."""

from math import inf

from president.protocol.messages import Phase
from president.server.table.attendance import Attendance, Player

WAITING_SEAT_KEPT = 60.0
FINISHED_TABLE_KEPT = 60.0
ABANDONED_TABLE_KEPT = 600.0


def deadline(attendance: Attendance, player: Player, phase: Phase) -> float:
    """When a bot stands in for this member; or, once one does, when their place is given up."""
    if player.link:
        return inf
    grace_ends = player.away_since + attendance.company.settings.grace
    if not player.grace_is_over:
        return inf if phase == "paused" or attendance.is_empty else grace_ends
    has_played = any(row.name == player.name for row in attendance.company.sheet.rows)
    belongs = player.seat is not None or player.member.intent == "sit_out" or has_played
    return inf if belongs and phase != "waiting" else grace_ends + WAITING_SEAT_KEPT


def kept_for(attendance: Attendance, phase: Phase) -> float:
    """How long the table stays in memory, from the moment that it was last attended."""
    if not attendance.is_empty:
        return inf
    if not attendance.company.members:
        return 0.0
    return ABANDONED_TABLE_KEPT if phase == "paused" else FINISHED_TABLE_KEPT


def next_deadline(attendance: Attendance, phase: Phase, attended_at: float) -> float:
    """The earliest of the members' deadlines and the table's own."""
    deadlines = [deadline(attendance, player, phase) for player in attendance.members]
    return min([*deadlines, attended_at + kept_for(attendance, phase)])
