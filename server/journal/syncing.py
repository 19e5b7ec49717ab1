"""Gets a journal's finished rounds onto the disk itself, on a thread, so that no move waits."""

import threading
from pathlib import Path

from president.storage.whole_writes import sync
from president.system.tasks import log_bug

# However many tables finish a round meanwhile, one sync serves them all.
_REST_BETWEEN_SYNCS = 0.1


class LogSyncer:
    """Syncs a database's write-ahead log, which SQLite itself does only once in a long while."""

    def __init__(self, database: Path) -> None:
        self._log = Path(f"{database}-wal")
        self._is_due, self._is_closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="journal-sync", daemon=True)

    def sync_soon(self) -> None:
        if not self._is_due.is_set():
            self._is_due.set()
        if self._thread.ident is None:
            self._thread.start()

    def _work(self) -> None:
        unsynced = [self._log.parent.parent, self._log.parent]  # they hold the files' names
        while self._is_due.wait() and not self._is_closed.is_set():
            self._is_due.clear()
            for path in (self._log, *unsynced):
                try:
                    sync(path)
                except OSError:
                    pass  # the journal's next write will tell of a bad disk
                except Exception as bug:  # on this thread, it would end everybody's game
                    log_bug(bug)
            unsynced = []
            self._is_closed.wait(_REST_BETWEEN_SYNCS)

    def close(self) -> None:
        """Stop. SQLite syncs all that is left as it closes the database."""
        self._is_closed.set()
        self._is_due.set()
        if self._thread.ident is not None:
            self._thread.join()
