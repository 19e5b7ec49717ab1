"""What a player reads between the table and their hand, and which keys they are offered."""

from president.client.ui.company_news import may_resume
from president.client.ui.link_state import LinkState
from president.client.ui.narration import ask, tell_event, tell_winners
from president.client.ui.screen.selection import Selection
from president.client.ui.screen.widgets import KeyTip, Text
from president.client.ui.session import TableSession
from president.events import Exchanged, Played

NOTHING: Text = ("", "")


def prompt(session: TableSession) -> Text:
    """What the table is waiting for."""
    words, table = session.words, session.table
    if table.phase == "over":
        return tell_winners(table.sheet, words), "turn"
    if table.phase != "playing":
        return NOTHING
    if table.result:
        return words("screen.next_deal"), "quiet"
    if table.turn and session.client.answered:
        return words("prompt.sent"), "quiet"
    if session.will_pass:
        return words("prompt.passing"), "quiet"
    if table.turn:
        return ask(table.view(), words, session.face), "turn"
    if table.offer:
        return f" {ask(table.view(), words, session.face)} (Tab) ", "warning,chosen"
    if table.acting and table.acting.seat != table.seat:
        key = "prompt.their_gift" if table.acting.kind == "give" else "prompt.their_turn"
        return words(key, name=table.names[table.acting.seat]), "quiet"
    return NOTHING


def standing_note(session: TableSession, selection: Selection | None) -> Text:
    """Worked out for each frame, so it is there for just as long as it is true."""
    words, table = session.words, session.table
    if selection and (warning := session.warning(selection.cards)):
        return warning, "warning"
    if note := session.waiting_note:
        return note, "chat"
    if table.phase == "over" and not table.is_owner and table.evening.owner:
        return words("screen.wait_rematch", name=table.evening.owner), "quiet"
    if selection and selection.passing and not session.will_pass:
        return f" {words('key.pass')} ", "chosen"
    if claim := session.claim_note:
        return claim, "warning"
    # The exchange stays in view until our own first move.
    for event in reversed(table.history):
        if isinstance(event, Played) and event.seat == table.seat:
            break
        if isinstance(event, Exchanged):
            return tell_event(event, table.names, table.seat, words, session.face).text, "chat"
    return NOTHING


def link_note(session: TableSession) -> str:
    words = session.words
    text = words("screen.host_closed" if session.link is LinkState.CLOSED else "screen.offline")
    if session.destination:
        text = words("pause.moving", name=session.destination.name)
    if session.link.host_is_gone and session.can_continue:
        text += " " + words("handover.press_m")
    return text


def key_tips(session: TableSession, selection: Selection | None, is_ready: bool) -> list[KeyTip]:
    table = session.table
    always = [KeyTip("m", "menu"), *[KeyTip("c", "chat")] * session.has_audience]
    always += [KeyTip("quit", "quit"), KeyTip("?", "help")]
    looks = [KeyTip("u", "unseen"), KeyTip("s", "scores")]
    if table.phase == "paused" and may_resume(table):
        key = ("enter", "start_anyway") if table.is_gathering else ("=", "resume")
        return [KeyTip(*key, is_main=True), *looks[1:], *always]
    if session.can_sit:
        return [KeyTip("enter", "sit", is_main=True), *(looks if table.history else ()), *always]
    if table.phase == "playing" and table.seat is not None and table.evening.match:
        always.insert(-2, KeyTip("=", "pause"))
    if table.phase == "waiting":
        owners = [KeyTip("right", "change"), KeyTip("enter", "confirm")]
        return [KeyTip("down", "choose"), *(owners if table.is_owner else ()), *always]
    if table.phase == "over" and session.guide.is_lesson:
        return always
    if table.phase == "over":
        rematch = [KeyTip("n", "rematch", is_main=True)] * table.is_owner
        return [*rematch, KeyTip("r", "review", is_main=True), *looks[1:], *always]
    if table.result and table.seat is not None:
        return [KeyTip("enter", "ready", is_main=True)] * (not is_ready) + looks[1:] + always
    carre = [KeyTip("tab", "carre", is_main=True)] if session.carre else []
    if selection is None:
        return carre + looks + always
    if selection.giving:
        moves = [KeyTip("right", "move"), KeyTip(" ", "pick"), KeyTip("enter", "give", True)]
    else:
        moves = [*carre, KeyTip("right", "choose")]
        moves += [KeyTip("down", "vary")] * (len(selection.variants) > 1)
        moves += [KeyTip("enter", "play", is_main=True)] * (not selection.passing)
        moves += [KeyTip(" ", "pass", is_main=True)] * bool(table.top)
    return moves + [KeyTip("h", "hint")] * table.state.hints + always
