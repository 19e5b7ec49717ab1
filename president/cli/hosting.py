"""What `serve`, `host` and `solo` share: the table's flags, and a running server."""

import asyncio
import errno
import gc
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from president.bots import LEVELS
from president.cli.options import BadFlag, Player, Problem, flag, flags, no_announce, number
from president.protocol import limits
from president.protocol.address import Address
from president.rules import MAX_SEATS, MIN_SEATS, Rules, RulesError, parse_rules
from president.server.announce import announce
from president.server.journal import Journal
from president.server.server import Server, bind
from president.server.settings import Settings

_DAY = 86400
_OBJECTS_BETWEEN_COLLECTIONS = 10_000

table_flags = flags(
    number("seats", MIN_SEATS, MAX_SEATS),
    number("rounds", 0, limits.MAX_ROUNDS),
    flag("preset", metavar="NAME"),
    flag("rule", multiple=True, metavar="NAME[=VALUE]"),
    flag("bots", metavar="LEVEL"),
    flag("no-hints", is_flag=True),
    number("pace", 0, 60, "SECONDS"),
    number("turn-time", 0, _DAY, "SECONDS"),
    number("grace", 0, _DAY, "SECONDS"),
    number("seed", -(2**63), 2**63 - 1),
)
network_flags = flags(
    number("start-at", 1, MAX_SEATS, "K"),
    flag("bind", metavar="ADDRESS"),
    number("port", 0, 65535),
    flag("password"),
    no_announce,
)


def table_settings(given: dict[str, Any], player: Player, usual_rules: Rules) -> Settings:
    words = player.words
    chosen = {
        name: given[name]
        for name in ("seats", "start_at", "pace", "turn_time", "grace", "seed")
        if given.get(name) is not None
    }
    if typed := given.get("bots"):
        chosen["bots"] = words.level_named(typed)
        if chosen["bots"] is None:
            raise BadFlag(words("cli.bad_level", text=typed, levels=", ".join(LEVELS)))
    try:
        if given.get("preset") or given.get("rule"):
            usual_rules = parse_rules(given["preset"] or "classic", given["rule"])
        hints = not given.get("no_hints")
        settings = Settings(usual_rules, rounds=given.get("rounds") or None, hints=hints, **chosen)
        settings.rules.for_seats(settings.opening_seats)
    except RulesError as error:
        raise BadFlag(words.rules_error(error)) from None
    if (settings.start_at or 0) > settings.opening_seats:
        raise BadFlag(words("cli.start_at", n=settings.start_at, seats=settings.seats))
    return settings


def open_port(given: dict[str, Any], player: Player) -> socket.socket:
    host = given.get("bind")
    port = limits.DEFAULT_PORT if given.get("port") is None else given["port"]
    try:
        return bind(host.strip("[] ") if host else None, port)
    except (OSError, UnicodeError) as error:
        reasons = {errno.EADDRINUSE: "port_busy", errno.EACCES: "port_forbidden"}
        reason = reasons.get(getattr(error, "errno", 0), "bad_bind")
        if reason == "port_busy" and "port" not in given:
            return bind(None, 0)  # the home screen has no flag for it
        raise Problem(player.words(f"cli.{reason}", port=port, host=host)) from None


@asynccontextmanager
async def serving(
    settings: Settings, journal: Journal, password: str | None
) -> AsyncIterator[Server]:
    server = Server(settings, journal, password)
    # A round's objects go by themselves when it ends: looking for cycles any sooner is wasted.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield server
    finally:
        await server.close()


@asynccontextmanager
async def announced(server: Server, address: Address, wanted: bool) -> AsyncIterator[None]:
    task = asyncio.create_task(announce(server.lobby.id, address)) if wanted else None
    try:
        yield
    finally:
        if task:
            task.cancel()
            await asyncio.wait([task], timeout=1.5)
