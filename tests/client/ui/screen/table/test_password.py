"""The host sets, changes and lifts the password in the waiting room."""

from contextlib import closing

from tests.support.menus import choose
from tests.support.raw import RawClient
from tests.support.tables_in_terminals import host
from tests.support.terminal import ENTER, LEFT


def is_let_in(address, password=None):
    with closing(RawClient(int(address.split(":")[1]))) as guest:
        return guest.hello("Ben", password=password)["type"] == "welcome"


def test_on_the_full_screen(run):
    ana, address = host(run)
    ana.expect("Password +no")
    with closing(RawClient(int(address.split(":")[1]))) as early:
        early.hello("Cléo")
        early.join()
        choose(ana, "Password")
        ana.send("sésame ouvre-toi" + ENTER)
        ana.expect("asked for the password(.|\n)*Password +yes(.|\n)*must now give")
        assert "ouvre-toi" not in ana.text, "its line closes"
        assert is_let_in(address, "sésame ouvre-toi") and not is_let_in(address)
        assert early.sync()["seat"] == 1, "those who are there stay"
    ana.send(LEFT)  # any key will do: an Enter just after a line closes is taken for a bounce
    choose(ana, "Password")
    ana.send(ENTER)
    ana.expect("Password +no(.|\n)*has no password")
    assert is_let_in(address)


def test_in_plain(run):
    ana, address = host(run, "--plain --password old")
    ana.send("password\n")
    ana.expect("Say which: password WORD")
    ana.send("mot-de-passe new\n")
    ana.expect("must now give")
    assert is_let_in(address, "new") and not is_let_in(address, "old")
    ben = run(f"join {address} --plain --password new --name Dan", computer="b")
    ben.send("password off\n")
    ben.expect("Only the host can do that")
    ana.send("password off\n")
    ana.expect("has no password")
    assert is_let_in(address)
