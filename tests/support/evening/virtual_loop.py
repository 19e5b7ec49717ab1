"""An event loop on which time is only a number, and whose "processes" can be put to sleep."""

import asyncio
import contextvars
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
        missed, self.missed = self.missed, []
        for callback, arguments, context in missed:
            asyncio.get_running_loop().call_soon(callback, *arguments, context=context)


class _NumberedTask(asyncio.Task):
    """asyncio keeps tasks in sets, whose order must not depend on addresses in memory."""

    def __init__(self, number, *arguments, **options):
        self._number = number
        super().__init__(*arguments, **options)

    def __hash__(self):
        return self._number


class _Skipper:
    """Stands for the selector: where a real one would wait, the clock jumps."""

    def __init__(self):
        self.now = 1000.0

    def select(self, timeout):
        assert timeout is not None, "everything waits, and nothing is due"
        self.now += timeout
        return []


class VirtualLoop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self._selector = _Skipper()
        numbers = count()
        self.set_task_factory(
            lambda loop, work, **options: _NumberedTask(next(numbers), work, loop=loop, **options)
        )

    def time(self):
        return self._selector.now

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass

    def call_soon(self, callback, *arguments, context=None):
        context = contextvars.copy_context() if context is None else context
        return super().call_soon(_unless_asleep, callback, arguments, context, context=context)

    def call_at(self, when, callback, *arguments, context=None):
        context = contextvars.copy_context() if context is None else context
        call = _Cancellable(callback, arguments, context)
        call.timer = super().call_at(when, call.ring, context=context)
        return call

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


def _unless_asleep(callback, arguments, context):
    process = PROCESS.get()
    if process and process.is_asleep:
        process.missed.append((callback, arguments, context))
    else:
        callback(*arguments)


class _Cancellable:
    """A timer that can still be cancelled once it is among the callbacks that a sleeper missed."""

    _source_traceback = None  # `call_later` looks for it

    def __init__(self, callback, arguments, context):
        self._callback, self._arguments, self._context = callback, arguments, context
        self._is_cancelled = False

    def ring(self):
        _unless_asleep(self._call, (), self._context)

    def _call(self):
        if not self._is_cancelled:
            self._callback(*self._arguments)

    def cancel(self):
        self._is_cancelled = True
        self.timer.cancel()
