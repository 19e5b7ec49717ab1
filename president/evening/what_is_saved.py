"""Tells a host who has quit what their journal really holds of the match."""

from collections.abc import Sequence

from president.client.ui.session.table_session import TableSession
from president.evening.hosting import Hosting
from president.evening.player import LocalPlayer
from president.server.journal.files import unfinished_match


def what_is_saved(
    player: LocalPlayer, session: TableSession, hosting: Hosting, command: Sequence[str]
) -> str | None:
    """The words for a server that has closed, or None if there is no match to resume."""
    words, match, config = player.words, session.table.evening.match, hosting.config
    if not (session.keeps_seat and match):
        return None
    if hosting.was_saving:
        return words("cli.saved", command=player.command(*command))
    saved = unfinished_match(config.data_dir, config.journal_kind)
    company = saved.setup.company if saved else None
    if not (company and company.match and company.match.key == match.key):
        return words("cli.not_saved")
    return words("cli.partly_saved", n=company.sheet.round + 1, command=player.command(*command))
