"""`president replay`: list saved matches, step through one, or review a player's moves."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from president.cli.options import FaceOptions, Problem, flag, options_class
from president.cli.running import terminal_command
from president.client.stored_files import kept_lines, read_kept_match, with_clean_names
from president.client.ui.faces import choose
from president.client.ui.keyboard import Keyboard
from president.client.ui.playback import Playback, play_back_in_lines
from president.client.ui.review import review_in_lines
from president.client.ui.scores import date_of
from president.kept_file import RecordError, skim_record
from president.protocol.text import clean
from president.record import MatchRecord
from president.rules import Rules, fold
from president.server.journal.files import UnusableJournal, saved_match, saved_matches
from president.server.journal.reading import DamagedMatch
from president.sheet import is_bot


class _Entry(NamedTuple):
    date: str
    rounds: int
    rules: Rules
    names: list[str]


@options_class
class ReplayOptions(FaceOptions):
    """The match and the flags of `replay`."""

    match: str | None = None
    review: str | None = flag("NAME")


async def replay(options: ReplayOptions, keyboard: Keyboard) -> None:
    name, reviewed = options.match, options.review
    record = _open(name, keyboard) if name else await _pick(keyboard, must=reviewed is not None)
    if record is None:
        return
    words = keyboard.words
    if reviewed is not None:
        names = {fold(name): name for name in record.names} | {name: name for name in record.names}
        if not (whose := names.get(reviewed) or names.get(fold(reviewed))):
            raise Problem(words("replay.no_seat", names=", ".join(record.names)))
        keyboard.write(
            await review_in_lines(record, whose, keyboard, "review.see_in_replay", aside=True)
        )
    elif not keyboard.plain:
        from president.client.ui.screen.app import show
        from president.client.ui.screen.replay import ReplayScene

        await show(ReplayScene(Playback(record, words, "screen"), keyboard), keyboard)
    else:
        await play_back_in_lines(
            Playback(record, words, "plain"), keyboard, words("replay.how_to_review")
        )


def _kept_entries(keyboard: Keyboard) -> Iterator[tuple[str, _Entry]]:
    for path in (keyboard.data_dir / "matches").glob("*.txt"):
        try:
            yield path.stem, _Entry(*skim_record(kept_lines(path)))
        except (OSError, RecordError) as error:
            keyboard.warn(_unreadable(path, error, keyboard).message)


def _entries(keyboard: Keyboard, *, once_each: bool) -> Iterator[tuple[str, _Entry]]:
    """A host has each match twice: in the server's journal, and kept as a player."""
    begun_here: dict[str, list[_Entry]] = {}
    for name, company, rounds in saved_matches(keyboard.data_dir):
        names = [
            *(row.name for row in company.sheet.rows if row.rounds),
            *(p.name for p in company.places if p.name),
        ]
        date, rules = date_of(company.started), company.settings.rules
        yield name, (entry := _Entry(date, rounds, rules, list(dict.fromkeys(names))))
        if once_each and company.match and not company.match.hosts:
            begun_here.setdefault(date, []).append(entry)
    for name, kept in _kept_entries(keyboard):
        if not any(
            kept.rounds <= entry.rounds and set(kept.names) <= set(entry.names)
            for entry in begun_here.get(kept.date, ())
        ):
            yield name, kept


async def _pick(keyboard: Keyboard, must: bool) -> MatchRecord | None:
    words, asks = keyboard.words, must or not keyboard.plain
    entries = _entries(keyboard, once_each=asks)
    found = sorted(entries, key=lambda named: named[1].date, reverse=True)
    if not found:
        keyboard.warn(words("replay.none"))
        return None
    width = max(len(name) for name, _ in found)
    lines = [f"{clean(name, 80):{width}}  {_describe(entry, keyboard)}" for name, entry in found]
    if asks:
        return _open(found[await choose(keyboard, words("replay.which"), lines)][0], keyboard)
    keyboard.write("\n".join([*lines, words("replay.how")]))
    return None


def _describe(entry: _Entry, keyboard: Keyboard) -> str:
    rounds = keyboard.words.count("replay.rounds", entry.rounds)
    people = ", ".join([name for name in entry.names if not is_bot(name)] or entry.names)
    return clean(
        " · ".join([entry.date, rounds, keyboard.words.rules_name(entry.rules), people]), 400
    )


def _open(name: str, keyboard: Keyboard) -> MatchRecord:
    kept = keyboard.data_dir / "matches" / f"{name.removesuffix('.txt')}.txt"
    for path in (Path(os.path.expanduser(name)), kept):  # noqa: PTH111 - as below
        if os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name too long
            try:
                return read_kept_match(path)
            except (OSError, RecordError) as error:
                raise _unreadable(path, error, keyboard) from None
    try:
        saved = saved_match(keyboard.data_dir, name)
    except (DamagedMatch, UnusableJournal) as error:
        why = error if isinstance(error, DamagedMatch) else f"its journal {error}"
        raise Problem(keyboard.words("replay.damaged", name=name, why=why)) from None
    if saved is None or not saved[1]:
        raise Problem(keyboard.words("replay.unknown", name=name))
    company, rounds = saved
    return MatchRecord(company.table, date_of(company.started), list(map(with_clean_names, rounds)))


def _unreadable(path: Path, error: OSError | RecordError, keyboard: Keyboard) -> Problem:
    words = keyboard.words
    if isinstance(error, OSError):
        return Problem(words("replay.unreadable", name=path, why=words.os_error(error)))
    why, text = words.illegal(error.play) if error.play else "", clean(error.text, 60)
    return Problem(words(f"record.{error.code}", name=path, line=error.line, text=text, why=why))


command = terminal_command("replay", ReplayOptions, replay)
