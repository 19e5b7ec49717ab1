"""What a player can ask for, besides a move: who may, when it is on offer, and what it does.

Both faces go through `perform`. An argument is text, as it is typed in `--plain`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

from president.bots import LEVELS
from president.client.ui.narration.company import is_last_round, may_resume
from president.client.ui.narration.play import Line
from president.client.ui.session.questions import ActionChoice, Question
from president.client.ui.session.table_session import TableSession
from president.client.ui.words import ROLE_NAMES
from president.client.ui.words.languages import LANGUAGES, NO, YES
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.address import parse_address
from president.protocol.checkpoint import LONGEST_PACE, LONGEST_WAIT, Door
from president.protocol.text import clean
from president.rules import RulesError, fold, parse_rules, rule_flags
from president.scores.sheet import is_bot

# A message to send, a call to make, or a sentence to show instead.
ActionOutcome = m.ClientMessage | Callable[[], None] | str | None
Condition = Callable[[TableSession], object]

_LONGEST_PASSWORD = 200


def _always(session: TableSession) -> bool:
    return True


def _never(session: TableSession) -> bool:
    return False


class Action(NamedTuple):
    """One thing that a player can ask for."""

    run: (
        Callable[[TableSession, str], ActionOutcome] | None
    )  # None: each face shows it in its own way
    who: Literal["anyone", "owner", "host"] = "anyone"
    when: Condition = _always
    needs_confirming: Condition = _never
    takes_text: bool = False  # the screen opens a line for it, labelled from `typing.` in the texts

    def available(self, session: TableSession) -> bool:
        """Whether it is on offer: menus, keys and buttons all ask this.

        What is not on offer can still be typed, and then gets a refusal that says why.
        """
        return self.refusal(session) is None and bool(self.when(session))

    def refusal(self, session: TableSession) -> str | None:
        """The key of the text that says why this player may not, if so."""
        if self.who == "host" and not session.host:
            return "refused.not_host"
        # A script's lines run ahead of what we know, so the server alone judges them.
        if self.who == "owner" and session.terminal.interactive and not session.table.is_owner:
            return "refused.not_owner"
        return None


class _BadArgument(Exception):
    pass


def perform(session: TableSession, name: str, argument: str = "") -> str | None:
    """Do it, or ask first. It returns what there is to tell the player at once."""
    action, words = ACTIONS[name], session.words
    assert action.run, f"{name} is for a face to show"
    if refusal := action.refusal(session):
        return words(refusal)
    try:
        outcome = action.run(session, argument)
        if isinstance(outcome, m.Configure):
            seats = len(session.table.names) if outcome.seats is None else outcome.seats
            (outcome.rules or session.table.evening.next_rules).for_seats(seats)
    except _BadArgument:
        return words.get(f"usage.{name}", "") or words("usage.switch")
    except RulesError as error:
        return words.rules_error(error)
    if outcome is None or isinstance(outcome, str):
        return outcome
    if not session.link.is_up and not callable(outcome):
        return words("refused.offline")
    carry_out = outcome if callable(outcome) else partial(session.request, outcome)
    # A script expects no question, but for the one that protects a host's guests.
    may_ask = session.terminal.interactive or name in ("quit", "leave")
    if may_ask and action.needs_confirming(session):
        session.questions.ask(_confirmation(session, name, argument, carry_out))
    else:
        carry_out()
    return None


def _confirmation(
    session: TableSession, name: str, argument: str, on_yes: Callable[[], None]
) -> Question:
    words = session.words
    if name in ("stop", "last") and not _is_in_a_round(session):
        return Question(words("confirm.stop_here"), on_yes, kind="confirm")
    if name not in ("quit", "leave"):
        return Question(_asking(session, name, name=argument), on_yes, kind="confirm")
    return _before_quitting(session, on_yes)


def _before_quitting(session: TableSession, on_yes: Callable[[], None]) -> Question:
    """The question, with what can be done instead: to end the match, or to hand it over."""
    words, table = session.words, session.table
    if session.host:
        in_match = "quit" if table.state.saving else "quit_unsaved"
        text = _asking(session, in_match if table.in_match else "quit_after")
    else:
        text = words("confirm.quit_owner")
    choices, how = list[ActionChoice](), []
    if _owes_a_result(session):
        text = f"{words('confirm.no_winner_yet')} {text}"
        endings = (name for name in ("last", "stop") if ACTIONS[name].available(session))
        choices += map(ActionChoice, endings)
        how.append(words("confirm.how_to_end"))
    if handovers := list(handover_choices(session)):
        choices += handovers
        how.append(words("handover.how", names=", ".join(session.host_change.heirs)))
    return Question(
        text, on_yes, kind="confirm", choices=tuple(choices), how_to_choose=" ".join(how)
    )


def _owes_a_result(session: TableSession) -> bool:
    """Whether this player could give a match between friends its winner, by ending it."""
    table = session.table
    people = [row for row in table.sheet.rows if row.rounds and not is_bot(row.name)]
    return table.is_owner and _runs_a_match(session) and session.link.is_up and len(people) > 1


def asks_before_quitting(session: TableSession) -> bool:
    """A script is asked only what protects a host's guests."""
    is_reminded = session.terminal.interactive and _owes_a_result(session)
    return session.quitting_stops_others or is_reminded


