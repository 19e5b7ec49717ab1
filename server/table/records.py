"""Answers `get_record`, for the table's match or for an earlier one of its evening."""

from msgspec import structs

from president.protocol import messages as m
from president.server.interfaces import Refusal
from president.server.table.attendance import Player
from president.server.table.snapshots import record_message
from president.server.table.state import TableState


def record_for(table: TableState, player: Player, asked: m.GetRecord) -> m.Record:
    """The answer, or `Refusal`."""
    company, journal = table.company, table.services.journal
    if table.game is None or company.match is None or not player.member.has_place:
        raise Refusal("no_record", "Only players get the record of a round.")
    if asked.match is None:
        return _round(table, table.game.match_id, asked.round, company.sheet.round)
    match_id, setup = journal.match_of_evening(company.match.id, asked.match) or (0, None)
    if setup is None or setup.end is None or player.name not in setup.end.points:
        raise Refusal("no_record", f"This table has no ended match {asked.match} of yours.")
    end = setup.end
    record = _round(table, match_id, asked.round or end.rounds, end.rounds)
    return structs.replace(record, match=setup.company.match, end=end)


def _round(table: TableState, match_id: int, number: int, finished: int) -> m.Record:
    record = table.services.journal.finished_round(match_id, number)
    if record is None:
        raise Refusal("no_record", f"This table has no finished round {number}.")
    return record_message(record, finished)
