"""Each stated limit, met by an SSH client that the test controls."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import asyncssh
import pytest

from president.client.ui.words import Words
from president.ssh import limits
from president.ssh.terminal import SshTerminal
from president.system.idle_worker import idle_worker
from tests.support.in_process import MemoryTerminal
from tests.support.ssh_in_process import ssh_host


async def test_connections_and_sessions(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_OF_AN_ADDRESS", 2)
    async with ssh_host(tmp_path) as (_, call), call() as first, call():
        with pytest.raises((asyncssh.Error, OSError)):
            await call()
        await first.create_process()
        with pytest.raises(asyncssh.ChannelOpenError):
            await first.create_process()


async def test_a_host_with_no_library_for_umac_answers(tmp_path, monkeypatch):
    without = [name for name in asyncssh.mac.get_mac_algs() if not name.startswith(b"umac")]
    for function in ("get_mac_algs", "get_default_mac_algs"):
        monkeypatch.setattr(asyncssh.connection, function, lambda: without)
    async with ssh_host(tmp_path) as (_, call), call() as connection:
        guest = await connection.create_process()
        assert (await guest.stdout.readline()).startswith("You are Eve")


async def test_time_to_log_in(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LOG_IN_WITHIN", 1)
    async with ssh_host(tmp_path) as (_, call), call() as idle:
        await idle.wait_closed()
        assert idle.is_closed()


async def test_window_and_paste(tmp_path, monkeypatch):
    pasted = []
    monkeypatch.setattr("president.ssh.terminal._Keys.feed", lambda _, text: pasted.append(text))
    async with ssh_host(tmp_path) as (_, call), call() as connection:
        guest = await connection.create_process(term_type="xterm", term_size=(60_000, 60_000))
        shown = await guest.stdout.readuntil("help")
        assert len(shown) < 10 * limits.WIDEST * limits.TALLEST
        guest.stdin.write("\x1b[200~" + "a" * 20_000 + "\x1b[201~")
        guest.stdin.write_eof()
        await guest.wait()
    assert [len(text) for text in pasted] == [limits.PASTE_CHARS + len("\x1b[201~")]


async def test_a_guest_who_floods_and_stops_reading_is_dropped_and_the_others_play_on(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "UNSENT_BYTES", 20_000)
    async with ssh_host(tmp_path) as (home, call), call() as connection:
        ana = await home.seat(MemoryTerminal(plain=True), "Ana")
        eve = await connection.create_process(window=4096)
        await ana.expect("Eve sits down")
        await ana.answers("start", "Your turn")
        eve.channel.pause_reading()
        eve.stdin.write("help\n" * 200_000)
        await ana.expect("Eve lost the connection")
        await ana.answers("4", "You play a 4")


async def test_thinking(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "THINKING_SECONDS", 0)
    monkeypatch.setattr(limits, "THINKING_SECONDS_A_MINUTE", 1e-6)
    async with ssh_host(tmp_path, start_at=1) as (_, call), call() as connection:
        guest = await connection.create_process(input="hint\nhint\n")
        said = await guest.stdout.read()
    assert said.count("Hint: ") == said.count("thought enough") == 1


async def test_work_ahead_waits_for_a_guests_share_and_leaves_enough_for_a_hint(monkeypatch):
    async def run(job):
        return job(), limits.THINKING_SECONDS * 0.6

    monkeypatch.setattr(idle_worker, "run", run)
    monkeypatch.setattr("president.ssh.terminal.LineEditor", Mock())
    channel = Mock(term="xterm", can_draw=True)
    with ThreadPoolExecutor(1) as thinker:
        terminal = SshTerminal(channel, Words("en"), thinker, plain=False, ascii=False)
        assert await terminal.think_ahead(lambda: "first") == "first"
        second = asyncio.create_task(terminal.think_ahead(lambda: "second"))
        assert await terminal.think(lambda: "hint") == "hint"
        assert second.cancel()


def test_the_page_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "playing/ssh.md").read_text("utf-8")
    table = page.split("## Limits")[1].split("\n## ")[0]
    for name, value in vars(limits).items():
        if name.isupper():
            assert (
                f"{value // 1024} KiB" in table if name.endswith("BYTES") else f"{value:,}" in table
            ), name
