import shlex
import signal

import pytest

needs_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no interval timer")


def replay(arena, fault):
    return arena(shlex.split(fault["command"])[2:]).stdout


def test_each_wrong_answer_is_counted_explained_and_played_for(write, results):
    write("""
        import sys
        def raises(view): raise KeyboardInterrupt
        def exits(view): sys.exit(0)
        def reads(view): input()
        def mumbles(view): return 42
        def cheats(view): view.hand += ['XX'] * 3; return ['XX'] * 3
    """)
    bots = results("bot.py:raises bot.py:exits bot.py:reads bot.py:mumbles bot.py:cheats --deals 2")
    kinds = ["exception", "exit", "exception", "nonsense", "illegal"]
    for bot, kind in zip(bots["bots"], kinds, strict=True):
        assert bot["faults"] == {kind: bot["thinking"]["moves"]}
        assert (bot["points"], bot["retired_at_deal"], len(bot["fault_reports"])) == (2.0, None, 1)


def test_a_fault_report_has_a_command_that_shows_it_again(write, arena):
    write("""
        import random
        def play(view):
            if random.random() < 0.003:
                print('about to fail')
                raise ValueError(view.hand)
            return random.choice(view.legal)
    """, "my bot.py")  # fmt: skip
    options = "--deals 20 --seats 5 --rounds 2 --rule jokers=4 --move-time 0"
    report = arena(["my bot.py", "random", *options.split()]).stdout
    error = next(line.strip() for line in report.splitlines() if "ValueError: [" in line)
    command = report.split("See it again: ")[1].splitlines()[0]
    assert 'my bot.py", line 5, in play' in report
    shown = arena(shlex.split(command)[2:])
    assert shown.stdout.count("== Deal") == 1
    assert error in shown.stdout
    assert "about to fail\n!! my bot.py: It raised ValueError." in shown.output
    deal, game = command.split()[-1].split(":")
    where = f"my bot.py in deal {deal}, game {game}, at line 5 of my bot.py"
    assert f"{where}: It raised ValueError." in shown.stdout.splitlines()[-1]


@needs_timer
def test_a_hang_is_located_and_the_third_retires_the_bot(write, results):
    write("""
        import asyncio, time
        def spins(view):
            while True: pass
        def sleeps(view):
            try:
                time.sleep(1000)
            except Exception:
                pass
        async def waits(view):
            await asyncio.Event().wait()
    """)
    report = results("bot.py:spins bot.py:sleeps bot.py:waits lowest --deals 3 --move-time 0.05")
    for bot, line in zip(report["bots"], (3, 6, 10), strict=False):
        assert (bot["faults"], bot["retired_at_deal"], bot["points"]) == ({"timeout": 3}, 1, 1.5)
        (fault,) = bot["fault_reports"]
        assert "raise --move-time" in fault["message"]
        assert f'bot.py", line {line}' in fault["traceback"]


@needs_timer
def test_a_late_answer_is_not_played(write, results):
    write("""
        import contextlib, time
        def play(view):
            with contextlib.suppress(BaseException):
                time.sleep(1000)
            return view.legal[-1]
    """)
    bot = results("bot.py lowest --deals 1 --move-time 0.02")["bots"][0]
    assert (bot["faults"], bot["points"]) == ({"timeout": 3}, 1.5)


def test_a_bot_that_cannot_be_interrupted_is_killed(write, results):
    write("""
        import itertools, pathlib
        def play(view):
            if not (marker := pathlib.Path('hung')).exists():
                marker.touch()
                sum(itertools.repeat(0))
            return view.legal[0]
    """)
    bot = results("bot.py lowest --deals 2 --move-time 0.3")["bots"][0]
    assert bot["faults"]["timeout"] >= 1
    assert (bot["fault_reports"][0]["deal"], bot["points"]) == (1, 1.5)


def test_a_crash_is_survived_and_replays_with_its_retirement(write, arena, results):
    write("""
        import os, signal
        def dies(view):
            if view.seat == view.history[0].leader:
                os.kill(os.getpid(), signal.SIGTERM)
            return view.legal[0]
        def raises(view):
            assert view.hand[0] != '3C'
            return view.legal[0]
    """)
    dies, raises = results("bot.py:dies bot.py:raises --deals 2")["bots"]
    assert (dies["faults"], dies["points"]) == ({"crash": 3}, 1.5)
    assert "It raised AssertionError" in replay(arena, raises["fault_reports"][0])
    shown = replay(arena, dies["fault_reports"][0])
    assert "!! bot.py:dies: It ended its process" in shown
    assert "bot.py:dies is retired" in shown
    assert "Ranking" in shown
    assert "It ended its process" in shown.splitlines()[-1]


def test_a_replay_knows_who_was_retired_by_then(write, arena, results):
    write("""
        import os, random
        def dies(view):
            os._exit(1)
        def raises(view):
            assert random.random() > 0.002
            return view.legal[0]
    """)
    (fault,) = results("bot.py:dies bot.py:raises --deals 10")["bots"][1]["fault_reports"]
    assert fault["command"].endswith("--strikes 3:0")
    shown = replay(arena, fault)
    assert "AssertionError" in shown
    assert "ended its process" not in shown


