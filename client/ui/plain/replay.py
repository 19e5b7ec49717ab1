"""The replay and the review as lines, for `--plain`."""

from functools import partial

from president.client.ui.past.choices import JudgedChoices
from president.client.ui.past.playback import Moment, Playback
from president.client.ui.past.practice_book import own_name
from president.client.ui.past.review import review
from president.client.ui.plain.ending import section_lines
from president.client.ui.plain.exercise import exercise_in_lines
from president.client.ui.plain.progress import ProgressNotes
from president.client.ui.session.second_try import move_to_try, try_again
from president.client.ui.terminal.terminal import Terminal
from president.scores.record import MatchRecord


async def play_back_in_lines(playback: Playback, terminal: Terminal, more_help: str = "") -> None:
    """The plain replay. Once there is nothing more to read, it runs on to the end."""
    words = playback.words
    write, read = terminal.write, terminal.read_line
    keys = f"{words('replay.keys')} {words('second_try.keys')} {more_help}".rstrip()
    write(keys)
    told, command = 0, "h"
    while command != "q":
        moment = playback.moment()
        fresh = playback.move == 0 or command in ("b", "-", "+", "h")
        if fresh:  # the whole opening of a round, or else the latest move
            told = 0 if playback.move == 0 else -1
        for line in moment.log[told:]:
            write(line.text)
        told = len(moment.log)
        if fresh:
            write_hands(moment, terminal)
        while True:
            typed = (await read() or "").strip().lower()
            if (command := "h" if playback.go_to_typed(typed) else typed[:1]) in "nb+-hqt":
                break
            write(keys)
        if command == "t":
            await try_again_in_lines(playback, terminal)
            write(words("second_try.back_in_replay"))
            command = "h"
        elif command == "+" and playback.round + 1 == len(playback.record.rounds):
            playback.move = playback.moves
        elif command in ("+", "-"):
            playback.turn_round(1 if command == "+" else -1)
        elif command == "b":
            playback.step(-1)
        elif command not in ("h", "q") and not playback.step(1):
            write(words("replay.end"))
            return


async def try_again_in_lines(playback: Playback, terminal: Terminal) -> None:
    if move := move_to_try(playback, own_name(playback.record, terminal)):
        await exercise_in_lines(partial(try_again, move), terminal)
    else:
        terminal.write(terminal.words("second_try.no_move"))


def write_hands(moment: Moment, terminal: Terminal) -> None:
    """Write the pile, if there is one, and every hand that is open."""
    words, write = terminal.words, terminal.write
    if moment.table.top:
        write(words("plain.pile", cards=words.shown_cards(moment.table.top)))
    if not moment.hands:
        write(words("replay.closed"))
    for name, hand in zip(moment.table.names, moment.hands, strict=False):
        write("  " + words("news.chat", name=name, text=words.cards(hand) if hand else "-"))


async def review_in_lines(
    record: MatchRecord,
    name: str,
    terminal: Terminal,
    how_to_see: str,
    judged: JudgedChoices | None = None,
    *,
    aside: bool = False,
) -> str:
    """The review as text. Its progress is a few lines, as a screen reader would read out a bar.

    `how_to_see` is the key of the text that says how to open the replay at a move.
    """
    words, notes = terminal.words, ProgressNotes(terminal, aside=aside)

    def progress(done: int, total: int) -> None:
        if done == 0:
            terminal.write(words("review.progress", done=done, total=total), aside=aside)
        elif done < total:
            notes.note("review.progress", done=done, total=total)

    title, findings, closing, luck, opening = await review(record, name, terminal, progress, judged)
    paragraphs = ["\n  ".join(paragraph) for paragraph in opening]
    paragraphs += ["\n  ".join([f.heading, *f.position, *f.verdict]) for f in findings]
    if findings:
        closing += " " + words(how_to_see, round=findings[0].round, move=findings[0].move)
    by_round = "\n".join(section_lines(luck, words)) if luck else ""
    return "\n\n".join(filter(None, [title, *paragraphs, closing, by_round]))
