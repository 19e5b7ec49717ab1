"""Whatever a value in a journal has become, reading or resuming it raises nothing."""

import asyncio
import json
import logging
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from president.history.archive import Archive
from president.server.journal.files import UnusableJournal, open_journal, saved_match
from president.server.journal.reading import DamagedMatch
from tests.support.journal_v1 import ANAS_TOKEN, VERSION_1
from tests.support.processes import PRESIDENT
from tests.support.stage import Stage

ODD_COLUMNS = ["'many'", "1e18", "-7", "x'00ff'", "printf('%.5000c', '[')"]
ODD_FIELDS = ["many", 1e18, -7, 2**70, None]


def journal(version):
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.executescript(VERSION_1)
    if version == 2:
        Stage(db=db)
    return db


def places(value, path=()):
    """The path to each value of a JSON document, taking one entry of each list."""
    yield path
    entries = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:1])
        if isinstance(value, list)
        else ()
    )
    for key, inner in entries:
        yield from places(inner, (*path, key))


def mutations(db):
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        for column in [row[1] for row in db.execute(f"PRAGMA table_info({table})")]:
            yield from (f"UPDATE OR IGNORE {table} SET {column} = {odd}" for odd in ODD_COLUMNS)
    setup = json.loads(db.execute("SELECT setup FROM matches").fetchone()[0])
    for path in filter(None, places(setup)):
        where = "".join(f"[{key}]" if isinstance(key, int) else f'."{key}"' for key in path)
        for odd in ODD_FIELDS if "rules" not in path[:-1] else ():
            value = f"json('{json.dumps(odd)}')"
            yield f"UPDATE matches SET setup = json_set(setup, '${where}', {value})"


@pytest.mark.parametrize("version", [1, 2])
def test_any_odd_value(version, tmp_path, caplog):
    caplog.set_level(logging.ERROR)
    (tmp_path / "journals").mkdir()
    sound, resumed = journal(version), 0
    for mutation in mutations(sound):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            sound.backup(db)
            try:
                db.execute(mutation)
            except sqlite3.IntegrityError:
                continue
            try:
                if "json_set" not in mutation:
                    (tmp_path / "journals" / "lan-1.sqlite").write_bytes(db.serialize())
                    assert all(
                        match.date for match in asyncio.run(Archive(tmp_path).read()).matches
                    )
                    with suppress(DamagedMatch, UnusableJournal):
                        saved_match(tmp_path, "lan-1.1")
                stage = Stage(db=db)
                ana = stage.greet(token=ANAS_TOKEN)
                stage.wait(20)
                if ana.turn:
                    resumed += "error" not in repr(ana.play())
            except Exception as error:
                error.add_note(mutation)
                raise
    assert resumed


def test_a_journal_in_a_read_only_folder_is_replayed_and_the_disk_is_not_blamed(tmp_path):
    with open_journal(tmp_path / "live", "lan") as live:
        stage = Stage(db=live._db, rounds=1)
        stage.finish(stage.start("Ana"))
        shutil.copytree(
            tmp_path / "live", backup := tmp_path / "backup", ignore=lambda *_: ["lan-1.sqlite-shm"]
        )

    def run(line):
        script = 'mount --bind -o ro "$0" "$0" || exit 99; exec "$@"'
        command = ["unshare", "-rm", "sh", "-c", script, backup, *PRESIDENT, *line.split()]
        options = {"input": "", "capture_output": True, "encoding": "utf-8", "timeout": 60}
        return subprocess.run([*command, "--data-dir", backup, "--lang", "en"], **options)

    if not shutil.which("unshare") or run("--version").returncode:
        pytest.skip("a read-only mount cannot be made here")
    assert "Round over" in run("replay lan-1.1").stdout
    said = run("solo --bots lowest").stderr
    assert said.count("Make that folder writable") == 2 and "disk space" not in said
