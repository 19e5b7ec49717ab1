"""An entrant's result depends on the cards and the others' moves, and on nothing else."""

import json
from pathlib import Path
from textwrap import dedent, indent

import pytest

# It draws, prints, and leans on each thing that a process has only one of.
CAREFUL = """
    import json, os, random, sys, warnings
    import helper
    def depth(n): return n and depth(n - 1)
    class Careful:
        def on_dealt(self, event):
            self.dealt = event.hand
        def play(self, view):
            print("careful holds", view.hand)
            warnings.warn("thinking")
            depth(300)
            assert helper.OWNER == json.loads(open("owner.json").read()) == "careful"
            assert "DEBUG" not in os.environ and view.history[0].hand == self.dealt
            assert len(view.unseen) == sum(view.counts) - len(view.hand)
            return view.legal[view.moves.index(random.choice(view.moves))]
"""
# What each does as it loads, and before each move, which is always the first legal one.
SLOPPY = {
    "seeds at each move": ("", "random.seed(1)"),
    "draws a lot": ("", "[random.random() for _ in view.hand]"),
    "replaces a function of random": ("random.choice = lambda moves: moves[0]", ""),
    "closes stdout": ("", "with open('log.txt', 'a') as sys.stdout: print('mine')"),
    "keeps stdout for its log": ("sys.stdout = sys.stderr = open('log.txt', 'w')", "print('mine')"),
    "closes its descriptors": ("sys.stdin.close(); os.close(1); os.close(2)", ""),
    "changes folder": ("", "os.chdir('/')"),
    "changes settings": (
        "os.environ['DEBUG'] = '1'; warnings.simplefilter('error'); sys.setrecursionlimit(200)",
        "",
    ),
    "shadows builtins": ("import builtins; builtins.print = builtins.open = None", ""),
    "patches the game": ("president.View.unseen = []; president.Match.play = None", ""),
    "wrecks its view": ("", "view.history.clear(); view.hand.clear(); view.counts.reverse()"),
    "has a helper of the same name": ("import helper; sys.path.clear()", "helper.OWNER = 'me'"),
    "leaves a thread at work": (
        """
        def ponder():
            while True:
                random.seed(1); print("pondering"); time.sleep(0.001)
        threading.Thread(target=ponder, daemon=True).start()
        """,
        "",
    ),
}


def sloppy(on_load, before_move):
    return (
        "import os, random, sys, threading, time, warnings, president\n"
        f"{dedent(on_load)}\n"
        f"def play(view):\n{indent(before_move, '    ')}\n    return view.legal[0]\n"
    )


@pytest.fixture(scope="module")
def seen_once():
    """Keeps the first result that it is given the means to get."""
    kept = []

    def once(get):
        if not kept:
            kept.append(get())
        return kept[0]

    return once


@pytest.mark.parametrize("kind", SLOPPY)
def test_a_careful_entrant_scores_the_same_beside(write, leaderboard, seen_once, kind):
    log = Path("log.txt").absolute()  # outside the copy of its folder
    write(CAREFUL, "careful/bot.py")
    for owner in ("careful", "sloppy"):
        write(f"OWNER = {owner!r}", f"{owner}/helper.py")
        write(json.dumps(owner), f"{owner}/owner.json")

    def play_beside(neighbour):
        line = f"careful/bot.py {neighbour} random --seats 3 --deals 4 --per-deal --move-time 50"
        board = leaderboard(line)
        assert [(bool(bot["rank"]), bot["faults"]) for bot in board["bots"]] == [(True, {})] * 3
        return board["per_deal"]

    tidy = seen_once(lambda: play_beside("lowest"))
    source = sloppy(*SLOPPY[kind])
    assert play_beside(write(source.replace("'log.txt'", repr(str(log))), "sloppy/bot.py")) == tidy
    if "log.txt" in source:
        assert set(log.read_text().splitlines()) == {"mine"}


def test_versions_that_move_alike_tie_whatever_they_do_to_random(write, results):
    write(sloppy("", "random.seed(1)"), "new.py")
    write("from president.bots import at_random as play", "rival.py")
    (pair,) = results("new.py rival.py --baseline lowest --seats 3 --deals 20")["comparisons"]
    assert pair["verdict"].startswith("No difference between new.py and lowest")


def test_each_seat_has_a_process_that_hears_of_no_other_hand(write, results):
    write("""
        import gc, os, president
        class Bot:
            def on_event(self, event): pass
            def on_match_start(self, event):
                with open(f"seats-{os.getpid()}", "a") as file:
                    print(event.names[event.seat], file=file)
            def on_round_over(self, event):
                assert not any(isinstance(o, president.Round) for o in gc.get_objects())
            def on_dealt(self, event):
                self.deals = [*getattr(self, "deals", []), event]
            def play(self, view):
                assert [set(deal.hand) >= set(view.hand) for deal in self.deals] == [True]
                return view.legal[0]
    """)
    assert results("lowest bot.py --seats 3 --deals 2")["bots"][1]["faults"] == {}
    names = sorted(path.read_text() for path in Path().glob("seats-*"))
    assert names == ["bot\n" * 6, "bot 2\n" * 6]


def test_numpys_draws_follow_the_seed_however_late_it_is_imported(write, results):
    pytest.importorskip("numpy")
    write("""
        import numpy as np
        taste = np.random.randint(100)
        np.random.seed(0)
        def play(view): return view.legal[(taste + np.random.randint(100)) % len(view.legal)]
    """, "early.py")  # fmt: skip
    write("""
        def play(view):
            import numpy as np
            return view.legal[np.random.randint(len(view.legal))]
    """, "late.py")  # fmt: skip
    line = "early.py late.py lowest --seats 3 --move-time 50"
    whole = results(f"{line} --deals 4 --per-deal")["per_deal"]
    assert results(f"{line} --deals 4 --per-deal --workers 2")["per_deal"] == whole
    assert len({json.dumps(deal["games"]) for deal in whole}) == 4
