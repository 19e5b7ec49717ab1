import re

from president.cli.arena import command
from tests.engine.test_docs import examples, page


def keys_in(data):
    if isinstance(data, dict):
        return set(data) | keys_in([data[key] for key in data if key not in ("roles", "faults")])
    return set().union(*map(keys_in, data)) if isinstance(data, list) else set()


def test_the_pages_bot_plays_and_its_tables_are_complete(write, results):
    write(*examples("arena.md"))
    write("def play(view): ...", "broken.py")
    report = results("bot.py broken.py --deals 2 --rounds 2 --preset lycee")
    assert report["bots"][0]["faults"] == {}
    options = {option.opts[0] for option in command.params}
    assert (options | keys_in(report)) - set(re.findall(r"`([\w-]+)", page("arena.md"))) == set()
