"""What a player reads around the cards: the title, the prompt, notes and notices.

Each is worked out for each frame, so it is there for just as long as it is true.
"""

from typing import NamedTuple

from president.client.ui.narration.company import pause_notes
from president.client.ui.narration.play import ask, tell_event
from president.client.ui.screen.kit.canvas import Text
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.table_session import TableSession
from president.events import Exchanged, Played

NOTHING: Text = ("", "")


class FeltNotice(NamedTuple):
    """A box on the felt."""

    title: str
    texts: list[Text]


def title(session: TableSession) -> list[str]:
    """The parts of the title bar after the table's name, the most needed first."""
    words, table, state = session.words, session.table, session.table.state
    parts = []
    # A round that was stopped does not count.
    round = max(1, table.sheet.round if table.phase == "over" else table.round)
    if table.seat is None:
        parts.append(words("screen.watching"))
    if table.phase == "waiting":
        parts.append(words("room.title"))
    elif state.rounds:
        parts.append(words("screen.round_of", n=round, total=state.rounds))
    else:
        parts.append(words("screen.round", n=round))
    if target := table.evening.target:
        parts.append(words("screen.target", n=target))
    parts.append(words.rules_name(state.rules))
    if state.seeded:
        parts.append(words("screen.seeded"))
    if state.watchers:
        parts.append(words("screen.watchers", n=len(state.watchers)))
    return parts


def corner(session: TableSession, *, table_is_covered: bool) -> str:
    if session.playing.must_act and table_is_covered:
        return f"▸ {session.words('screen.your_turn')}"
    if not session.table.state.saving:
        return session.words("screen.unsaved")
    if session.host:
        return "".join(address.short for address in session.host.invitation.addresses[:1])
    return session.terminal.reminder


def room_heading(session: TableSession) -> list[Text]:
    words, table, host = session.words, session.table, session.host
    if table.phase != "waiting":
        return []
    if host and host.invitation.addresses:
        lines = [(line, "turn") for line in host.invitation.lines(words)]
        return [*lines, (words("invite.press_i"), "quiet")]
    if host:
        return [(line, "warning") for line in host.invitation.lines(words)]
    if table.evening.owner and not table.is_owner:
        return [(words("room.wait_for", name=table.evening.owner), "turn")]
    return []


def guidance(session: TableSession) -> list[Text]:
    """What a new host has to pass on; or the guide's tips, and the lesson's instruction."""
    host = session.host
    if host and (note := host.invitation.to_pass_on(session.words, session.table.missing)):
        return [(note, "warning")]
    if session.table.phase == "paused":
        return []
    texts = [(note, "tip") for note in session.guide.notes]
    if session.playing.must_act and session.guide.instruction:
        texts.append((session.guide.instruction, "turn"))
    return texts


def prompt(session: TableSession) -> Text:
    """What the table is waiting for."""
    words, table = session.words, session.table
    if table.phase != "playing" or (session.playing.must_act and session.guide.instruction):
        return NOTHING
    if table.result:
        return words("screen.next_deal"), "quiet"
    if table.turn and session.client.answered:
        return words("prompt.sent"), "quiet"
    if session.playing.will_pass:
        return words("prompt.passing"), "quiet"
    if table.turn:
        return ask(table.view(), words), "turn"
    if table.offer:
        return f" {ask(table.view(), words)} (Tab) ", "warning,chosen"
    if table.acting and table.acting.seat != table.seat:
        key = "prompt.their_gift" if table.acting.kind == "give" else "prompt.their_turn"
        return words(key, name=table.names[table.acting.seat]), "quiet"
    return NOTHING


def status(session: TableSession, selection: Selection | None) -> Text:
    """The note under the prompt, when no answer to a key takes its place."""
    words, table = session.words, session.table
    if not session.link.is_up:
        return NOTHING if _link_has_a_box(session) else (_link_note(session), "warning")
    if session.playing.is_stood_in_for:
        return words("notice.idle"), "warning"
    if selection and (warning := session.playing.warning(selection.cards)):
        return warning, "warning"
    if note := session.narrator.waiting_note:
        return note, "chat"
    if table.phase == "over" and not table.is_owner and table.evening.owner:
        return words("screen.wait_rematch", name=table.evening.owner), "quiet"
    if selection and selection.passing and not session.playing.will_pass:
        return f" {words('key.pass')} ", "chosen"
    if claim := session.narrator.claim_note:
        return claim, "warning"
    # The exchange stays in view until our own first move.
    for event in reversed(table.history):
        if isinstance(event, Played) and event.seat == table.seat:
            break
        if isinstance(event, Exchanged):
            return tell_event(event, table.names, table.seat, table.rules, words).text, "chat"
    return NOTHING


def notice(session: TableSession) -> FeltNotice | None:
    """Why nothing is being played, for a box on the felt."""
    if _link_has_a_box(session):
        return FeltNotice("", [(_link_note(session), "warning")])
    if session.table.phase == "paused":
        why, *more = pause_notes(session.table, session.words)
        return FeltNotice(session.words("pause.title"), [(why, "strong"), *((t, "") for t in more)])
    return None


def _link_has_a_box(session: TableSession) -> bool:
    return not session.link.is_up and session.table.in_match and not session.table.result


def _link_note(session: TableSession) -> str:
    words = session.words
    if session.link is LinkState.CLOSED:
        text = words("screen.host_closed")
    elif session.link is LinkState.MOVED:
        text = words("pause.moving")
    else:
        text = words("screen.offline")
    if session.link.host_is_gone and session.host_change.can_continue:
        text += " " + words("handover.press_m")
    return text