def _asking(session: TableSession, key: str, /, **values: str) -> str:
    """The question, which speaks of "everyone" only if there is someone else."""
    has_others = session.table.has_audience or (session.host and session.host.has_other_tables())
    alone = "" if has_others else session.words.get(f"confirm_alone.{key}", "")
    return alone or session.words(f"confirm.{key}", **values)


def handover_choices(session: TableSession) -> Iterator[ActionChoice]:
    for heir in session.host_change.heirs:
        for name in ("hand_over", "hand_over_later"):
            if ACTIONS[name].available(session):
                yield ActionChoice(name, heir)


# Reading an argument


def _given(text: str | None) -> str:
    if not text:
        raise _BadArgument
    return text


def _number(text: str, most: int = limits.MAX_ROUNDS) -> int:
    if not (text.isdecimal() and len(text) < 8 and int(text) <= most):
        raise _BadArgument
    return int(text)


def _seconds(text: str, most: float) -> float:
    with suppress(ValueError):
        if 0 <= (seconds := float(text.removesuffix("s").replace(",", "."))) <= most:
            return seconds
    raise _BadArgument


def _code(session: TableSession, section: str, codes: Iterable[str], typed: str) -> Any:
    return _given(session.words.code_named(section, codes, typed))


def _last_place(typed: str) -> Any:
    return _given(fold(typed) if fold(typed) in ROLE_NAMES else None)


def _switch(text: str, now: bool) -> bool:
    """Yes, no, or with no word the opposite of what it is now."""
    if text and fold(text) not in (*YES, *NO):
        raise _BadArgument
    return fold(text) in YES if text else not now


def _someone(session: TableSession, typed: str) -> str:
    table = session.table
    names = (*table.names, *table.state.watchers, *(entry.name for entry in table.evening.waiting))
    spelled = {fold(name): name for name in names}.get(fold(typed), typed)
    return _given(typed if typed in names else spelled)


# What the actions do


def _hand_over(session: TableSession, typed: str, *, now: bool) -> m.HandOver | str:
    if not session.table.evening.match:
        return session.words("refused.no_match")
    takes_it_back = fold(typed) in NO and session.table.evening.handing_over
    return m.HandOver(None if takes_it_back else _someone(session, typed), now)


def _continue(session: TableSession, typed: str) -> Callable[[], None] | str:
    """Host the table here; or with an address, look for it there."""
    continuing = session.host_change.continuing
    if not (continuing and session.host_change.can_continue):
        return session.words(
            "refused.host_is_here" if session.link.is_up else "refused.cannot_continue"
        )
    try:
        return partial(continuing.look_at, parse_address(typed)) if typed else continuing.take_over
    except ValueError:
        return session.words("cli.bad_address", text=clean(typed, 60))


def _look_at_address(session: TableSession, typed: str) -> Callable[[], None] | str:
    return _continue(session, typed) if typed else session.words("cli.bad_address", text="")


def _give_seat(session: TableSession, typed: str) -> m.GiveSeat | m.Admit:
    """The command for a typed seat number and watcher, or for a watcher who claims a place."""
    table = session.table
    if name := table.claims.get(watcher := _someone(session, typed)):
        seated = [player.name for player in table.state.players]
        return m.GiveSeat(seated.index(name), watcher) if name in seated else m.Admit(watcher, name)
    seat, _, heir = typed.partition(" ")
    if not (number := _number(seat, len(session.table.names))):
        raise _BadArgument
    return m.GiveSeat(number - 1, _someone(session, heir))


