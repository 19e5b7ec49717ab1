"""Gives each task and callback an owner who hears of its exception.

Work that is waited for goes through `first_of` or `all_of`, which raise what it raises. Work that
nobody waits for goes through `spawn` or `guarded`, which `report` it. A bare `create_task` is not
enough: cancelling a task that has already failed makes asyncio forget its exception.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

log = logging.getLogger(__name__)

BUG_STATUS = 70  # EX_SOFTWARE
_Result = TypeVar("_Result")
_spawned: set[asyncio.Task[Any]] = set()  # a loop holds its tasks only weakly


class Owner:
    """The task that is within a `stopping_at_bugs`, and the first bug that it has been given."""

    def __init__(self) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.task = task
        self.bug: BaseException | None = None
        self.is_open = True
        self.was_cancelled = False

    def stop(self, bug: BaseException) -> None:
        """Any thread may call this. A bug that comes too late to be raised is logged."""
        if self.is_open and self.bug is None:
            self.bug = bug
            self.task.get_loop().call_soon_threadsafe(self._cancel)
        else:
            log_bug(bug)

    def _cancel(self) -> None:
        if self.is_open:
            self.was_cancelled = self.task.cancel()


_owner: ContextVar[Owner | None] = ContextVar("owner", default=None)


@asynccontextmanager
async def stopping_at_bugs() -> AsyncIterator[Owner]:
    """A bug that is reported by anything started within it cancels the body, and is raised."""
    owner = Owner()
    outer = _owner.get()
    _owner.set(owner)
    try:
        yield owner
    except BaseException as error:
        if owner.bug is None:
            raise
        if isinstance(error, Exception) and error is not owner.bug:
            log_bug(error)
    finally:
        owner.is_open = False
        _owner.set(outer)
        if owner.was_cancelled:
            owner.task.uncancel()
    if owner.bug:
        raise owner.bug


def _owner_here() -> Owner | None:
    """A context follows a call to another thread's loop, whose bugs are not the caller's."""
    with suppress(RuntimeError):  # this thread has no loop
        if (owner := _owner.get()) and owner.task.get_loop() is asyncio.get_running_loop():
            return owner
    return None


def is_stopping_at_a_bug() -> bool:
    """Whether a cancellation comes from a bug, rather than from someone who wants to quit."""
    owner = _owner_here()
    return bool(owner and owner.bug)


def log_bug(bug: BaseException) -> None:
    """For a bug that the game outlives. The `president` command tells its user of the log."""
    log.error("A bug in Président.", exc_info=bug)


def report(bug: BaseException) -> None:
    """Stop the nearest `stopping_at_bugs`. A server has none, so it logs the bug and goes on."""
    if owner := _owner_here():
        owner.stop(bug)
    else:
        log_bug(bug)


def report_failure(done: asyncio.Future[Any]) -> None:
    if not done.cancelled() and (bug := done.exception()):
        report(bug)


def spawn(work: Coroutine[Any, Any, _Result]) -> asyncio.Task[_Result]:
    """Start work whose every exception is a bug."""
    task = asyncio.create_task(work)
    _spawned.add(task)
    task.add_done_callback(_spawned.discard)
    task.add_done_callback(report_failure)
    return task


def guarded(callback: Callable[[], object]) -> Callable[[], None]:
    """For a timer on a loop that several people share, which cannot tell whose bug it was."""

    def call() -> None:
        try:
            callback()
        except Exception as bug:
            report(bug)

    return call


@asynccontextmanager
async def _task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """One that raises its first exception as it is, for callers to catch by its type."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as failures:
        first, *others = failures.exceptions
    else:
        return
    for other in others:
        # Several tasks may meet the same end, or find that the terminal has gone.
        if not isinstance(other, type(first) | OSError):
            report(other)
    raise first


async def first_of(*work: Coroutine[Any, Any, _Result]) -> _Result:
    """The result, or the exception, of whichever ends first. The others are cancelled."""
    async with _task_group() as group:
        tasks = [group.create_task(each) for each in work]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        first = next(task for task in tasks if task.done())
        for task in tasks:
            task.cancel()
    return first.result()


async def all_of(*work: Coroutine[Any, Any, _Result]) -> list[_Result]:
    """Every result; or the first exception, once the others have been cancelled."""
    async with _task_group() as group:
        tasks = [group.create_task(each) for each in work]
    return [task.result() for task in tasks]
