"""The suite's own check for unread exceptions can fail."""

import os
import re
import subprocess
import sys
from pathlib import Path

CARELESS = """
import asyncio, threading

kept = []

async def fail():
    raise ZeroDivisionError

async def test_forgotten():
    asyncio.create_task(fail())
    await asyncio.sleep(0)

async def test_kept_and_cancelled_too_late():
    kept.append(asyncio.create_task(fail()))
    await asyncio.wait(kept)
    kept[0].cancel()

async def test_callback():
    asyncio.get_running_loop().call_soon(divmod, 1, 0)
    await asyncio.sleep(0)

def test_thread():
    (thread := threading.Thread(target=divmod, args=(1, 0))).start()
    thread.join()

def test_command(tmp_path):
    (tmp_path / "bugs.log").write_text("ZeroDivisionError")

async def test_read():
    await asyncio.gather(fail(), return_exceptions=True)
"""


def test_each_way_to_lose_an_exception_fails_its_own_test(tmp_path):
    (tmp_path / "test_careless.py").write_text(CARELESS)
    options = "-q -rE -p tests.conftest -p no:xdist -o asyncio_mode=auto --basetemp"
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", *options.split(), tmp_path / "inner"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
        errors="replace",
    )
    for log in list(tmp_path.rglob("bugs.log")):
        log.unlink(missing_ok=True)
    failed = re.findall(r"^ERROR \S+::test_(\w+)", ran.stdout, re.MULTILINE)
    assert failed == ["forgotten", "kept_and_cancelled_too_late", "callback", "thread", "command"]
    assert ran.returncode == 1
