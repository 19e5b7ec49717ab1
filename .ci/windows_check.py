"""The game on Windows, among Linux programs. `.ci/windows` prepares Wine and runs this."""

import json
import os
import re
import shutil
import socket
import ssl
import struct
import subprocess
import time
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from president.protocol import tls
from president.storage.kept_files import read_kept_match
from tests.support.friends import Friend
from tests.support.processes import PRESIDENT, Process, Serve
from tests.support.program_bots import program
from tests.support.raw import PATIENCE, frame
from tests.support.ssh import SshFriend, ssh
from tests.support.terminal import CTRL_C, ENTER, Terminal

ROOT = Path(__file__).parents[1]
CACHE = Path(os.environ["WINDOWS_CACHE"])
GAME = CACHE / "Jeux d'été [copie]"
# As on a real Windows, pipes are in cp1252.
WINE = ("env", "-u", "PYTHONUTF8", "-u", "PYTHONIOENCODING", "wine")
PYTHON = (*WINE, str(GAME / ".venv/Scripts/python.exe"), "-P")
ON_WINDOWS = (*PYTHON, "-m", "president")
HERE = SimpleNamespace(inside=())
LOOPBACK = "--bind 127.0.0.1 --no-announce"
PASSWORD = "ca$$h%OS%~*"
SET_UP_WITHIN = 900
SPADES_BOT = 'def play(view):\n    print("♠ é")\n    return view.legal[0]\n'


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class WindowsProcess(Process):
    """A process which, where its command says `PRESIDENT`, runs the one on Windows."""

    def __init__(self, *command):
        if command[: len(PRESIDENT)] == PRESIDENT:
            command = (*ON_WINDOWS, *command[len(PRESIDENT) :])
        super().__init__(*command)
        self.popen.stdin.reconfigure(encoding="cp1252", newline="\r\n")

    def _collect(self):
        self.popen.stdout.reconfigure(encoding="cp1252", errors="replace")
        super()._collect()


class WindowsFriend(Friend, WindowsProcess):
    pass


class WindowsServe(Serve, WindowsProcess):
    pass


def double_click(*arguments, python=True, folder=GAME, offline=False):
    settings = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": on_drive(CACHE / "wheels")}
    if offline:
        del settings["PIP_FIND_LINKS"]
    settings["PIP_USER"] = "1"  # which pip refuses in a venv
    settings["WINEPATH"] = on_drive(CACHE / "python" if python else CACHE)
    return subprocess.run(
        [*WINE, "cmd", "/c", on_drive(folder / "play.bat"), *arguments],
        env={k: v for k, v in os.environ.items() if not k.startswith("PIP_")} | settings,
        input="\n",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252",
        errors="replace",
        timeout=SET_UP_WITHIN,
    )


@pytest.fixture(scope="module", autouse=True)
def first_start():
    """A new copy of the game, which play.bat sets up."""
    shutil.rmtree(GAME, ignore_errors=True)
    listing = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():  # which leaves out the links to folders
            (GAME / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, GAME / name)
    done = double_click("--version", "--lang", "fr")
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture
def started(monkeypatch, tmp_path):
    """A function whose argument ends with the test, and must have shown no Python error."""
    monkeypatch.chdir(tmp_path)
    everything = []

    def add(process):
        everything.append(process)
        return process

    yield add
    for process in everything:
        if isinstance(process, Process):
            process.kill()
        else:
            process.close()
    for process in everything:
        shown = process.output if isinstance(process, Process) else process.text
        assert not re.search(r"Traceback|Exception|\w+Error", shown), shown


@pytest.fixture
def windows(started):
    return lambda line: started(WindowsProcess(*PRESIDENT, *line.split()))


@pytest.fixture
def friend(started, tmp_path):
    def start(kind, name, line, rests_at=99):
        return started(kind(HERE, tmp_path, name, line, rests_at))

    return start


def test_a_double_click_sets_the_game_up(first_start):
    assert f"Installation dans {on_drive(GAME)}" in first_start
    assert "president, version" in first_start and "any key" not in first_start


