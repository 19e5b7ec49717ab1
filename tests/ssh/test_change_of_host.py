"""An SSH guest cannot follow a new host, and so is told where the game went and what to type."""

import asyncio
import re
import signal

import pytest
from msgspec.structs import replace

from president.protocol.messages import Moved
from president.ssh import limits
from tests.support.friends import Party
from tests.support.in_process import MemoryTerminal, PretendServer
from tests.support.ssh import SshFriend, needs_ssh, new_key
from tests.support.ssh_in_process import ssh_host

BEN = Moved("Ben", "10.9.0.2", 7531, new_hosts=("Ben",))


@pytest.fixture
def call(lan, started, tmp_path):
    """A call from a phone to a `Party`'s game, at the machine of that number."""
    phone = lan.machine("10.9.0.9")

    def start(number, name, *words, key=None):
        settings = {"host": f"10.9.0.{number}", "password": "sésame", "key": key}
        return started(SshFriend(phone, tmp_path, name, *words, **settings))

    start.machine = phone
    return start


@needs_ssh
def test_a_short_cut_and_then_a_handover_after_the_round(lan, call, tmp_path):
    with Party(lan, tmp_path, "Ana Ben", "--door open --grace 1") as party:
        (ana, ben), ines = party.friends, call(1, "Inès")
        ines.expect("Your hand")
        lan.cut(call.machine)
        ana.expect("Inès lost the connection")
        lan.mend(call.machine)
        ana.expect("Inès is back")
        ana.type("handover inès")
        ana.expect("That player cannot host")
        ana.type("handover-later ben")
        ben.expect("Host it")
        ben.type("yes")
        ines.expect("Ben takes over from Ana after this round")
        for friend in (ana, ben, ines):
            friend.play_until(3)
        ines.expect(r"^Round 2 ended: .*Inès.* Totals: .*Inès \d")
        shown = r"^Ben hosts the game now.* ssh -p 7531 Inès@10.9.0.2 (lang en code \d+)$"
        words = ines.expect(shown)[1]
        assert ines.wait() == 0

        ben.expect("Still missing: Inès")
        ines = call(2, "Inès", words)
        ines.expect("You are Inès,")
        ben.expect("Inès is back")
        assert "Round 3:" not in ben.output.partition("Inès is back")[0]
        ines.until_dealt(3)
        assert ines.totals == ben.totals and "Tell Inès" not in ben.output


@needs_ssh
def test_after_a_killed_host_a_key_works_and_a_code_gets_its_reason(lan, call, tmp_path):
    with Party(lan, tmp_path, "Ana Ben", "--door open") as party:
        (ana, ben), key = party.friends, new_key(tmp_path / "key")
        code = call(1, "Inès").expect(r"give the code (\d{6})")[1]
        call(1, "Dan", key=key).expect("You are Dan")
        ben.expect("Dan sits down")
        ana.kill()
        ben.expect("type continue")
        ben.type("continue")
        ben.expect("Tell Inès, Dan to type.*: ssh -p 7531 NAME@10.9.0.2$")
        call(2, "Dan", key=key).expect("You are Dan,")

        ines = call(2, "Inès")
        ines.expect("type your code")
        ines.type(code)
        ines.expect("changed host, your earlier code does not work here: press Enter")
        ines.type("")
        new_code = ines.expect(r"give the code (\d{6})")[1]
        ben.type(ben.expect("give them the seat: (.*)")[1])
        ines.expect("Inès is back")
        call(2, "Inès", f"code {new_code}").expect("You are Inès,")


@needs_ssh
def test_a_host_who_slept_sends_their_guest_to_the_table_that_went_on(lan, call, tmp_path):
    with Party(lan, tmp_path, "Ana Ben", "--door open --grace 0") as party:
        (ana, ben), ines = party.friends, call(1, "Inès")
        ben.expect("Inès sits down")
        ana.popen.send_signal(signal.SIGSTOP)
        ben.expect("type continue")
        ben.type("continue")
        ben.expect("goes on at your computer")
        ben.play_until(3)
        ben.expect("^Round 3: .* leads?")
        ana.popen.send_signal(signal.SIGCONT)
        words = ines.expect(r"^Ben hosts the game now.*@10.9.0.2 (lang en code \d+)$")[1]
        call(2, "Inès", words).expect("You are Inès,")


@needs_ssh
def test_a_host_who_slept_through_two_changes_gives_their_guest_a_code_that_works(
    lan, call, tmp_path
):
    with Party(lan, tmp_path, "Ana Ben Cléo", "--door open --grace 0 --seats 4") as party:
        (ana, ben, cleo), ines = party.friends, call(1, "Inès")
        ben.expect("Inès sits down")
        ana.popen.send_signal(signal.SIGSTOP)
        ben.expect("type continue")
        ben.type("continue")
        ben.expect("Cléo is back")
        for friend in (ben, cleo):
            friend.play_until(3)
        cleo.expect("^Round 3: .* leads?")
        ben.type("handover Cléo")
        cleo.expect("Host it")
        cleo.type("yes")
        assert ben.wait() == 0
        ana.popen.send_signal(signal.SIGCONT)
        words = ines.expect(r"^Cléo hosts the game now.*@10.9.0.3 (lang en code \d+)$")[1]
        call(3, "Inès", words).expect("You are Inès,")


