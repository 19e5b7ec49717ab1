"""`president` with a bug: python planted.py MODULE:FUNCTION WHEN ARGUMENT...

The function raises at each call for which WHEN is true, of its number `n` and its arguments `a`.
"""

import itertools
import pkgutil
import sys
import threading


def plant(name, when):
    owner, _, attribute = name.replace(":", ".").rpartition(".")
    owner, calls = pkgutil.resolve_name(owner), itertools.count(1)
    usual = getattr(owner, attribute)

    def faulty(*arguments, **options):
        thread = threading.current_thread().name
        if eval(when, {"n": next(calls), "a": arguments, "thread": thread}):
            raise ZeroDivisionError("planted")
        return usual(*arguments, **options)

    setattr(owner, attribute, faulty)


if __name__ == "__main__":
    name, when = sys.argv.pop(1), sys.argv.pop(1)
    from president.cli import main

    plant(name, when)
    main()
