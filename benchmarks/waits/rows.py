"""Every wait that is timed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks.waits import bots, past, screens
from benchmarks.waits.checkout import Checkout
from benchmarks.waits.stopwatch import Wait


class Row(NamedTuple):
    """`title` has a blank for the size, unless the wait has no size."""

    title: str
    measure: Callable[[Checkout, int], Wait]
    usual_size: int = 0


ROWS = {
    "help": Row("`--help`", screens.usage),
    "home": Row("The home screen, with {} past matches", screens.home, 50),
    "learn": Row("`learn`, to its first card, with {} past matches", screens.learn, 50),
    "solo": Row("`solo`, to its first card, with {} past matches", screens.solo, 50),
    "practice": Row(
        "`practice`, to its first position, with {} past matches", screens.practice, 50
    ),
    "host": Row("`host`, to its waiting room, with {} past matches", screens.host, 50),
    "join": Row("`join`, to the waiting room, with {} past matches", screens.join, 50),
    "ssh": Row("The first SSH guest, to the waiting room", screens.first_ssh_guest),
    "hint": Row("A hint, at the first turn", screens.hint),
    "ahead-key": Row(
        "The scores' key, while {} rounds are being judged",
        partial(screens.key_while_judging, "s", "Score sheet"),
        10,
    ),
    "ahead-hint": Row(
        "A hint, while {} rounds are being judged",
        partial(screens.key_while_judging, "h", "Hint:"),
        10,
    ),
    "ending": Row("From the last move of {} rounds to the podium", screens.ending, 10),
    "review-key": Row(
        "`r` after {} rounds, by four SSH guests",
        partial(screens.review_by_key, screens.A_LOOK_AT_THE_PODIUM),
        10,
    ),
    "review-at-once": Row(
        "The same at the instant that {} rounds end", partial(screens.review_by_key, 0), 10
    ),
    "review-file": Row("`replay FILE --review`, of {} rounds", past.review, 10),
    "replay": Row("`replay FILE`, of {} rounds", past.replay, 10),
    "watch": Row("`replay FILE --watch`, of {} rounds", past.watch, 10),
    "history-match": Row("`history MATCH --plain`, of {} rounds", past.past_ending, 10),
    "history-first": Row(
        "`history` of {} new matches, first screen", past.history_first_screen, 500
    ),
    "history-all": Row("`history` of {} new matches, all listed", past.history_all, 500),
    "history-again": Row("`history` of {} matches, read before", past.history_again, 500),
    "history-json": Row("The first `history --json`, of {} matches", past.history_json, 500),
    "arena-expert": Row(
        "`arena mybot.py expert`, {} deals", partial(bots.arena, bots.TWO_LINES, "expert"), 250
    ),
    "arena-file": Row(
        "`arena mybot.py lowest`, {} deals", partial(bots.arena, bots.TWO_LINES, "lowest"), 1000
    ),
    "arena-hooks": Row(
        "The same with a hook for every event, {} deals",
        partial(bots.arena, bots.HEARS_ALL, "lowest"),
        1000,
    ),
    "tournament": Row("`tournament` of eight files, {} deals", bots.tournament, 100),
    "serve": Row("`serve`, until it listens", bots.serve),
    "bot-file": Row("`bot mybot.py`, {} rounds", partial(bots.at_a_table, bots.TWO_LINES), 10),
    "bot-hooks": Row(
        "The same with a hook for every event, {} rounds",
        partial(bots.at_a_table, bots.HEARS_ALL),
        10,
    ),
    "pipe": Row("`pipe`, {} rounds", bots.pipe, 10),
    "client": Row("`connect()`, {} rounds", bots.client, 10),
    "match": Row("A `Match` of `normal` bots, {} moves", partial(bots.call, "match"), 10_000),
    "sample": Row("`view.sample()`, {} times", partial(bots.call, "sample"), 10_000),
    "playout": Row("`position.playout(rng)`, {} times", partial(bots.call, "playout"), 5000),
    "env": Row("The environment, {} steps", partial(bots.call, "environment"), 10_000),
    "view-at": Row("`view_at`, in the last of {} rounds", bots.view_at, 10),
    "run": Row("`arena.run` of two built-in bots, {} deals", partial(bots.call, "arena_run"), 200),
}
