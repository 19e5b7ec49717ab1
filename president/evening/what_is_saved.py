"""Tells a host who has quit what their journal really holds of the match."""

from collections.abc import Sequence

from president.client.ui.session.table_session import TableSession
from president.evening.hosting import Hosting
from president.evening.player import LocalPlayer


def what_is_saved(
    player: LocalPlayer, session: TableSession, hosting: Hosting, command: Sequence[str]
) -> str | None:
    """The words for a server that has closed, or None if there is no match to resume."""
    words, match = player.words, session.table.evening.match
    if not (session.keeps_seat and match):
        return None
    if hosting.was_saving:
        return words("cli.saved", command=player.command(*command))
    if round := hosting.stored_rounds.get(match.key):
        return words("cli.partly_saved", n=round, command=player.command(*command))
    return words("cli.not_saved")