def on_windows(program, folder):
    done = subprocess.run(
        [*PYTHON, "-c", program], cwd=folder, input=b"", capture_output=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr


def test_a_sync_keeps_a_last_byte_that_microsofts_runtime_would_cut(tmp_path):
    for name in ("synced", "opened"):
        (tmp_path / name).write_bytes(b"moves\x1a")
    program = """import os, pathlib, president.storage.whole_writes
president.storage.whole_writes.sync(pathlib.Path('synced'))
os.open('opened', os.O_RDWR)"""
    on_windows(program, tmp_path)
    assert (tmp_path / "opened").read_bytes() == b"moves", "this is Wine's own C runtime"
    assert (tmp_path / "synced").read_bytes() == b"moves\x1a"


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    (tmp_path / "settings").write_bytes(b"old")
    program = """import pathlib, sys, president.storage.whole_writes
antivirus, tries = open('settings'), []
def let_go_at_the_second_try(event, arguments):
    if event == 'os.rename':
        tries.append(arguments)
        if len(tries) == 2:
            antivirus.close()
sys.addaudithook(let_go_at_the_second_try)
president.storage.whole_writes.write_whole(pathlib.Path('settings'), b'new')
assert len(tries) == 2"""
    on_windows(program, tmp_path)
    assert (tmp_path / "settings").read_bytes() == b"new"


@pytest.mark.parametrize(
    "line",
    [
        "--help",
        "solo --plain --pace 0 --bots lowest --data-dir d",
        "learn --plain --data-dir d",
        "history --data-dir d",
        f"serve {LOOPBACK} --port 0 --data-dir d",
        "arena lowest random --deals 2 --workers 1",
    ],
)
def test_a_reader_that_has_gone_brings_no_traceback(line, tmp_path):
    program = f"""import os, subprocess, sys
reader, writer = os.pipe()
os.close(reader)
subprocess.run([sys.executable, '-m', 'president', *{line.split()}], stdout=writer,
               stderr=open('said', 'w'))"""
    on_windows(program, tmp_path)
    said = (tmp_path / "said").read_text("cp1252")
    assert not re.search(r"Traceback|Exception|\w+Error|failed", said), said


def test_one_key_serves_tls_and_outlasts_a_restart(started, tmp_path):
    fingerprints = set()
    for _ in range(2):
        server = started(WindowsServe(tmp_path))
        fingerprints.add(server.expect(r"SHA256:\S+")[0])
        pem = ssl.get_server_certificate(("127.0.0.1", server.port), timeout=PATIENCE)
        key = x509.load_pem_x509_certificate(pem.encode()).public_key()
        fingerprints.add(tls.fingerprint(key.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)))
        server.kill()
        assert server.complaints == []
    assert len(fingerprints) == 1


def test_a_match_in_a_network_folder_is_resumed_and_replayed(started, windows, tmp_path):
    share = Path(os.environ["WINEPREFIX"], "dosdevices/unc/nas/games")  # Wine's \\nas\games
    share.parent.mkdir(parents=True, exist_ok=True)
    share.unlink(missing_ok=True)
    share.symlink_to(tmp_path)
    flags = r"--plain --lang en --data-dir \\nas\games\été#1"
    folder, line = PureWindowsPath(r"\\nas\games"), "solo --pace 0 --bots lowest"
    first = started(WindowsFriend(HERE, folder, "été#1", line, rests_at=2))
    first.expect("^Round 2: .* leads?")
    first.type("quit")
    assert first.wait() == 0 and (tmp_path / "été#1/journals/solo-1.sqlite").exists()
    again = windows(f"{line} {flags}")
    again.expect("unfinished match")
    again.type("yes")
    again.expect("^Your hand")
    again.kill()
    shutil.rmtree(tmp_path / "été#1/matches")  # so that only the journal has the match
    listing = windows(f"replay {flags}")
    listing.popen.stdin.close()
    assert listing.wait() == 0 and "solo-1.1" in listing.output
    assert not re.search("damaged|cannot", first.output + again.output + listing.output)


def test_a_moved_folder_plays_offline():
    moved = GAME.rename(CACHE / "moved")
    try:
        there = double_click("--version", folder=moved, offline=True)
    finally:
        moved.rename(GAME)
    for done in (there, double_click("--version", offline=True)):
        assert done.returncode == 0 and "president, version" in done.stdout, done.stdout


def test_a_double_click_inside_the_zip_says_to_extract_it(tmp_path):
    shutil.copy(GAME / "play.bat", tmp_path)  # all that Windows takes out of it
    done = double_click(folder=tmp_path)
    assert done.returncode == 1 and "Extract the whole zip" in done.stdout


def test_the_window_stays_open_on_an_error():
    done = double_click(python=False)
    assert done.returncode == 1
    assert re.search(r"(?s)needs Python 3\.11.*Ce jeu demande.*any key", done.stdout)
    done = double_click("solo", "--seats", "1")
    assert done.returncode == 2
    assert re.search(r"(?s)^--seats takes a number.*any key", done.stdout)


