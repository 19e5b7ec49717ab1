"""What a player can ask for, besides a move: who may, what is asked first, and what is sent.

Both faces go through `perform`. An argument is text, as it is typed in `--plain`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

from president.bots import LEVELS
from president.client.ui.session import Question, TableSession
from president.client.ui.words import LANGUAGES, NO, YES
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.address import parse_address
from president.protocol.checkpoint import LONGEST_PACE, LONGEST_WAIT, Door
from president.protocol.text import clean
from president.rules import RulesError, fold, parse_rules, rule_flags

Ask = Callable[[Question], None]


class Action(NamedTuple):
    """`run` gives a message to send or a call to make once confirmed, or a sentence to show."""

    run: Callable[[TableSession, str], m.ClientMessage | Callable[[], None] | str | None]
    who: Literal["anyone", "owner"] = "anyone"
    needs_confirming: Callable[[TableSession], object] = lambda session: False


class _BadArgument(Exception):
    pass


def perform(session: TableSession, name: str, argument: str, ask: Ask) -> str | None:
    """Do it, or ask first. It returns what there is to tell the player at once."""
    action, words, interactive = ACTIONS[name], session.words, session.terminal.interactive
    # A script's lines run ahead of what we know, so the server alone judges them.
    if action.who == "owner" and interactive and not session.table.is_owner:
        return words("refused.not_owner")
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
    # Nor does a script expect a question, but for the one that protects a host's guests.
    if action.needs_confirming(session) and (interactive or name in ("quit", "leave")):
        ask(_question(session, name, argument, carry_out))
    else:
        carry_out()
    return None


def _question(
    session: TableSession, name: str, argument: str, on_yes: Callable[[], None]
) -> Question:
    words = session.words
    if name not in ("quit", "leave"):
        return Question(words(f"confirm.{name}", name=argument), on_yes)
    text = words("confirm.quit" if session.table.in_match else "confirm.quit_after")
    return Question(text, on_yes, others=tuple(handover_choices(session)))


def handover_choices(session: TableSession) -> Iterator[tuple[str, str, str]]:
    in_round = session.table.phase == "playing" and not session.table.result
    for heir in session.heirs:
        for action in ("hand_over", "hand_over_later")[: 1 + in_round]:
            yield session.words(f"menu.{action}", name=heir), action, heir


def _hand_over(now: bool) -> Action:
    def run(session: TableSession, typed: str) -> m.HandOver | str:
        if not session.host:
            return session.words("refused.not_host")
        if not session.table.evening.match:
            return session.words("refused.no_match")
        takes_it_back = fold(typed) in NO and session.table.evening.handing_over
        return m.HandOver(None if takes_it_back else _someone(session, typed), now)

    return Action(run)


def _continue(session: TableSession, typed: str) -> Callable[[], None] | str:
    """With an address, on the computer that is there."""
    continuing = session.continuing
    if not (continuing and session.can_continue):
        return session.words(
            "refused.host_is_here" if session.link.is_up else "refused.cannot_continue"
        )
    try:
        return partial(continuing.look_at, parse_address(typed)) if typed else continuing.take_over
    except ValueError:
        return session.words("cli.bad_address", text=clean(typed, 60))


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


def _give_seat(session: TableSession, typed: str) -> m.GiveSeat | m.Admit:
    """A seat's number and a watcher, or only a watcher who says that a place is theirs."""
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
    reactions = session.words.reactions
    numbered = dict(zip("123456789", reactions, strict=False))
    choices = ", ".join(" ".join(pair) for pair in numbered.items())
    return (
        m.Say(numbered[typed])
        if typed in numbered
        else session.words("chat.react", choices=choices)
    )


def _preference(name: str) -> Action:
    def run(session: TableSession, typed: str) -> str:
        value = _switch(typed, getattr(session.terminal.preferences, name))
        session.terminal.remember(**{name: value})
        return session.words(f"plain.{name}", value=session.words.yes_no(value))

    return Action(run)


def _speak(session: TableSession, typed: str) -> str:
    language = typed.lower()[:2] or session.words.other_language
    session.terminal.speak(_given(language * (language in LANGUAGES)))
    return session.words("language")


ACTIONS = {
    "say": Action(_say),
    "react": Action(_react),
    "ready": Action(lambda s, _: m.Ready()),
    "sit": Action(lambda s, _: m.Join(), "anyone", lambda s: s.table.name in s.table.claims),
    "sit_out": Action(lambda s, _: m.SitOut()),
    "pause": Action(lambda s, _: m.Pause()),
    "resume": Action(lambda s, _: m.Resume()),
    "bell": _preference("bell"),
    "auto_pass": _preference("auto_pass"),
    "show_unseen": _preference("show_unseen"),
    "language": Action(_speak),
    "leave": Action(lambda s, _: s.leave, "anyone", lambda s: s.quitting_stops_others),
    "quit": Action(lambda s, _: s.finished.set, "anyone", lambda s: s.quitting_stops_others),
    "continue": Action(_continue),
    "hand_over": _hand_over(now=True),
    "hand_over_later": _hand_over(now=False),
    "start": Action(
        lambda s, _: m.Start(), "owner", lambda s: s.table.phase == "over" and s.has_company
    ),
    "stop": Action(lambda s, _: m.Stop(), "owner", lambda s: s.table.in_match),
    "remove": Action(lambda s, name: m.Remove(_someone(s, name)), "owner", lambda s: True),
    "give": Action(_give_seat, "owner"),
    "admit": Action(lambda s, name: m.Admit(_someone(s, name)), "owner"),
    "door": Action(
        lambda s, door: m.Configure(door=_code(s, "door", get_args(Door), door)), "owner"
    ),
    "pace": Action(lambda s, n: m.Configure(pace=_seconds(n, LONGEST_PACE)), "owner"),
    "turn_time": Action(lambda s, n: m.Configure(turn_time=_seconds(n, LONGEST_WAIT)), "owner"),
    "set_up": Action(lambda s, _: m.Configure(), "owner"),
    "seats": Action(lambda s, n: m.Configure(seats=_number(n)), "owner"),
    "rounds": Action(lambda s, n: m.Configure(rounds=_number(n)), "owner"),
    "bots": Action(lambda s, level: m.Configure(bots=_code(s, "level", LEVELS, level)), "owner"),
    "hints": Action(lambda s, on: m.Configure(hints=_switch(on, s.table.state.hints)), "owner"),
    "preset": Action(lambda s, name: m.Configure(rules=parse_rules(_given(name))), "owner"),
    "rule": Action(_change_rule, "owner"),
}
