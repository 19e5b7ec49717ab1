"""Whether a match is paused, and who may pause or resume it."""

from president.protocol.messages import Paused
from president.server.interfaces import Refusal
from president.server.seats import Player, Seating


class Pauses:
    """A match waits while any of these holds:

    - `asked`: someone has paused it, and nobody has resumed it;
    - `gathering`: it was taken up again, and some of its people are missing;
    - `following`: it has just come to this host, and nobody else has yet;
    - `deserted`: none of its players is there;
    - `idle`: a bot plays for each of the people who are.
    """

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._asked_by: str | None = None
        self._overruled: set[str] = set()  # they may not pause again in this round
        self.gathering = False
        # Right after a change of host, the wait ends as soon as one of these has followed.
        self.followers: set[str] | None = None

    def new_round(self) -> None:
        self._overruled.clear()

    @property
    def _is_a_contest(self) -> bool:
        """Programs cannot resume, so at a table run for others nobody may keep them waiting."""
        seating = self._seating
        return seating.settings.fixed and any(p.is_program and p.link for p in seating.players)

    def ask(self, player: Player) -> None:
        owns = player is self._seating.owner and not self._seating.settings.fixed
        if self._is_a_contest:
            raise Refusal("not_owner", "This table's settings are fixed.", "fixed")
        if not (owns or (player.seat is not None and not player.is_program)):
            raise Refusal("wrong_phase", "Only a person with a seat can pause.", "pause")
        if player.name in self._overruled and not owns:
            raise Refusal("rate_limited", "You may pause again in the next round.", "overruled")
        self._asked_by = self._asked_by or player.name

    def resume(self, player: Player) -> None:
        seating, asker = self._seating, self._asked_by
        unowned = seating.settings.fixed or not (seating.owner and seating.owner.link)
        may = player is seating.owner or player.name == asker or (unowned and player.is_member)
        if (asker or self.gathering) and not may:
            raise Refusal("not_owner", "Only the owner, or whoever paused, can resume.", "resume")
        if asker and asker != player.name:
            self._overruled.add(asker)
        self._asked_by, self.gathering = None, False

    def why(self) -> Paused | None:
        seating = self._seating
        here = [seat for seat in seating.seats if seat.present]
        # Version 1 has no way to resume, so it is never left alone with a pause.
        can_resume = any(p.link and p.version > 1 and not p.is_program for p in seating.members)
        if self.gathering and (here or can_resume):
            missing = any(not (p.link or p.is_program or p.covered) for p in seating.players)
            if self.followers is not None:
                followed = (p.link and p.name in self.followers for p in seating.members)
                missing = bool(self.followers) and not any(followed)
            self.gathering = missing and can_resume
        if self._asked_by and (can_resume or not here):
            return Paused("asked", self._asked_by)
        if self.gathering:
            return Paused("gathering" if self.followers is None else "following")
        if any(player.seat is None for player in seating.next_players(in_match=True)):
            return None  # someone is waiting for this round to end
        if not here:
            return Paused("deserted")
        people = [seat.idle for seat in here if seat.player and not seat.player.is_program]
        all_idle = people and all(people) and can_resume and not self._is_a_contest
        return Paused("idle") if all_idle else None
