"""Reads a kept file ahead of the scan, in any process. Playing its moves is most of a scan."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from president.bots.par import pars
from president.history.index import Pars
from president.history.stores import copy_of_record, open_kept
from president.scores.past_match import Copy, RoundSummary, Stamp
from president.scores.record import MatchRecord, Orders
from president.scores.sheet import is_bot
from president.storage.history import CannotOpen


class ReadAhead(NamedTuple):
    """A file's copy. The `orders` spare playing the same rounds again from a journal."""

    copy: Copy
    orders: Orders
    pars: Pars


def read_ahead(path: Path, stamp: Stamp, time: float, with_pars: bool) -> ReadAhead | None:
    """None if it cannot be opened: the scan then finds out why."""
    try:
        record = open_kept(path)
    except CannotOpen:
        return None
    copy = copy_of_record(path.stem, record, stamp, time)
    orders = {round.course(): round.finishing_order() for round in record.rounds}
    has_company = sum(not is_bot(name) for name in copy.points) > 1
    found = pars_by_digest(record, copy.rounds) if with_pars and has_company else {}
    return ReadAhead(copy, orders, found)


def pars_by_digest(record: MatchRecord, summaries: Sequence[RoundSummary]) -> Pars:
    """The pars of the rounds that these sum up, though the record may spell names otherwise."""
    by_number, found = {summary.number: summary for summary in summaries}, {}
    for round in record.rounds:
        if (summary := by_number.get(round.lineup.round)) and (order := round.finishing_order()):
            by_seat = pars(round)
            in_order = (by_seat[seat] for seat in order)
            found[summary.digest] = dict(zip(summary.ranking, in_order, strict=True))
    return found
