import asyncio
import os
import signal
import subprocess
import sys
from contextlib import aclosing
from functools import partial

import psutil
import pytest

from president.system import spreading
from president.system.spreading import spread


@pytest.fixture
def any_batch_is_long(monkeypatch):
    monkeypatch.setattr(spreading, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(spreading, "_SECONDS_FOR_A_WORKER", 1e-12)
    monkeypatch.setattr(spreading, "usable_cores", lambda: 2)


async def results_of(jobs):
    async with aclosing(spread(jobs, asyncio.to_thread)) as results:
        return [result async for result in results]


async def test_a_short_batch_starts_no_process():
    assert await results_of([os.getpid] * 3) == [os.getpid()] * 3


async def test_a_long_batch_is_done_elsewhere_and_in_order(
    any_batch_is_long, tmp_path, monkeypatch
):
    (tmp_path / "signal.py").write_text("raise SystemExit(1)")  # not the standard module
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [path for path in sys.path if path])
    *squares, pid = await results_of([*(partial(pow, n, 2) for n in range(20)), os.getpid])
    assert squares == [n * n for n in range(20)]
    assert pid != os.getpid()


async def test_a_bug_in_a_worker_is_raised(any_batch_is_long):
    with pytest.raises(ZeroDivisionError) as raised:
        await results_of([int, int, partial(divmod, 1, 0)])
    assert "Traceback" in str(raised.value.__cause__)


def die_unless_in(pid):
    return pid if os.getpid() == pid else os._exit(1)


async def test_the_work_of_a_killed_worker_is_done_here(any_batch_is_long):
    assert await results_of([partial(die_unless_in, os.getpid())] * 4) == [os.getpid()] * 4


async def test_a_computer_that_can_start_no_process_does_the_work_here(
    any_batch_is_long, monkeypatch
):
    def refuse(*_):
        raise BlockingIOError

    monkeypatch.setattr(spreading, "ProcessPoolExecutor", refuse)
    assert await results_of([os.getpid] * 4) == [os.getpid()] * 4


QUITTER = """
import asyncio, contextlib, functools, time
from president.system import spreading

spreading.usable_cores = lambda: 2
jobs = [functools.partial(time.sleep, 0.1)] * 1000

async def main():
    async with contextlib.aclosing(spreading.spread(jobs, asyncio.to_thread)) as results:
        await anext(results)
        with contextlib.suppress(TimeoutError):  # while the workers are starting
            await asyncio.wait_for(anext(results), 0.001)

asyncio.run(main())
"""


def test_a_batch_that_is_given_up_is_not_finished():
    ended = subprocess.run([sys.executable, "-c", QUITTER], capture_output=True, timeout=30)
    assert (ended.returncode, ended.stderr) == (0, b"")


PARENT = """
import asyncio, functools, os, time
from president.system import spreading

spreading.usable_cores = lambda: 2
jobs = [functools.partial(time.sleep, 0.1), os.getpid, *[functools.partial(time.sleep, 60)] * 20]

async def main():
    async for result in spreading.spread(jobs, asyncio.to_thread):
        if result:
            print(result, flush=True)

asyncio.run(main())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a venv's launcher stands between them there")
def test_workers_end_with_their_parent():
    command = [sys.executable, "-c", PARENT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert psutil.Process(int(parent.stdout.readline())).ppid() == parent.pid
        parent.send_signal(signal.SIGKILL)
        # The workers share its output, which closes only when the last of them has ended.
        assert parent.communicate(timeout=30)[0] == b""


HUNG_UP = """
import asyncio, functools, os, signal, time
from president.system import spreading

spreading.usable_cores = lambda: 2
jobs = [functools.partial(time.sleep, 0.1), os.getpid, *[functools.partial(time.sleep, 0.1)] * 99]

async def main():
    asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, asyncio.current_task().cancel)
    async for result in spreading.spread(jobs, asyncio.to_thread):
        if result:
            os.killpg(0, signal.SIGHUP)

try:
    asyncio.run(main())
except asyncio.CancelledError:
    print("hung up")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGHUP")
def test_a_closed_terminal_ends_a_batch_without_a_traceback():
    command = [sys.executable, "-c", HUNG_UP]
    ended = subprocess.run(command, capture_output=True, timeout=30, start_new_session=True)
    assert (ended.stdout, ended.stderr) == (b"hung up\n", b"")
