import pytest

from tests.support.processes import Process, Serve


@pytest.fixture
def spawn():
    """Starts a process that ends with the test, and must print no traceback."""
    started = []

    def start(*arguments, kind=Process, **options):
        started.append(kind(*arguments, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
    for process in started:
        assert "Traceback" not in process.output
        assert "Exception in" not in process.output
        assert "Fatal error" not in process.output


@pytest.fixture
def serve(spawn, tmp_path):
    """Starts `president serve` with these flags, always on the test's one data folder."""
    return lambda flags="", **options: spawn(tmp_path, flags, kind=Serve, **options)
