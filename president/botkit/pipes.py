"""A child's input and output. `has_read` says whether it has taken the first write.

`write` never waits. `read` gives None if nothing came in time, and no bytes at the output's end.
"""

import os
import sys
from typing import IO

_CHUNK_BYTES = 2**16

if sys.platform == "win32":
    from concurrent.futures import Future, ThreadPoolExecutor, wait

    class Pipes:
        """Two pipes with a thread each, as Windows cannot poll one."""

        def __init__(self, input: IO[bytes], its_input: IO[bytes], output: IO[bytes]) -> None:
            its_input.close()
            self._input, self._output = input, output
            self._writer, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
            self._chunk: Future[bytes] | None = None
            self._flush: Future[None] | None = None

        def write(self, data: bytes) -> None:
            self._writer.submit(self._input.write, data)

        def read(self, seconds: float) -> bytes | None:
            chunk = self._chunk or self._reader.submit(os.read, self._output.fileno(), _CHUNK_BYTES)
            self._chunk = None if wait([chunk], seconds).done else chunk
            return None if self._chunk else chunk.result()

        def has_read(self) -> bool:
            # Flushing a pipe waits for its reader, and fails if that ends first.
            self._flush = self._flush or self._writer.submit(os.fsync, self._input)
            return bool(wait([self._flush], 0.02).done) and not self._flush.exception()

        def close_input(self) -> None:
            self._writer.submit(self._input.close)

        def close(self) -> None:
            for thread, pipe in ((self._writer, self._input), (self._reader, self._output)):
                thread.submit(pipe.close)
                thread.shutdown(wait=False)

else:
    import fcntl
    import select
    import termios

    _RETRY_WRITE_AFTER = 0.001

    class Pipes:
        """Two pipes, polled by the caller: a thread would add two switches to each move."""

        def __init__(self, input: IO[bytes], its_input: IO[bytes], output: IO[bytes]) -> None:
            self._input, self._its_input, self._output = input, its_input, output
            self._unsent = b""
            os.set_blocking(input.fileno(), False)
            self._poller = select.poll()
            self._poller.register(output, select.POLLIN)

        def write(self, data: bytes) -> None:
            self._unsent += data
            try:
                self._unsent = self._unsent[self._input.write(self._unsent) or 0 :]
            except BrokenPipeError:  # the child has ended, as the next read will find
                self._unsent = b""

        def read(self, seconds: float) -> bytes | None:
            if self._unsent:
                self.write(b"")
                seconds = min(seconds, _RETRY_WRITE_AFTER)
            if self._poller.poll(1000 * seconds):
                return os.read(self._output.fileno(), _CHUNK_BYTES)
            return None

        def has_read(self) -> bool:
            if self._unsent or any(fcntl.ioctl(self._its_input, termios.FIONREAD, bytes(4))):
                return False
            self._its_input.close()
            return True

        def close_input(self) -> None:
            self._input.close()

        def close(self) -> None:
            self._input.close()
            self._output.close()
