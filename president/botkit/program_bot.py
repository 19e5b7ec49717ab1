"""A `cmd:` bot: the conversation in JSON lines with a program in any language."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path
from subprocess import DEVNULL
from threading import Event

import msgspec

from president.botkit.call_timer import Late
from president.botkit.calls import HOOKS, Ask, Call, Make, Notify, Outcome
from president.botkit.child import Child, Prints
from president.botkit.faults import BotFault, Fault, crashed, late
from president.botkit.hosted_bot import Conditions, HostedBot, judge, why_it_stopped
from president.botkit.loading import BotSpec
from president.botkit.program_prints import TOO_MUCH_PRINTED, ProgramPrints, print_on_stderr
from president.events import Cards, MatchOver, MatchStart, RoundOver
from president.protocol.messages import Welcome
from president.protocol.prompts import json_line, opening_state, prompt_for
from president.protocol.wire import CLIENT_TYPES
from president.view import View

# A program's first answer gets this much longer, as Java and the like load their code on use.
_WARM_UP = 2.0
_SAVES_WITHIN = 0.5
_STOPS_TO_EXPECT_MORE = 2
# Past this, a program that only ever crashes would take hours, with a new process for each move.
_MOST_CRASHES_IN_A_ROW = 200
_LONGEST_LINE = 4096
_MOST_LINES = 1000  # on standard output, between two answers
_UNREAD = "It did not read its standard input, where its first line is waiting."
_NOT_A_PROGRAM = " If {} defines play(view), name that file alone, without cmd:."
_NEEDS_NO_COMMAND = " If {} defines play(view), delete {}."
_UNANSWERED = "It must answer each {} with one line, end that line, and flush its standard output."
_TOO_MANY_LINES = Fault(
    "protocol",
    f"It wrote more than {_MOST_LINES:,} lines on standard output: write one for each answer.",
    "flood",
)
_CLOSED = Fault("protocol", "It closed its standard output: keep it open for answers.", "closed")
_RESTART_NOTE = (
    "Note: {} stops, or writes a stray line, after each match, so it is started again each time. "
    "It is much quicker if it reads on until its input ends.\n"
)
_lines = msgspec.json.Encoder().encode_lines  # as `json_line` for what is all ASCII, but quicker


class ProgramBot(HostedBot):
    """One seat's program, which lasts from match to match."""

    def __init__(
        self, spec: BotSpec, conditions: Conditions, prints: Prints, stopping: Event
    ) -> None:
        super().__init__(spec, conditions, prints, stopping)
        self._say = prints if callable(prints) else print_on_stderr
        self._shares_files = conditions.shares_files
        self._ids = count(1)
        self._match: MatchStart | None = None
        self._told_of_match = self._has_answered = self._told_of_restarts = False
        self._stops_in_a_row = 0  # matches after which it was found to have stopped
        self._crashes_in_a_row = 0
        self._unsent: list[object] = []  # one write a turn is much cheaper than one an event

    def _call(self, call: Call, allowance: float) -> Outcome:
        match call:
            case Ask(view):
                return self._answer(view, allowance)
            case Make():
                self._begin_match()
                return Outcome(hooks=tuple(HOOKS.values()))
            case Notify(MatchStart() as event):
                self._match = event
            case Notify(event) if self._told_of_match:
                self._unsent.append(event)
                if isinstance(event, RoundOver | MatchOver):
                    self._send_news()
                    if self._shares_files and self.child:  # it may save now, and so may the next
                        self.child.timer.wait_until_it_rests(_SAVES_WITHIN)
        return Outcome()

    def _answer(self, view: View, allowance: float) -> Outcome:
        try:
            cards = self._play(view, allowance)
        except BotFault as failure:
            if failure.fault.kind != "crash":
                raise
            self._crashes_in_a_row += 1
            is_plain = self._crashes_in_a_row <= _MOST_CRASHES_IN_A_ROW
            raise BotFault(
                msgspec.structs.replace(failure.fault, is_plain_error=is_plain)
            ) from None
        self._crashes_in_a_row = 0
        return judge(Outcome(cards=cards), view)

    def _lose(self, failure: BotFault) -> Fault:
        self.kill()
        fault = TOO_MUCH_PRINTED if self._printed.has_flooded else failure.fault
        details = f"{fault.traceback}\n{self._printed.last_words()}".strip("\n")
        return msgspec.structs.replace(fault, traceback=details)

    def _load(self, seed: int = 0) -> list[str]:
        command = self.spec.command
        assert command
        self._told_of_match = self._has_answered = False
        self._printed = ProgramPrints(self._say)
        prints = DEVNULL if self._prints == DEVNULL else self._printed.take
        words, folder = list(map(self._in_copy, command.words)), Path(self._in_copy(command.folder))
        try:
            self.child = child = Child(words, prints, self._stopping, folder, self._variables)
        except (OSError, ValueError) as error:
            raise BotFault(Fault("crash", _why_it_cannot_run(Path(words[0]), error))) from None
        child.timer.start(self.start_time)
        welcome = Welcome(1, self.spec.player_name, "", "")
        try:
            has_started = child.greet(json_line(msgspec.to_builtins(welcome)))
        except Late:
            raise BotFault(late(self.start_time, True, _UNREAD)) from None
        if not has_started:
            if child.exit_status(0) == 0:
                advice = "It should read its standard input until that ends."
                if command.file.suffix == ".py":
                    advice += _NOT_A_PROGRAM.format(command.file.name)
                elif command.file.suffix == ".txt" and words[-1].endswith(".py"):
                    advice += _NEEDS_NO_COMMAND.format(words[-1], command.file.name)
                raise BotFault(msgspec.structs.replace(crashed(0), traceback=advice))
            raise why_it_stopped(child, _TOO_MANY_LINES)
        self._printed.release()
        return []

    def _begin_match(self) -> None:
        self._match, self._told_of_match, self._unsent = None, False, []
        if self._has_answered and self._stops_in_a_row >= _STOPS_TO_EXPECT_MORE:
            if not self._told_of_restarts and self._prints != DEVNULL:
                self._told_of_restarts = True
                self._say(_RESTART_NOTE.format(self.spec.text))
            self.finish()
            self._load()

    def _play(self, view: View, allowance: float) -> Cards:
        if self._told_of_match or not self._has_answered:
            return self._ask(view, allowance)
        stops, self._stops_in_a_row = self._stops_in_a_row, 0
        try:
            return self._ask(view, allowance)
        except BotFault:
            # It may have stopped at `match_over`, as clients do. A real fault will come again.
            self.kill()
        self._load()
        cards = self._ask(view, allowance)
        self._stops_in_a_row = stops + 1
        return cards

    def _ask(self, view: View, allowance: float) -> Cards:
        child, prompt = self.child, prompt_for(view, next(self._ids))
        assert child
        child.timer.start(allowance if self._has_answered else allowance + _WARM_UP)
        opening = b""
        if not self._told_of_match:
            opening = json_line(msgspec.to_builtins(opening_state(view, self._match)))
            self._told_of_match, self._unsent = True, list(view.history)
        self._unsent.append(prompt)
        self._send_news(opening)
        for _ in range(_MOST_LINES):
            try:
                line = child.receive(_LONGEST_LINE)
            except Late:
                advice = _UNANSWERED.format(prompt.__struct_config__.tag)
                raise BotFault(late(allowance, False, advice)) from None
            if not line or self._printed.has_flooded:
                raise why_it_stopped(child, _CLOSED)
            if (cards := _cards_in(line, prompt.id)) is not None:
                self._has_answered = True
                self._printed.note_answer()
                return cards
        raise BotFault(_TOO_MANY_LINES)

    def _send_news(self, opening: bytes = b"") -> None:
        assert self.child
        self.child.send(opening + _lines(self._unsent))
        self._unsent = []


