"""How a flag is declared: as a field of a class of options. And the flags that commands share."""

import math
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar, cast, dataclass_transform, get_args

import click
import platformdirs

from president.client.ui.terminal.process_terminal import has_unicode
from president.client.ui.terminal.terminal import PREFERENCES_FILE, read_preferences
from president.client.ui.words import Words
from president.client.ui.words.ascii import to_ascii
from president.client.ui.words.languages import LANGUAGES, system_language
from president.client.ui.words.rule_groups import rule_groups
from president.protocol.address import Address, parse_address
from president.protocol.checkpoint import LONGEST_PACE, LONGEST_WAIT, Door
from president.protocol.limits import MAX_ROUNDS, MAX_TARGET
from president.protocol.text import clean
from president.rules import MAX_SEATS, MIN_SEATS, HouseRule, Rules, RulesError, parse_rules
from president.scores.sheet import LastPlace
from president.storage.stored_files import UNREADABLE

_Class = TypeVar("_Class", bound=type)
_Options = TypeVar("_Options")


class Problem(click.ClickException):
    """Ends the command with one sentence that says what to do."""

    def show(self, file: Any = None) -> None:
        text = clean(self.message, 2000)
        click.echo(text if has_unicode() else to_ascii(text), err=True)


class BadFlag(Problem):
    """A problem with what was typed."""

    exit_code = 2


def data_folder(typed: Path | str | None) -> Path:
    """The data folder, by a path that can be shown."""
    folder = _named_folder(typed)
    if sys.platform == "win32" and folder == _usual_folder():
        # The Store's Python puts it somewhere else, which shows only once it exists.
        with suppress(OSError):  # whatever writes there will say why it cannot
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return folder.resolve()
    return folder


def _named_folder(typed: Path | str | None) -> Path:
    typed = typed or os.environ.get("PRESIDENT_DATA_DIR")
    if typed:
        return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path's raises on an unknown user
    return _usual_folder()


def _usual_folder() -> Path:
    return platformdirs.user_data_path("president-lan", appauthor=False)


def typed_address(text: str, words: Words) -> Address:
    try:
        return parse_address(text)
    except ValueError:
        raise BadFlag(words("cli.bad_address", text=text)) from None


def _help_language() -> str:
    """Flags are described, and found wrong, before they are parsed."""
    following = dict(pairwise(part for argument in sys.argv for part in argument.split("=", 1)))
    named = following.get("--lang", "").lower()
    with suppress(*UNREADABLE):
        file = _named_folder(following.get("--data-dir")) / PREFERENCES_FILE
        named = named or read_preferences(file)[0].language or ""
    return named if named in LANGUAGES else system_language()


HELP_WORDS = Words(_help_language())


@dataclass_transform(frozen_default=True)
def options_class(declared: _Class) -> _Class:
    """Make a dataclass of a command's flags. Only mypy freezes it: each method slows the start."""
    return cast(_Class, dataclass(eq=False, repr=False)(declared))


def flag(metavar: str | None = None, **settings: Any) -> Any:
    """A field that the flag of the same name sets.

    `settings` are click's. With no `help` among them, it is the text `flag.NAME`, translated.
    """
    default: object = None
    if settings.get("multiple"):
        default = ()
    elif settings.get("is_flag"):
        default = False
    return field(default=default, metadata={"metavar": metavar, **settings})


def argument(**settings: Any) -> Any:
    """A field that an argument sets. `settings` are click's."""
    return field(default=None, metadata={"is_argument": True, **settings})