def _change_rule(session: TableSession, typed: str) -> m.Configure:
    change = typed if "=" in typed else _given(typed).replace(" ", "=", 1)
    name = fold(change.partition("=")[0])
    kept = [
        flag
        for flag in rule_flags(session.table.evening.next_rules)
        if not flag.startswith(f"{name}=")
    ]
    return m.Configure(rules=parse_rules("classic", [*kept, change]))


def _say(session: TableSession, text: str) -> m.Say | str | None:
    if len(text) > limits.CHAT_CHARS:
        return session.words("chat.too_long", n=len(text), limit=limits.CHAT_CHARS)
    return m.Say(text) if text.strip() else None


def _react(session: TableSession, typed: str) -> m.Say | str:
    numbered = {str(number): text for number, text in enumerate(session.words.reactions, 1)}
    if typed in numbered:
        return m.Say(numbered[typed])
    choices = ", ".join(f"{number} {text}" for number, text in numbered.items())
    return session.words("chat.react", choices=choices)


def _switch_preference(name: str, session: TableSession, typed: str) -> str:
    value = _switch(typed, getattr(session.terminal.preferences, name))
    session.terminal.remember(**{name: value})
    return session.words(f"plain.{name}", value=session.words.yes_no(value))


def _speak(session: TableSession, typed: str) -> str:
    language = typed.lower()[:2] or session.words.other_language
    if language not in LANGUAGES:
        raise _BadArgument
    session.terminal.speak(language)
    return session.words("language.name")


def _name_roles(session: TableSession, typed: str) -> str:
    """Use the names that were typed, or the table's; or with none typed, the other ones."""
    chosen = fold(typed) or next(name for name in ROLE_NAMES if name != session.words.role_names)
    session.terminal.remember(role_names=None if chosen == "table" else _last_place(chosen))
    session.terminal.follow_last_place(session.table.evening.last_place)
    return session.words("plain.role_names")


def _set_password(session: TableSession, typed: str) -> Callable[[], None] | str:
    """Set it; or with "off" or an empty line, lift it."""
    password, words = typed.strip(), session.words
    if len(password) > _LONGEST_PASSWORD:
        return words("password.too_long", limit=_LONGEST_PASSWORD)
    if fold(password) in NO:
        password = ""

    def set_it() -> None:
        assert session.host
        session.host.set_password(password)
        session.on_change()
        session.say(Line(words("password.set" if password else "password.lifted"), "setting"))

    return set_it


# When they are on offer


def _is_not_fixed(session: TableSession) -> bool:
    return not session.table.evening.fixed


def _runs_a_match(session: TableSession) -> bool:
    return session.table.in_match and _is_not_fixed(session)


def _can_sit(session: TableSession) -> bool:
    table = session.table
    return table.why_waiting == "sitting_out" or (table.seat is None and not table.why_waiting)


def _can_sit_out(session: TableSession) -> bool:
    table = session.table
    plays = table.is_member and table.why_waiting != "sitting_out"
    return table.in_match and plays and session.table.has_company


def _can_pause(session: TableSession) -> bool:
    table = session.table
    may = table.seat is not None or (table.is_owner and _is_not_fixed(session))
    return table.phase == "playing" and may


def _is_between_rounds(session: TableSession) -> bool:
    return session.table.in_match and session.table.result is not None


def _is_in_a_round(session: TableSession) -> bool:
    return session.table.in_match and bool(session.table.history) and not session.table.result


def _setting(change: Callable[[TableSession, str], m.Configure]) -> Action:
    return Action(change, "owner", _is_not_fixed)


def _has_a_record(session: TableSession) -> bool:
    return session.keeper.record is not None and not session.guide.is_lesson


