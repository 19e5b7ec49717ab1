"""Runs `president` once for each argument, all in one process, and prints the statuses."""

import io
import json
import runpy
import sys
from contextlib import redirect_stdout

statuses = {}
for line in sys.argv[1:]:
    sys.argv = ["president", *line.split()]
    try:
        with redirect_stdout(io.StringIO()):
            runpy.run_module("president", run_name="__main__")
        statuses[line] = 0
    except SystemExit as end:
        statuses[line] = end.code or 0
print(json.dumps(statuses))
