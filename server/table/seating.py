"""Who sits where in the next round. It works on a `Company`, and on who is there."""

from collections.abc import Container
from random import Random

from msgspec import structs

from president.match import draw_ranking
from president.protocol.checkpoint import Company, Member, Place
from president.roles import Role, roles_for
from president.scores.sheet import BOT_NAMES, Lineup, is_bot


def next_players(company: Company, keys_here: Container[str]) -> list[Member]:
    """Those who stay, then those who wait, as far as there is room."""
    staying = [member for member in company.seated if member.intent == "play"]
    waiting = [m for m in company.bench if m.intent == "play" and m.key in keys_here]
    return staying + waiting[: max(0, company.settings.most_seats - len(staying))]


def rearrange(company: Company, keys_here: Container[str]) -> None:
    """Seat the next round's players. Bots fill the table up to its set number of seats."""
    playing = next_players(company, keys_here) or company.seated
    for seat, place in enumerate(company.places):
        if place.member and place.member not in playing:
            company.bench.append(place.member)
            company.places[seat] = Place()
        elif not place.member and not is_bot(place.name):
            company.places[seat] = Place()
    for member in playing:
        if member in company.bench:
            company.bench.remove(member)
            _free_place(company).member = member
    _resize(company, max(company.settings.opening_seats, len(playing)))


def bench_the_absent(company: Company, keys_here: Container[str]) -> None:
    """Whoever is away leaves their seat, and waits for the first deal after they are back."""
    for place in company.places:
        if place.member and place.member.key not in keys_here:
            company.bench.append(place.member)
            place.member = None


def _free_place(company: Company) -> Place:
    """An empty seat, or else a bot's, or else a new one."""
    free = [place for place in company.places if not place.member]
    if free:
        return min(free, key=lambda place: bool(place.name))
    company.places.append(Place())
    return company.places[-1]


def _resize(company: Company, size: int) -> None:
    """Empty seats go before bots' seats, and the last ones first."""
    places = company.places
    while len(places) < size:
        places.append(Place())
    while len(places) > size:
        free = [seat for seat in reversed(range(len(places))) if not places[seat].member]
        del places[min(free, key=lambda seat: bool(places[seat].name))]


def name_places(company: Company) -> None:
    """Give each seat the name that it will score for: its member's, or a bot's."""
    for seat, place in enumerate(company.places):
        place.leaver_key = ""
        if place.member:
            place.name = place.member.name
        elif not is_bot(place.name):
            place.name = _spare_bot(company, seat)


def _spare_bot(company: Company, seat: int) -> str:
    """A bot that gave its seat up comes back before a new one."""
    seated = {place.name for place in company.places}
    namesakes = {f"Bot {member.name}" for member in company.members}
    earlier = (row.name for row in company.sheet.rows if row.rounds)
    names = (*earlier, *BOT_NAMES[seat:], *BOT_NAMES)
    free = [name for name in names if is_bot(name) and name not in seated]
    return next((name for name in free if name not in namesakes), free[0])


def seat_by_rank(company: Company) -> None:
    """Under that rule, move each named place, with whoever holds it, to the seat of its rank."""
    if company.settings.rules.seat_by_rank:
        ranking = company.sheet.ranking_of([place.name for place in company.places])
        company.places.sort(key=lambda place: ranking.index(place.name))


def next_roles(company: Company) -> tuple[Role | None, ...]:
    """Each seat's role in the next round, as earned or as drawn by lot."""
    settings, match, places = company.settings, company.match, company.places
    if company.sheet.round or not (match and settings.rules.drawn_roles):
        return company.sheet.roles_of([place.name for place in places])
    # The lot follows from the match, so that no restart or change of host draws it again.
    source = f"{match.id}/{match.started}" if settings.seed is None else settings.seed
    lot = Random(f"{source}/{match.number}/roles")
    return roles_for(draw_ranking(len(places), lot))


def next_lineup(company: Company) -> Lineup:
    lineup = company.sheet.lineup(company.settings.rules, [place.name for place in company.places])
    return structs.replace(lineup, roles=next_roles(company))


def take_out(company: Company, member: Member) -> None:
    """The member has no place any more. A seat goes on scoring for their name."""
    if member in company.bench:
        company.bench.remove(member)
    for place in company.places:
        if place.member is member:
            place.member, place.leaver_key = None, member.key
