"""What the screen of a table remembers, and what each of its regions shows."""

from president.cards import Card
from president.client.ui.company_news import may_resume, pause_notes
from president.client.ui.narration import ask, tell_event, tell_winners
from president.client.ui.screen import board
from president.client.ui.screen.canvas import Area, Canvas, fit, width_of, wrap
from president.client.ui.screen.pages import draw_box, match_rows, round_rows
from president.client.ui.screen.room import WaitingRoom
from president.client.ui.screen.scene import Scene
from president.client.ui.screen.selection import Selection
from president.client.ui.screen.widgets import (
    KeyTip,
    Overlay,
    Text,
    between_bars,
    dialog,
    key_bar,
    title_bar,
)
from president.client.ui.session import TableSession
from president.events import Exchanged, Played
from president.moves import spell

_SMALLEST = (36, 10)


class TablePicture(Scene):
    """A table that can be drawn. `TableScene` adds the keys."""

    room: WaitingRoom

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self.session, self.table, self.words = session, session.table, session.words
        self.finished = session.finished
        self.overlay: Overlay | None = None
        self.selection: Selection | None = None
        self.typed = ""
        self.message: Text | None = None
        self.log_back = 0
        self.is_ready = False

    def draw(self, canvas: Canvas) -> None:
        _draw_table(canvas, self)

    def click_card(self, place: int) -> None:
        raise NotImplementedError

    def play_selection(self) -> None:
        raise NotImplementedError

    @property
    def can_sit(self) -> bool:
        return self.table.seat is None and self.table.why_waiting in (None, "sitting_out")

    @property
    def carre(self) -> list[Card] | None:
        """The cards with which this seat can close a carré now, in or out of turn."""
        table = self.table
        if not (table.turn or table.offer) or table.rules.square != "anytime":
            return None
        view = table.view()
        closing = view.position.closing(view.seat)
        return spell(closing[0], view.hand) if closing else None


