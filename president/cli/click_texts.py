"""Puts click's own help and errors in the user's language. A text that we lack stays in English.

gettext would need a compiled catalog, and takes its language from the environment alone.
"""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from president.cli.options import HELP_WORDS
from president.client.ui.words.texts import texts_under

_TEXTS = {
    key.removeprefix("click."): text
    for key, text in texts_under(HELP_WORDS.language, "click").items()
}


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, prefix or f"{_TEXTS.get('Usage:', 'Usage:')} ")

    def write_heading(self, heading: str) -> None:
        super().write_heading(_TEXTS.get(heading, heading))

    def write_dl(self, rows: Iterable[tuple[str, str]], *args: Any, **kwargs: Any) -> None:
        super().write_dl([(term, _TEXTS.get(text, text)) for term, text in rows], *args, **kwargs)


class TranslatedContext(click.Context):
    """The context of a command whose help is translated."""

    formatter_class = _Formatter


class _TranslatedError(click.ClickException):
    exit_code = click.UsageError.exit_code

    def show(self, file: Any = None) -> None:
        click.echo(self.message, file, nl=False, err=True)


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        error.show(shown := io.StringIO())
        raise _TranslatedError(_translate(shown.getvalue())) from None


def _translate(text: str) -> str:
    for english in sorted(_TEXTS, key=len, reverse=True):  # a short one may match within another
        if "{" in english and (found := re.search(_pattern(english), text)):
            text = text.replace(found[0], _TEXTS[english].format(**found.groupdict()), 1)
    return text


def _pattern(template: str) -> str:
    """What the template gives, with a group for each of its fields."""
    pattern = re.sub(r"\\{(\w+)!r\\}", r"""['"](?P<\1>.*?)['"]""", re.escape(template))
    return re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+)", pattern)