ACTIONS = {
    # To look at
    "help": Action(None),
    "menu": Action(None),
    "scores": Action(
        None, when=lambda s: s.table.sheet.round or s.standings_and_luck.of_present.together
    ),
    "hint": Action(None, when=lambda s: s.table.state.hints and (s.table.turn or s.table.offer)),
    "review": Action(None, when=_has_a_record),
    "replay": Action(None, when=lambda s: s.table.phase == "over" and _has_a_record(s)),
    "keep": Action(
        None, when=lambda s: s.keeper.record and s.terminal.data_dir and not s.guide.is_lesson
    ),
    "invite": Action(None, "host"),
    "settings": Action(None, "owner", _runs_a_match),
    # To talk
    "say": Action(_say, when=lambda s: s.table.has_audience),
    "react": Action(_react, when=lambda s: s.table.has_audience),
    # To take part
    "ready": Action(
        lambda s, _: m.Ready(), when=lambda s: _is_between_rounds(s) and s.table.seat is not None
    ),
    "sit": Action(
        lambda s, _: m.Join(),
        when=_can_sit,
        needs_confirming=lambda s: s.table.name in s.table.claims,
    ),
    "sit_out": Action(lambda s, _: m.SitOut(), when=_can_sit_out),
    "pause": Action(lambda s, _: m.Pause(), when=_can_pause),
    "resume": Action(lambda s, _: m.Resume(), when=lambda s: may_resume(s.table)),
    "leave": Action(
        lambda s, _: s.leave,
        when=lambda s: s.keeps_seat and s.table.has_company and not s.host,
        needs_confirming=lambda s: s.quitting_stops_others,
    ),
    "quit": Action(lambda s, _: s.finished.set, needs_confirming=asks_before_quitting),
    # One player's preferences
    "bell": Action(partial(_switch_preference, "bell")),
    "auto_pass": Action(partial(_switch_preference, "auto_pass")),
    "show_unseen": Action(partial(_switch_preference, "show_unseen")),
    "role_names": Action(_name_roles),
    "language": Action(_speak),
    # A change of host
    "continue": Action(_continue, when=lambda s: s.host_change.can_continue),
    "address": Action(_look_at_address, when=lambda s: s.host_change.can_continue, takes_text=True),
    "hand_over": Action(
        partial(_hand_over, now=True),
        "host",
        lambda s: s.host_change.heirs and not s.table.evening.handing_over,
    ),
    "hand_over_later": Action(
        partial(_hand_over, now=False),
        "host",
        lambda s: s.host_change.heirs and not s.table.evening.handing_over and _is_in_a_round(s),
    ),
    "keep_hosting": Action(
        lambda s, _: m.HandOver(), "host", lambda s: s.table.evening.handing_over
    ),
    "password": Action(_set_password, "host", takes_text=True),
    # The owner's
    "start": Action(
        lambda s, _: m.Start(),
        "owner",
        lambda s: not (s.table.in_match or s.guide.is_lesson),
        needs_confirming=lambda s: s.table.phase == "over" and s.table.has_company,
    ),
    "stop": Action(
        lambda s, _: m.Stop(), "owner", _runs_a_match, needs_confirming=lambda s: s.table.in_match
    ),
    "last": Action(
        # Between rounds it is a plain stop, so that a deal on its way adds no round.
        lambda s, _: m.Stop(after_round=not _is_between_rounds(s)),
        "owner",
        lambda s: _runs_a_match(s) and _is_in_a_round(s) and not is_last_round(s.table),
        needs_confirming=_is_between_rounds,
    ),
    "set_up": Action(
        lambda s, _: m.Configure(), "owner", lambda s: s.table.phase == "over" and _is_not_fixed(s)
    ),
    "remove": Action(
        lambda s, name: m.Remove(_someone(s, name)),
        "owner",
        _is_not_fixed,
        needs_confirming=_always,
    ),
    "give": Action(_give_seat, "owner", _is_not_fixed),
    "admit": Action(lambda s, name: m.Admit(_someone(s, name)), "owner", _is_not_fixed),
    "door": _setting(lambda s, door: m.Configure(door=_code(s, "door", get_args(Door), door))),
    "pace": _setting(lambda s, n: m.Configure(pace=_seconds(n, LONGEST_PACE))),
    "turn_time": _setting(lambda s, n: m.Configure(turn_time=_seconds(n, LONGEST_WAIT))),
    "seats": _setting(lambda s, n: m.Configure(seats=_number(n))),
    "rounds": _setting(lambda s, n: m.Configure(rounds=_number(n))),
    "target": _setting(lambda s, n: m.Configure(target=_number(n, limits.MAX_TARGET))),
    "last_place": _setting(lambda s, word: m.Configure(last_place=_last_place(word))),
    "bots": _setting(lambda s, level: m.Configure(bots=_code(s, "level", LEVELS, level))),
    "hints": _setting(lambda s, on: m.Configure(hints=_switch(on, s.table.state.hints))),
    "last_time": Action(
        lambda s, _: s.last_time.change or s.words("room.no_last_time"),
        "owner",
        lambda s: s.last_time.is_on_offer,
    ),
    "preset": _setting(lambda s, name: m.Configure(rules=parse_rules(_given(name)))),
    "rule": _setting(_change_rule),
}
