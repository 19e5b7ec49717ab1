"""A host's keys and certificate, and the seat that its journal holds for an SSH guest."""

import re
import ssl
from pathlib import Path

import pytest

from tests.support.processes import Process
from tests.support.raw import PATIENCE
from tests.support.ssh import answering, needs_ssh, ssh
from tests.support.stored.commands import RELEASES, told

pytestmark = [
    pytest.mark.usefixtures("copy"),
    pytest.mark.parametrize("copy", RELEASES[2:], indirect=True),
]


def test_tls_shows_the_same_certificate(commands):
    stored = Path("evening/Ana/ssh/certificate.pem").read_text("ascii")
    server = commands.serve(data_dir="evening/Ana")
    assert ssl.get_server_certificate(("127.0.0.1", server.port), timeout=PATIENCE) in stored
    assert server.expect(r"SHA256:\S+")[0] == told("evening.json")["fingerprint"]


@needs_ssh
def test_ssh_shows_both_keys_and_a_guest_returns_by_code_and_by_key(commands, tmp_path):
    evening = told("evening.json")
    key = tmp_path / "evening/Dan/key"
    key.chmod(0o600)  # git does not keep that, and ssh insists
    port = commands.serve(data_dir="evening/Ana").port

    def fingerprint_on_return(algorithm, words, password="", key=None):
        Path("known_hosts").unlink(missing_ok=True)
        options = ("-oLogLevel=DEBUG", f"-oHostKeyAlgorithms={algorithm}")
        command = ssh(tmp_path, port, "Dan", *options, key=key)
        dan = commands.owned(Process(*answering(tmp_path, password), *command, words))
        dan.expect("^You are Dan,")
        dan.type("hand")
        dan.expect(r"^Your hand: \w")
        return re.search(r"Server host key: \S+ (\S+)", dan.output)[1]

    by_key = fingerprint_on_return("ecdsa-sha2-nistp256", "plain lang en", key=key)
    assert by_key == evening["second_fingerprint"]
    words = f"plain ascii lang en table salon code {evening['code']}"
    assert fingerprint_on_return("ssh-ed25519", words, password="sésame") == evening["fingerprint"]
