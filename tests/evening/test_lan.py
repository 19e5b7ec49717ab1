"""The real commands on machines of their own, made of network namespaces."""

import sys
import time
from pathlib import Path

import pytest

from tests.support.processes import PRESIDENT

# Sits first at the host's machine, plays, and says what it sees of seat 1.
NEIGHBOUR = f"""
import sys
sys.path.append({str(Path(__file__).parents[2])!r})
from tests.support.raw import RawClient
client = RawClient(7531)
client.hello("Neighbour")
client.send("join")
for message in iter(client.read, None):
    if message["type"] == "turn":
        client.answer(message)
    elif message["type"] == "state":
        print(message["players"][1]["status"])
    elif message["type"] == "played" and message["seat"] == 1:
        print("played")
"""


@pytest.fixture
def president(tmp_path):
    def run(machine, arguments):
        folder = tmp_path / str(machine.pid)
        return machine.run(*PRESIDENT, *arguments.split(), "--lang", "en", "--data-dir", folder)

    return run


def take_a_turn(guest):
    """As a person would in the plain client: pass, or lead the lowest card."""
    lowest = None
    while found := guest.expect(r"^Your hand: (\S+)|^Your turn: (lead)?"):
        if found[1]:
            lowest = found[1]
        else:
            guest.type(lowest if found[2] else "pass")
            guest.expect("^You (play|pass)")
            return


def test_a_guest_finds_the_host_is_cut_off_for_30_s_and_gets_the_seat_back(lan, president):
    host, laptop = lan.machine("10.9.0.1"), lan.machine("10.9.0.2")
    server = president(host, "serve --start-at 2 --pace 0.1 --bots lowest --seed 1")
    server.expect("^listening")
    neighbour = host.run(sys.executable, "-c", NEIGHBOUR)
    neighbour.expect("empty")
    guest = president(laptop, "join --plain --name Marc")
    guest.expect("salon.*Neighbour|Neighbour.*salon")
    take_a_turn(guest)
    neighbour.expect("played")

    lan.cut(laptop)
    outage_ends = time.monotonic() + 30
    guest.expect("Connection lost")
    for seen in ("away", "covered", "played"):
        neighbour.expect(seen)
    time.sleep(max(0, outage_ends - time.monotonic()))
    lan.mend(laptop)

    guest.expect("Connected again")
    neighbour.expect("present")
    take_a_turn(guest)
    neighbour.expect("played")
    assert "Traceback" not in server.output + guest.output


def test_the_host_shows_its_lan_address_and_is_found_again_at_a_new_one(lan, president):
    desktop, laptop = lan.machine("10.9.0.1"), lan.machine("10.9.0.2")
    desktop.ip(
        "link add docker0 type veth peer name tun0",
        "address add 172.17.0.1/16 dev docker0",
        "address add 192.168.200.2/24 dev tun0",
        "link set docker0 up",
        "link set tun0 up",
    )
    host = president(desktop, "host --plain --name Inès")
    assert host.expect(r"president join (\S+)")[1] == "10.9.0.1"
    guest = president(laptop, "join --plain --name Marc")
    guest.expect("You are Marc")

    desktop.ip("address flush dev eth0", "address add 10.9.0.77/24 dev eth0")
    guest.expect("Connection lost")
    guest.expect("Connected again")
    guest.type("say found you")
    host.expect("Marc.*found you")
    assert "Traceback" not in host.output + guest.output


def test_a_crashed_host_is_not_listed_and_the_guest_is_told_what_to_do(lan, president):
    host, laptop = lan.machine("10.9.0.1"), lan.machine("10.9.0.2")
    watch = (
        "import asyncio\n"
        "from president.client.link.discovery import watch_lan\n"
        "async def main():\n"
        "    async for hosts in watch_lan():\n"
        "        print(len(hosts), 'hosts')\n"
        "asyncio.run(main())"
    )
    server, listing = president(host, "serve"), laptop.run(sys.executable, "-P", "-c", watch)
    listing.expect("1 hosts")
    server.kill()
    listing.expect("0 hosts")
    guest = president(laptop, "join --plain")
    guest.expect("firewall.*president join ADDRESS")
    assert guest.wait() == 1


def test_the_command_to_return_works_after_the_host_has_changed_address(lan, president):
    desktop, laptop = lan.machine("10.9.0.1"), lan.machine("10.9.0.2")
    host = president(desktop, "host --plain --name Inès --start-at 2 --pace 60")
    host.expect("president join")
    guest = president(laptop, "join 10.9.0.1 --plain --name Marc")
    guest.expect("Round 1")
    guest.type("quit")
    guest.expect("To come back: president join 10.9.0.1 ")
    host.expect("Marc lost the connection")
    desktop.ip("address flush dev eth0", "address add 10.9.0.77/24 dev eth0")
    president(laptop, "join 10.9.0.1 --plain").expect("You are Marc")
    host.expect("Marc is back")


@pytest.mark.parametrize("command", ["host --plain", "serve"])
def test_the_address_shown_is_that_of_an_adapter_that_is_up(lan, president, command):
    laptop = lan.machine("172.20.10.2")
    laptop.ip(
        "link add wlan0 type veth peer name air",
        "address add 192.168.1.20/24 dev wlan0",
        "link set wlan0 up",
    )
    host = president(laptop, command)
    assert host.expect(r"president join (\S+)")[1] == "172.20.10.2", "wlan0 has no carrier"
    laptop.ip("link set air up")
    assert host.expect(r"president join (\S+)")[1] == "192.168.1.20"
    laptop.ip("link set wlan0 down", "link set eth0 down")
    host.expect("No network found")


def test_a_host_with_many_container_bridges_is_found(lan, president):
    desktop, laptop = lan.machine("10.9.0.1"), lan.machine("10.9.0.2")
    for n in range(16):
        desktop.ip(
            f"link add br-{n} type veth peer name veth{n}",
            f"link set br-{n} up",
            f"link set veth{n} up",
            f"address add 172.{16 + n}.0.1/16 dev br-{n}",
        )
    assert president(desktop, "serve").expect(r"president join (\S+)")[1] == "10.9.0.1"
    president(laptop, "join --plain --name Marc").expect("You are Marc")
    order = "from president.client.link.discovery import _nearest_first as order\n"
    order += "print(order(['172.17.0.1', '10.9.0.2', '10.9.0.1']))"
    laptop.run(sys.executable, "-P", "-c", order).expect(r"^\['10.9.0.1', '172")
