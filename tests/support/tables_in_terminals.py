"""Steps at a table that is shown in a real terminal."""

import re

QUICK = "--pace 0 --bots lowest --seed 5"
SOLO = "solo --name Ana --bots lowest --seed 5 --pace 0"


def host(run, flags="", name="Ana"):
    terminal = run(f"host {QUICK} {flags} --name {name}", computer="host")
    return terminal, terminal.expect(r"127\.0\.0\.1:\d+")[0]


def choose_in_menu(terminal, *labels):
    terminal.send("m")
    for label in labels:
        terminal.click_on(label)


def click_until(terminal, label, gone):
    """What opens by itself ignores its first keys."""
    terminal.expect(label)
    while re.search(gone, terminal.text):
        for y, row in enumerate(terminal.rows):
            if label in row:
                terminal.click(row.index(label), y)
        terminal.read(0.3)
