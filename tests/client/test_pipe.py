import json
import os
import pathlib
import subprocess
import sys

import pytest

from president.client.pipe import read_line


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (b"play 7C", "not JSON"),
        (b'["type"]', "not an object"),
        (b'{"type": 1}', "not an object"),
        (b'{"type": "\xff"}', "not UTF-8"),
        (b'{"type": "play", "id": 99999999999999999999999}', "too large"),
        (json.dumps({"type": "chat", "text": "x" * 20_000}).encode(), "too large"),
        (json.dumps({"type": "play", "cards": [1] * 300}).encode(), "too large"),
        (b"[" * 100_000, "too large|not JSON"),
    ],
    ids=range(8),
)
def test_a_line_that_cannot_be_sent_says_why(line, why):
    with pytest.raises(ValueError, match=why):
        read_line(line)


def test_a_script_may_say_its_own_hello_and_gets_every_answer_before_the_end(
    president, shared_address, table
):
    pipe = president("pipe", shared_address)
    pipe.type({"type": "probe"}, {"type": "hello", "versions": [1], "name": "Zoé"}, "")
    pipe.type({"type": "join", "table": table}, {"type": "chat", "text": "é"})
    pipe.end_input()
    messages = [json.loads(line) for line in pipe.finish().splitlines() if line.startswith("{")]
    assert [message["type"] for message in messages] == ["tables", "welcome", "state", "chat"]
    assert messages[-1] == {"type": "chat", "name": "Zoé", "text": "é"}


def test_it_greets_answers_pings_and_passes_the_unknown_through(president, mock_server):
    address, accept = mock_server
    pipe = president("pipe", address, PRESIDENT_TOKEN="mine", PRESIDENT_PASSWORD="sesame")
    accept()  # the check of the address
    pipe.type("nonsense", "x" * 200_000, {"type": "dance", "steps": [1.5, None]})
    pipe.expect("Line 1 was not sent")
    pipe.expect("Line 2 was not sent")
    server = accept()
    hello = server.receive()
    assert (hello["type"], hello["token"]) == ("hello", "mine")
    assert "password" not in hello  # this token names no key, so the server could be anyone
    server.send("welcome", version=1)
    assert server.receive() == {"type": "dance", "steps": [1.5, None]}
    server.send("ping")
    assert server.receive() == {"type": "pong"}
    server.send("song", words="\x1b[2J\n\u202e")
    assert pipe.expect_json("song") == {"type": "song", "words": "\x1b[2J\n\u202e"}
    pipe.end_input()
    assert server.socket.recv(1) == b""
    server.close()
    output = pipe.finish(1)
    assert output.isascii() and "\x1b" not in output and '"ping"' not in output


def test_a_refusal_exits_3_and_a_lost_server_4(president, serve, dead_address):
    server = serve("--password sesame")
    unreachable = president("pipe", dead_address)
    refused = president("pipe", server.address, "--watch")
    refused.end_input()
    seated = president("pipe", server.address, "--name", "Sam", "--password", "sesame")
    assert "Cannot reach" in unreachable.finish(3)
    assert "bad_password" in refused.finish(3)
    assert seated.expect_json("state")["players"][0]["name"] == "Sam"
    server.kill()
    assert "PRESIDENT_TOKEN" in seated.finish(4)


def test_another_kind_of_server_is_named_as_such(president, mock_server):
    address, accept = mock_server
    pipe = president("pipe", address, "--watch")
    accept(encrypted=False).socket.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
    assert "is not a Pr" in pipe.finish(3)


def test_lines_end_in_lf_where_text_would_get_crlf(shared_address):
    as_on_windows = (
        "import sys, president.cli as c; sys.stdout.reconfigure(newline='\\r\\n'); c.main()"
    )
    command = [sys.executable, "-c", as_on_windows, "pipe", shared_address]
    output = subprocess.check_output(command, input=b'{"type": "probe"}\r\n')
    assert output.startswith(b'{"type":"tables"') and output.endswith(b"}\n")


def probe_into(output, address):
    command = [sys.executable, "-m", "president", "pipe", address]
    probe = b'{"type": "probe"}\n'
    return subprocess.run(command, input=probe, stdout=output, stderr=subprocess.PIPE, check=False)


def test_a_reader_that_has_gone_is_a_quiet_end(shared_address):
    reader, writer = os.pipe()
    os.close(reader)
    with pathlib.os.fdopen(writer, "wb") as output:
        ended = probe_into(output, shared_address)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.skipif(not pathlib.Path("/dev/full").exists(), reason="It needs a full device.")
def test_output_lost_to_a_full_disk_is_no_success(shared_address):
    with pathlib.Path("/dev/full").open("wb") as output:
        ended = probe_into(output, shared_address)
    assert ended.returncode == 4
    assert b"Cannot write the output" in ended.stderr and b"Traceback" not in ended.stderr
