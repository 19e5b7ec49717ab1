"""Who takes part in a simulated evening: people in `--plain`, bots, and mere callers."""

import asyncio
import re
import shutil
from collections import defaultdict
from contextlib import nullcontext

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.link.reconnecting import Destination
from president.client.seats.following import Follower
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.evening.hosting import HostingConfig, Listening
from president.evening.joining import JoinRequest, join_any, join_at
from president.evening.own_table import play_as_host
from president.evening.player import CannotPlay, LocalPlayer
from president.evening.serving import serve
from president.events import RoundOver
from president.protocol import messages as m
from president.protocol.address import Address, parse_address
from president.protocol.limits import DEFAULT_PORT
from tests.support.evening.fake_network import FakeComputer
from tests.support.in_process import TOPICS

PASSWORD = "sésame"
_LOSES_ROUNDS = "not count there|not have its result|opened another game"


class Participant:
    """A computer, its disk, and whoever runs a program on it."""

    def __init__(self, world, name, ip):
        self.world, self.name, self.ip = world, name, ip
        self.folder, self.fingerprint = world.new_folder(), f"key of {name}"
        self.computer = FakeComputer(world.lan, ip, self.fingerprint)
        self.task = None
        self.knows, self.was_told = [], set()  # the rounds of their table; and of any table
        self.ends_seen = defaultdict(set)  # by match: the true rounds of each
        self.typed_name = name
        self.has_agreed = False  # to go to a table that lacks some of those rounds
        self.server = None  # its id
        self.finished_evening = None  # its id, while their match is over

    @property
    def is_running(self):
        return self.task is not None and not self.task.done()

    def run(self, work):
        self.computer = computer = FakeComputer(self.world.lan, self.ip, self.fingerprint)

        async def program():
            try:
                await work(computer)
            except (CannotPlay, ConnectionEnded) as error:
                if not computer.is_killed:
                    self.ended_with(str(error))
            finally:
                computer.kill(power_too=not computer.is_on)

        self.task = asyncio.create_task(program(), context=computer.context.copy())
        self.world.programs.append(self.task)

    def ended_with(self, text):
        self.world.note(f"{self.name} ends: {text}")

    def kill(self, power_too=False):
        """Its clean-ups still run, but on a disk and a network that nobody will use again."""
        self.folder = shutil.copytree(self.folder, self.world.new_folder(), dirs_exist_ok=True)
        self.computer.kill(power_too=power_too)
        self.task.cancel()
        self.task = None

    def lose(self, *folders):
        for name in folders:
            shutil.rmtree(self.folder / name, ignore_errors=True)
        if "checkpoints" in folders:
            self.knows, self.was_told = [], set()
        if "matches" in folders:
            self.ends_seen.clear()
        if "ssh" in folders:
            self.fingerprint += ", made again"

    def rename_files(self):
        for path in sorted(self.folder.glob("matches/*.txt")):
            path.rename(path.with_name(f"soirée {self.world.rng.randrange(10**9)}.txt"))

    def witness(self, client, message):
        """Tell the referee what a client of ours has just been told."""
        match, referee = client.table.evening.match, self.world.referee
        if isinstance(message, RoundOver) and client.table.is_member:
            place = match.number, client.table.round
            referee.round_told(self, client.welcome.server, match.id, place)
        elif isinstance(message, m.State):
            referee.arrived(self, client.welcome.server, match and match.id)
            self.finished_evening = match.id if message.phase == "over" else None
            if message.phase == "over" and client.table.is_member:
                referee.end_told(self, client, match)


class _Screen(Terminal):
    def __init__(self, person, computer):
        self.person, self.computer, self.typed = person, computer, asyncio.Queue()
        super().__init__(Words("en"), person.folder, plain=True, ascii=False)
        self.preferences.name, self.preferences.explained = person.typed_name, TOPICS
        self.session = None

    def send(self, line, *, aside):
        if not self.computer.is_killed:
            self.person.read(line)

    async def receive(self):
        return await self.typed.get()

    def screen(self):
        return nullcontext()


