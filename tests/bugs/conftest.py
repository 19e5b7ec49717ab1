import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

collect_ignore = ["test_commands.py"] if sys.platform == "win32" else []


def with_bug(function, when="True"):
    """The `president` command, in which that function of ours raises."""
    planted = Path(__file__).with_name("planted.py")
    return sys.executable, "-P", str(planted), f"president.{function}", when


@pytest.fixture
def ending():
    with ExitStack() as stack:
        yield stack
