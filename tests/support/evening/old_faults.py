"""Five ways to lose rounds and four to get a result wrong, each as a patch to the product."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from president.client.seats import known_table
from president.client.seats.known_table import KnownTable
from president.client.seats.tickets import HeldTicket
from president.client.ui.session import match_keeper as keeping
from president.evening import rivals
from president.history import matches
from president.protocol import round_marks
from president.protocol.round_marks import Difference
from president.scores.past_match import PastMatch
from president.server.table.stage import TablePause
from president.storage.kept_format import date_of


@contextmanager
def _all_of(*patches):
    with ExitStack() as stack:
        for each in patches:
            stack.enter_context(each)
        yield


def checkpoints_deleted_on_a_servers_word():
    """A guest goes to their host's computer whatever it has lost, and drops their checkpoint."""
    verdict, save = KnownTable.verdict, HeldTicket.save

    def trusting(self, answer):
        is_home = answer.address == self.home and self.has_our_hosts_key(answer)
        return "follow" if is_home and not answer.table else verdict(self, answer)

    def deleting(self, ticket, checkpoint):
        if checkpoint is None:
            self.checkpoint_path.unlink(missing_ok=True)
        save(self, ticket, checkpoint)

    return _all_of(
        patch.object(KnownTable, "verdict", trusting), patch.object(HeldTicket, "save", deleting)
    )


def more_people_win():
    return patch.object(rivals, "yields_to", lambda ours, theirs: theirs.people > ours.people)


def rounds_compared_by_number():
    def by_number(ours, theirs):
        ahead = len(ours.rounds) - len(theirs.rounds)
        return Difference(max(0, ahead), max(0, -ahead))

    return patch.object(known_table, "difference", by_number)


def play_goes_on_during_a_handover():
    update = TablePause.update

    def unaware(self, now, is_moving):
        return update(self, now, is_moving=False)

    return patch.object(TablePause, "update", unaware)


def kept_rounds_joined_by_number():
    def by_number(rounds, marks):
        return [each for each in rounds if each.lineup.round in {mark.round for mark in marks}]

    return patch.object(keeping, "_shared", by_number)


def an_end_is_not_final():
    return patch.object(round_marks, "_has_own_result", lambda one, other: False)


def the_longest_half_counts():
    return patch.object(matches, "_claim", lambda half: half.length)


def any_copy_names_a_winner():
    return patch.object(PastMatch, "has_result", True)


def a_match_is_known_by_its_local_date():
    """A file is of the match whose start, by the clock of today, is in its name."""
    key, files_of_match = matches._key, keeping.files_of_match

    def named_date(started):
        return date_of(started).replace(" ", "-").replace(":", "")

    def with_date(copy):
        return key(copy), named_date(copy.started) if copy.is_in_journal else copy.name[:15]

    def files_of_that_date(*arguments):
        for path, kept in files_of_match(*arguments):
            if path.name.startswith(named_date(kept.identity.started)):
                yield path, kept

    return _all_of(
        patch.object(matches, "_key", with_date),
        patch.object(keeping, "files_of_match", files_of_that_date),
    )


OLD_FAULTS = {
    fault.__name__: fault
    for fault in (
        checkpoints_deleted_on_a_servers_word,
        more_people_win,
        rounds_compared_by_number,
        play_goes_on_during_a_handover,
        kept_rounds_joined_by_number,
        an_end_is_not_final,
        the_longest_half_counts,
        any_copy_names_a_winner,
        a_match_is_known_by_its_local_date,
    )
}
