"""Every command of `--plain`, typed in both languages at a real table."""

import re

import pytest

from president.client.ui.session.actions import ACTIONS
from president.client.ui.words import Words
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, PretendServer, hosted
from tests.support.texts import catalog


class Typist:
    def __init__(self, language):
        self.words, self.typed = Words(language), set()

    async def __call__(self, terminal, command, argument="", *, then, **blanks):
        """Type the command, and wait for the text whose key is `then`."""
        self.typed.add(command)
        terminal.type(f"{self.words(f'command.{command}').split()[0]} {argument}")
        await self.sees(terminal, then, **blanks)

    async def sees(self, terminal, key, **blanks):
        text = re.escape(catalog(self.words.language)[key].replace("\u00a0", " "))
        pattern = re.sub(r"\\{(\w+)\\}", lambda m: str(blanks.get(m[1], ".*")), text)
        await terminal.expect(pattern)

    async def agrees(self, terminal, then, **blanks):
        terminal.type(self.words("menu.yes"))
        await self.sees(terminal, then, **blanks)


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_every_command(tmp_path, language):
    do = Typist(language)
    no = do.words("rule_value.off")
    async with hosted(tmp_path) as home:

        def plain(name, *access, **options):
            terminal = MemoryTerminal(tmp_path / name, language, plain=True)
            return home.seat(terminal, name, *access, **options)

        ana = await plain("Ana", HOST)
        ana.session.host = PretendServer()
        await do(ana, "help", then="rules.goal")
        await do(ana, "rules", then="rule_help.pass-locks")
        await do(ana, "seats", "many", then="usage.seats")
        await do(ana, "seats", "3", then="plain.room", seats=3)
        await do(ana, "rounds", "9", then="plain.room", rounds=9)
        await do(ana, "last_time", then="room.no_last_time")
        await do(ana, "target", "far", then="usage.target")
        await do(ana, "target", "50", then="news.setting", value="50 points")
        await do(ana, "last_place", "duck", then="usage.last_place")
        await do(ana, "last_place", "Trou du cul", then="news.setting", value="Trou du cul")
        await do(ana, "bots", "normal", then="plain.room", bots="normal")
        await do(ana, "preset", "lycee", then="rule_help.revolution")
        await do(ana, "preset", "classic", then="plain.room")
        await do(ana, "rule", "pass-locks", then="rule_help.pass-locks")
        await do(ana, "hints", "maybe", then="usage.switch")
        await do(ana, "hints", no, then="hint.forbidden")
        await do(ana, "hints", then="news.setting", name=do.words("room.hints"))
        await do(ana, "bell", no, then="plain.bell", value=no)
        await do(ana, "auto_pass", then="plain.auto_pass", value=no)
        await do(ana, "role_names", "pigeon", then="plain.role_names")
        await do(ana, "language", language, then="language.name")
        await do(ana, "keep", then="keep.nothing")
        await do(ana, "continue", then="refused.host_is_here")
        await do(ana, "hand_over", "ben", then="refused.no_match")
        await do(ana, "password", then="usage.password")
        await do(ana, "password", no, then="password.lifted")
        await do(ana, "pace", "fast", then="usage.pace")
        await do(ana, "pace", "0,001", then="news.setting", value="0.001 second.")
        await do(ana, "turn_time", "0", then="news.setting", value=do.words("room.no_limit"))
        await do(ana, "door", do.words("door.closed"), then="door.closed")

        ben = await plain("Ben", watch=True)
        await do(ben, "start", then="refused.not_owner")
        await do(ben, "say", "{0} hi", then="news.chat", name="Ben", text=r"\{0\} hi")
        await do(ben, "react", "9", then="chat.react")
        await do(ben, "react", "4", then="news.chat", name="Ben", text="GG")
        await do(ben, "sit", then="presence.joined", name="Ben")
        await do(ana, "start", then="plain.hand")
        await ben.session.client.close()
        await do.sees(ana, "presence.away")
        cleo = await plain("Cléo", watch=True)
        await do.sees(ana, "presence.watching")
        await do(ana, "give", "2 cleo", then="presence.joined", name="Cléo")
        await do(ana, "hand_over_later", "cleo", then="refused.cannot_host")
        await do(cleo, "pause", then="pause.asked", name="Cléo")
        await do(ana, "resume", then="pause.over")
        await do(cleo, "sit_out", then="waiting_you.sitting_out")
        await do(cleo, "sit", then="presence.plays_on")
        dan = await plain("Dan")
        await do.sees(ana, "waiting.door", name="Dan")
        await do(ana, "admit", "dan", then="waiting.next_deal", name="Dan")
        dan.type(do.words("command.leave"))
        await dan.playing
        await dan.session.client.leave()
        await do(ana, "remove", "cleo", then="confirm.remove")
        ana.type(no)
        await do(cleo, "hand", then="plain.hand")
        await do(ana, "remove", "cleo", then="confirm.remove")
        await do.agrees(ana, "presence.left", name="Cléo")

        await ana.session.until(lambda: ana.session.playing.must_act)
        await do(ana, "hint", then="hint.move")
        await do(ana, "unseen", then="plain.unseen")
        await do(ana, "table", then="plain.round", n=1)
        await do(ana, "leave", then="confirm_alone.quit")
        ana.type(no)
        while not ana.session.table.rankings:
            await ana.session.until(
                lambda: ana.session.playing.must_act or ana.session.table.rankings
            )
            if ana.session.playing.must_act:
                ana.session.playing.play(ana.session.table.turn.legal[0])
        ana.type("ready")
        do.typed.add("ready")
        await do(ana, "scores", then="plain.sheet_row", n=1)
        await ana.session.until(lambda: ana.session.table.round == 2)
        await do(ana, "last", then="news.last_round", n=2)
        await do(ana, "stop", then="confirm_alone.stop")
        await do.agrees(ana, "plain.over_owner")
        await do(ana, "keep", then="keep.done")
        await do(ana, "review", then="review.title.many")
        await do(ana, "try", then="second_try.usage")
        await do(ana, "try", "1 2", then="second_try.title")
        ana.type(do.words("command.quit").split()[0])
        await do(ana, "replay", "1 2", then="replay.keys")
        await ana.answers("q", do.words("plain.round", n=2, rules=".*").split()[0])
        do.typed.add("quit")
        ana.type(do.words("command.quit").split()[0])
        await ana.playing
    commands = {key.split(".")[1] for key in catalog("en") if key.startswith("command.")}
    # The screen has rows for what is here an argument, or needs no command.
    rows = {"menu", "settings", "invite", "show_unseen", "set_up", "address", "keep_hosting"}
    assert do.typed == commands >= ACTIONS.keys() - rows


async def test_a_script_is_asked_nothing_and_its_changes_build_on_each_other(tmp_path):
    async with hosted(tmp_path) as home:
        terminal = MemoryTerminal(plain=True)
        terminal.interactive = False
        script = await home.seat(terminal, "Ana", HOST)
        for line in ("rule pass-locks", "rule revolution", "start", "stop"):
            script.type(line)
        await script.expect("Match over before")
        assert script.session.table.rules.pass_locks and script.session.table.rules.revolution
