"""Holds an evening to the rule of a change of host, with none of the product's comparisons.

A round is known by its mark: (match, number, digest). A history is the list of them,
with a mark of its own for the end of each match, so that an end is no more lost than a round.
"""

import asyncio
from collections import Counter
from itertools import combinations, groupby

from president.client.seats.tickets import HeldTicket
from president.history.archive import Archive
from president.protocol.round_marks import round_digest
from president.storage.kept_files import read_kept_match
from tests.support.evening.history_check import HistoryCheck
from tests.support.evening.true_matches import TrueMatches
from tests.support.evening.virtual_loop import PROCESS

END = "end"
_CAUGHT_UP_WITHIN = 2.0


def marks_of(company):
    marks = []
    for number, rankings in groupby(company.rankings, lambda ranking: ranking.mark.match):
        marks += [(number, ranking.mark.round, ranking.mark.digest) for ranking in rankings]
        if number < company.match.number or company.stage in ("over", "waiting"):
            marks.append((number, marks[-1][1] + 1, END))
    return marks


class Referee:
    def __init__(self, note):
        self._note = note
        self.violations = []
        self.tables = {}  # by server id and evening: the table, and its computer
        self.histories = {}  # by the same
        self.truth = TrueMatches()
        self.counts = Counter()

    def require(self, is_true, what):
        if not is_true:
            self._note(f"VIOLATION: {what}")
            self.violations.append(what)

    def live_tables(self):
        return [
            (table, computer)
            for table, computer in self.tables.values()
            if table in table._lobby.tables.values() and computer.ports and not table._is_closed
        ]

    def is_one_tables(self, digests):
        return any(digests <= {mark[2] for mark in marks} for marks in self.histories.values())

    def a_round_is_about_to_end(self):
        return any(_next_move_ends_the_round(table) for table, _ in self.live_tables())

    # What tables do

    def table_saved(self, table):
        company, computer = table.company, PROCESS.get()
        if company.match is None or computer.is_killed:
            return
        key, marks = (table._lobby.id, company.match.id), marks_of(company)
        before = self.histories.get(key, [])
        if company.rankings and company.rankings[-1].mark.digest not in self.truth.rounds:
            self.truth.scored(company, table.state.game.record)
        self.require(marks[: len(before)] == before, f"a table at {computer.ip} has lost rounds")
        if key in self.histories:
            self.counts.update("ends" if END in mark else "rounds" for mark in marks[len(before) :])
        self.counts["changes of host"] += key not in self.histories and bool(company.match.hosts)
        self.tables[key], self.histories[key] = (table, computer), marks
        self._check_points(company)

    def _check_points(self, company):
        this_match, earlier = Counter(), Counter()
        for ranking in company.rankings:
            totals = this_match if ranking.mark.match == company.match.number else earlier
            for points, name in enumerate(reversed(ranking.names)):
                totals[name] += points
        numbers = [ranking.mark.round for ranking in company.rankings_of_match]
        self.require(numbers == list(range(1, company.sheet.round + 1)), "a round counts twice")
        rows = company.sheet.rows
        self.require(+this_match == +Counter({r.name: r.points for r in rows}), "wrong points")
        self.require(
            +earlier == +Counter({r.name: r.earlier for r in rows}), "wrong earlier points"
        )

    def table_moves(self, table, news, *, by_choice):
        if PROCESS.get().is_killed or by_choice:
            return
        self.counts["tables moved"] += 1
        theirs = [
            self.histories[key]
            for key, (other, computer) in self.tables.items()
            if computer.fingerprint == news.fingerprint and other is not table
        ]
        is_contained = any(set(marks_of(table.company)) <= set(history) for history in theirs)
        self.require(is_contained, f"a table yielded to {news.name}'s, which lacks its rounds")

    # What players see, and keep

    def round_told(self, player, server, evening, place):
        history = self.histories[server, evening]
        told = [mark for mark in history if mark[:2] <= place]
        self.require(told and told[-1][:2] == place, f"{player.name} is told of an unsaved round")
        player.knows = told
        player.was_told.update(told)

    def end_told(self, player, client, match):
        history = self.histories[client.welcome.server, match.id]
        player.knows = [mark for mark in history if mark[0] <= match.number]
        player.was_told.update(player.knows)
        marks = [mark for mark in player.knows if mark[0] == match.number and END not in mark]
        rounds, state = tuple(self.truth.rounds[mark[2]] for mark in marks), client.table.state
        welcome, computer = client.welcome, player.computer

        def has_had_time_to_keep_it():
            session = getattr(player, "session", None)
            is_still_there = session and session.link.is_up and client.welcome is welcome
            if is_still_there and not computer.is_killed:
                player.ends_seen[match.id, match.number].add(rounds)

        if any(state.evening.you in round.ranking for round in rounds):
            asyncio.get_running_loop().call_later(_CAUGHT_UP_WITHIN, has_had_time_to_keep_it)

    def arrived(self, player, server, evening):
        history = self.histories.get((server, evening), [])
        if player.finished_evening not in (None, evening):
            player.knows = []  # a match that has ended is whole, and the host has opened another
        if not set(player.knows) <= set(history):
            self.require(
                player.has_agreed, f"{player.name} was moved to a table without their rounds"
            )
            self.counts["went over by choice"] += 1
            player.knows = [mark for mark in player.knows if mark in history]
        if server != player.server:
            player.server, player.has_agreed = server, False

    def check_files(self, player, folder):
        """In a copy of the player's folder, as a kill would leave it."""
        saved = set()
        for held in HeldTicket.latest_free(folder, 1000):
            self.require(not held.has_bad_checkpoint, f"{player.name} has a bad checkpoint")
            saved.update(marks_of(held.checkpoint.company) if held.checkpoint else ())
            held.release()
        self.require(player.was_told <= saved, f"{player.name}'s checkpoints have lost rounds")
        for path in folder.glob("matches/*.txt"):
            self._check_kept_match(player, read_kept_match(path))

    def _check_kept_match(self, player, record):
        kept = set()
        for round in record.rounds:
            ranking = [round.lineup.names[seat] for seat in round.played().result.order]
            kept.add(round_digest(ranking, round))
        self.require(self.is_one_tables(kept), f"{player.name}'s file mixes two tables' rounds")
        self.counts["kept matches"] += 1

    async def check_history(self, owner):
        HistoryCheck(self, owner, await Archive(owner.folder).read()).run()
        self.counts["histories"] += 1

    def check_rivals_know(self, has_mdns):
        """Two tables that go on are both told. Without mDNS, one may lack the other's address."""
        tables = [table for table, _ in self.live_tables() if _has_people(table)]
        for one, other in combinations(tables, 2):
            if one.company.match.id == other.company.match.id:
                self.counts["tables left apart"] += 1
                told = [table.state.other_table for table in (one, other)]
                self.require(all(told) if has_mdns else any(told), "two tables go on, untold")


def _has_people(table):
    return any(player.link and not player.member.is_program for player in table.attendance.members)


def _next_move_ends_the_round(table):
    round = table.state.game.open_round
    if not round or round.position.returns:
        return False
    hand = round.hands[round.turn]
    return sum(map(bool, round.hands)) == 2 and len(round.legal(round.turn)[0]) == len(hand)
