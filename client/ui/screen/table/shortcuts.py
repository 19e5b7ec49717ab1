"""The keys that stand for actions at a table, and those that the key bar shows."""

from typing import Literal, NamedTuple

from president.client.model import TableModel
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.parts.panes import REACTION_KEYS
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.session.actions import ACTIONS
from president.client.ui.session.table_session import TableSession
from president.client.ui.words import Words

KeyContext = Literal["waiting", "round", "between_rounds", "gathering", "over"]

_IN_A_MATCH: tuple[KeyContext, ...] = ("round", "between_rounds", "gathering")
_ALWAYS: tuple[KeyContext, ...] = ("waiting", *_IN_A_MATCH, "over")
ACCEPT_KEY = "accept"
REACT_KEY = "!"


class Shortcut(NamedTuple):
    """A key, its action, and its label in the key bar, under `key.` in the texts, if any."""

    key: str
    action: str
    label: str
    contexts: tuple[KeyContext, ...] = _ALWAYS
    is_main: bool = False
    always_answers: bool = False  # it works, or says why not, when its action is not on offer


# The most useful come first. The first to have a key gets it.
# During a round, no rank in either language may begin with one of these letters.
_SHORTCUTS = (
    Shortcut("enter", "resume", "start_anyway", ("gathering",), is_main=True),
    Shortcut("=", "resume", "resume", _IN_A_MATCH, is_main=True),
    Shortcut("enter", "sit", "sit", is_main=True),
    Shortcut("enter", "ready", "ready", ("between_rounds",), is_main=True),
    Shortcut("f", "stop", "finish", ("between_rounds",), is_main=True),
    Shortcut("n", "start", "rematch", ("over",), is_main=True),
    Shortcut("r", "review", "review", ("over",), is_main=True, always_answers=True),
    Shortcut("h", "hint", "hint", ("round",), always_answers=True),
    Shortcut("m", "menu", "menu"),
    Shortcut("c", "say", "chat", always_answers=True),
    Shortcut(REACT_KEY, "react", "react"),
    Shortcut("s", "scores", "scores", always_answers=True),
    Shortcut("u", "show_unseen", "unseen", ("round",)),
    Shortcut("=", "pause", "pause", _IN_A_MATCH),
    Shortcut("u", "show_unseen", "", ("waiting", *_IN_A_MATCH)),
    Shortcut("v", "replay", "", ("over",)),
    Shortcut("k", "keep", "", ("over",), always_answers=True),
    Shortcut("i", "invite", ""),
    Shortcut("quit", "quit", "quit"),
    Shortcut("?", "help", "help"),
)


def _context(table: TableModel) -> KeyContext:
    if not table.in_match:
        return "waiting" if table.phase == "waiting" else "over"
    if table.is_gathering:
        return "gathering"
    return "between_rounds" if table.result else "round"


def action_for(key: str, session: TableSession) -> str | None:
    context = _context(session.table)
    for shortcut in _SHORTCUTS:
        is_in_force = shortcut.key == key and context in shortcut.contexts
        if is_in_force and (shortcut.always_answers or ACTIONS[shortcut.action].available(session)):
            return shortcut.action
    return None


def key_tips(session: TableSession, selection: Selection | None, is_ready: bool) -> list[KeyTip]:
    """The keys of the moment, then the shortcuts whose actions are on offer."""
    context, offered = _context(session.table), {}
    for key, action, label, contexts, is_main, _ in _SHORTCUTS:
        is_new = label and action not in offered and not (action == "ready" and is_ready)
        if is_new and context in contexts and ACTIONS[action].available(session):
            offered[action] = KeyTip(key, label, is_main)
    tips = [*_tips_of_the_moment(session, selection), *offered.values()]
    if offer := session.questions.standing_offer:
        tips.insert(0, KeyTip(ACCEPT_KEY, "accept", text=offer.yes_label))
    return tips


def reaction_tips(words: Words) -> list[KeyTip]:
    """Once the reactions are open, their digits stand for their keys."""
    numbered = enumerate(zip(REACTION_KEYS, words.reactions, strict=True), 1)
    return [KeyTip(key, "react", text=text, sign=str(digit)) for digit, (key, text) in numbered]


def _tips_of_the_moment(session: TableSession, selection: Selection | None) -> list[KeyTip]:
    table, tips = session.table, []
    if table.phase == "waiting":
        tips.append(KeyTip("down", "choose"))
        if ACTIONS["start"].available(session):
            tips += [KeyTip("right", "change"), KeyTip("enter", "confirm")]
    if table.phase == "over" and table.sheet.round and not session.guide.is_lesson:
        tips.append(KeyTip("right", "pages", is_main=True))
    if table.phase == "playing" and session.playing.carre:
        tips.append(KeyTip("tab", "carre", is_main=True))
    if selection and selection.giving:
        tips += [KeyTip("right", "move"), KeyTip(" ", "pick"), KeyTip("enter", "give", True)]
    elif selection:
        tips.append(KeyTip("right", "choose"))
        if len(selection.variants) > 1:
            tips.append(KeyTip("down", "vary"))
        if not selection.passing:
            tips.append(KeyTip("enter", "play", is_main=True))
        if table.top:
            tips.append(KeyTip(" ", "pass", is_main=True))
    return tips
