"""As sitecustomize.py, lists the files that each Python process runs, in $MODULE_LOGS."""

import os
import sys
from pathlib import Path


def log(event, arguments):
    if event == "exec" and (file := getattr(arguments[0], "co_filename", "")).endswith(".py"):
        with Path(os.environ["MODULE_LOGS"], str(os.getpid())).open("a", encoding="utf-8") as out:
            print(os.path.realpath(file), file=out)


sys.addaudithook(log)
