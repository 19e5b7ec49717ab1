"""Why a match is paused, if it is. Nothing here changes the table.

- `moving`: a planned change of host is due;
- `asked`: someone has paused it, and nobody has resumed it;
- `gathering`: it was taken up again, and some of its people are missing;
- `following`: it has just come to this host, and nobody else has yet;
- `deserted`: none of its players is there;
- `idle`: a bot plays for each of the people who are.
"""

from typing import NamedTuple

from president.protocol.messages import Paused
from president.server.table import seating
from president.server.table.attendance import Attendance

LONGEST_UNSEEN_PAUSE = 10.0


class Gathering(NamedTuple):
    """The wait of a match that was taken up again: for all its people, or for any `followers`."""

    followers: frozenset[str] | None = None

    def is_over(self, attendance: Attendance) -> bool:
        if not any(player.link for player in attendance.members):
            return False
        if self.followers is None:
            people = (player for player in attendance.seated if not player.member.is_program)
            return all(person.link or person.grace_is_over for person in people)
        followed = (player.link for player in attendance.members if player.name in self.followers)
        return not self.followers or any(followed)


def is_a_contest(attendance: Attendance) -> bool:
    """Whether programs play at a table that is run for others, where nobody may hold them up."""
    programs = (player for player in attendance.seated if player.member.is_program)
    return attendance.company.settings.fixed and any(program.link for program in programs)


def cause(attendance: Attendance, gathering: Gathering | None) -> Paused | None:
    company = attendance.company
    if company.paused_by:
        return Paused("asked", company.paused_by)
    if gathering:
        return Paused("gathering" if gathering.followers is None else "following")
    if any(m in company.bench for m in seating.next_players(company, attendance.keys_here)):
        return None  # someone is waiting for this round to end
    here = [player.member for player in attendance.seated if player.link]
    if not here:
        return Paused("deserted")
    people = [member for member in here if not member.is_program]
    is_seen = any(person.sees_pauses for person in people)
    if is_seen and all(person.is_idle for person in people) and not is_a_contest(attendance):
        return Paused("idle")
    return None


def is_unseen(attendance: Attendance, paused: Paused | None) -> bool:
    """Whether the pause holds up clients, and none of those there is known to be able to end it."""
    here = [player.member for player in attendance.members if player.link]
    if paused is None or paused.why == "deserted" or not here:
        return False
    return not any(member.sees_pauses for member in here)


def longest_unseen(attendance: Attendance) -> float:
    """How long such a pause lasts: enough for a person whose link has dropped to be back."""
    return min(attendance.company.settings.grace, LONGEST_UNSEEN_PAUSE)
