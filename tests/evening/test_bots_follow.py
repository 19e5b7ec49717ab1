"""`president bot` and a `connect()` script go with their table to each new host. `pipe` is told."""

import re
import signal
import sys
from textwrap import dedent

import pytest

from tests.support.friends import Friend
from tests.support.processes import PRESIDENT

BOT = """
    class Bot:
        def on_dealt(self, event):
            assert event.round > getattr(self, "round", 0)
            self.round = event.round
            print("dealt", event.round)

        def play(self, view):
            return view.legal[0]
"""
SCRIPT = """
    import asyncio
    from president.client import MatchOver, Reconnected, Turn, connect

    async def main():
        async with await connect("10.9.0.1", name="Script", password="pw") as client:
            await client.join()
            async for message in client:
                if isinstance(message, Turn):
                    await client.play(client.view.legal[0])
                elif isinstance(message, Reconnected):
                    print("The connection is back.")
                elif isinstance(message, MatchOver):
                    await client.leave()

    asyncio.run(main())
"""


class Evening:
    """Ana hosts her friends, mybot and perhaps the script. They rest in round 2."""

    def __init__(self, lan, folder, stack, guests, script=False, flags=""):
        self._folder, self._stack = folder, stack
        self.machines = [lan.machine(f"10.9.0.{n}") for n in range(1, len(guests) + 3)]
        (folder / "mybot.py").write_text(dedent(BOT))
        seats = len(guests) + (3 if script else 2)
        flags += f" --pace 0 --turn-time 0 --bots lowest --start-at {seats}"
        self.people = [self.friend(0, "Ana", f"host {flags}")]
        self.people[0].expect("president join")
        for number, name in enumerate(guests, 1):
            self.people.append(self.friend(number, name, "join 10.9.0.1"))
        self.bot = self.run_bot()
        if script:
            self.script = self.machines[-1].run(sys.executable, "-c", dedent(SCRIPT))
        for person in self.people:
            person.expect("^Round 2: .* leads?")
        self.bot.expect("dealt 2")

    def friend(self, machine, name, line):
        line += " --no-announce --password pw"
        friend = Friend(self.machines[machine], self._folder, name, line, rests_at=2)
        self._stack.callback(friend.kill)
        return friend

    def run_bot(self, address="10.9.0.1"):
        flags = ("--no-announce", "--password", "pw", "--data-dir", self._folder / "bots")
        return self.machines[-1].run(*PRESIDENT, "bot", self._folder / "mybot.py", address, *flags)


@pytest.fixture
def evening(lan, tmp_path, stack):
    return lambda *guests, **options: Evening(lan, tmp_path, stack, guests, **options)


def play_until(round, *people):
    for person in people:
        person.play_until(round)
    for person in people:
        person.until_dealt(round)


def take_over(person):
    person.expect("type continue")
    person.type("continue")
    person.expect("goes on at your computer")


def test_they_follow_a_handover_and_a_takeover_and_are_never_asked_to_host(evening):
    party = evening("Ben", "Cléo", script=True)
    ana, ben, cleo = party.people
    ana.type("quit")
    assert set(re.findall(r"\w+", ana.expect("These can host: ([^.]*)")[1])) == {"Ben", "Cléo"}
    ana.type("handover-later ben")
    ben.expect("That opens a port")
    ben.type("yes")
    cleo.expect("Ben takes over from Ana")
    ana.play_until(3)
    play_until(3, ben, cleo)
    assert ana.wait() == 0
    party.bot.expect("goes on at Ben's computer")
    for program in (party.bot, party.script):
        program.expect("The connection is back")

    ben.kill()
    take_over(cleo)
    for program in (party.bot, party.script):
        program.expect("The connection is back")
    play_until(4, cleo)
    totals = cleo.totals
    assert totals["mybot"][1] == totals["Script"][1] == 3
    cleo.type("stop")
    assert party.bot.wait() == party.script.wait() == 0
    assert f"mybot {totals['mybot'][0]}" in party.bot.lines[-1]
    assert party.bot.lines[-1].endswith("Faults: none.")


def test_the_same_command_gets_the_seat_back_wherever_the_table_has_gone(evening):
    party = evening("Ben", "Cléo")
    ana, ben, cleo = party.people
    machine = party.machines[-1]
    pipe = machine.run(*PRESIDENT, "pipe", "10.9.0.1", "--name", "Sam", "--password", "pw")
    pipe.expect('"type":"state"')
    party.bot.kill()
    ana.type("handover ben")
    ben.expect("from now on")
    ben.type("yes")
    assert ana.wait() == 0
    bot = party.run_bot()
    bot.expect("^mybot sits at table salon of 10.9.0.2, in the seat that it had")

    # A pipe cannot follow, so it is told the command that gets its place back.
    told = pipe.expect(r"Ben's computer.* PRESIDENT_TOKEN to (\w+),.* run: president (.*)")
    assert (pipe.wait(), told[2]) == (4, "pipe 10.9.0.2 --name Sam")
    pipe = machine.run("env", f"PRESIDENT_TOKEN={told[1]}", *PRESIDENT, *told[2].split())
    pipe.expect('"type":"welcome".*"name":"Sam".*"table":"salon"')
    pipe.type('{"type": "leave"}')
    pipe.expect('"code":"left"')

    # Stopped while there is no table to tell, it keeps its seat.
    ben.kill()
    bot.expect("The connection is lost")
    bot.popen.send_signal(signal.SIGTERM)
    assert bot.wait() == 130
    take_over(cleo)
    bot = party.run_bot()
    bot.expect("^mybot sits at table salon of 10.9.0.3, in the seat that it had")
    play_until(3, cleo)
    assert cleo.totals["mybot"][1] == 2 and "mybot 2" not in cleo.totals


def test_a_bot_is_not_moved_to_a_table_that_lacks_its_rounds_but_is_told_of_it(evening):
    party = evening("Ben", flags="--grace 0")
    ana, ben = party.people
    ben.kill()
    play_until(3, ana)
    party.bot.expect("dealt 3")
    ana.kill()
    ben = party.friend(1, "Ben", "join 10.9.0.1")
    ben.expect("Its host is not there")
    ben.type("continue")
    party.bot.expect("goes on at 10.9.0.2, without some rounds")
    party.bot.popen.send_signal(signal.SIGTERM)
    assert party.bot.wait() == 130
    party.run_bot("10.9.0.2").expect("^mybot sits .* in the seat that it had")