def _why_it_cannot_run(program: Path, error: OSError | ValueError) -> str:
    """The system blames a script for what its first line names, so look at that."""
    first_line = b""
    with suppress(OSError, ValueError), program.open("rb") as file:
        first_line = file.readline(200)
    if first_line.startswith(b"#!") and isinstance(error, FileNotFoundError):
        if first_line.endswith(b"\r\n"):
            return "Its lines end as on Windows: save it with Unix line ends, or name what runs it."
        runner = first_line[2:].decode(errors="replace").strip()
        return f"Its first line names {runner}, which is not here: mend it, or name what runs it."
    if isinstance(error, UnicodeError):
        return "Its command has letters that this system's encoding lacks: set LANG to C.UTF-8."
    why = getattr(error, "strerror", None) or error
    if isinstance(error, PermissionError):
        return f"It cannot be run ({why}): let programs run from {program.parent}, or set TMPDIR."
    return f"It cannot be run ({why}): compile it for this computer, or name what runs it."


def _cards_in(line: bytes, id: int) -> Cards | None:
    """The answer to that prompt, or None for a line that a client may send and we can ignore."""

    def fault(origin: str, advice: str) -> BotFault:
        shown = ascii(line.decode(errors="replace").strip())
        shown = shown if len(shown) < 100 else f"{shown[:100]}..."
        return BotFault(Fault("protocol", f"It wrote {shown}{advice}.", origin))

    if len(line) == _LONGEST_LINE and not line.endswith(b"\n"):
        raise fault("long", f", with no end of line within {_LONGEST_LINE:,} bytes")
    if line.isspace():
        return None
    try:
        fields = json.loads(line.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        is_unfinished = line.lstrip().startswith(b"{") and b"}" not in line
        remedy = (
            "keep an answer on one line"
            if is_unfinished
            else "print anything else on standard error"
        )
        raise fault("junk", f", which is not JSON: {remedy}") from None
    match fields:
        case {"type": "play", "id": int() | float() as answered, "cards": list(cards)} if all(
            isinstance(card, str) for card in cards
        ):
            if answered != id:
                raise fault("id", ", but that id is not the open one: answer each turn once")
            return tuple(cards)
        case {"type": str(kind)} if kind != "play" and kind in CLIENT_TYPES:
            return None
    raise fault("shape", ', but an answer is like {"type":"play","id":7,"cards":["9H","9S"]}')
