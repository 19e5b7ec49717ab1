"""Turns the flags of `solo`, `host` and `serve` into what a server is made of."""

from typing import Any

from president.bots import LEVELS
from president.cli.options import BadFlag, NetworkOptions, TableOptions
from president.client.ui.words import Words
from president.evening.hosting import Listening
from president.protocol.checkpoint import TableSettings
from president.protocol.limits import DEFAULT_PORT
from president.rules import Rules


def table_settings(
    options: TableOptions, usual_rules: Rules, words: Words, **chosen: Any
) -> TableSettings:
    """The table that the flags ask for. `chosen` are the settings that the command decides."""
    for name in ("seats", "pace", "turn_time", "grace", "seed", "door", "start_at", "last_place"):
        if (value := getattr(options, name, None)) is not None:
            chosen[name] = value
    if options.bots:
        chosen["bots"] = words.code_named("level", LEVELS, options.bots)
        if chosen["bots"] is None:
            raise BadFlag(words("cli.bad_level", text=options.bots, levels=", ".join(LEVELS)))
    chosen |= {"rounds": options.rounds or None, "target": options.target or None}
    chosen["hints"] = not options.no_hints
    rules = options.rules(lambda r: TableSettings(r, **chosen).opening_seats, usual_rules, words)
    settings = TableSettings(rules, **chosen)
    if (settings.start_at or 0) > settings.opening_seats:
        raise BadFlag(words("cli.start_at", n=settings.start_at, seats=settings.seats))
    return settings


def listening(options: NetworkOptions, *, or_any_port: bool = False) -> Listening:
    port = DEFAULT_PORT if options.port is None else options.port
    bind = options.bind.strip("[] ") if options.bind else None
    return Listening(bind, (port, 0) if or_any_port else (port,), not options.no_ssh)