def _draw_table(canvas: Canvas, scene: TablePicture) -> None:
    words, table = scene.words, scene.table
    if canvas.width < _SMALLEST[0] or canvas.height < _SMALLEST[1]:
        note = words("screen.too_small", width=board.FULL_WIDTH, height=board.FULL_HEIGHT)
        for y, row in enumerate(wrap(note, canvas.width)):
            canvas.put(0, y, row)
        return
    _draw_title(canvas, scene)
    if table.phase != "waiting":
        message_row = _draw_match(canvas, scene)
    else:
        message_row = scene.room.draw(canvas, scene.log_back)
    _draw_message(canvas, message_row, *_message(scene))
    if scene.session.link_down and not scene.overlay:
        text = words("screen.host_closed" if scene.session.host_closed else "screen.offline")
        if moved := scene.session.moved:
            text = words("pause.moving", name=moved.name)
        if scene.session.host_is_lost and scene.session.can_continue:
            text += " " + words("handover.press_m")
        rows = wrap(text, min(50, canvas.width - 4))
        above_hand = between_bars(canvas)._replace(height=canvas.height * 2 // 3)
        area = dialog(canvas, above_hand, "", max(map(width_of, rows)), len(rows))
        for y, row in enumerate(rows, area.y):
            canvas.centre(area, y, row, "warning")
    if scene.overlay:
        canvas.forget_buttons()
        scene.overlay.draw(canvas)
    if not scene.field:
        key_bar(canvas, scene.overlay.tips if scene.overlay else _tips(scene), words, scene.press)


def _draw_title(canvas: Canvas, scene: TablePicture) -> None:
    words, table, state = scene.words, scene.table, scene.table.state
    if table.phase == "waiting":
        stage = words("room.title")
    elif state.rounds:
        stage = words("screen.round_of", n=max(1, table.round), total=state.rounds)
    else:
        stage = words("screen.round", n=max(1, table.round))
    parts = [
        state.table,
        stage,
        words.rules_name(state.rules),
        words("screen.seeded") * state.seeded,
    ]
    if state.watchers:
        parts.append(words("screen.watchers", n=len(state.watchers)))
    corner = "".join(scene.session.host.addresses[:1]) if scene.session.host else ""
    if scene.session.must_act and scene.overlay:
        corner = f"▸ {words('screen.your_turn')}"
    elif not state.saving:
        corner = words("screen.unsaved")
    title_bar(canvas, parts, corner)


def _draw_match(canvas: Canvas, scene: TablePicture) -> Area:
    words, table, session = scene.words, scene.table, scene.session
    selection = scene.selection if session.must_act else None
    regions = board.lay_out(canvas, len(board.others_in_order(table)))
    if not regions.fit:
        prompt = board.draw_cramped(canvas, table, selection, session.log, scene.log_back, words)
        stage = Area(0, 1, canvas.width, prompt.y - 1)
    else:
        prompt, log, felt = regions.prompt, regions.log, regions.felt
        stage = Area(felt.x, 1, felt.width + 1, max(prompt.y - 1, len(table.counts) + 2))
        if table.phase == "playing" and not table.result:
            board.draw_seats(canvas, regions.seats, table, words)
            board.draw_felt(canvas, felt, regions.card, table, words)
            canvas.button(felt, scene.play_selection)
            if session.terminal.preferences.show_unseen:
                board.draw_unseen(canvas, log, table, words)
                used = 3 + (log.height > 9)
                log = log._replace(y=log.y + used, height=log.height - used)
        else:
            log = log._replace(y=2, height=prompt.y - 3)
        board.draw_log(canvas, log, session.log, scene.log_back, words)
        board.draw_hand(canvas, regions, table, selection, words, scene.click_card)
        board.draw_me(canvas, regions.me, table, words)
    if table.phase == "over":
        rows = match_rows(table.sheet, canvas.width - 6, table.name, words)
        if len(rows) + 2 > stage.height and regions.fit:
            prompt = prompt._replace(y=regions.me.y - 2)  # the hand no longer matters
            stage = stage._replace(height=prompt.y - 1)
            canvas.fill(regions.hand)
        width = max(stage.width, *(width_of(text) + 4 for text, _ in rows))
        draw_box(canvas, stage._replace(width=width), words("screen.match_over"), rows)
    elif table.phase == "paused":
        notes = pause_notes(table, words, "screen")
        rows = [
            (row, "strong" * (note == notes[0]))
            for note in notes
            for row in wrap(note, stage.width - 5)
        ]
        draw_box(canvas, stage, words("pause.title"), rows)
    elif table.result:
        rows = round_rows(table.sheet, stage.width - 4, table.name, words)
        draw_box(canvas, stage, words("screen.round_over", n=table.round), rows)
    right = prompt.right
    if table.seconds is not None and table.phase == "playing" and not session.link_down:
        right = board.draw_clock(canvas, prompt, table.seconds) - 1
    text, style = _prompt(scene)
    text = fit(text, right - prompt.x)
    x = min(prompt.x + (prompt.width - width_of(text)) // 2, right - width_of(text))
    canvas.put(x, prompt.y, text, style)
    return prompt._replace(y=prompt.y + 1, height=1)


def _draw_message(canvas: Canvas, row: Area, text: str, style: str) -> None:
    """A long message grows upwards, over the prompt, rather than be cut."""
    lines = wrap(text, row.width)[:3] if text else []
    for y, line in enumerate(lines, row.y - len(lines) + 1):
        canvas.fill(row._replace(y=y))
        canvas.centre(row, y, line, style)


def _prompt(scene: TablePicture) -> Text:
    words, table, session = scene.words, scene.table, scene.session
    if table.phase == "over":
        return tell_winners(table.sheet, words), "turn"
    if table.phase == "paused":
        return "", ""
    if table.result:
        return words("screen.next_deal"), "quiet"
    if table.turn and session.client.answered:
        return words("prompt.sent"), "quiet"
    if session.will_pass:
        return words("prompt.passing"), "quiet"
    if table.turn:
        return ask(table.view(), words), "turn"
    if table.offer:
        return f" {ask(table.view(), words)} (Tab) ", "warning,chosen"
    if table.acting and table.acting.seat != table.seat:
        key = "prompt.their_gift" if table.acting.kind == "give" else "prompt.their_turn"
        return words(key, name=table.names[table.acting.seat]), "quiet"
    return "", ""


def _message(scene: TablePicture) -> Text:
    words, table, selection = scene.words, scene.table, scene.selection
    if scene.typed:
        return f"> {scene.typed[-60:]}_", "strong"
    if scene.message and (scene.session.host_is_lost or not scene.session.link_down):
        return scene.message
    if note := scene.session.waiting_note:
        return note, "chat"
    if table.phase == "over" and not table.is_owner and table.evening.owner:
        return words("screen.wait_rematch", name=table.evening.owner), "quiet"
    if selection and selection.passing and not scene.session.will_pass:
        return f" {words('key.pass')} ", "chosen"
    if claim := scene.session.claim_note:
        return claim, "warning"
    # The exchange stays in view until our own first move.
    for event in reversed(table.history):
        if isinstance(event, Played) and event.seat == table.seat:
            break
        if isinstance(event, Exchanged):
            return tell_event(event, table.names, table.seat, words).text, "chat"
    return "", ""


def _tips(scene: TablePicture) -> list[KeyTip]:
    table, selection = scene.table, scene.selection
    always = [KeyTip("c", "chat"), KeyTip("m", "menu"), KeyTip("quit", "quit"), KeyTip("?", "help")]
    looks = [KeyTip("u", "unseen"), KeyTip("s", "scores")]
    if table.phase == "paused" and may_resume(table):
        gathering = table.is_gathering
        return [
            KeyTip("enter", "start_anyway") if gathering else KeyTip("=", "resume"),
            *looks[1:],
            *always,
        ]
    if scene.can_sit:
        return [KeyTip("enter", "sit"), *(looks if table.history else ()), *always]
    if table.phase == "playing" and table.seat is not None and table.evening.match:
        always.insert(1, KeyTip("=", "pause"))
    if table.phase == "waiting":
        owners = [KeyTip("right", "change"), KeyTip("enter", "confirm")]
        return [KeyTip("down", "choose"), *(owners if table.is_owner else ()), *always]
    if table.phase == "over":
        after = [KeyTip("r", "review"), KeyTip("s", "scores")]
        return [KeyTip("n", "rematch")] * table.is_owner + after + always[1:]
    if table.result and table.seat is not None:
        return [KeyTip("enter", "ready")] * (not scene.is_ready) + looks[1:] + always
    carre = [KeyTip("tab", "carre")] if scene.carre else []
    if selection is None or table.phase == "paused":
        return carre + looks + always
    if selection.giving:
        moves = [KeyTip("right", "move"), KeyTip(" ", "pick"), KeyTip("enter", "give")]
    else:
        moves = [*carre, KeyTip("right", "choose")]
        moves += [KeyTip("down", "vary")] * (len(selection.variants) > 1)
        moves += [KeyTip("enter", "play")] + [KeyTip(" ", "pass")] * bool(table.top)
    return moves + [KeyTip("h", "hint")] * table.state.hints + always
