"""Starts the server with which a player goes on from their checkpoint."""

from contextlib import AsyncExitStack

from msgspec import structs

from president.client.link.dialing import is_loopback
from president.client.seats.known_table import KnownTable, as_seen_from_here
from president.client.ui.session.match_keeper import kept_rounds
from president.evening.hosting import CannotListen, Hosting, HostingConfig, Listening, TakeOver
from president.evening.player import CannotPlay, LocalPlayer
from president.protocol.address import parse_address
from president.protocol.limits import DEFAULT_PORT
from president.protocol.messages import Checkpoint
from president.protocol.succession import key_of, token_at
from president.scores.identity import MAX_HOSTS
from president.server.host_key import NoHostKey


class _BadCheckpoint(Exception):
    """No match can go on from what the last host has sent."""


def _from_here(known: KnownTable) -> tuple[Checkpoint, str]:
    """The checkpoint with its addresses as we see them, and our token at our own table."""
    if known.checkpoint is None:
        raise _BadCheckpoint("the last host was lost before it had sent one")
    checkpoint, company, home = known.checkpoint, known.checkpoint.company.copy(), known.home
    try:
        company.check()
        earlier = [parse_address(text) for text in company.earlier_hosts]
    except ValueError as error:
        raise _BadCheckpoint(error) from error
    assert company.match
    if len(company.match.hosts) >= MAX_HOSTS:
        raise _BadCheckpoint("the evening has had all the hosts that it can")
    token = token_at(key_of(known.ticket.token_for(company.match.hosts) or ""), checkpoint.holder)
    if not any(m.name == checkpoint.holder and m.key == key_of(token) for m in company.members):
        raise _BadCheckpoint("its holder has no place in it")
    for member in company.members:
        member.address = as_seen_from_here(member.address, home)
    earlier = [each._replace(host=as_seen_from_here(each.host, home)) for each in earlier]
    company.earlier_hosts = tuple(dict.fromkeys(map(str, (*earlier, home))))[-MAX_HOSTS:]
    return structs.replace(checkpoint, company=company), token


def _listening(checkpoint: Checkpoint) -> Listening:
    """The others look for us at the ports of the earlier hosts, and at the default one."""
    company = checkpoint.company
    ports = [parse_address(text).port for text in reversed(company.earlier_hosts)]
    # A game that was played within this computer stays within it.
    is_local = all(is_loopback(member.address) for member in company.members)
    in_order = tuple(dict.fromkeys((*ports, DEFAULT_PORT, 0)))
    return Listening("127.0.0.1" if is_local else None, in_order, checkpoint.answers_ssh)


async def take_over(
    player: LocalPlayer,
    known: KnownTable,
    stack: AsyncExitStack,
    *,
    planned: bool = False,
    at_once: bool = False,
    config: HostingConfig | None = None,
) -> Hosting:
    """Start a server for that table, with its doors shut, until `stack` closes; or `CannotPlay`.

    A `config` is that of a host who takes their own table over, as its journal lacks some rounds.
    """
    words = player.words
    try:
        checkpoint, token = _from_here(known)
    except _BadCheckpoint:
        raise CannotPlay(words("handover.bad_copy")) from None
    company = checkpoint.company
    config = config or HostingConfig(
        company.settings, player.data_dir, listening=_listening(checkpoint), language=words.language
    )
    rounds = kept_rounds(player.data_dir, company, checkpoint.holder)
    start = TakeOver(checkpoint, token, rounds, planned, at_once)
    try:
        return await stack.enter_async_context(Hosting(config, start, player.computer))
    except CannotListen as failure:
        error = failure.error
        why = words.os_error(error) if isinstance(error, OSError) else error
        raise CannotPlay(words("handover.no_port", why=why)) from None
    except NoHostKey as error:
        raise CannotPlay(words("cli.no_host_key", why=error)) from None
