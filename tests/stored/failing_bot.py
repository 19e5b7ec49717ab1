"""A bot that fails at its third move of round 2, and logs all that it is told in calls.jsonl."""

import inspect
import json
import random
from pathlib import Path

VIEW = (
    "seat kind hand legal top pile counts scores roles round rules reversed history unseen received"
)


def fields(value, names=None):
    names = names or inspect.signature(type(value)).parameters
    return {"type": type(value).__name__} | {name: getattr(value, name) for name in names}


def log(call):
    with Path(__file__).with_name("calls.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps(call, default=fields), file=file)


class Failing:
    def on_dealt(self, event):
        self.moves = 0

    def on_event(self, event):
        log(fields(event))

    def play(self, view):
        self.moves += 1
        fails = (view.round, self.moves) == (2, 3)
        log(fields(view, VIEW.split()) | {"random": random.random(), "fails": fails})
        if fails:
            raise ValueError("a planned failure")
        return view.legal[0]
