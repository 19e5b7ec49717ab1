"""The `--preset` and `--rule` options, for every command that sets a table's rules."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from president.rules import HOUSE_RULES, PRESETS, Rules, RulesError, parse_rules

_Command = TypeVar("_Command", bound=Callable[..., Any])


def rule_options(command: _Command) -> _Command:
    """Give a command the parameters `preset` and `rule`, to be passed to `chosen_rules`."""
    command = click.option(
        "--rule",
        multiple=True,
        metavar="NAME[=VALUE]",
        help=f"A house rule, on top of the preset; repeat for more: {', '.join(HOUSE_RULES)}.",
    )(command)
    return click.option(
        "--preset",
        default="classic",
        show_default=True,
        metavar="NAME",
        help=f"A set of rules: {', '.join(PRESETS)}.",
    )(command)


def chosen_rules(preset: str, rule: Iterable[str], seats: int | None = None) -> Rules:
    """The rules that the options ask for, checked against `seats` if that is known."""
    try:
        rules = parse_rules(preset, rule)
        if seats is not None:
            rules.for_seats(seats)
    except RulesError as error:
        raise click.UsageError(str(error)) from None
    return rules
