"""`president replay`: list saved matches, step through one, or review a player's moves."""

import os
import time
from pathlib import Path
from typing import Any

import click

from president.cli.options import EARLY, Player, Problem, face_flags, flag
from president.cli.running import run
from president.cli.seated import choose, full_screen
from president.client.ui.plain import quarters
from president.client.ui.playback import Playback, play_back_in_lines
from president.client.ui.review import review
from president.client.ui.terminal import decode_text, read_line
from president.protocol import limits
from president.protocol.text import clean
from president.record import MatchRecord, RecordError, read_record
from president.rules import fold
from president.server.journal import DamagedMatch, SavedMatch
from president.server.journal_files import saved_match, saved_matches

_LISTED = 30
_MAX_FILE_BYTES = 64 * 2**20


@click.command("replay", help=EARLY("about.replay"))
@click.argument("match", required=False)
@flag("review", metavar="NAME")
@face_flags
def command(**given: Any) -> None:
    run(replay(Player.from_flags(given), given["match"], given["review"]))


async def replay(player: Player, name: str | None, reviewed: str | None = None) -> None:
    record = _open(name, player) if name else await _pick(player, must=reviewed is not None)
    if record is None:
        return
    words = player.words
    if reviewed is not None:
        seats = {fold(name): seat for seat, name in enumerate(record.names)}
        if fold(reviewed) not in seats:
            raise Problem(words("replay.no_seat", names=", ".join(record.names)))
        progress = quarters(lambda text: player.write(text, err=True), words)
        player.write("\n".join(await review(record, seats[fold(reviewed)], words, progress)))
    elif full_screen(player):
        from president.client.ui.screen.app import show
        from president.client.ui.screen.replay import ReplayScene

        await show(ReplayScene(Playback(record, words)), ascii=player.ascii)
    else:
        await play_back_in_lines(Playback(record, words), player.write, read_line)


async def _pick(player: Player, must: bool) -> MatchRecord | None:
    words = player.words
    found = {
        name: _from_journal(saved)
        for name, saved in saved_matches(player.data_dir, _LISTED)
        if saved.match.records and saved.match.records[0].moves
    }
    for path in sorted((player.data_dir / "matches").glob("*.txt"))[-_LISTED:]:
        try:
            found[path.stem] = _from_file(path, player)
        except Problem as problem:
            player.warn(clean(problem.message, 500))
    names = sorted(found, key=lambda name: found[name].date, reverse=True)
    if not names:
        player.warn(words("replay.none"))
        return None
    width = max(map(len, names))
    lines = [f"{clean(name, 80):{width}}  {_describe(found[name], player)}" for name in names]
    if must or full_screen(player):
        return found[names[await choose(player, words("replay.which"), lines)]]
    player.write("\n".join([*lines, words("replay.how")]))
    return None


def _describe(record: MatchRecord, player: Player) -> str:
    rounds = player.words.count("replay.rounds", len(record.rounds))
    people = record.people or record.names
    return " · ".join(
        [record.date, rounds, player.words.rules_name(record.rules), ", ".join(people)]
    )


def _open(name: str, player: Player) -> MatchRecord:
    kept = player.data_dir / "matches" / f"{name.removesuffix('.txt')}.txt"
    for path in (Path(os.path.expanduser(name)), kept):  # noqa: PTH111 - as below
        if os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name too long
            return _from_file(path, player)
    try:
        saved = saved_match(player.data_dir, name)
    except DamagedMatch as error:
        raise Problem(player.words("replay.damaged", name=name, why=error)) from None
    if saved is None or not saved.match.records:
        raise Problem(player.words("replay.unknown", name=name))
    return _from_journal(saved)


def _from_journal(saved: SavedMatch) -> MatchRecord:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(saved.started))
    names = [clean(seat.name, limits.NAME_CHARS) for seat in saved.table.seats]
    return MatchRecord(saved.table.name, date, saved.match.rules, names, saved.match.records)


def _from_file(path: Path, player: Player) -> MatchRecord:
    words = player.words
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
