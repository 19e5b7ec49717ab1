"""`president replay`: list saved matches, step through or watch one, or review a player's moves."""

from president.cli.options import (
    HELP_WORDS,
    BadFlag,
    FaceOptions,
    Problem,
    argument,
    flag,
    number,
    options_class,
)
from president.cli.terminal_command import terminal_command
from president.client.ui.faces.question import choose
from president.client.ui.past.autoplay import USUAL_PACE
from president.client.ui.past.history import describe, problem_text
from president.client.ui.past.playback import Playback
from president.client.ui.plain.history import read_with_notes, warn_of_problems, write_matches
from president.client.ui.plain.progress import ProgressNotes
from president.client.ui.plain.replay import play_back_in_lines, review_in_lines
from president.client.ui.plain.watch import watch_in_lines
from president.client.ui.screen.kit.app import show
from president.client.ui.screen.past.history import HistoryScene
from president.client.ui.screen.past.match_scene import MatchScene
from president.client.ui.screen.past.watch import WatchScene
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.history.archive import Archive
from president.history.matches import distinct_matches
from president.history.stores import copy_of_record, open_match
from president.protocol.checkpoint import LONGEST_PACE
from president.rules import fold
from president.scores.record import MatchRecord
from president.storage.history import CannotOpen


@options_class
class ReplayOptions(FaceOptions):
    """The match and the flags of `replay`."""

    match: str | None = argument(required=False)
    review: str | None = flag("NAME")
    watch: bool = flag(is_flag=True, help=HELP_WORDS("flag.watch-replay"))
    pace: float | None = number(0, LONGEST_PACE, "SECONDS", help=HELP_WORDS("flag.replay-pace"))

    @property
    def plays_by_itself(self) -> bool:
        return self.watch or self.pace is not None


async def replay(options: ReplayOptions, terminal: ProcessTerminal) -> None:
    archive = Archive(terminal.data_dir)
    if options.plays_by_itself and options.review is not None:
        raise BadFlag(terminal.words("watch.or_review"))
    try:
        if options.match:
            await _open(open_match(terminal.data_dir, options.match), options, terminal)
        elif options.review is None and not options.plays_by_itself:
            await _list(archive, terminal)
        elif record := await _pick(archive, terminal):
            await _open(record, options, terminal)
    except CannotOpen as problem:
        raise Problem(problem_text(problem, terminal.words)) from None


async def _list(archive: Archive, terminal: ProcessTerminal) -> None:
    if not terminal.plain:
        await show(HistoryScene(archive, terminal, opens_replay=True), terminal)
    elif (await write_matches(archive, terminal)).matches:
        terminal.write(terminal.words("replay.how"))
    else:
        terminal.warn(terminal.words("replay.none"))


async def _pick(archive: Archive, terminal: ProcessTerminal) -> MatchRecord | None:
    words, reading = terminal.words, await read_with_notes(archive, ProgressNotes(terminal))
    warn_of_problems(reading, terminal)
    if not reading.matches:
        terminal.warn(words("replay.none"))
        return None
    lines = [describe(match, reading.standings.people, words) for match in reading.matches]
    chosen = await choose(terminal, words("replay.which"), lines)
    return await archive.record_of(reading.matches[chosen])


async def _watch(record: MatchRecord, pace: float, terminal: ProcessTerminal) -> None:
    match = next(iter(distinct_matches([copy_of_record("", record)])), None)
    playback, ending = Playback(record, terminal.words), match.ending(None) if match else None
    if terminal.plain:
        await watch_in_lines(playback, ending, pace, terminal)
    else:
        await show(WatchScene(playback, ending, pace), terminal)


async def _open(record: MatchRecord, options: ReplayOptions, terminal: ProcessTerminal) -> None:
    words, reviewed = terminal.words, options.review
    if options.plays_by_itself:
        await _watch(record, USUAL_PACE if options.pace is None else options.pace, terminal)
    elif reviewed is not None:
        names = {fold(name): name for name in record.names} | {name: name for name in record.names}
        if not (whose := names.get(reviewed) or names.get(fold(reviewed))):
            raise Problem(words("replay.no_seat", names=", ".join(record.names)))
        terminal.write(
            await review_in_lines(record, whose, terminal, "review.see_in_replay", aside=True)
        )
    elif terminal.plain:
        playback = Playback(record, words)
        await play_back_in_lines(playback, terminal, words("replay.how_to_review"))
    else:
        scene = MatchScene(terminal)
        scene.open_replay(Playback(record, words))
        await show(scene, terminal)


command = terminal_command("replay", ReplayOptions, replay)
