"""Makes one match of all its copies: a journal's, a kept file's, and those of each later host.

Copies are of one match if they have its identity. Where two tables went on apart, each half is
listed, one of them counts, and the rounds that they share count once.
"""

from collections.abc import Hashable, Iterable, Iterator

from msgspec import structs

from president.history.older_copies import add_older_copies
from president.history.stores import date_of_copy
from president.protocol.round_marks import cards_part
from president.scores.identity import MatchEnd
from president.scores.past_match import Copy, PastMatch, RoundSummary
from president.scores.sheet import is_bot


def _is_same(one: RoundSummary, other: RoundSummary | None) -> bool:
    """By the cards and the moves, as someone may have corrected a name."""
    return other is not None and cards_part(one.digest) == cards_part(other.digest)


def _had_parted(one: Copy, other: Copy) -> bool:
    """Whether they were at two tables by the last round that both reached."""
    for ended, longer in ((one, other), (other, one)):
        if ended.end and longer.length > ended.length:
            return True
    theirs = {round.number: round for round in other.rounds}
    both = [round for round in one.rounds if round.number in theirs]
    if not all(_is_same(round, theirs[round.number]) for round in both):
        return True
    last = min(one.length, other.length)
    if (both and both[-1].number == last) or not (one.identity and other.identity):
        return False
    return one.identity.hosts_until(last) != other.identity.hosts_until(last)


def _respelled(copy: Copy, rounds: dict[int, RoundSummary]) -> Copy:
    """The copy, with its names as these rounds spell them."""
    names = {
        own: theirs
        for round in copy.rounds
        if (known := rounds.get(round.number)) and known.digest != round.digest
        for own, theirs in zip(round.ranking, known.ranking, strict=True)
    }
    if not names:
        return copy

    def spelled(each: Iterable[str]) -> tuple[str, ...]:
        return tuple(names.get(name, name) for name in each)

    summaries = tuple(
        structs.replace(round, ranking=spelled(round.ranking), stood_in=spelled(round.stood_in))
        for round in copy.rounds
    )
    points = dict(zip(spelled(copy.points), copy.points.values(), strict=True))
    kept_by = names.get(copy.kept_by, copy.kept_by)
    return structs.replace(copy, rounds=summaries, points=points, kept_by=kept_by)


def _joined(copies: list[Copy]) -> PastMatch:
    """What one table played."""
    rounds: dict[int, RoundSummary] = {}
    spelled = []
    # Nobody edits a journal, and a file that was edited is the newer one.
    for copy in sorted(copies, key=lambda copy: (not copy.is_in_journal, copy.time, copy.name)):
        spelled.append(_respelled(copy, rounds) if rounds else copy)
        rounds = {round.number: round for round in spelled[-1].rounds} | rounds
    date = min((copy.identity is None, date_of_copy(copy)) for copy in copies)[1]
    return PastMatch(date, spelled, [rounds[number] for number in sorted(rounds)])


def _claim(half: PastMatch) -> tuple[object, ...]:
    """The half with the highest claim counts: the one that its people finished together."""
    last, end = half.rounds[-1], half.end or MatchEnd(0)
    people = end.present or sum(not is_bot(n) and n not in last.stood_in for n in last.ranking)
    changes = len(half.identity.hosts_until(half.length)) if half.identity else 0
    has_ended = half.end is not None
    # Whoever came after the end has not seen who was there, and the last round is only a guess.
    return end.present > 1, has_ended and people > 1, people, has_ended, -changes, half.length


def _halves(copies: list[Copy]) -> Iterator[PastMatch]:
    """The match as each table played it. Most matches had one table."""
    tables: list[list[Copy]] = []
    for copy in sorted(copies, key=lambda copy: (copy.end is None, -copy.length, copy.time)):
        for table in tables:
            if not any(_had_parted(copy, other) for other in table):
                table.append(copy)
                break
        else:
            tables.append([copy])
    halves = list(map(_joined, tables))
    if len(halves) > 1:
        halves.sort(key=_claim, reverse=True)
    yield halves[0]
    for index, half in enumerate(halves[1:], 1):
        counted = {cards_part(r.digest) for other in halves[:index] for r in other.rounds}
        shared = max((r.number for r in half.rounds if cards_part(r.digest) in counted), default=0)
        if shared < half.length:
            yield PastMatch(half.date, half.copies, half.rounds, shared, is_apart=True)


def _key(copy: Copy) -> Hashable:
    assert copy.identity
    return copy.identity.key


def _order(match: PastMatch) -> tuple[object, ...]:
    """Its place in time. A date stops at the minute, and a rematch can come within one."""
    date = match.date if match.date[:1].isdecimal() else ""
    if identity := match.identity:
        return date, int(identity.started), identity.number, not match.is_apart
    return date, min(copy.time for copy in match.copies), 0, not match.is_apart


def distinct_matches(copies: Iterable[Copy]) -> list[PastMatch]:
    """Each match that has a finished round, once, the newest first."""
    by_key: dict[Hashable, list[Copy]] = {}
    older = []
    for copy in copies:
        if copy.rounds and copy.identity:
            by_key.setdefault(_key(copy), []).append(copy)
        elif copy.rounds:
            older.append(copy)
    matches = list(by_key.values())
    if older:
        add_older_copies(matches, older)
    return sorted((half for match in matches for half in _halves(match)), key=_order, reverse=True)
