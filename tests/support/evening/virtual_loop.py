"""An event loop on which time is only a number, and whose "processes" can be put to sleep."""

import asyncio
import contextvars
from collections import deque
from heapq import heappop, heappush
from itertools import count

PROCESS = contextvars.ContextVar("process", default=None)
_DISK_TAKES = 0.01


class Process:
    """Whatever is started through `context` belongs to it, with all that that starts in turn."""

    def __init__(self):
        self.context = contextvars.copy_context()
        self.context.run(PROCESS.set, self)
        self.is_asleep = False
        self.missed = []  # the callbacks that came due while it slept

    def wake(self):
        self.is_asleep = False
        asyncio.get_running_loop().due.extend(self.missed)
        self.missed.clear()


class _NumberedTask(asyncio.Task):
    """asyncio keeps tasks in sets, whose order must not depend on addresses in memory."""

    def __init__(self, number, *arguments, **options):
        self._number = number
        super().__init__(*arguments, **options)

    def __hash__(self):
        return self._number


class _Call:
    """A callback that is due or timed. It can still be cancelled once a sleeper has missed it."""

    __slots__ = ("arguments", "callback", "context", "is_cancelled")

    def __init__(self, callback, arguments, context):
        self.callback, self.arguments, self.is_cancelled = callback, arguments, False
        self.context = contextvars.copy_context() if context is None else context

    def cancel(self):
        self.is_cancelled = True


class VirtualLoop(asyncio.BaseEventLoop):
    """Where a real loop would wait, its clock jumps. It has its own queues, for speed."""

    def __init__(self):
        super().__init__()
        self._now, self._numbers = 1000.0, count()
        self.due, self._timed = deque(), []
        self.set_task_factory(
            lambda loop, work, **options: _NumberedTask(
                next(self._numbers), work, loop=loop, **options
            )
        )

    def time(self):
        return self._now

    def call_soon(self, callback, *arguments, context=None):
        self.due.append(call := _Call(callback, arguments, context))
        return call

    call_soon_threadsafe = call_soon

    def call_at(self, when, callback, *arguments, context=None):
        call = _Call(callback, arguments, context)
        heappush(self._timed, (when, next(self._numbers), call))
        return call

    def call_later(self, delay, callback, *arguments, context=None):
        return self.call_at(self._now + delay, callback, *arguments, context=context)

    def _run_once(self):
        due, timed = self.due, self._timed
        while not due or (timed and timed[0][0] <= self._now):
            assert timed, "everything waits, and nothing is due"
            when, _, call = heappop(timed)
            if not call.is_cancelled:
                self._now = max(self._now, when)
                due.append(call)
        for _ in range(len(due)):
            call = due.popleft()
            process = call.context.get(PROCESS)
            if process and process.is_asleep:
                process.missed.append(call)
            elif not call.is_cancelled:
                try:
                    call.context.run(call.callback, *call.arguments)
                except Exception as error:
                    self.call_exception_handler({"message": call.callback, "exception": error})

    def run_in_executor(self, executor, function, *arguments):
        done = self.create_future()

        def work():
            try:
                result = function(*arguments)
            except Exception as error:
                if not done.cancelled():
                    done.set_exception(error)
            else:
                if not done.cancelled():
                    done.set_result(result)

        self.call_later(_DISK_TAKES, work)
        return done
