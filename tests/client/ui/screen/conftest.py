import sys

# These tests need a pseudo-terminal.
collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []
