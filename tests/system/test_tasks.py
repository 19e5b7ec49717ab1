import asyncio

import pytest

from president.client.client import connect
from president.client.link.connection import Connection
from president.evening.computer import ServerLoop
from president.evening.hosting import Listening
from president.system.tasks import all_of, first_of, spawn, stopping_at_bugs
from tests.support.in_process import hosted


async def fail(error=ZeroDivisionError):
    raise error


async def fail_when_cancelled():
    try:
        await asyncio.Future()
    finally:
        raise KeyError


async def test_a_spawned_tasks_bug_is_raised_by_its_owner_who_can_go_on():
    with pytest.raises(ZeroDivisionError):
        async with stopping_at_bugs():
            spawn(fail())
            await asyncio.Future()
    await asyncio.sleep(0)
    assert not asyncio.current_task().cancelling()


async def test_a_bug_that_outlives_its_owner_is_logged(stray_bugs):
    async with stopping_at_bugs():
        task = spawn(fail())
    await asyncio.wait([task])
    assert isinstance(stray_bugs.pop(), ZeroDivisionError)


async def test_a_servers_bug_does_not_stop_whoever_called_it(stray_bugs):
    async def there():
        await asyncio.wait([spawn(fail())])

    async with stopping_at_bugs():
        await (loop := ServerLoop()).run(there())
    loop.stop()
    assert isinstance(stray_bugs.pop(), ZeroDivisionError)


@pytest.mark.parametrize("together", [first_of, all_of])
async def test_one_failure_does_not_hide_another(together, stray_bugs):
    with pytest.raises(ZeroDivisionError):
        await together(fail_when_cancelled(), fail())
    assert isinstance(stray_bugs.pop(), KeyError)


@pytest.mark.parametrize("reads_on", [True, False])
async def test_a_script_gets_the_bug_of_its_clients_reader(reads_on, tmp_path, monkeypatch):
    listening = {"listening": Listening("127.0.0.1", (0,), answers_ssh=False)}
    async with hosted(tmp_path, given=listening) as home, asyncio.timeout(60):
        has_failed = asyncio.Event()
        client = await connect(home.hosting.bound_to.short)
        monkeypatch.setattr(Connection, "receive_fields", lambda *_: has_failed.set() or fail())
        with pytest.raises(ZeroDivisionError):
            async with client:
                await (client.join() if reads_on else has_failed.wait())
