import asyncio
import os
import sys
import time
from functools import partial

import psutil
import pytest

from president.system.idle_worker import IdleWorker, WorkerGone


async def test_the_idle_worker_has_a_low_priority_and_ends_with_its_last_user(idle_priority):
    worker = IdleWorker()
    with worker.in_use():
        with worker.in_use():
            pid, _ = await worker.run(os.getpid)
        process = psutil.Process(pid)
        lowest = psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else idle_priority
        assert pid != os.getpid() and process.nice() == lowest
        with pytest.raises(ZeroDivisionError):
            await worker.run(partial(divmod, 1, 0))
        assert (await worker.run(os.getpid))[0] == pid
        endless = asyncio.ensure_future(worker.run(partial(time.sleep, 600)))
        await asyncio.sleep(0)
    with pytest.raises(WorkerGone):
        await endless
    await asyncio.to_thread(process.wait, 30)


async def test_an_idle_worker_that_dies_is_started_again(idle_priority):
    worker = IdleWorker()
    with worker.in_use():
        with pytest.raises(WorkerGone):
            await worker.run(partial(os._exit, 1))
        assert (await worker.run(partial(pow, 3, 2)))[0] == 9
