import re
from pathlib import Path

TESTS = Path(__file__).parent


def test_helpers_are_shared_only_through_support():
    borrowed = {
        (path.name, module)
        for path in TESTS.rglob("*.py")
        for module in re.findall(r"(?m)^\s*from (tests\.[\w.]+) import", path.read_text("utf-8"))
        if not module.startswith("tests.support")
    }
    assert not borrowed