def test_solo_is_killed_resumed_finished_kept_and_replayed(friend, windows, tmp_path):
    line = "solo --pace 0 --rounds 3 --bots expert --seed 1"
    before = friend(WindowsFriend, "Léa", line, rests_at=2)
    before.expect("^Round 2: .* leads?")
    totals = before.totals
    before.kill()

    lea = friend(WindowsFriend, "Léa", line, rests_at=0)
    lea.expect("unfinished match")
    lea.type("yes")
    lea.expect("^Round 2, rules")
    assert lea.totals == totals and len(totals) == 4
    lea.play_until(99)
    lea.expect("^Match over")
    assert sum(points for points, _ in lea.totals.values()) == 3 * (0 + 1 + 2 + 3)
    lea.type("keep")
    kept = lea.expect(r"president replay (\S+)")[1]
    lea.type("quit")
    assert lea.wait() == 0

    record = read_kept_match(tmp_path / "Léa/matches" / f"{kept}.txt")
    assert (record.kept_by, len(record.rounds)) == ("Léa", 3)
    for name in (kept, "solo-1.1"):
        replay = windows(f"replay {name} --lang en --data-dir Léa")
        replay.popen.stdin.close()
        assert replay.wait() == 0 and re.search(r"(?s)Round 3.*L[eé]a plays", replay.output)


def test_a_windows_host_with_a_linux_guest_and_an_ssh_guest(friend, started, tmp_path):
    table = "--pace 0 --rounds 2 --bots lowest --turn-time 0 --start-at 3"
    ana = friend(WindowsFriend, "Ana", f"host {LOOPBACK} --port 0 {table} --password {PASSWORD}")
    port = int(ana.expect(r"president join 127.0.0.1:(\d+)")[1])
    ben = friend(Friend, "Ben", f"join 127.0.0.1:{port} --no-announce --password {PASSWORD}")
    ines = started(SshFriend(HERE, tmp_path, "Ines", port=port, password=PASSWORD))
    ines.play_until(99)
    for each in (ana, ben, ines):
        each.expect("^Match over")
    totals = ana.totals
    assert totals == ben.totals == ines.totals
    assert [totals[name][1] for name in ("Ana", "Ben", "Ines")] == [2, 2, 2]
    ana.type("quit")
    ana.expect("You are the host")
    ana.type("yes")
    ines.expect("host has closed")
    assert ana.wait() == ines.wait() == 0


def test_the_game_moves_to_windows_and_back(friend):
    table = "--pace 0 --bots lowest --turn-time 0 --start-at 3"
    ana = friend(Friend, "Ana", f"host {LOOPBACK} --port 0 {table}", rests_at=2)
    joining = "join --no-announce " + ana.expect(r"president join (\S+)")[1]
    ben = friend(WindowsFriend, "Ben", joining, rests_at=2)
    eve = friend(Friend, "Eve", joining, rests_at=2)
    for each in (ana, ben, eve):
        each.expect("^Round 2: .* leads?")
    totals = eve.totals

    ana.type("handover ben")
    ben.expect("Host it")
    ben.type("yes")
    eve.expect("goes on at Ben's")
    assert ana.wait() == 0
    for each in (ben, eve):
        each.until_dealt(2)
        assert each.totals == totals
    for each in (ben, eve):
        each.play_until(3)
    for each in (ben, eve):
        each.until_dealt(3)
    totals = ben.totals

    ben.type("handover eve")
    eve.expect("Host it")
    eve.type("yes")
    assert ben.wait() == 0
    eve.expect("goes on at your computer")
    eve.until_dealt(3)
    assert eve.totals == totals and totals["Ben"][1] == 2


def test_a_windows_guest_who_is_killed_gets_their_seat_back(friend, started, tmp_path):
    server = started(Serve(tmp_path / "server", "--start-at 1 --turn-time 0"))
    joining = f"join localhost:{server.port} --no-announce"
    hands = []
    for _ in range(2):
        ben = friend(WindowsFriend, "Ben", joining, rests_at=0)
        hands.append(ben.expect("^Your hand: .*")[0])
        assert "Ben" in ben.ask("table")  # by this answer, the ticket is on disk
        ben.kill()
    assert hands[0] == hands[1] and "You are Ben," in ben.output


def test_a_bot_that_prints_spades_sits_beside_its_author(friend, tmp_path):
    Path("spades.py").write_text(SPADES_BOT, "utf-8")
    ana = friend(WindowsFriend, "Ana", "solo --pace 0 --rounds 1 --bots lowest --bot sp*.py")
    ana.expect("^Match over")
    (log,) = (tmp_path / "Ana").rglob("*.log")
    assert "♠ é" in log.read_text("utf-8") and not re.search("fault|failed|stopped", ana.output)
    assert re.search("(?i)spades.* plays", ana.output)


def test_a_bot_that_prints_spades_plays_at_a_linux_server(started, windows, tmp_path):
    Path("spades.py").write_text(SPADES_BOT, "utf-8")
    server = started(Serve(tmp_path / "server", "--start-at 1 --rounds 2"))
    bot = windows(f"bot spades.py 127.0.0.1:{server.port} --name *.py --no-announce --data-dir d")
    assert bot.wait() == 0
    result = server.expect(r"^Match over .* after 2 rounds: .*\*\.py \d.*")[0]
    assert "stand-in" not in result and not list(tmp_path.glob("d/faults/*"))


