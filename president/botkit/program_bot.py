"""A `cmd:` bot: an object with hooks and `play`, like any other, that speaks to a program."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from math import inf
from typing import Self

import msgspec

from president.botkit.driver import Stopwatch
from president.botkit.faults import BotFault, Fault, Overtime, late
from president.botkit.loading import BotLoadError, BotSpec, LoadedBot
from president.botkit.program import (
    LONGEST_LINE,
    MOST_LINES,
    NEVER_RAN,
    TOO_MANY_LINES,
    Program,
    finish,
)
from president.events import Event, MatchOver, MatchStart, RoundOver
from president.protocol.messages import Welcome
from president.protocol.prompts import json_line, opening_state, prompt_for
from president.protocol.wire import CLIENT_TYPES
from president.view import View

# A program's first answer gets this much longer, as Java and the like load their code on use.
WARM_UP = 2.0
_STOPS_TO_EXPECT_MORE = 2
_UNREAD = "It did not read its standard input, where its first line is waiting."
_UNANSWERED = "It must answer each {} with one line, end that line, and flush its standard output."
_lines = msgspec.json.Encoder().encode_lines  # as `json_line` for what is all ASCII, but quicker


def load_program(spec: BotSpec, stopwatch: Stopwatch, start_time: float) -> LoadedBot:
    """Each of the bot's seats at a table has a process. The first one starts now."""

    @cache
    def seat(copy: int) -> ProgramBot:
        return ProgramBot(spec, stopwatch, start_time)

    try:
        seat(0).begin_match()
    except BotFault as failure:
        details = failure.fault.traceback or _advice_on_silence(spec, failure)
        message = f"{spec.text} did not load. {failure.fault.message}\n{details}"
        raise BotLoadError(message.rstrip()) from None
    return LoadedBot(lambda _, copy: seat(copy).begin_match())


def _advice_on_silence(spec: BotSpec, failure: BotFault) -> str:
    if failure.fault.origin == NEVER_RAN:
        return ""
    advice = "It should read its standard input until that ends."
    if spec.file and spec.file.suffix == ".py":
        advice += f" If {spec.file.name} defines play(view), name that file alone, without cmd:."
    return advice


class ProgramBot:
    """One seat. Its program lasts from match to match, and is killed and replaced if it fails."""

    def __init__(self, spec: BotSpec, stopwatch: Stopwatch, start_time: float) -> None:
        self._spec, self._stopwatch, self._start_time = spec, stopwatch, start_time
        self._program: Program | None = None
        self._ids = count(1)
        self._match: MatchStart | None = None
        self._told_of_match = False
        self._stops_in_a_row = 0  # matches after which it was found to have stopped
        self._unsent: list[object] = []  # one write a turn is much cheaper than one an event

    def begin_match(self) -> Self:
        self._match, self._told_of_match, self._unsent = None, False, []
        if self._program and self._stops_in_a_row >= _STOPS_TO_EXPECT_MORE:
            _note_restarts(self._spec.text)
            finish([self._program])
            self._program = None
        if self._program is None:
            self._launch()
        return self

    def on_match_start(self, event: MatchStart) -> None:
        self._match = event

    def on_event(self, event: Event | MatchOver) -> None:
        if self._told_of_match:
            self._unsent.append(event)
            if self._program and isinstance(event, RoundOver | MatchOver):
                with self._killing_on_failure("It has stopped reading its standard input."):
                    self._send_news(self._program)

    on_match_over = on_event

    def play(self, view: View) -> list[str]:
        is_used = self._program and self._program.has_answered and not self._told_of_match
        stops = self._stops_in_a_row
        if is_used:
            self._stops_in_a_row = 0
        try:
            return self._ask(view)
        except BotFault:
            if not is_used:
                raise
        # It may have stopped at `match_over`, as clients do. A real fault will come again.
        cards = self._ask(view)
        self._stops_in_a_row = stops + 1
        return cards

    def _launch(self) -> Program:
        assert self._spec.command
        self._stopwatch.start_over(self._start_time, starting=True)
        with self._killing_on_failure(_UNREAD):
            self._program = program = Program(self._spec.command, self._stopwatch.seconds_left)
            program.greet(
                json_line(msgspec.to_builtins(Welcome(1, self._spec.player_name, "", "")))
            )
        return program

    def _ask(self, view: View) -> list[str]:
        program = self._program
        if program is None:
            allowance = self._stopwatch.allowance
            program = self._launch()
            self._stopwatch.start_over(allowance, starting=False)
        if not program.has_answered:
            self._stopwatch.extend(WARM_UP)
        prompt = prompt_for(view, next(self._ids))
        with self._killing_on_failure(_UNANSWERED.format(prompt.__struct_config__.tag)):
            opening = b""
            if not self._told_of_match:
                opening = json_line(msgspec.to_builtins(opening_state(view, self._match)))
                self._told_of_match, self._unsent = True, list(view.history)
            self._unsent.append(prompt)
            self._send_news(program, opening)
            for _ in range(MOST_LINES):
                if (cards := _cards_in(program.receive(), prompt.id)) is not None:
                    program.note_answer()
                    return cards
            raise BotFault(TOO_MANY_LINES)

    def _send_news(self, program: Program, opening: bytes = b"") -> None:
        news, self._unsent = self._unsent, []
        program.send(opening + _lines(news))

    @contextmanager
    def _killing_on_failure(self, if_late: str) -> Iterator[None]:
        try:
            yield
        except (BotFault, Overtime) as failure:
            self._stopwatch.set_alarm(inf)  # it would interrupt the killing
            program, self._program, self._told_of_match = self._program, None, False
            printed = program.kill() if program else ""
            if isinstance(failure, BotFault):
                raise BotFault(msgspec.structs.replace(failure.fault, traceback=printed)) from None
            details = f"{if_late}\n{printed}".rstrip()
            raise BotFault(late(self._stopwatch.allowance, if_late == _UNREAD, details)) from None


@cache
def _note_restarts(bot: str) -> None:
    print(
        f"Note: {bot} stops, or writes a stray line, after each match, so it is started again "
        "each time. It is much quicker if it reads on until its input ends.",
        file=sys.__stderr__,
    )


def _cards_in(line: bytes, id: int) -> list[str] | None:
    """The answer to that prompt, or None for a line that a client may send and we can ignore."""

    def fault(origin: str, advice: str) -> BotFault:
        shown = ascii(line.decode(errors="replace").strip())
        shown = shown if len(shown) < 100 else f"{shown[:100]}..."
        return BotFault(Fault("protocol", f"It wrote {shown}{advice}.", origin))

    if len(line) == LONGEST_LINE and not line.endswith(b"\n"):
        raise fault("long", f", with no end of line within {LONGEST_LINE:,} bytes")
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
            return cards
        case {"type": str(kind)} if kind != "play" and kind in CLIENT_TYPES:
            return None
    raise fault("shape", ', but an answer is like {"type":"play","id":7,"cards":["9H","9S"]}')
