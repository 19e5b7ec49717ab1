"""`president history`: past matches, how each one ended, and the all-time standings."""

import json

from president.cli.options import BadFlag, FaceOptions, Problem, argument, flag, options_class
from president.cli.terminal_command import flags_to_repeat, terminal_command
from president.client.ui.past.history import problem_text, rename_outcome, rename_refusal
from president.client.ui.plain.history import (
    read_with_notes,
    warn_of_problems,
    write_ending,
    write_matches,
    write_standings,
)
from president.client.ui.plain.progress import ProgressNotes
from president.client.ui.screen.kit.app import show
from president.client.ui.screen.past.history import HistoryScene
from president.client.ui.screen.past.match_scene import MatchScene
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.history.archive import Archive
from president.history.as_json import history_as_json
from president.history.matches import distinct_matches
from president.history.stores import copy_of_record, open_match
from president.storage.history import CannotOpen
from president.storage.renames import RenamesError
from president.system.command_line import shell_command


@options_class
class HistoryOptions(FaceOptions):
    """The match and the flags of `history`."""

    match: str | None = argument(required=False)
    json: bool = flag(is_flag=True)
    rename: tuple[str, str] | None = flag("OLD NEW", nargs=2)


async def history(options: HistoryOptions, terminal: ProcessTerminal) -> None:
    archive, words = Archive(terminal.data_dir, for_pars=options.json), terminal.words
    if options.json and options.match:
        raise BadFlag(words("history.json_has_all"))
    if options.rename and options.rename[1].startswith("--"):  # click takes a flag for a value
        raise BadFlag(words("rename.two_names"))
    if options.rename and (options.json or options.match):
        raise BadFlag(words("rename.by_itself"))
    try:
        if options.rename:
            await _rename(archive, *options.rename, options, terminal)
        elif options.json:
            await _write_json(archive, terminal)
        elif options.match:
            await _show_one(options, options.match, terminal)
        elif not terminal.plain:
            await show(HistoryScene(archive, terminal), terminal)
        elif (reading := await write_matches(archive, terminal)).matches:
            terminal.write(words("history.how"))
            write_standings(reading.standings, terminal)
            if reading.standings.together:
                terminal.write(words("rename.how"))
        else:
            terminal.write(words("replay.none"))
            write_standings(reading.standings, terminal)
    except CannotOpen as problem:
        raise Problem(problem_text(problem, words)) from None


async def _rename(
    archive: Archive, old: str, new: str, options: HistoryOptions, terminal: ProcessTerminal
) -> None:
    words = terminal.words
    await read_with_notes(archive, ProgressNotes(terminal))
    try:
        renamed = await archive.rename(old, new)
    except RenamesError as error:
        raise Problem(rename_refusal(error, words)) from None
    terminal.write(rename_outcome(renamed, words))
    if not renamed.is_undone:
        undo = "--rename", renamed.old, renamed.old
        command = shell_command(["history", *undo, *flags_to_repeat(options)])
        terminal.write(words("rename.how_to_undo", command=command))


async def _write_json(archive: Archive, terminal: ProcessTerminal) -> None:
    def progress(done: int, total: int) -> None:
        notes.note("history.finding_pars", done=done, total=total)

    notes = ProgressNotes(terminal)
    reading = await read_with_notes(archive, notes)
    warn_of_problems(reading, terminal)
    terminal.write(json.dumps(await history_as_json(archive, reading, progress), indent=2))


async def _show_one(options: HistoryOptions, name: str, terminal: ProcessTerminal) -> None:
    record = open_match(terminal.data_dir, name)
    match = next(iter(distinct_matches([copy_of_record(name, record)])), None)
    if match is None:
        raise Problem(terminal.words("history.no_round", name=name))
    if terminal.plain:
        await write_ending(match, record, terminal)
        command = shell_command(["replay", name, *flags_to_repeat(options)])
        terminal.write(terminal.words("history.how_to_open", command=command))
    else:
        scene = MatchScene(terminal)
        scene.open_match(match, record)
        await show(scene, terminal)


command = terminal_command("history", HistoryOptions, history)