def test_the_arena_gives_the_same_results_as_on_linux(started, tmp_path):
    Path("first.py").write_text("def play(view):\n    return view.legal[0]\n")
    Path("last.py").write_text("def play(view):\n    return view.legal[-1]\n")

    def points(command, *bots):
        flags = "normal --deals 20 --seed 1 --workers 2 --move-time 0 --json"
        done = subprocess.run(
            [*command, "arena", *bots, *flags.split()], capture_output=True, timeout=5 * PATIENCE
        )
        assert done.returncode == 0, done.stderr
        return [
            (bot["name"], bot["points"], bot["roles"]) for bot in json.loads(done.stdout)["bots"]
        ]

    results = points(ON_WINDOWS, "*.py")
    assert len(results) == 3 and results == points(PRESIDENT, "first.py", "last.py")


def test_hand_ins_play_in_copies_that_share_their_packages(started):
    writes = "open('node_modules/x.txt'); open('q.json', 'w')\n"
    files = {
        "Inès&Léa/bot (1).py": writes + "def play(view): return view.legal[0]",
        "Inès&Léa/node_modules/x.txt": "",
        "ben/src/bot.py": program(),
        "ben/command.txt": "\ufeffpython3 src\\bot.py\r\n",
    }
    for name, text in files.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_bytes(text.encode())
    before = sorted(Path("class").rglob("*"))
    line = "tournament class/* --deals 2 --workers 2 --move-time 0 --final 1 --save games --json"
    done = subprocess.run([*ON_WINDOWS, *line.split()], capture_output=True, timeout=5 * PATIENCE)
    rows = [(bot["name"], bot["reason"], bot["faults"]) for bot in json.loads(done.stdout)["bots"]]
    assert rows == [("Inès&Léa", None, {}), ("ben", None, {})], done.stderr
    assert sorted(Path("class").rglob("*")) == before and read_kept_match(Path("games/final.txt"))


def test_mistakes_get_their_sentence(windows):
    for host in ("127.0.0.1", "localhost"):
        windows(f"join {host}:1 --no-announce --lang en --data-dir d").expect("No game is running")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = f"{LOOPBACK} --port {taken.getsockname()[1]} --lang en --data-dir d"
        windows(f"serve {flags}").expect("already in use")


def test_resets_show_nothing_and_leave_no_socket(started, tmp_path):
    command = (*PYTHON, ROOT / ".ci/windows_sockets.py")
    server = started(WindowsServe(tmp_path, command=command))

    def sockets():
        server.type("")
        return int(server.expect(r"^sockets: (\d+)")[1])

    def reset(first_words, answered):
        with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as caller:
            caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            caller.sendall(first_words)
            if answered:
                caller.recv(1)

    guest = started(Process(*ssh(tmp_path, server.port, "Ines")))
    guest.expect("You are Ines")
    before = sockets()
    hello = frame({"type": "hello", "versions": [1], "name": "Eve"})
    for _ in range(10):
        reset(b"", answered=False)
        for first_words in (hello, b"SSH-2.0-OpenSSH\r\n"):
            reset(first_words, answered=True)
            reset(first_words, answered=False)
    deadline = time.monotonic() + PATIENCE
    while (now := sockets()) > before:
        assert time.monotonic() < deadline, f"{now - before} sockets are left open"
    server.greet("Ben").join()
    guest.expect("Ben sits down")
    assert [line for line in server.complaints if not line.startswith("sockets:")] == []


@pytest.fixture
def console(started):
    """play.py in a Windows console."""
    launcher = (*WINE, str(CACHE / "python/python.exe"), on_drive(GAME / "play.py"))
    flags = f"{LOOPBACK} --port 0 --lang en --data-dir d"
    return lambda line: started(Terminal(*f"{line} {flags}".split(), command=launcher))


def test_ctrl_c_stops_an_idle_server(console):
    server = console("serve")
    server.expect("Friends type")
    server.send(CTRL_C)
    assert server.wait() == 0


def test_ctrl_c_asks_the_host_first(console, friend):
    ana = console("host --plain --name Ana")
    port = ana.expect(r"ssh -p (\d+) ")[1]
    ben = friend(Friend, "Ben", f"join --no-announce 127.0.0.1:{port}")
    ben.expect("You are Ben")
    ana.expect("Ben sits down")
    ana.send(CTRL_C)
    ana.expect("You are the host")
    ana.send(f"no{ENTER}say été{ENTER}")
    ben.expect("^Ana: été$")
    ana.send(f"quit{ENTER}yes{ENTER}")
    ben.expect("host has closed")
    assert ana.wait() == 0
