"""`president replay`: list saved matches, step through one, or review a player's moves."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from president.cli.options import FaceOptions, Problem, flag
from president.cli.running import terminal_command
from president.client.stored_files import decode_text
from president.client.ui.faces import choose
from president.client.ui.keyboard import Keyboard
from president.client.ui.playback import Playback, play_back_in_lines
from president.client.ui.review import review_in_lines
from president.protocol import limits
from president.protocol.text import clean
from president.record import MatchRecord, RecordError, read_record
from president.rules import fold
from president.server.journal import DamagedMatch, SavedMatch
from president.server.journal_files import saved_match, saved_matches

_LISTED = 30
_MAX_FILE_BYTES = 64 * 2**20


@dataclass(frozen=True)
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
        seats = {fold(name): seat for seat, name in enumerate(record.names)}
        if fold(reviewed) not in seats:
            raise Problem(words("replay.no_seat", names=", ".join(record.names)))
        keyboard.write(await review_in_lines(record, seats[fold(reviewed)], keyboard, aside=True))
    elif not keyboard.plain:
        from president.client.ui.screen.app import show
        from president.client.ui.screen.replay import ReplayScene

        await show(ReplayScene(Playback(record, words)), keyboard)
    else:
        await play_back_in_lines(Playback(record, words), keyboard)


async def _pick(keyboard: Keyboard, must: bool) -> MatchRecord | None:
    words = keyboard.words
    found = {
        name: _from_journal(saved)
        for name, saved in saved_matches(keyboard.data_dir, _LISTED)
        if saved.match.records and saved.match.records[0].moves
    }
    for path in sorted((keyboard.data_dir / "matches").glob("*.txt"))[-_LISTED:]:
        try:
            found[path.stem] = _from_file(path, keyboard)
        except Problem as problem:
            keyboard.warn(problem.message)
    names = sorted(found, key=lambda name: found[name].date, reverse=True)
    if not names:
        keyboard.warn(words("replay.none"))
        return None
    width = max(map(len, names))
    lines = [f"{clean(name, 80):{width}}  {_describe(found[name], keyboard)}" for name in names]
    if must or not keyboard.plain:
        return found[names[await choose(keyboard, words("replay.which"), lines)]]
    keyboard.write("\n".join([*lines, words("replay.how")]))
    return None


def _describe(record: MatchRecord, keyboard: Keyboard) -> str:
    rounds = keyboard.words.count("replay.rounds", len(record.rounds))
    people = record.people or record.names
    return " · ".join(
        [record.date, rounds, keyboard.words.rules_name(record.rules), ", ".join(people)]
    )


def _open(name: str, keyboard: Keyboard) -> MatchRecord:
    kept = keyboard.data_dir / "matches" / f"{name.removesuffix('.txt')}.txt"
    for path in (Path(os.path.expanduser(name)), kept):  # noqa: PTH111 - as below
        if os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name too long
            return _from_file(path, keyboard)
    try:
        saved = saved_match(keyboard.data_dir, name)
    except DamagedMatch as error:
        raise Problem(keyboard.words("replay.damaged", name=name, why=error)) from None
    if saved is None or not saved.match.records:
        raise Problem(keyboard.words("replay.unknown", name=name))
    return _from_journal(saved)


def _from_journal(saved: SavedMatch) -> MatchRecord:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(saved.started))
    names = [clean(seat.name, limits.NAME_CHARS) for seat in saved.table.seats]
    return MatchRecord(saved.table.name, date, saved.match.rules, names, saved.match.records)


def _from_file(path: Path, keyboard: Keyboard) -> MatchRecord:
    words = keyboard.words
    try:
        with path.open("rb") as file:
            record = read_record(decode_text(file.read(_MAX_FILE_BYTES)))
    except OSError as error:
        raise Problem(words("replay.unreadable", name=path, why=words.os_error(error))) from None
    except RecordError as error:
        why = words.illegal(error.play) if error.play else ""
        text = clean(error.text, 60)
        raise Problem(
            words(f"record.{error.code}", name=path, line=error.line, text=text, why=why)
        ) from None
    record.names = [clean(name, limits.NAME_CHARS) for name in record.names]
    record.date = clean(record.date, 20)
    return record


command = terminal_command("replay", ReplayOptions, replay)
