"""Reads the texts, which are in en/ and fr/, in a file for each subject.

The engine words its own rules and refusals in English, so en/ does not repeat them.
"""

import os
import re
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from president.legality import REASONS
from president.rules import HOUSE_RULES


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
def catalog(language: str) -> dict[str, str]:
    """Every text of a language by its key, from all the files in that language's folder."""
    texts: dict[str, str] = {}
    for path in sorted(Path(__file__).with_name(language).glob("*.toml")):
        texts.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8"))))
    if language == "en":
        texts |= {f"illegal.{reason}": text for reason, (_, text) in REASONS.items()}
        for rule in HOUSE_RULES.values():
            helps = {f"{rule.name}.{value}": text for value, text in rule.value_help.items()}
            texts |= {f"rule_help.{k}": v for k, v in (helps or {rule.name: rule.help}).items()}
    # On some systems, the likeliest reason for finding nobody is the system itself.
    if advice := texts.get(f"advice.{platform_name()}"):
        for key in ("list.none_found", "home.none_found", "ended.unreachable"):
            texts[key] = texts[key].replace(". ", f". {advice} ", 1)
    if language == "fr":
        # French puts a space beside these signs, and a line must not break there.
        texts = {key: re.sub(" (?=[:;!?»])|(?<=«) ", "\u00a0", text) for key, text in texts.items()}
    return texts
