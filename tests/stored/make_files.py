"""Has the installed release write a file of each format, in a new folder. It needs Linux and ssh:

unshare -rn .venv/bin/python -m tests.stored.make_files tests/stored/COMMIT
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from tests.support.friends import Friend
from tests.support.raw import play_match, play_until
from tests.support.ssh import SshFriend
from tests.support.stored.commands import NO_STAND_INS, RELEASES, STORED, Commands, data_folders
from tests.support.stored.plain import play_into_round_two

HERE = SimpleNamespace(inside=())  # a machine: the namespace that this runs in
EVENING = Path("evening")
PORT = 17531


def tell(name, value):
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) + "\n"
    Path("told", name).write_text(text, "utf-8")


def stop_in_round_two(clients):
    """What each client is told at the first turn of round 2."""
    clients[0].send("start")
    play_until(clients, lambda message: message["type"] == "round_over")
    play_until(clients, lambda message: message["type"] == "dealt")
    acting, turn = play_until(clients, lambda message: message["type"] == "turn")
    return [
        {"welcome": each.welcome, "state": each.sync(), "turn": turn if each is acting else None}
        for each in clients
    ]


def serve(commands):
    rules = "--preset lycee --rule free-return"
    server = commands.serve(f"--password pw --rounds 3 --seed 1 {rules}", "serve")

    def seat(names, table):
        clients = [server.greet(name, password="pw", versions=[2]) for name in names.split()]
        for client in clients:
            client.join(table=table)
        return clients

    finishing = seat("Eve Fred", "salon")
    finishing[0].send("start")
    play_match(finishing)
    tables = {"cave": "Ana Inès Cy Di", "grenier": "Gus Hal"}
    tell("serve.json", {name: stop_in_round_two(seat(tables[name], name)) for name in tables})
    server.kill()
    for match in ("lan-1.1", "lan-1.2", "lan-1.3"):
        tell(f"{match}.txt", commands.run(f"replay {match} --plain --data-dir serve"))


def solo(commands):
    flags = "--name Inès --rule jokers=2 --rule equal=skip --bots normal --pace 0 --seed 1"
    player = commands.start(f"solo --plain --lang en --data-dir solo {flags}")
    tell("solo.json", {"hand": play_into_round_two(player)})
    player.type("lang fr")
    player.type("hand")
    player.expect("^Votre jeu")


def evening(commands):
    """Ben hosts a match, and is lost in round 2 of the next. Ana goes on, as far as round 3."""
    key = EVENING / "Dan/key"
    key.parent.mkdir(parents=True)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key], check=True)

    def start(name, line):
        friend = commands.owned(Friend(HERE, EVENING, name, f"{line} --no-announce", rests_at=2))
        friend.expect("^You are")
        return friend

    def call():
        dan = SshFriend(HERE, key.parent.absolute(), "Dan", port=PORT, password="sésame", key=key)
        commands.owned(dan).expect("You are Dan")
        return dan

    def play(friends, until):
        for friend in friends:
            friend.play_until(until)
        for friend in friends:
            friend.until_dealt(until)

    join = f"join 127.0.0.1:{PORT} --password sésame"
    table = f"--pace 0 --bots lowest --rule jokers=2 --rule pass-locks {NO_STAND_INS}"
    ben = start("Ben", f"host --bind 127.0.0.1 --port {PORT} --password sésame {table}")
    ana, cleo = start("Ana", join), start("Cléo", join)
    flags = "--name Robot --stay --no-announce --data-dir evening/Robot"
    commands.start(f"bot normal {join.removeprefix('join ')} {flags}").expect("^Robot sits")
    dan = call()
    ben.type("start")
    play([ben, ana, cleo, dan], until=2)
    ben.type("last")
    ben.ask("table")
    for friend in (ben, ana, cleo, dan):
        friend.play_until(3)
    for friend in (ben, ana, cleo, dan):
        friend.expect("^Match over")
        friend.rests_at, friend.round = 2, 0
    ben.type("start")
    play([ben, ana, cleo, dan], until=2)

    ben.kill()
    ana.expect("type continue")
    ana.type("continue")
    cleo.expect("^The game goes on at")
    key.with_name("known_hosts").unlink()  # another computer has the address now
    ben, dan = start("Ben", "join"), call()
    play([ben, ana, cleo, dan], until=3)
    told = {"totals": ana.totals, "roles": ana.roles}
    told["code"] = re.search(r"give the code (\d{6})", dan.output)[1]
    for file, name in (("host_key", "fingerprint"), ("host_key_ecdsa", "second_fingerprint")):
        listed = subprocess.check_output(["ssh-keygen", "-lf", f"evening/Ana/ssh/{file}.pub"])
        told[name] = listed.decode().split()[1]
    tell("evening.json", told)
    ana.kill()


def fault(commands):
    shutil.copy(STORED / "failing_bot.py", ".")
    server = commands.serve("--rounds 2 --seed 1 --rule jokers=2")
    commands.run(f"bot failing_bot.py {server.address} --start --no-announce --data-dir fault")
    calls = list(map(json.loads, Path("calls.jsonl").read_text("utf-8").splitlines()))
    last = next(index for index, call in enumerate(calls) if call.get("fails"))
    first = max(index for index in range(last) if calls[index]["type"] == "Dealt")
    tell("fault.json", calls[first : last + 1])


def history(commands, release, files):
    """What `history --json` says of each data folder among these files. It leaves its index."""
    said = {
        name: json.loads(commands.run(f"history --json --data-dir {files / name}"))
        for name in data_folders(files)
    }
    tell(f"history-of-{release}.json", said)


def main(folder):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    os.environ.update(TZ="UTC", LC_ALL="C.UTF-8", LANGUAGE="en")
    with TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["PRESIDENT_DATA_DIR"] = scratch
        Path("told").mkdir()
        for make in (serve, solo, evening, fault):
            with ExitStack() as stack:
                make(Commands(stack))
        for journal in Path().rglob("*.sqlite"):
            with closing(sqlite3.connect(journal)) as database:
                database.execute("PRAGMA wal_checkpoint")  # a -wal file takes megabytes
        commands = Commands(None)
        kept = sorted(EVENING.glob("Ben/matches/*.txt"))
        tell("kept.txt", "".join(commands.run(f"replay {file} --plain") for file in kept))
        shutil.rmtree("server")
        history(commands, folder.name, Path())
        for earlier in RELEASES:
            history(commands, earlier, shutil.copytree(STORED / earlier, Path(earlier)))
        unwanted = shutil.ignore_patterns("*.lock", "*.sqlite-*", "askpass", "known_hosts")
        for part in ("serve", "solo", "evening", "fault", "told"):
            shutil.copytree(part, folder / part, ignore=unwanted)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
