"""`president.arena.run`."""

from pathlib import Path

import pytest

from president.arena import ArenaError, run


async def test_it_gives_what_json_prints_even_within_an_event_loop(write, results, capsys):
    write("print('loaded')\ndef play(view): return view.legal[0]", "-bot.py")
    options = {
        "deals": 3,
        "seed": 1,
        "workers": 1,
        "move_time": 0,
        "rule": ["jokers=4", "revolution"],
    }
    report = run(
        [Path("-bot.py"), "random"], **options, per_deal=True, stop_early=False, worst=None
    )
    flags = "--deals 3 --move-time 0 --rule jokers=4 --rule revolution --per-deal"
    expected = results(f"./-bot.py random {flags}")
    assert report["per_deal"] == expected["per_deal"] and report.keys() == expected.keys()
    assert report["rules"] == expected["rules"] != []
    assert capsys.readouterr() == ("", "loaded\n")


@pytest.mark.parametrize(
    ("bots", "options", "expected"),
    [
        ("nowhere.py", {}, "^There is no file nowhere.py"),
        (["lowest"], {"deal": 3}, "^No such option.*--deal"),
    ],
)
def test_a_refusal_is_raised_with_the_commands_words(bots, options, expected):
    with pytest.raises(ArenaError, match=expected):
        run(bots, **options)


def test_a_function_is_told_to_go_in_a_file():
    with pytest.raises(TypeError, match="%%writefile"):
        run([lambda view: view.legal[0], "lowest"])


def test_a_bot_that_would_run_itself_for_ever_is_stopped(write, arena):
    write("import president.arena\npresident.arena.run([__file__])\ndef play(view): ...")
    assert 'call it under `if __name__ == "__main__":`' in arena("bot.py", 1).stderr
