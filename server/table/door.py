"""Who may sit at a table, and when. Nothing here changes the table."""

import ipaddress
from contextlib import suppress
from typing import Literal

from president.protocol.checkpoint import Company, Member, Removal
from president.scores.sheet import is_bot
from president.server.table import stage
from president.server.table.attendance import Player
from president.server.table.game import Game

# A seat with its cards, at once; or no seat yet, and why.
WayIn = int | Literal["next_deal", "door", "full"]


def removal_of(member: Member) -> Removal:
    """An address on the host's own computer marks nobody, as all the players there share it."""
    with suppress(ValueError):
        if not ipaddress.ip_address(member.address).is_loopback:
            return Removal(member.name, member.key, member.address)
    return Removal(member.name, member.key, "")


def _was_let_in(company: Company, player: Player) -> bool:
    return player.is_host or player.member.has_place or player.member.key in company.leavers


def was_removed(company: Company, player: Player) -> bool:
    member = player.member
    return not _was_let_in(company, player) and any(
        removal.key == member.key
        or removal.name.casefold() == member.name.casefold()
        or (removal.address and removal.address == member.address)
        for removal in company.removals
    )


def entry(company: Company, game: Game | None, player: Player) -> WayIn:
    """How this player would get in by themselves."""
    is_closed = stage.in_match(company) and company.settings.door == "closed"
    if was_removed(company, player) or (is_closed and not _was_let_in(company, player)):
        return "door"
    return entry_once_admitted(company, game, player)


def entry_once_admitted(company: Company, game: Game | None, player: Player) -> WayIn:
    member, is_open = player.member, company.settings.door == "open"
    if game and stage.in_match(company):
        free = [seat for seat, place in enumerate(company.places) if not place.member]
        for seat in free:
            place = company.places[seat]
            if place.name == member.name and (is_open or place.leaver_key == member.key):
                return seat  # leaving and coming back changes nothing
        with_cards = [seat for seat in free if game.can_take_cards(seat, member.name)]
        if is_open and with_cards:
            return min(with_cards, key=lambda seat: not is_bot(company.places[seat].name))
    return "next_deal" if has_room(company, member) else "full"


def has_room(company: Company, *aside: Member) -> bool:
    """Whether the next round can seat one more, beside all who want to play but these."""
    others = [member for member in company.members if member not in aside]
    return sum(member.intent == "play" for member in others) < company.settings.most_seats
