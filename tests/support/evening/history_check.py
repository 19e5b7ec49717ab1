"""Holds one computer's history to the true matches."""

from collections import Counter, defaultdict
from itertools import combinations

from tests.support.evening.true_matches import person_of


class HistoryCheck:
    """Each match once, no false winner, each person once, and no stand-in's round in a standing."""

    def __init__(self, referee, owner, reading):
        self._referee, self._truth, self._owner = referee, referee.truth, owner
        self._reading = reading
        self._halves = defaultdict(list)  # by true match: each listed one, with its true rounds
        for match in reading.matches:
            rounds = [self._truth.rounds[round.digest] for round in match.rounds]
            self._require(len({round.match for round in rounds}) == 1, "joins two matches")
            self._halves[rounds[0].match].append((match, rounds))

    def _require(self, is_true, what):
        self._referee.require(is_true, f"{self._owner.name}'s history {what}")

    def run(self):
        self._require(not self._reading.problems, f"has problems: {self._reading.problems}")
        for halves in self._halves.values():
            self._check_that_it_counts_once(halves)
            for match, rounds in halves:
                self._check_winners(match, rounds)
                self._referee.counts["listed apart" if match.is_apart else "listed matches"] += 1
        for key, lines in self._owner.ends_seen.items():
            self._check_the_half_that_counts(key, lines)
        self._check_people()
        self._check_standings()

    def _check_that_it_counts_once(self, halves):
        self._require(sum(not match.is_apart for match, _ in halves) == 1, "counts a match twice")
        for (_, one), (_, other) in combinations(halves, 2):
            have_same_ends = self._truth.ends_with(one) == self._truth.ends_with(other)
            is_one_tables = self._referee.is_one_tables({r.digest for r in (*one, *other)})
            self._require(not (is_one_tables and have_same_ends), "splits one table's match")

    def _check_winners(self, match, rounds):
        results = [(len(end.rounds), end.winners) for end in self._truth.ends_with(rounds)]
        is_true = not match.winners or (match.length, set(match.winners)) in results
        self._require(is_true, f"names a false winner: {match.winners} in {match.length} rounds")
        self._referee.counts["listed with no winner"] += not match.winners

    def _check_the_half_that_counts(self, key, lines):
        """Whoever saw their match end has its result. If it was in company, such a half counts."""
        results = {
            end: match.is_apart
            for match, rounds in self._halves.get(key, ())
            for end in self._truth.ends_with(rounds)
            if (match.winners or match.is_apart) and match.length == len(end.rounds)
        }
        seen = [end for end in self._truth.ends[key] if end.rounds in lines]
        held = [set(rounds) for _, rounds in self._halves.get(key, ())]
        for end in seen:
            chose_to_play_on = any(set(end.rounds) < rounds for rounds in held)
            self._require(end in results or chose_to_play_on, "lacks a result that they saw")
        if any(end.present > 1 for end in seen):
            counted = [end for end, is_apart in results.items() if not is_apart]
            self._require(any(end.present > 1 for end in counted), "counts the wrong half")

    @property
    def _rounds(self):
        return {r for halves in self._halves.values() for _, rounds in halves for r in rounds}

    def _check_people(self):
        namesakes = set()  # two spellings that sat at one table are two people
        for round in self._rounds:
            people = Counter(map(person_of, round.ranking))
            namesakes.update(person for person, seats in people.items() if seats > 1)
        standings = self._reading.standings
        rows = Counter((person_of(career.name), None) for career in standings.together)
        rows.update((person_of(career.name), career.level) for career in standings.alone)
        for (person, _), count in rows.items():
            self._require(count == 1 or person in namesakes, f"has {count} rows for {person}")
        names = {name for round in self._rounds for name in round.ranking if person_of(name)}
        self._referee.counts["spellings to join"] += len(names) - len(set(map(person_of, names)))

    def _check_standings(self):
        true, shown = Counter(), Counter()
        for round in self._rounds:
            for points, name in enumerate(reversed(round.ranking)):
                if (person := person_of(name)) and name in round.stood_in:
                    self._referee.counts["stand-ins' rounds"] += 1
                elif person:
                    true.update({(person, "rounds"): 1, (person, "points"): points})
        wins, standings = Counter(), self._reading.standings
        for career in (*standings.together, *standings.alone):
            person = person_of(career.name)
            shown.update({(person, "rounds"): career.rounds, (person, "points"): career.points})
            wins[person] += career.wins
        self._require(+shown == +true, f"has {shown - true} too many, and lacks {true - shown}")
        unearned = wins - self._wins_earned()
        self._require(not unearned, f"gives wins that were not earned: {unearned}")

    def _wins_earned(self):
        earned = Counter()
        for match, rounds in (half for halves in self._halves.values() for half in halves):
            if not match.is_apart:
                ends = [e for e in self._truth.ends_with(rounds) if len(e.rounds) == match.length]
                earned.update({person_of(n) for e in ends for n in e.winners if e.is_earned_by(n)})
        return earned