def test_prints_are_bounded_and_leave_the_json_alone(write, arena):
    write("""
        import os, sys
        print('héllo ♥')
        def play(view):
            print('x' * 500)
            print('y', file=sys.stderr)
            os.write(1, b'raw \\xff\\n')
            return view.legal[0]
    """)
    result = arena("bot.py lowest --deals 3 --json")
    assert result.stdout.startswith("{")
    assert "xxx" not in result.stdout
    assert result.stderr.startswith("héllo ♥\nxxx")
    assert "\ny\nraw " in result.stderr
    assert "left out" in result.stderr
    assert len(result.stderr) < 5000


def test_a_slow_start_has_its_own_allowance(write, results):
    write("""
        import time
        time.sleep(0.6)
        class Bot:
            slow = True
            def __init__(self):
                time.sleep(0.6 * Bot.slow)
                Bot.slow = False
            def play(self, view): return view.legal[0]
    """)
    assert results("bot.py lowest --deals 1 --move-time 0.5")["bots"][0]["faults"] == {}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def play(view)", "bot.py is not valid Python: mend line 1"),
        ("input('Your name? ')", "bot.py asks for input while it loads: put its script part"),
        ("import os\nos._exit(3)", "bot.py did not load. It ended its process (exit status 3)"),
        ("while True: pass", "to start: make it quicker, or raise --start-time"),
    ],
)
def test_a_bot_that_does_not_load_stops_the_arena(write, arena, source, expected):
    write(source)
    start_time = 0.1 if "while" in source else 30
    message = arena(f"bot.py --workers 2 --start-time {start_time}", status=1).stderr
    assert expected in message
    assert "worker.py" not in message


def test_a_new_process_hears_the_match_and_the_round_but_not_what_ended_the_last(write, results):
    write("""
        import os
        class Bot:
            def on_match_start(self, event):
                self.seat = event.seat
            def on_dealt(self, event):
                self.seen = [event]
            def on_played(self, event):
                self.seen.append(event)
            def on_trick_over(self, event):
                if not os.path.exists("crashed"):
                    open("crashed", "w").close()
                    os._exit(1)
            def play(self, view):
                assert self.seat == view.seat
                assert self.seen[1:] == [e for e in view.history if hasattr(e, "cards")]
                return view.legal[0]
    """)
    bot = results("bot.py lowest --deals 1")["bots"][0]
    assert (bot["faults"], bot["played_for"]) == ({"crash": 1}, 0)


HEARS_ALL = """
    import os, time
    class Bot:
        def on_match_start(self, event):
            self.heard, self.seat = [], event.seat
        def on_event(self, event):
            self.heard.append(event)
            with open("heard", "a") as file:
                print(type(event).__name__, file=file)
            if len(self.heard) in {at}:
                {action}
        def play(self, view):
            assert self.heard == view.history
            return view.legal[0]
"""


def test_a_hook_that_raises_costs_none_of_the_events_sent_with_it(write, results):
    write(HEARS_ALL.format(at=(2, 3, 7), action="raise KeyError"))
    bot = results("bot.py lowest --deals 1")["bots"][0]
    assert (bot["faults"], bot["played_for"]) == ({"exception": 3 * 4}, 0)


def test_each_hook_has_the_whole_time_limit_for_itself(write, results):
    write(HEARS_ALL.format(at=(1, 2, 3, 4), action="time.sleep(0.15 if self.seat == 0 else 0)"))
    assert results("bot.py lowest --deals 1 --move-time 0.25")["bots"][0]["faults"] == {}


@needs_timer
def test_a_retired_bot_hears_none_of_the_events_that_were_sent_ahead(write, results, tmp_path):
    write(HEARS_ALL.format(at=(1, 2, 3), action="time.sleep(9)"))
    bot = results("bot.py lowest --deals 1 --seats 6 --move-time 0.1")["bots"][0]
    assert (bot["faults"], bot["retired_at_deal"]) == ({"timeout": 3}, 1)
    assert len((tmp_path / "heard").read_text().split()) == 3


def test_a_bot_that_cannot_load_again_is_retired_and_the_results_are_kept(write, results):
    write("import os\nopen('loaded', 'x').close()\ndef play(view): os._exit(1)")
    report = results("bot.py lowest --deals 2")
    bot = report["bots"][0]
    assert (report["deals"], bot["faults"], bot["retired_at_deal"]) == (2, {"crash": 3}, 1)
    assert "FileExistsError" in bot["fault_reports"][1]["traceback"]


def test_a_bot_that_writes_on_the_games_own_files_pays_for_it_alone(write, results):
    write("""
        import contextlib, os
        def play(view):
            for descriptor in range(3, 10):
                with contextlib.suppress(OSError):
                    os.write(descriptor, b"debug\\n")
            return view.legal[0]
    """)
    bot, other = results("bot.py lowest --deals 1")["bots"]
    assert (bot["faults"], other["faults"]) == ({"crash": 3}, {})
    assert "a file of the game's" in bot["fault_reports"][0]["message"]
