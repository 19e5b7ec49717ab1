"""The line-by-line client, for screen readers and pipes. It can do all that the screen can."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from president.client.ui.actions import NO, YES, send_command, switch
from president.client.ui.narration import ask, presence, seat_status
from president.client.ui.review import review
from president.client.ui.scores import roles_by_round, standings, unseen_counts
from president.client.ui.session import Sitting
from president.client.ui.terminal import read_line
from president.client.ui.typed_play import EntryError, read_play
from president.client.ui.words import LANGUAGES, Words, catalog
from president.events import Dealt, RoundOver, Tagged
from president.protocol import messages as m
from president.protocol.text import clean
from president.rules import HOUSE_RULES, RulesError, fold


def _command_names() -> dict[str, str]:
    """Every language's words for the commands work in every language."""
    return {
        fold(alias): key.removeprefix("command.")
        for language in LANGUAGES
        for key, aliases in catalog(language).items()
        if key.startswith("command.")
        for alias in aliases.split()
    }


class PlainClient:
    def __init__(
        self,
        sitting: Sitting,
        write: Callable[[str], None],
        read: Callable[[], Awaitable[str | None]] = read_line,
    ) -> None:
        self._sitting = sitting
        self._table = sitting.table
        self._words = sitting.words
        self._write = write
        self._read = read
        self._commands = _command_names()
        self._interactive = bool(sys.stdin) and sys.stdin.isatty()
        self._described: object = None
        self._claim_told: str | None = None
        self._done = self._asked_to_quit = False
        sitting.on_line = lambda line: write(line.text)
        sitting.on_message = self._on_message

    async def run(self) -> None:
        table = self._table
        self._write(self._words("plain.welcome", name=table.name, table=table.state.table))
        if self._sitting.invitation:
            self._write(self._words("room.invite", address=self._sitting.invitation[0]))
        if table.phase == "waiting":
            self._describe_room()
        else:
            self._show_table()
        for line in self._sitting.log:
            if line.kind == "warning":
                self._write(line.text)
        self._tell_claim()
        with self._asking_on_ctrl_c():
            await self._take_orders()

    async def _take_orders(self) -> None:
        table = self._table
        while not self._done:
            typed = await self._read()
            if typed is None:
                # With nothing more to read, a watcher can still watch, and a host still host.
                stays = table.seat is None or self._sitting.invitation is not None
                if stays and not self._asked_to_quit:
                    await self._sitting.until(lambda: table.phase == "over")
                await self._last_move_confirmed()
                break
            self._sitting.stir()
            if self._asked_to_quit:
                self._asked_to_quit, self._done = False, fold(typed) in YES
            elif reply := await self._obey(clean(typed, 4096)):
                self._write(reply)

    async def _last_move_confirmed(self) -> None:
        sitting = self._sitting
        await sitting.until(lambda: not sitting.client.answered or sitting.link_down)

    # What the table says

    def _on_message(self, message: Tagged) -> None:
        table, words = self._table, self._words
        self._tell_claim()
        match message:
            case m.State() if table.phase == "waiting":
                self._describe_room()
            case Dealt(leader=leader) if table.seat not in (None, leader):
                self._show_hand()
            case m.Turn() if self._sitting.will_pass:
                pass
            case m.Turn() | m.Offer():
                self._prompt(ring=True)
            case RoundOver() if table.round != table.state.rounds:
                self._show_standings()
            case m.MatchOver() if table.sheet:
                self._show_standings()
                self._write(words("plain.over_owner" if table.is_owner else "plain.over"))

    def _tell_claim(self) -> None:
        note = self._sitting.claim_note("plain")
        if note and note != self._claim_told:
            self._write(note)
        self._claim_told = note

    def _describe_room(self) -> None:
        state, words = self._table.state, self._words
        names = ", ".join(filter(None, self._table.names))
        set_up = (names, len(state.players), state.rounds, state.bots, state.rules, state.hints)
        if (set_up, state.owner) == self._described:
            return
        self._described = set_up, state.owner
        rounds = state.rounds or words("room.no_limit")
        self._write(
            words(
                "plain.room",
                names=names,
                seats=len(state.players),
                rounds=rounds,
                bots=words.level(state.bots),
                rules=words.rules_name(state.rules),
            )
        )
        for line in words.house_rules(state.rules):
            self._write(f"  {line}")
        self._write_notes()
        if self._table.is_owner:
            self._write(words("plain.you_own"))
        elif state.owner is not None:
            self._write(words("room.wait_for", name=self._table.names[state.owner]))

    def _write_notes(self) -> None:
        if self._table.state.seeded:
            self._write(self._words("rules.seeded"))
        if not self._table.state.hints:
            self._write(self._words("hint.forbidden"))

    def _prompt(self, ring: bool = False) -> None:
        view, words = self._table.view(), self._words
        self._show_hand()
        if view.kind == "play" and view.top:
            self._write(words("plain.choices", plays=", ".join(map(words.cards, view.legal))))
        seconds = f" ({view.seconds:.0f} s)" if view.seconds is not None else ""
        bell = ring and self._interactive and self._sitting.settings.values.bell
        self._write(ask(view, words) + seconds + "\a" * (bell and self._sitting.has_company))

    def _show_hand(self) -> None:
        if self._table.hand:
            self._write(self._words("plain.hand", cards=self._words.cards(self._table.hand)))

    def _show_table(self) -> None:
        table, words = self._table, self._words
        if not table.history:
            self._described = None
            self._describe_room()
            return
        self._write(words("plain.round", n=table.round, rules=words.rules_name(table.rules)))
        self._write_notes()
        for seat, player in enumerate(table.state.players):
            facts = [words.role(table.roles[seat]), words.count("unit.cards", table.counts[seat])]
            facts += [seat_status(table, seat, words), presence(player, words)]
            self._write(f"  {seat + 1}. {player.name}, {', '.join(filter(None, facts))}")
        if table.state.watchers:
            self._write(words("room.watchers", names=", ".join(table.state.watchers)))
        if table.reversed:
            self._write(words("news.revolution"))
        if table.top:
            self._write(words("plain.pile", cards=words.cards(table.top)))
        if table.turn:
            self._prompt()
        elif table.acting and table.acting.seat != table.seat:
            self._show_hand()
            self._write(words("prompt.their_turn", name=table.names[table.acting.seat]))

    def _show_standings(self) -> None:
        words = self._words
        for row in standings(self._table):
            facts = filter(None, [words.role(row.role), words.count("unit.points", row.score)])
            self._write(f"  {row.place}. {row.name}, {', '.join(facts)}")

    def _show_scores(self) -> None:
        words, names = self._words, self._table.names
        for number, roles in roles_by_round(self._table):
            row = ", ".join(f"{name} {words.role(r)}" for name, r in zip(names, roles, strict=True))
            self._write(words("plain.sheet_row", n=number, roles=row))
        self._show_standings()

    # What the player says

    async def _obey(self, typed: str) -> str | None:
        sitting, table, words = self._sitting, self._table, self._words
        first, _, rest = typed.removeprefix("/").partition(" ")
        match self._commands.get(fold(first)) if typed else "table":
            case None:
                return await self._play(typed)
            case "give" if table.turn and table.turn.kind == "give":
                return await self._play(rest)
            case "help":
                return "\n".join([*words.rules_in_force(table.rules), "", words("plain.help")])
            case "table":
                self._show_table()
            case "hand":
                self._show_hand()
            case "scores":
                self._show_scores()
            case "unseen":
                counts = (f"{n} × {words.rank_name(r)}" for r, n in unseen_counts(table) if n)
                return words("plain.unseen", cards=", ".join(counts))
            case "rules":
                return self._list_rules()
            case "hint":
                await self._scripted_wait()
                return (await sitting.hint())[1]
            case "say":
                return sitting.chat(rest)
            case "keep":
                await sitting.finished_record()
                return sitting.keep()
            case "review":
                return await self._review()
            case "bell" | "auto_pass" | "hints" if rest and fold(rest) not in (*YES, *NO):
                return words("usage.switch")
            case "bell" | "auto_pass" as setting:
                value = switch(rest, not getattr(sitting.settings.values, setting))
                sitting.settings.change(**{setting: value})
                return words(f"plain.{setting}", value=words.yes_no(value))
            case "language" if rest and rest.lower()[:2] not in LANGUAGES:
                return words("usage.language")
            case "language":
                named = rest.lower()[:2]
                sitting.speak(named if named in LANGUAGES else words.other_language)
                return words("language")
            case "quit" | "leave" as how:
                await self._quit(for_good=how == "leave")
            case command:
                try:
                    return send_command(sitting, command, rest)
                except RulesError as error:
                    return words.rules_error(error)
        return None

    async def _scripted_wait(self) -> None:
        """A script's lines arrive early, so each move waits for its turn."""
        sitting, table = self._sitting, self._table
        if not self._interactive and table.seat is not None and not table.offer:
            await self._sitting.until(
                lambda: (sitting.must_act and not sitting.will_pass) or table.phase == "over"
            )

    async def _play(self, typed: str) -> str | None:
        await self._scripted_wait()
        try:
            return self._sitting.play(read_play(typed, self._table.hand, self._words))
        except EntryError as error:
            return str(error)

    def _list_rules(self) -> str:
        rules, lines = self._table.state.rules, []
        for rule in HOUSE_RULES.values():
            value, choices = rule.value_in(rules), ", ".join(map(rule.spell, rule.values))
            lines.append(
                f"{rule.name}={rule.spell(value)} ({choices}). {self._words.rule_help(rule, value)}"
            )
        return "\n".join(lines)

    async def _review(self) -> str:
        sitting = self._sitting
        await sitting.finished_record()
        if sitting.record is None or sitting.record.keeper is None:
            return self._words("keep.nothing")
        progress = quarters(self._write, self._words)
        lines = await review(sitting.record, sitting.record.keeper, self._words, progress)
        return "\n".join(lines)

    async def _quit(self, for_good: bool) -> None:
        await self._last_move_confirmed()
        self._sitting.leaving_for_good = for_good and not self._sitting.quitting_stops_others
        self._done = not self._ask_before_quitting()

    def _ask_before_quitting(self) -> bool:
        if self._asked_to_quit or not self._sitting.quitting_stops_others:
            return False
        self._asked_to_quit = True
        self._write(self._words("plain.really_quit"))
        return True

    @contextmanager
    def _asking_on_ctrl_c(self) -> Iterator[None]:
        loop, usual = asyncio.get_running_loop(), signal.getsignal(signal.SIGINT)

        def interrupted() -> None:
            if not self._ask_before_quitting() and callable(usual):
                usual(signal.SIGINT, None)

        if self._interactive:
            signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(interrupted))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)


def quarters(write: Callable[[str], None], words: Words) -> Callable[[int, int], None]:
    """Progress as a few whole lines: a screen reader would read out every redraw of a bar."""

    def progress(done: int, total: int) -> None:
        if done < total and done % max(1, total // 4) == 0:
            write(words("review.progress", done=done, total=total))

    return progress
