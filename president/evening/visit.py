"""A player's time at a table, in whichever role, and what they are told when it ends."""

from contextlib import AsyncExitStack

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.link.reconnecting import Destination
from president.client.seats.following import Follower
from president.client.seats.known_table import address_of
from president.client.ui.faces.table import play_at_table
from president.client.ui.narration.play import Line
from president.client.ui.session.other_tables import last_result
from president.client.ui.session.table_session import TableSession
from president.evening.hosting import Hosting
from president.evening.player import LocalPlayer
from president.evening.roles import Directions, RoleContext, play_roles
from president.evening.what_is_saved import what_is_saved
from president.protocol.limits import DEFAULT_PORT


class TableVisit:
    """One player's client, from their first `hello`. `hosting` is their own server, if any."""

    def __init__(
        self, player: LocalPlayer, follower: Follower, hosting: Hosting | None = None
    ) -> None:
        self._player = player
        self._follower = follower
        self._hosting = hosting
        if hosting:
            follower.own_server = hosting.address, hosting.invitation.fingerprint

    async def greet(self, first: Destination, stack: AsyncExitStack) -> Client:
        """Say hello there, or raise `ConnectionEnded`. The client lasts as long as `stack`."""
        follower = self._follower
        self._directions = Directions(first)
        self._client = await Client.open(
            self._directions.locate,
            follower.known.ticket.name,
            can_host=True,
            types_moves=self._player.terminal.types_moves,
            listener=follower.hear,
        )
        return await stack.enter_async_context(self._client)

    async def play(self, notes: list[str] | None = None, resuming: tuple[str, ...] = ()) -> None:
        """Play until the player quits, or `ConnectionEnded`. `resuming` restarts our server."""
        player, held = self._player, self._follower.held
        assert held
        session = TableSession(self._client, player.terminal, self._hosting)
        session.log.extend(Line(note, "warning") for note in notes or ())
        context = RoleContext(
            player, session, self._follower, self._directions, hosting=self._hosting
        )
        try:
            async with context.servers:
                if self._hosting:
                    context.servers.push_async_callback(self._hosting.aclose)
                await play_at_table(session, play_roles(context))
        except ConnectionEnded:
            await held.saved()  # whatever a server has said, the files stay
            raise
        if session.keeps_seat or context.handed_over:
            await held.saved()
        else:
            await held.leave()
            await self._client.leave()
        if context.hosting is not self._hosting or not resuming:
            resuming = _resuming(context.hosting) if context.hosting else ()
        if words := self._parting_text(context, resuming):
            player.terminal.write(words)

    def _parting_text(self, context: RoleContext, resuming: tuple[str, ...]) -> str | None:
        player, session, known = self._player, context.session, self._follower.known
        words, held = player.words, self._follower.held
        assert held
        if heir := context.handed_over:
            command = player.command("join", address_of(heir, known.home).short)
            done = words("handover.done", name=heir.name, command=command)
            return "\n".join([*last_result(session.table, words), done])
        if context.hosting:
            return what_is_saved(player, session, context.hosting, resuming)
        if session.keeps_seat:
            where = address_of(known.moved, known.home) if known.moved else known.home
            key = "cli.seat_kept" if held.is_on_disk else "cli.seat_not_kept"
            return words(key, command=player.command("join", where.short))
        return words("cli.left") if session.leaving_for_good else None


def _resuming(hosting: Hosting) -> tuple[str, ...]:
    """The command that resumes a table that was taken over."""
    bound, command = hosting.bound_to, ["host"]
    if bound.host == "127.0.0.1":
        command += ["--bind", bound.host]
    if bound.port != DEFAULT_PORT:
        command += ["--port", str(bound.port)]
    if not hosting.invitation.answers_ssh:
        command.append("--no-ssh")
    return tuple(command)
