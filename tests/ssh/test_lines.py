"""`plain` in a terminal takes the keys that a local terminal takes."""

import re
import shlex

import pytest

from president.protocol.address import Address
from president.ssh.choices import Choices, read_choices, ssh_command
from tests.support.ssh import needs_ssh
from tests.support.terminal import CTRL_C, ENTER, LEFT, UP

CTRL_D, CTRL_R, CTRL_U, CTRL_W = "\x04", "\x12", "\x15", "\x17"
# What is typed after "say ", and the line that a terminal's own editing makes of it.
EDITS = [
    (f"no{CTRL_U}say one", "one"),
    (f"two wrong  {CTRL_W}words", "two words"),
    ("thx\x7fry\x08ée🙂\x7f", "thrée"),
    ("cafe\u0301\x7fé 日本\x7f 👩\u200d🦰\x7f!", "café 日 !"),
    (f"fo{CTRL_R}u{CTRL_D}r", "four"),
    ("five\tand\u00a0six", "five and six"),
    (f"se{UP}v{LEFT}e\x1b[15~\x1b[1;5D\x1a\x01n", "seven"),
    ("\x1b[200~pasted\x1b[201~", "pasted"),
]


@needs_ssh
@pytest.mark.parametrize("term", ["xterm-256color", "tmux-256color", "dumb"])
def test_the_editing_keys(shared_server, screen, term):
    name = term[:4]
    guest = screen(shared_server.port, name, f"-- --table={name} --plain", env={"TERM": term})
    guest.expect("give the code")
    for typed, line in EDITS:
        guest.send(f"say {typed}{ENTER}")
        guest.expect(f"\n{name}: {line} *\n")
    assert re.search(r"\nsay one *\n(.*\n)say two words *\n", guest.text)
    assert term != "dumb" or b"\x1b" not in guest.raw
    guest.send(CTRL_D)
    assert guest.wait() == 0


@needs_ssh
@pytest.mark.parametrize("term", ["xterm-kitty", "dumb"])
def test_each_letter_is_echoed_once_and_news_goes_above_it(shared_server, screen, guest, term):
    reader = screen(shared_server.port, f"R{term}", f"plain table n{term}", env={"TERM": term})
    reader.expect("give the code")
    before = len(reader.raw)
    for letter in "say hi":
        reader.send(letter)
        reader.until(lambda letter=letter: reader.raw.endswith(letter.encode()))
    assert reader.raw[before:] == b"say hi"
    guest(shared_server, f"N{term}", f"table n{term}")
    reader.expect(rf"\nN{term} sits down(.*\n)+say hi *(\n *)*$")
    assert reader.text.count("say hi") == 1
    assert term != "dumb" or b"\x1b" not in reader.raw
    reader.send(CTRL_C)
    assert reader.wait() == 0
    assert "say hi" not in reader.text


@needs_ssh
def test_a_line_of_several_rows_is_erased_and_moved_whole(shared_server, screen, guest):
    writer = screen(shared_server.port, "Long", "plain table rows")
    writer.expect("give the code")
    writer.send(f"say {'x' * 150}{'日' * 30}")
    writer.until(lambda: writer.text.count("日") == 30)
    guest(shared_server, "Short", "table rows")
    writer.expect(r"\nShort sits down(.*\n)+say x")
    writer.send("\x7f" * 179 + "yz")
    writer.expect(r"\nsay xyz *(\n *)*$")
    assert "xx" not in writer.text and "日" not in writer.text
    writer.send(ENTER)
    writer.expect("Long: xyz")


@needs_ssh
def test_the_terminals_own_settings_hold(shared_server, screen):
    after_stty = ("sh", "-c", 'stty -echo kill ^X; exec "$@"', "sh")
    guest = screen(shared_server.port, "Em", "plain table stty", inside=after_stty)
    guest.expect("give the code")
    guest.send("quit\x18say unseen\r\n")
    guest.expect("Em: unseen")
    assert guest.raw.count(b"unseen") == 1


@needs_ssh
def test_a_mistyped_code_is_asked_for_again(shared_server, screen, guest):
    code = guest(shared_server, "Aze", "table azerty").expect(r"give the code (\d{6})")[1]
    again = screen(shared_server.port, "Aze", "plain")
    again.expect("type your code")
    again.send(f"&é\"'(-{ENTER}")
    again.expect("That is not the code")
    again.send(f"1{CTRL_U}{code}{ENTER}")
    again.expect("You are Aze,")


@pytest.mark.parametrize("table", ["salon", "l'été", "ma cuisine", "l'ami d'Ana", 'a "b" $c', "'"])
def test_the_command_that_we_show_survives_a_shell(table):
    choices = Choices(table, "fr", "012345", watch=True)
    shown = ssh_command("Marie Claire", Address("10.0.0.1", 7531), choices, needs_terminal=True)
    arguments = shlex.split(shown)
    assert arguments[:5] == ["ssh", "-t", "-p", "7531", "Marie Claire@10.0.0.1"]
    assert read_choices(" ".join(arguments[5:])) == choices
