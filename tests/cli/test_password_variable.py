"""PRESIDENT_PASSWORD keeps the password off the command line. test_lan.py has `host` read it."""

from contextlib import closing

import pytest

from president.client import ConnectionEnded, connect
from president.protocol.tls import token_mark
from tests.support.processes import PRESIDENT
from tests.support.terminal import Terminal


@pytest.mark.parametrize(
    ("variable", "flags", "right", "wrong"),
    [("sésame ouvre-toi", "", "sésame ouvre-toi", None), ("old", "--password new", "new", "old")],
)
def test_serve_reads_it_unless_the_flag_is_given(
    serve_from, monkeypatch, variable, flags, right, wrong
):
    monkeypatch.setenv("PRESIDENT_PASSWORD", variable)
    server = serve_from(flags)
    server.expect("asked for the password")
    assert server.connect().hello(password=wrong)["code"] == "bad_password"
    assert server.connect().hello(password=right)["type"] == "welcome"
    assert right not in server.output


async def test_connect_reads_it_and_keeps_it_for_its_own_host(serve_from, monkeypatch):
    monkeypatch.setenv("PRESIDENT_PASSWORD", "sésame")
    address = f"127.0.0.1:{serve_from('').port}"
    async with await connect(address) as client:
        assert client.welcome.name == "Script"
    refusals = [
        ({"password": ""}, "bad_password"),
        ({"token": "0" * 32}, "bad_password"),  # it names no key, so it goes alone
        ({"token": token_mark("SHA256:another") + "0" * 32}, "unknown_token"),
    ]
    for given, code in refusals:
        with pytest.raises(ConnectionEnded) as refusal:
            await connect(address, **given)
        assert refusal.value.code == code


def test_a_game_hosted_from_the_home_screen_has_it_too(lan, tmp_path):
    command = (*lan.machine("10.9.0.1").inside, *PRESIDENT)
    flags = ("--no-announce", "--name", "Ana", "--data-dir", tmp_path)
    with closing(Terminal(*flags, command=command, env={"PRESIDENT_PASSWORD": "sésame"})) as home:
        home.click_on("Host a game")
        home.expect("Password +yes")
