"""Runs `president` once for each argument, all in one process. Prints each status and output."""

import io
import json
import runpy
import sys
from contextlib import redirect_stdout

results = {}
for line in sys.argv[1:]:
    sys.argv = ["president", *line.split()]
    status = 0
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
        try:
            runpy.run_module("president", run_name="__main__")
        except SystemExit as end:
            status = end.code or 0
    output.seek(0)
    results[line] = status, output.read()
print(json.dumps(results))
