"""Expands `~` and `*.py`, as the shells of Windows do not, but only where a file is expected."""

import glob
import os
from pathlib import Path
from typing import Any

import click

_MAY_NAME_FILES = ("bot", "bots", "baseline", "match")


def expand_file_arguments(command: click.Command) -> None:
    for parameter in command.params:
        is_a_level = parameter.name == "bots" and isinstance(parameter, click.Option)
        is_named = parameter.name in _MAY_NAME_FILES and not is_a_level
        if is_named or isinstance(parameter.type, click.Path):
            parameter.callback = _expand


def _expand(_context: click.Context, _parameter: click.Parameter, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(value, tuple):
        return tuple(name for typed in value for name in _matches(typed))
    if isinstance(value, Path):  # it may be written to, so it is no pattern
        return Path(os.path.expanduser(value))  # noqa: PTH111 - Path's raises on an unknown user
    names = _matches(value)
    return names[0] if len(names) == 1 else value


def _matches(typed: str) -> list[str]:
    name = os.path.expanduser(typed)  # noqa: PTH111 - as above
    if os.path.exists(name):  # noqa: PTH110 - Path.exists raises on a name too long
        return [name]
    return sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207 - it may be absolute
