"""Command lines that people have written into their scripts."""

import json
from pathlib import Path

from tests.release.commands import LOOPBACK, port_of
from tests.release.comparisons import without_additions

# How the release's `solo --bot` talked to its own child.
INTERNAL = {"--attached"}
TABLE = (
    "--seats 5 --rounds 7 --preset lycee --rule revolution=off --rule pass-locks --bots normal"
    " --no-hints --pace 0,5 --turn-time 90.5 --grace 1000 --seed -3"
)
PLAYER = "--name Ana --plain --ascii --lang EN --data-dir elsewhere"


def test_every_flag_of_every_command_is_still_known(release, head):
    # `--help` ends a command as soon as its whole line is parsed.
    lines = [
        f"{command} --help {flag}{'=1' * takes_value}"
        for command, flag, takes_value in release.ask("list_flags.py")
        if flag not in INTERNAL
    ]
    assert {"serve --help --port=1", "solo --help --no-announce"} < set(lines)
    statuses = head.ask("try_commands.py", *lines, "serve --help --unheard-of")
    assert [line for line, status in statuses.items() if status] == ["serve --help --unheard-of"]


def test_a_tables_flags_mean_the_same(release, head):
    def table_of(commands):
        server = commands.serve(f"{TABLE} --start-at 2 --password pw")
        state = server.greet(password="pw").join()
        server.kill()
        return state

    state = table_of(release)
    assert without_additions(table_of(head), state) == state


def test_the_players_commands_run_with_their_flags(head):
    solo = head.start(f"solo {TABLE} {PLAYER} {LOOPBACK}")
    solo.type("hand")
    solo.expect("^Your hand: ")
    Path("mine.py").write_text("def quick(view):\n    return view.legal[0]\n")
    host = head.start(
        f"host {TABLE} {PLAYER} {LOOPBACK} --bot mine.py:quick --start-at 2 --password pw"
    )
    door = f"127.0.0.1:{port_of(host)} --password pw --table salon --watch"
    host.expect(r"^Round 1\b")
    head.start(f"join {door} {PLAYER} --no-announce").expect(r"^Round 1\b")
    state = json.loads(head.start(f"pipe {door} --name Eye").expect(r'^\{.*"players".*')[0])
    assert (state["seat"], state["rounds"], state["watchers"][-1]) == (None, 7, "Eye")
