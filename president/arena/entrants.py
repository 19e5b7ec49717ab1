"""Finds a tournament's entrants, and the folder of which each gets private copies."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec import structs

from president.botkit.folder_contents import contents_within_limits, whole_path
from president.botkit.loading import BotLoadError, BotSpec, named_folder, parse_spec
from president.botkit.private_copy import Original


def find_entrants(texts: Sequence[str], saved_games: Path | None) -> list[BotSpec | BotLoadError]:
    """Each one, or why it cannot enter. No copy includes the folder of `saved_games`."""
    found = list(map(_parse, texts))
    folders = list(map(_own_folder, texts, found))
    ours = frozenset([whole_path(saved_games)] if saved_games else [])

    @cache
    def original(folder: Path) -> Original | BotLoadError:
        # A teacher's own bot may lie beside the whole class, which it can then do without.
        for left_out in (ours, ours.union(filter(None, folders))):
            try:
                size = sum(item.size for item in contents_within_limits(folder, left_out))
            except BotLoadError as error:
                too_large = error
            else:
                return Original(folder, left_out, size)
        return too_large

    def with_copies(spec: BotSpec | BotLoadError, folder: Path | None) -> BotSpec | BotLoadError:
        if not (isinstance(spec, BotSpec) and folder):
            return spec
        if spec.path and not os.access(spec.path, os.R_OK):
            return BotLoadError(f"{spec.typed_file} cannot be read", "check its rights")
        source = original(folder)
        if isinstance(source, BotLoadError):
            return BotLoadError(f"{spec.text} cannot enter. {source.cause}", source.remedy)
        # A bare word is passed as typed, and still finds its folder if it meant one.
        for wanted in spec.command.may_need if spec.command else ():
            if isinstance(more := original(wanted), Original):
                size, borrowed = source.size + more.size, (*source.borrowed, wanted)
                source = structs.replace(source, size=size, borrowed=borrowed)
        return structs.replace(spec, original=source)

    return list(map(with_copies, found, folders))


def _parse(text: str) -> BotSpec | BotLoadError:
    try:
        return parse_spec(text, own_folder=True)
    except BotLoadError as error:
        return error


def _own_folder(text: str, spec: BotSpec | BotLoadError) -> Path | None:
    if (folder := named_folder(text)) or isinstance(spec, BotLoadError):
        return folder
    return spec.command.folder if spec.command else spec.folder
