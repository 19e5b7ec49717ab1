"""Five ways to lose rounds, each as a patch that puts it into the product."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from president.client.seats import known_table
from president.client.seats.known_table import KnownTable
from president.client.seats.tickets import HeldTicket
from president.client.ui.session import match_keeper as keeping
from president.evening import rivals
from president.protocol.round_marks import Difference
from president.server.table.stage import TablePause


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


OLD_FAULTS = {
    "1": checkpoints_deleted_on_a_servers_word,
    "2": more_people_win,
    "3": rounds_compared_by_number,
    "4": play_goes_on_during_a_handover,
    "5": kept_rounds_joined_by_number,
}
