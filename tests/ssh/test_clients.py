"""Each client plays a turn, drops and gets its seat back, in each way of logging in."""

import re

import pytest

from tests.support.ssh import PASSWORD, needs, needs_ssh
from tests.support.ssh_clients import Dbclient, OpenSsh, Paramiko, Plink

CLIENTS = [
    pytest.param(OpenSsh, marks=needs_ssh),
    pytest.param(Plink, marks=needs("plink", "putty-tools")),
    pytest.param(Dbclient, marks=needs("dbclient", "dropbear-bin")),
    Paramiko,
]


def lowest_play(output):
    first_card, first_choice = re.findall(r"Your hand: (\S+)|You can: ([^,\n]+)", output)[-1]
    return first_card or first_choice


@pytest.mark.parametrize("way", ["nothing", "key", "password", "key and password"])
@pytest.mark.parametrize("kind", CLIENTS)
def test_a_turn_and_a_return(request, started, tmp_path, kind, way):
    password = PASSWORD if "password" in way else ""
    server = request.getfixturevalue("locked_server" if password else "shared_server")
    client = kind(tmp_path)
    key = client.make_key() if "key" in way else None
    name = f"Zoé{kind.__name__}{len(way)}"

    guest = started(client.call(server, name, f"plain table {name}", key, password))
    guest.expect(f"You are {name},")
    code = guest.expect(r"give the code (\d{6})")[1]
    guest.type("start")
    guest.expect("Your turn")
    guest.type(lowest_play(guest.output))
    guest.expect("You play ")
    guest.kill()

    again = started(client.call(server, name, "plain", key, "" if key else password))
    if not key:
        again.expect("type your code")
        again.type(code)
    again.expect(f"You are {name},")
    again.expect("Your hand")