@needs_ssh
def test_a_guest_is_told_of_another_table_and_goes_over(lan, call, tmp_path):
    with Party(lan, tmp_path, "Ana Ben", "--door open --grace 0") as party:
        (ana, ben), ines = party.friends, call(1, "Inès")
        ben.expect("Inès sits down")
        lan.cut(party.machines["Ben"])
        ben.expect("type continue")
        ben.type("continue")
        ben.expect("goes on at your computer")
        for friend in (ana, ben, ines):
            friend.play_until(3)
        for friend in (ana, ben):
            friend.expect("^Round 3: .* leads?")
        lan.mend(party.machines["Ben"])
        ines.expect("also goes on at Ben's computer, with 1 person. They have finished 1 round")
        ines.type("yes")
        ines.expect("To come back: ssh -p 7531 Inès@10.9.0.1 code")
        words = ines.expect(r"^To play there, type: ssh .*@10.9.0.2 (lang en code \d+)$")[1]
        call(2, "Inès", words).expect("You are Inès,")


@needs_ssh
def test_a_takeover_keeps_no_ssh(lan, call, tmp_path):
    with Party(lan, tmp_path, "Ana Ben", "--no-ssh") as party:
        ana, ben = party.friends
        ana.kill()
        ben.expect("type continue")
        ben.type("continue")
        ben.expect("president join 10.9.0.2")
        assert call(2, "Inès").wait() == 255 and "ssh -p" not in ben.output


async def test_the_screen_keeps_the_command_in_view_while_the_guest_is_missing(tmp_path):
    async with ssh_host(tmp_path) as (home, call), call() as connection:
        ana = await home.seat(MemoryTerminal(), "Ana")
        ana.session.host = PretendServer(replace(home.hosting.invitation, stranded_guests=("Eve",)))
        guest = await connection.create_process()
        await ana.expect("Eve sits down")
        await ana.session.client.start()
        await ana.expect("Your turn")
        assert "Tell Eve" not in ana.text
        guest.close()
        await ana.expect(r"Tell Eve to type.*\s+.*NAME@127.0.0.1")


async def seated(home, connection):
    """Ana's terminal and the session of an SSH guest, in a match."""
    ana = await home.seat(MemoryTerminal(plain=True), "Ana")
    guest = await connection.create_process()
    await ana.expect("sits down")
    ana.type("start")
    await ana.expect("Your hand")
    await guest.stdout.readuntil("Your hand")
    return ana, guest


@pytest.mark.parametrize(
    ("where", "told"),
    [
        (Moved("", "10.9.0.2", 7000), r"goes on at the server 10.9.0.2:7000\. .* Eve@\S+ lang en"),
        (Moved("Ben", "10.9.0.2", 7531, answers_ssh=False), r"not answer ssh.* join 10.9.0.2"),
    ],
    ids=["a server", "no ssh"],
)
async def test_a_table_with_no_name_or_no_ssh(tmp_path, where, told):
    async with ssh_host(tmp_path) as (home, call), call() as connection:
        ana, guest = await seated(home, connection)
        await home.hosting.send_table_to(ana.session.table.evening.match.id, where)
        assert re.search(f"{told}\n$", await guest.stdout.read())


async def test_the_old_command_says_once_where_the_game_went_and_gives_no_code(tmp_path):
    async def first_words():
        async with call("N’Golo") as connection:
            return await (await connection.create_process()).stdout.readline()

    async with ssh_host(tmp_path) as (home, call), call("N'Golo") as connection:
        ana, guest = await seated(home, connection)
        await home.hosting.send_table_to(ana.session.table.evening.match.id, BEN)
        await guest.wait()
        command = 'ssh -p 7531 "N’Golo@10.9.0.2" lang en'
        assert await first_words() == f"Ben hosts the game now. To play there, type: {command}\n"
        assert (await first_words()).startswith("You are N’Golo")


async def test_a_guest_who_was_silent_when_the_table_moved_is_told(tmp_path, monkeypatch):
    async with ssh_host(tmp_path) as (home, call), call() as connection:
        ana, guest = await seated(home, connection)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "AWAY_AFTER", -1)
            await ana.expect("Eve lost the connection")
            await home.hosting.send_table_to(ana.session.table.evening.match.id, BEN)
        said = await asyncio.wait_for(guest.stdout.read(), 30)
        assert re.search(r"Ben hosts the game now.* Eve@10.9.0.2 lang en code \d{6}\n$", said)
