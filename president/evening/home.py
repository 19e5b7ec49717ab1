"""What the home screen offers of the matches that this computer has a part in."""

from contextlib import closing

from president.client.ui.home_menu import HomeMenu, WaitingSeat
from president.client.ui.session.other_tables import describe_unfinished
from president.evening.joining import to_continue, where_a_seat_waits
from president.evening.player import LocalPlayer
from president.protocol.round_marks import contains
from president.server.journal.files import unfinished_match


def home_menu(player: LocalPlayer) -> HomeMenu:
    """The menu, with one entry for each match that this player could go back to."""
    terminal, saved = player.terminal, unfinished_match(player.data_dir, "lan")
    hosted = saved and saved.setup.company.match
    with closing(player.seats(terminal.name)) as seats:
        held = to_continue(player, seats)
    checkpoint = held and held.checkpoint
    in_journal = saved and saved.setup.company.history
    as_guest = checkpoint and checkpoint.company.history
    # A host who then played on at another's table has the match twice: offer the fuller one.
    if in_journal and as_guest and in_journal.match.id == as_guest.match.id:
        if contains(in_journal, as_guest):
            checkpoint = None
        else:
            saved = None

    async def find_seat() -> WaitingSeat | None:
        if (seat := await where_a_seat_waits(player)) is None:
            return None
        answer, table = seat.answer, seat.answer.table
        is_the_hosted_match = bool(hosted and table and hosted.id == table.match.id)
        name = table.table if table else None
        return WaitingSeat(answer.address, answer.info.server, name, is_the_hosted_match)

    return HomeMenu(
        terminal,
        find_seat,
        use_mdns=player.computer.use_mdns,
        unfinished=describe_unfinished(checkpoint.company, player.words) if checkpoint else "",
        can_resume=saved is not None,
    )
