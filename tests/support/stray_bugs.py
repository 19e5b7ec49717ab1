"""Fails a test in which an exception went unread: in a task, a callback, a thread or a command."""

import asyncio
import logging
import threading
import traceback
import weakref

import pytest

_tasks = []  # weak references, to which any thread may add


class _Task(asyncio.Task):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        _tasks.append(weakref.ref(self))

    def cancel(self, msg=None):
        """asyncio's own takes the exception of a task that has failed for read."""
        return not self.done() and super().cancel(msg)


class _Collector(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.bugs = []

    def emit(self, record):
        if record.exc_info:
            self.bugs.append(record.exc_info[1])


@pytest.fixture(autouse=True)
def stray_bugs(request):
    """Those that were logged so far. A test that expects one takes it out of this list."""
    folder = request.getfixturevalue("tmp_path") if "tmp_path" in request.fixturenames else None
    collector = _Collector()
    bugs = collector.bugs
    logging.getLogger().addHandler(collector)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(asyncio.tasks, "Task", _Task)
        patch.setattr(threading, "excepthook", lambda failure: bugs.append(failure.exc_value))
        yield bugs
    logging.getLogger().removeHandler(collector)
    # asyncio logs a task only as it is freed, and a collection after each test would be slow.
    alive = [task for reference in _tasks[:] if (task := reference())]
    _tasks.clear()
    bugs += [task.exception() for task in alive if task._log_traceback]
    told = ["".join(traceback.format_exception(bug)) for bug in bugs]
    if folder:
        told += [log.read_text("utf-8") for log in folder.rglob("bugs.log") if log.is_file()]
    if told:
        pytest.fail("An exception went unread:\n" + "\n".join(told), pytrace=False)
