"""People in `--plain`, each on a machine of their own, who play their lowest cards."""

import re
from contextlib import suppress

from tests.support.processes import PRESIDENT, Process
from tests.support.raw import PATIENCE


class Friend(Process):
    """They answer their turns until round `rests_at`, and then leave the table waiting."""

    _is_asking = False
    _move_is_on_its_way = False

    def __init__(self, machine, folder, name, line, rests_at):
        self.name, self.rests_at = name, rests_at
        self.round, self._lowest, self._choice, self._owes_a_move = 0, None, None, False
        flags = ("--plain", "--lang", "en", "--name", name, "--data-dir", folder / name)
        super().__init__(*machine.inside, *PRESIDENT, *line.split(), *flags)

    def heard(self, line):
        if found := re.match(r"Round (\d+)(: .* leads?\.$|, rules)", line):
            self.round, self._owes_a_move = int(found[1]), False
        elif line.startswith("The game goes on at"):
            self.round, self._owes_a_move, self._move_is_on_its_way = 0, False, False
        elif found := re.match(r"Your hand: (\S+)|You can: ([^,\n]+)", line):
            self._choice = found[1] or found[2]
        elif line.startswith(("You play", "You pass")):
            self._move_is_on_its_way = False
        elif line.startswith("Your turn"):
            # `table` shows the turn again. A second move would hold up every line after it.
            if self._is_asking and self._move_is_on_its_way:
                return
            self._owes_a_move = True
            self.play_until(self.rests_at)

    def play_until(self, round):
        self.rests_at = round
        if self._owes_a_move and self.round < round:
            self._owes_a_move, self._move_is_on_its_way = False, True
            with suppress(OSError, ValueError):
                self.type(self._choice)

    def until_dealt(self, round):
        self.ask("table")
        with self._news:
            assert self._news.wait_for(lambda: self.round == round, PATIENCE), self.output[-3000:]

    def ask(self, command):
        """The lines that answer it."""
        self.type("rules")
        self.expect("^decks=")
        first, self._is_asking = self._searched, True
        self.type(command)
        self.type("rules")
        self.expect(r"^(Jokers\?|no-two-finish=)")  # earlier releases have no heading
        lines, self._is_asking = self.lines[first : self._searched - 1], False
        self.expect("^decks=")
        return "\n".join(lines)

    @property
    def totals(self):
        rows = re.findall(r"\d\. (.*), (\d+) points?, (\d+) round", self.ask("scores"))
        return {name: (int(points), int(rounds)) for name, points, rounds in rows}

    @property
    def roles(self):
        return re.findall(r"\d\. (.*), (.*), \d+ cards?", self.ask("table"))


class Party:
    """A host and their guests, in round 2 of a match with a password and a house rule."""

    def __init__(self, lan, folder, names, flags="", joining=""):
        self._folder, self.friends = folder, []
        self.machines = {
            name: lan.machine(f"10.9.0.{n}") for n, name in enumerate(names.split(), 1)
        }
        host, *guests = self.machines
        table = f"--pace 0 --turn-time 0 --bots lowest --start-at {len(guests) + 1}"
        self.start(host, f"host {table} --rule pass-locks --password sésame {flags}").expect(
            "president join"
        )
        for name in guests:
            self.start(name, f"join 10.9.0.1 --password sésame {joining}").expect("You are")
        for friend in self.friends:
            friend.expect("^Round 2: .* leads?")
        self.totals, self.roles = self.friends[0].totals, self.friends[0].roles

    def start(self, name, line, rests_at=2):
        self.friends.append(Friend(self.machines[name], self._folder, name, line, rests_at))
        return self.friends[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for friend in self.friends:
            friend.kill()
        for friend in self.friends:
            assert "Traceback" not in friend.output, friend.output[-3000:]
