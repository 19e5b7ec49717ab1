"""What a dead battery must not lose reaches the disk itself, and no move waits for that."""

import asyncio
import os
import threading
from pathlib import Path

from president.events import RoundOver
from president.protocol.messages import Turn
from president.server.journal import syncing
from president.storage import whole_writes
from tests.support.in_process import hosted
from tests.support.raw import PATIENCE


def test_a_file_is_synced_before_it_takes_its_name_and_its_folder_after(tmp_path, monkeypatch):
    path, seen, fsync = tmp_path / "ticket.json", [], os.fsync

    def note(descriptor):
        seen.append((os.fstat(descriptor).st_ino, path.exists()))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", note)
    whole_writes.write_whole(path, b"{}")
    assert seen[0] == (path.stat().st_ino, False)
    assert os.name == "nt" or seen[1:] == [(tmp_path.stat().st_ino, True)]


async def play_a_round(client):
    async for message in client:
        if isinstance(message, RoundOver):
            return
        if isinstance(message, Turn):
            client.play_now(message.legal[0])


async def test_each_finished_round_is_synced_while_play_goes_on(tmp_path, monkeypatch):
    began, disk_is_done = threading.Semaphore(0), threading.Semaphore(0)

    def slow_sync(path: Path):
        if path.name.endswith("-wal"):
            began.release()
            disk_is_done.acquire(timeout=PATIENCE)

    monkeypatch.setattr(syncing, "sync", slow_sync)
    async with hosted(tmp_path, start_at=1) as home, await home.client("Ana") as ana:
        await ana.join()
        await play_a_round(ana)
        assert await asyncio.to_thread(began.acquire, timeout=PATIENCE)
        await play_a_round(ana)  # the disk has still not answered
        assert not began.acquire(blocking=False)
        disk_is_done.release(100)
        assert await asyncio.to_thread(began.acquire, timeout=PATIENCE)
