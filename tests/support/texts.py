"""All the game's texts, which it only reads a section at a time."""

import tomllib
from functools import cache
from pathlib import Path

from president.client.ui.words import texts


def whole_files(language):
    for path in sorted(Path(texts.__file__).with_name(language).glob("*.toml")):
        yield tomllib.loads(path.read_text("utf-8"))


@cache
def catalog(language):
    """Every text of a language, by its key."""
    names = [name for file in whole_files(language) for name in file] + ["illegal", "rule_help"]
    return {key: text for name in names for key, text in texts.texts_under(language, name).items()}