def number(low: int, high: int, metavar: str = "N", **settings: Any) -> Any:
    """A whole number, or for SECONDS any number, with a decimal comma if need be."""

    def parse(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
        if text is None:
            return None
        try:
            value = float(text.replace(",", ".")) if metavar == "SECONDS" else int(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            name = str(param.name).replace("_", "-")
            raise BadFlag(HELP_WORDS("cli.bad_number", flag=name, text=text, low=low, high=high))
        return value

    return flag(metavar, callback=parse, **settings)


def parameters(options: type) -> list[click.Parameter]:
    """Click's form of a class of options."""
    return [_parameter(each.name, **each.metadata) for each in fields(options)]


def _rules_by_group() -> str:
    """A paragraph for each question. click wraps the text of none that begins with a backspace."""
    return "".join(
        f"\n\n\b\n{group.question}" + "".join(f"\n  {_as_typed(rule)}" for rule in group.rules)
        for group in rule_groups(HELP_WORDS)
    )


def _as_typed(rule: HouseRule) -> str:
    if isinstance(rule.default, bool):
        return rule.name
    return f"{rule.name}={'|'.join(map(rule.spell, rule.values))}"


def _parameter(name: str, is_argument: bool = False, **settings: Any) -> click.Parameter:
    if is_argument:
        return click.Argument([name], **settings)
    typed = name.replace("_", "-")
    if "help" not in settings:
        settings["help"] = HELP_WORDS(f"flag.{typed}")
    if name == "rule":
        settings["help"] += _rules_by_group()
    return click.Option([f"--{typed}"], **settings)


def make_command(
    name: str, options: type[_Options], main: Callable[[_Options], None], help: str
) -> click.Command:
    """The command that calls `main` with its options."""
    return click.Command(
        name,
        callback=lambda **given: main(options(**given)),
        params=parameters(options),
        help=help,
        context_settings={"show_default": True},
    )


@options_class
class FolderOptions:
    """Whose files, and which language."""

    data_dir: Path | None = flag("DIR", type=click.Path(path_type=Path))
    lang: str | None = flag(type=click.Choice(LANGUAGES, case_sensitive=False))


@options_class
class FaceOptions(FolderOptions):
    """How a game is shown."""

    plain: bool = flag(is_flag=True)
    ascii: bool = flag(is_flag=True)


@options_class
class MdnsOptions:
    """Whether games are announced and looked for."""

    no_announce: bool = flag(is_flag=True)


@options_class
class PlayerOptions(FaceOptions, MdnsOptions):
    """The flags of anyone who may sit down."""

    name: str | None = flag()


@options_class
class RuleOptions:
    """A preset, and changes to it."""

    preset: str | None = flag("NAME")
    rule: tuple[str, ...] = flag("NAME[=VALUE]", multiple=True)

    def rules(self, seats: Callable[[Rules], int], usual: Rules, words: Words) -> Rules:
        try:
            asked = self.preset or self.rule
            rules = parse_rules(self.preset or "classic", self.rule) if asked else usual
            rules.for_seats(seats(rules))
        except RulesError as error:
            raise BadFlag(words.rules_error(error)) from None
        return rules


@options_class
class TableOptions(RuleOptions):
    """How a server's tables play."""

    seats: int | None = number(MIN_SEATS, MAX_SEATS)
    rounds: int | None = number(0, MAX_ROUNDS)
    target: int | None = number(0, MAX_TARGET)
    bots: str | None = flag("LEVEL")
    last_place: LastPlace | None = flag(
        type=click.Choice(get_args(LastPlace), case_sensitive=False)
    )
    no_hints: bool = flag(is_flag=True)
    pace: float | None = number(0, LONGEST_PACE, "SECONDS")
    turn_time: float | None = number(0, LONGEST_WAIT, "SECONDS")
    grace: float | None = number(0, LONGEST_WAIT, "SECONDS")
    seed: int | None = number(-(2**63), 2**63 - 1)


@options_class
class NetworkOptions(MdnsOptions):
    """Where a server listens, and for whom."""

    start_at: int | None = number(1, MAX_SEATS, "K")
    bind: str | None = flag("ADDRESS")
    port: int | None = number(0, 65535)
    password: str | None = flag(envvar="PRESIDENT_PASSWORD")
    no_ssh: bool = flag(is_flag=True)
    door: Door | None = flag(type=click.Choice(get_args(Door), case_sensitive=False))
