"""One key for TLS and SSH, which lasts, and which other programs accept."""

import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.processes import Process
from tests.support.raw import PATIENCE, frame, play_match, split_frames
from tests.support.ssh import needs, needs_ssh, ssh
from tests.support.tls_peers import TlsClient, fingerprint_at

STORED = Path(__file__).parents[1] / "stored/510ab85"


def printed_fingerprint(server):
    return server.expect(r"SHA256:\S+")[0]


@needs_ssh
def test_tls_and_ssh_show_the_fingerprint_of_the_invitation(serve_from, kept, tmp_path):
    server = serve_from()
    guest = kept(Process(*ssh(tmp_path, server.port, "Ana", "-oLogLevel=DEBUG")))
    shown = guest.expect(r"Server host key: ssh-ed25519 (\S+)")[1]
    assert shown == printed_fingerprint(server) == fingerprint_at(server.port)


def test_a_key_of_510ab85_stays_the_same_whatever_happens_to_its_certificate(serve_from, tmp_path):
    folder = shutil.copytree(STORED / "evening/Ana/ssh", tmp_path / "host/ssh")
    key = (folder / "host_key").read_bytes()
    told = json.loads((STORED / "told/evening.json").read_bytes())["fingerprint"]
    certificate = folder / "certificate.pem"
    for length in (None, 300, None):
        server = serve_from()
        assert fingerprint_at(server.port) == told
        server.kill()
        assert not server.complaints and certificate.stat().st_mode & 0o077 == 0
        certificate.write_bytes(certificate.read_bytes()[:length])
    assert (folder / "host_key").read_bytes() == key


def test_a_host_whose_folder_cannot_be_written_plays_encrypted(serve_from, tmp_path):
    (tmp_path / "file").touch()  # even root can make no folder in it
    server = serve_from("--rounds 1", folder="file/host")
    with closing(TlsClient(server.port)) as ana:
        ana.hello()
        ana.join()
        ana.send("start")
        assert sum(play_match([ana])) > 0
    assert "A temporary key is used" in server.output


@pytest.mark.parametrize("content", [b"", b"\xff not a key"])
def test_a_damaged_key_is_left_alone(serve_from, tmp_path, content):
    path = tmp_path / "host/ssh/host_key"
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    server = serve_from()
    assert fingerprint_at(server.port) == printed_fingerprint(server)
    assert f"Cannot use {path}" in server.output and path.read_bytes() == content


@needs("openssl", "openssl")
def test_openssl_talks_to_it(serve_from):
    said = frame({"type": "hello", "versions": [1], "name": "Ana"}) + b"\xff" * 4
    command = ["openssl", "s_client", "-brief", "-ign_eof", f"127.0.0.1:{serve_from().port}"]
    done = subprocess.run(command, input=said, capture_output=True, timeout=PATIENCE)
    (welcome, error), rest = split_frames(done.stdout)
    assert (welcome["name"], error["code"], rest) == ("Ana", "bad_frame", b"")
    assert b"TLSv1.3" in done.stderr and done.returncode == 0, done.stderr
