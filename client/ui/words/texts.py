"""Reads the texts, which are in en/ and fr/, in a file for each subject.

The engine words its own rules and refusals in English, so en/ does not repeat them.
"""

import os
import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from president.legality import REASONS
from president.rules import HOUSE_RULES

# A heading such as [plain] or [plain.usage], and the lines up to the next.
_TABLE = re.compile(r"^(\[(\w+).*(?:\n(?!\[).*)*)", re.MULTILINE)
_NOBODY_FOUND = ("list.none_found", "home.none_found", "ended.unreachable")


def platform_name() -> str:
    return (
        "wsl"
        if sys.platform == "linux" and "microsoft" in os.uname().release.lower()
        else sys.platform
    )


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def _sources(language: str) -> dict[str, str]:
    """The TOML of each section, from all the files in that language's folder."""
    sources: dict[str, str] = defaultdict(str)
    for path in sorted(Path(__file__).with_name(language).glob("*.toml")):
        for table, name in _TABLE.findall(path.read_text(encoding="utf-8")):
            sources[name] += f"{table}\n"
    return sources


def _engines_texts(name: str) -> Iterator[tuple[str, str]]:
    if name == "illegal":
        yield from ((f"illegal.{reason}", text) for reason, (_, text) in REASONS.items())
    elif name == "rule_help":
        for rule in HOUSE_RULES.values():
            helps = {f"{rule.name}.{value}": text for value, text in rule.value_help.items()}
            yield from _flatten(helps or {rule.name: rule.help}, "rule_help.")


@cache
def texts_under(language: str, name: str) -> dict[str, str]:
    """The texts of one section, by their whole keys. Parsing them all would slow each start."""
    texts = dict(_flatten(tomllib.loads(_sources(language).get(name, ""))))
    if language == "en":
        texts.update(_engines_texts(name))
    # On some systems, the likeliest reason for finding nobody is the system itself.
    for key in texts.keys() & _NOBODY_FOUND:
        if advice := texts_under(language, "advice").get(f"advice.{platform_name()}"):
            texts[key] = texts[key].replace(". ", f". {advice} ", 1)
    if language == "fr":
        # French puts a space beside these signs, and a line must not break there.
        texts = {key: re.sub(" (?=[:;!?»])|(?<=«) ", "\u00a0", text) for key, text in texts.items()}
    return texts