class Person(Participant):
    """Runs the real commands, and answers what they print: by whim, unless `is_scripted`."""

    def __init__(self, world, name, ip):
        super().__init__(world, name, ip)
        self.lines, self.comes_back_with = [], None
        self.has_chosen = False  # as a host, to send their table to another
        self._move = None

    @property
    def session(self):
        return self.screen.session if self.is_running else None

    def start(self, command):
        self.server = None
        self.world.note(f"{self.name} runs: {command}")
        self.comes_back_with, self.lines = command, []

        async def work(computer):
            self.screen = _Screen(self, computer)
            player = LocalPlayer(self.screen, computer, self.folder)
            request = JoinRequest(self.typed_name, password=PASSWORD)
            match command.split():
                case ["host", *_]:
                    await play_as_host(player, hosting_config(self), [], ["host"])
                case ["join", address]:
                    await join_at(player, parse_address(address), request)
                case ["join"]:
                    await join_any(player, request)

        self.screen = _Screen(self, self.computer)
        self.run(work)

    def ended_with(self, text):
        self.read(text)

    def type(self, line, after=0.0, if_still=lambda: True):
        screen = self.screen

        def press_enter():
            if if_still() and not screen.computer.is_killed:
                if line != self._move:
                    self.world.note(f"{self.name} types: {line}")
                screen.typed.put_nowait(line)

        context = screen.computer.context.copy()
        asyncio.get_running_loop().call_later(after, press_enter, context=context)

    def confirm(self, line, after=0.0):
        session = self.session
        self.type(line, after)
        self.type(
            "yes",
            after + 0.01,
            lambda: session.questions.current and session.questions.current.was_asked_for,
        )

    def quit(self):
        self.confirm("quit")

    def read(self, line):
        rng = self.world.rng
        if found := re.match(r"Your hand: (\S+)|You can: ([^,\n]+)", line):
            self._move = found[1] or found[2]
            return
        if line.startswith("Your turn"):
            session = self.screen.session
            self.type(self._move, rng.uniform(0.05, 0.5), lambda: session.playing.must_act)
            return
        self.lines.append(line)
        if not re.search(r" (plays?|pass(es)?|skipped|out|lead|leads)\b|^  \d\. .*, ", line):
            self.world.note(f"{self.name} reads: {line}")
        if found := re.search(r"president ((?:join|host)\b.*)", line):
            is_for_us = re.search("To come back|To resume it|quit and type", line)
            self.comes_back_with = found[1] if is_for_us else self.comes_back_with
        if not self.world.is_scripted:
            self._answer_by_whim(line, rng)

    def _answer_by_whim(self, line, rng):
        session, wait = self.screen.session, rng.choice((0.5, 2, 6, 15))
        if session is None and line.startswith("  2. "):
            question, answer = self.lines[-3], rng.choice("1112")
            if "Resume it" in question:
                answer = "1"  # to start afresh is to give the match up
            elif "Continue it on this computer" in question:
                answer = rng.choice("122")
            self.has_agreed = answer == "1" and bool(re.search(_LOSES_ROUNDS, question))
            self.type(answer, 1)
        elif "type continue to host" in line and rng.random() < 0.5:
            self.type("continue", wait, lambda: session.host_change.can_continue)
        elif "asks you to host" in line and rng.random() < 0.3:
            self.agree_at_a_last_card()
        elif "asks you to host" in line:
            question = session.questions.current
            self.type(
                rng.choice(("yes",) * 4 + ("no",)),
                wait / 3,
                lambda: session.questions.current is question,
            )
        elif re.search("also goes on|opened another game", line) and session and rng.random() < 0.4:
            self.go_over(wait)
        elif "can resume" in line and rng.random() < 0.7:
            self.type("resume", wait)

    def agree_at_a_last_card(self):
        """Agree to host at the worst moment: just before the move that ends a round."""
        session = self.screen.session
        question = session.questions.current

        def look():
            if self.session is not session or session.questions.current is not question:
                return
            if self.world.referee.a_round_is_about_to_end():
                self.type("yes")
            else:
                asyncio.get_running_loop().call_later(0.05, look)

        look()

    def go_over(self, after=0.0):
        session = self.screen.session
        offer = session.questions.standing_offer

        def is_still_open():
            is_open = offer is not None and session.questions.standing_offer is offer
            if is_open and not (session.questions.current and session.questions.current.on_yes):
                self.has_agreed = self.has_chosen = True
                return True
            return False

        self.type("yes", after, is_still_open)

    def has_a_way_on(self):
        """Whether they are at a table, or have been told what to type or to press."""
        if session := self.session:
            can_answer = session.questions.standing_offer or session.questions.current
            is_told = any(
                "president join" in line or "quit and" in line for line in self.lines[-9:]
            )
            return session.link.is_up or can_answer or is_told
        was_killed = self.task is None
        return was_killed or self.is_running or bool(self.lines)


def hosting_config(participant, **changes):
    settings = participant.world.settings
    listening = Listening(None, (DEFAULT_PORT,), answers_ssh=False)
    return HostingConfig(settings, participant.folder, "lan", listening, PASSWORD, **changes)


class Server(Participant):
    """`president serve`."""

    def start(self, command=None):
        self.world.note(f"{self.name} serves")
        self.run(lambda computer: serve(hosting_config(self), computer, _Screen(self, computer)))

    def read(self, line):
        self.world.note(f"{self.name} prints: {line}")


async def _play(participant, client):
    async with client:
        await client.join()
        async for message in client:
            participant.heard(client, message)
            if isinstance(message, m.Turn):
                await asyncio.sleep(0.1)
                client.play_now(message.legal[0])


class Bot(Participant):
    """A script of `connect()`, which follows its table but is never asked anything."""

    def start(self, command):
        address = parse_address(command.split()[1])
        self.knows = []

        async def work(computer):
            follower = Follower.without_ticket(computer, address, self.name, PASSWORD)
            await _play(self, await Client.of_program(follower, self.name, None))

        self.run(work)

    def heard(self, client, message):
        self.witness(client, message)
        self.was_told.clear()  # it keeps no file
        plan = client.table.evening.handing_over
        self.world.referee.require(not plan or plan.heir != self.name, "a bot is asked to host")


class Caller(Participant):
    """A person who, like an SSH guest, can only call one address, and goes when it has moved."""

    def start(self, command):
        self.address, self.client = parse_address(command.split()[1]), None

        async def work(computer):
            async def locate():
                return Destination(await computer.connect(self.address))

            self.client = await Client.open(locate, self.typed_name, password=PASSWORD)
            await _play(self, self.client)

        self.run(work)

    def heard(self, client, message):
        if isinstance(message, m.Moved):
            where = Address(message.address or self.address.host, message.port)
            raise ConnectionEnded("moved", f"The game is at {where}.")
