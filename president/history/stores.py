"""Opens a saved match by its name, from a kept file or from a journal, and sums it up."""

import os
from pathlib import Path

from president.history.index import summary_of
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.scores.identity import MatchEnd
from president.scores.past_match import Copy, RoundSummary, Stamp
from president.scores.record import MatchRecord, RecordedRound
from president.scores.sheet import with_points
from president.server.journal.files import UnusableJournal, saved_match
from president.server.journal.reading import DamagedMatch, Setup
from president.storage.history import CannotOpen, JournalDamage
from president.storage.kept_files import read_kept_match, with_clean_names, with_clean_totals
from president.storage.kept_format import RecordError, date_of


def open_match(data_dir: Path, name: str) -> MatchRecord:
    """The match that a user named: a file anywhere, or a saved match. It may raise `CannotOpen`."""
    typed = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's raises on an unknown user
    for path in (typed, _kept_path(data_dir, name.removesuffix(".txt"))):
        if os.path.exists(path):  # noqa: PTH110 - Path's raises on a name too long
            return open_kept(path)
    return _open_in_journal(data_dir, name)


def open_copy(data_dir: Path, copy: Copy) -> MatchRecord:
    if copy.is_in_journal:
        return _open_in_journal(data_dir, copy.name)
    return open_kept(_kept_path(data_dir, copy.name))


def _kept_path(data_dir: Path, name: str) -> Path:
    return data_dir / "matches" / f"{name}.txt"


def open_kept(path: Path) -> MatchRecord:
    try:
        return read_kept_match(path)
    except (OSError, RecordError) as error:
        raise CannotOpen(path, error) from None


def _open_in_journal(data_dir: Path, name: str) -> MatchRecord:
    try:
        saved = saved_match(data_dir, name)
    except DamagedMatch as error:
        raise CannotOpen(name, JournalDamage(error, is_whole_file=False)) from None
    except UnusableJournal as error:
        journal = data_dir / "journals" / f"{name.rpartition('.')[0]}.sqlite"
        raise CannotOpen(journal, JournalDamage(error, is_whole_file=True)) from None
    if saved is None or not saved[1]:
        raise CannotOpen(name)
    setup, rounds = saved
    company = setup.company
    date, rounds = date_of(company.started), list(map(with_clean_names, rounds))
    return MatchRecord(company.table, date, rounds, None, setup.identity, _end_in(setup))


def copy_of_record(name: str, record: MatchRecord, stamp: Stamp = (), time: float = 0.0) -> Copy:
    summaries, points = _summed_up(record.rounds)
    return Copy(
        name,
        stamp,
        summaries,
        points | (record.end.points if record.end else {}),
        record.rounds[-1].lineup.rules,
        time,
        None if record.identity else record.date,
        kept_by=record.kept_by or "",
        identity=record.identity,
        end=record.end,
        target=record.target,
        last_place=record.last_place,
    )


def date_of_copy(copy: Copy) -> str:
    """As in 2026-12-25 20:15, by this computer's clock unless it is an older file."""
    return (copy.own_date or "") if copy.started is None else date_of(copy.started)


def _end_in(setup: Setup) -> MatchEnd | None:
    return setup.end and with_clean_totals(setup.end)


def copy_in_journal(name: str, stamp: Stamp, setup: Setup, rounds: list[RecordedRound]) -> Copy:
    company = setup.company
    summaries, points = _summed_up(list(map(with_clean_names, rounds)))
    # After a change of host, the sheet may have names that none of these rounds has.
    points |= {clean(row.name, NAME_CHARS): row.points for row in company.sheet.rows if row.rounds}
    solo_player = ""
    if name.startswith("solo-"):
        solo_player = next((member.name for member in company.members if not member.is_program), "")
    return Copy(
        name,
        stamp,
        summaries,
        points,
        rounds[-1].lineup.rules if rounds else company.settings.rules,
        company.started,
        is_in_journal=True,
        bots=company.settings.bots,
        solo_player=solo_player,
        target=company.settings.target or 0,
        last_place=company.settings.last_place,
        identity=setup.identity,
        end=_end_in(setup),
        programs=tuple(member.name for member in company.members if member.is_program),
    )


def _summed_up(rounds: list[RecordedRound]) -> tuple[tuple[RoundSummary, ...], dict[str, int]]:
    """The finished rounds, and each name's total after its last one."""
    summaries, points = [], {}
    for round in rounds:
        if summary := summary_of(round):
            summaries.append(summary)
            before = dict(zip(round.lineup.names, round.lineup.scores, strict=True))
            for name, gain in with_points(summary.ranking):
                points[name] = before[name] + gain
    return tuple(summaries), points
