import asyncio
from functools import partial
from itertools import pairwise

from president.server.backlog import JOBS_PER_PASS, Backlog


async def test_a_crowd_is_served_in_order_with_other_work_in_between():
    backlog, done, counts = Backlog(), [], [0]
    for number in range(100):
        backlog.add(partial(done.append, number))
    for _ in range(100):
        await asyncio.sleep(0)
        counts.append(len(done))
    assert done == list(range(100))
    assert max(b - a for a, b in pairwise(counts)) == JOBS_PER_PASS


async def test_a_job_that_fails_holds_up_no_other():
    backlog, last, errors = Backlog(), asyncio.Event(), []
    asyncio.get_running_loop().set_exception_handler(lambda _, told: errors.append(told))
    for _ in range(20):
        backlog.add(lambda: 1 / 0)
    backlog.add(last.set)
    await last.wait()
    assert len(errors) == 20
