"""The home screen puts first what the player came for."""

import asyncio
import re
import shutil

from president.client.link.discovery import probe
from president.client.ui.home_menu import HomeMenu
from president.client.ui.screen.home import HomeScene, without_flags
from president.evening.computer import Computer
from president.evening.home import home_menu
from president.evening.player import LocalPlayer
from president.protocol.address import Address, parse_address
from tests.support.in_process import MemoryTerminal
from tests.support.menus import choose, point_at
from tests.support.past import FRIENDS, keep, played
from tests.support.processes import Serve
from tests.support.scenes import rows_of
from tests.support.tables_in_terminals import click_until
from tests.support.terminal import CTRL_C, ENTER, LEFT


def test_a_new_player_is_offered_the_lesson_and_comes_back_from_each_game(run):
    home = run("--no-announce --name Ana")
    home.expect(r"▸ Learn to play *\n *Play alone +normal")
    home.send(ENTER)
    home.expect("Ctrl-C leaves")
    home.send(CTRL_C)
    home.expect("▸ Play alone")
    home.send(ENTER)
    home.expect(r"Ana · 1\d cards")
    home.send(CTRL_C)
    home.expect("Host a game")


def test_a_held_seat_comes_first(run, tmp_path):
    server = Serve(tmp_path / "server", "--start-at 1 --turn-time 0 --grace 600")
    try:
        ana = run(f"join 127.0.0.1:{server.port} --name Ana --no-announce")
        ana.expect("Your turn")
        hand = [label for label, *_ in ana.hand]
        ana.hang_up()
        home = run("--no-announce")
        home.expect("▸ Return to your seat")
        home.send(ENTER)
        home.expect("Your turn")
        assert [label for label, *_ in home.hand] == hand
    finally:
        server.kill()


async def test_an_open_table_comes_first_and_a_full_one_offers_to_watch(tmp_path, monkeypatch):
    server = Serve(tmp_path, "--seats 3")
    try:
        server.seat("Ana Ben Dan", table="attic")
        server.seat("Eve", table="cellar")
        found = asyncio.Event()

        async def watch_lan():
            yield [await probe([Address("127.0.0.1", server.port)])]
            found.set()

        monkeypatch.setattr("president.client.ui.home_menu.watch_lan", watch_lan)
        home = HomeScene(HomeMenu(MemoryTerminal(), lambda: asyncio.sleep(0), use_mdns=True))
        await found.wait()
    finally:
        server.kill()
    rows = rows_of(home.frame(80, 24, False))
    assert "cellar" in next(row for row in rows if "▸ Join" in row)
    watching = next(y for y, row in enumerate(rows) if "attic" in row)
    assert "Watch" in rows[watching] and "Play alone" in rows[watching + 1]
    choose(home, "Watch")
    assert (home.choice.command, home.choice.table) == ("watch", "attic")


def test_no_advice_about_flags():
    assert without_flags("It is full. Try --watch. Or wait.") == "It is full. Or wait."
    assert without_flags("Cannot write in /a--b/c.") == "Cannot write in /a--b/c."


def test_the_home_screen_remembers_explains_and_starts_a_game(run):
    home = run("--no-announce")
    home.expect("No table found on this network. A firewall")
    choose(home, "Join by address")
    home.send("127.0.0.1:1" + ENTER)
    home.expect("No game is running at 127.0.0.1:1(.|\n)*Enter confirm")
    choose(home, "Name")
    home.send("Zoé" + ENTER)
    choose(home, "Language")
    home.expect("Jouer en solo")
    home.send(CTRL_C)
    assert home.wait() == 0
    home = run("--no-announce")
    home.expect("Nom +Zoé")
    point_at(home, "Jouer en solo")
    home.expect("‹ normal ›")
    home.send(LEFT)
    home.expect("‹ (?!normal)")
    home.send(ENTER)
    home.expect(r"Zoé · 1\d cartes")


def test_a_host_is_offered_their_match_and_a_guest_sees_them_come_back(run, tmp_path):
    flags = "--start-at 2 --turn-time 0"
    ana = run(f"host --name Ana {flags}")
    port = ana.expect(r"127\.0\.0\.1:(\d+)")[1]
    ben = run(f"join 127.0.0.1:{port} --name Ben --no-announce", computer="b")
    ben.expect(r"Ben · 1\d cards")
    ana.hang_up()
    ben.hang_up()
    ana, ben = run("--no-announce"), run("--no-announce", computer="b")
    ana.expect("▸ Resume your match")
    ana.hang_up()
    ben.expect("Continue on my computer")
    assert "Resume your match" not in ben.text
    ana = run(f"host --port {port} {flags}")
    ana.expect("Yes, resume it")
    ana.send(ENTER)
    ben.expect("▸ Return to your seat")


def offered_to(name, folder):
    terminal = MemoryTerminal(folder)
    terminal.preferences.name = name
    return HomeScene(home_menu(LocalPlayer(terminal, Computer(use_mdns=False), folder)))


def ways_back(home):
    text = "\n".join(rows_of(home.frame(120, 40)))
    for task in home.tasks:
        task.cancel()
    return re.findall("Return to your seat|Resume your match|Continue on my|Join salon", text)


async def test_a_returning_host_has_one_entry_for_their_match(run, tmp_path):
    ana = run("host --name Ana --start-at 2 --turn-time 0")
    address = ana.expect(r"127\.0\.0\.1:\d+")[0]
    ben = run(f"join {address} --name Ben --no-announce", computer="b")
    ben.expect(r"Ben · 1\d cards")
    ana.hang_up()
    assert ways_back(offered_to("Ana", tmp_path / "a")) == ["Resume your match"]

    click_until(ben, "Continue on my computer", "Wait")
    announced = await probe([parse_address(ben.expect(r"127\.0\.0\.1:\d+")[0])])
    home = offered_to("Ana", tmp_path / "a")
    home._home._hosts = [announced]
    await asyncio.gather(*home.tasks)
    assert ways_back(home) == ["Return to your seat"]

    # One folder that holds the match both as its host's and as a guest's.
    journals = shutil.copytree(tmp_path / "a" / "journals", tmp_path / "journals")
    ana = run("join --no-announce")
    ana.expect(r"Ana · 1\d cards")
    ana.close()
    ben.close()
    assert ways_back(offered_to("Ana", tmp_path / "a")) == ["Continue on my"]
    shutil.copytree(journals, tmp_path / "a" / "journals", dirs_exist_ok=True)
    assert len(ways_back(offered_to("Ana", tmp_path / "a"))) == 1


def test_the_history_opens_from_the_home_screen_and_leads_back(run, tmp_path):
    keep(tmp_path / "a", played(FRIENDS, 2, 1), "2025-03-07 20:15")
    home = run("--no-announce")
    home.click_on("History")
    home.expect("7 Mar 2025, 20:15 +★")
    home.send(ENTER)
    home.expect(r"Was it the cards\?")
    home.send("qq")
    home.expect("Play alone")
