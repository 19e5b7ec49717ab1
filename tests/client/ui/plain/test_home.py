"""`president --plain` offers all that the home screen does, as a numbered list."""

import asyncio
import re
from types import SimpleNamespace

import pytest

from president.client.ui.home_menu import QUIT, HomeChoice, HomeMenu, WaitingSeat
from president.client.ui.plain.home import HomeLines
from president.client.ui.screen.home import HomeScene
from president.protocol import messages as m
from president.protocol.address import Address
from president.rules import Rules
from tests.support.in_process import MemoryTerminal
from tests.support.processes import Serve
from tests.support.terminal import ENTER

ADDRESS = Address("192.0.2.1", 7531)


def menu_of(terminal, seat=None, use_mdns=False, **options):
    return HomeMenu(terminal, lambda: asyncio.sleep(0, seat), use_mdns=use_mdns, **options)


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_the_list_has_the_screens_rows_in_their_order(language):
    terminal = MemoryTerminal(language=language, plain=True)
    menu = menu_of(terminal, WaitingSeat(ADDRESS, "", "salon", False), can_resume=True)
    choosing = asyncio.create_task(HomeLines(menu).choose())
    await terminal.expect(r"1 (to|à) 12")
    scene = HomeScene(menu)
    rows = ".*".join(rf"\d\. {re.escape(item.label)}" for item in scene._menu.items())
    assert re.search(rows, terminal.text, re.DOTALL) and "←" not in terminal.text
    terminal.type("1")
    assert await choosing == HomeChoice("join", ADDRESS)
    await asyncio.gather(*scene.tasks)


@pytest.mark.parametrize(("can_resume", "command"), [(True, "host_anew"), (False, "host")])
def test_hosting_begins_anew_when_resuming_has_an_entry(can_resume, command):
    entries = menu_of(MemoryTerminal(plain=True), can_resume=can_resume).entries()
    assert [e.does for e in entries if e.label == "Host a game"] == [HomeChoice(command)]


async def test_settings_are_changed_and_mistakes_are_explained():
    terminal = MemoryTerminal(plain=True)
    choosing = asyncio.create_task(HomeLines(menu_of(terminal)).choose())
    await terminal.expect("2. Level of the bots: normal")
    await terminal.answers("2", "^Level of the bots: (?!normal)")
    await terminal.answers("8", "Your name:")
    await terminal.answers("Zoé", "^Name: Zoé")
    for mistake in ("0", "11", "hello"):
        await terminal.answers(mistake, "^Type a number from 1 to 10")
    await terminal.answers("4", "Address:")
    await terminal.answers("a b", "not an address(.|\n)*Address:")
    await terminal.answers("", "^Type a number")
    await terminal.answers("9", "1. Jouer en solo(.|\n)*Nom : Zoé")
    terminal.type("quitter")
    assert await choosing == QUIT
    assert terminal.preferences.language == "fr" and terminal.preferences.level != "normal"


async def test_a_table_found_later_is_told_once_and_moves_no_number(monkeypatch):
    terminal = MemoryTerminal(plain=True)

    async def watch_lan():
        await terminal.expect("Looking for tables")
        for people in (("Ben",), ("Ben", "Dan")):
            table = m.TableInfo("salon", "waiting", people, len(people), 4, Rules())
            yield [SimpleNamespace(address=ADDRESS, info=m.Tables("", (2,), False, [table]))]

    monkeypatch.setattr("president.client.ui.home_menu.watch_lan", watch_lan)
    for typed, expected in (
        ("1", HomeChoice("solo")),
        ("11", HomeChoice("join", ADDRESS, "salon")),
    ):
        choosing = asyncio.create_task(HomeLines(menu_of(terminal, use_mdns=True)).choose())
        await terminal.expect("Found, as number 11: Join .*salon")
        assert terminal.text.count("Found") == 1
        terminal.type(typed)
        assert await choosing == expected


def test_in_a_real_terminal_a_password_is_asked_and_the_list_comes_back(run, tmp_path):
    server = Serve(tmp_path / "server", "--password sesame")
    try:
        ana = run("--plain --lang fr --no-announce --name Ana", size=(200, 80))
        ana.send(ana.expect(r"(\d)\. Rejoindre avec une adresse")[1] + ENTER)
        ana.expect("Adresse :")
        ana.send(f"127.0.0.1:{server.port}{ENTER}")
        ana.expect("(?i)mot de passe")
        ana.send("sesame" + ENTER)
        ana.expect("salon")
        ana.send("quitter" + ENTER)
        ana.expect("salon(.|\n)*Que voulez-vous faire(.|\n)*Tapez un nombre")
        ana.send("\x04")
        assert ana.wait() == 0 and b"sesame" not in ana.raw
    finally:
        server.kill()
