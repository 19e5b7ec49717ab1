"""A bad checkpoint is refused in words, and a bug of ours is not taken for one."""

import shutil
from contextlib import AsyncExitStack, closing
from pathlib import Path

import pytest
from msgspec import structs

from president.client.seats.known_table import KnownTable
from president.evening.computer import Computer
from president.evening.hosting import HostingConfig
from president.evening.player import CannotPlay, LocalPlayer
from president.evening.takeover import take_over
from president.scores.identity import MAX_HOSTS, HostChange
from president.server.lobby import Lobby
from tests.support.in_process import MemoryTerminal

STORED = Path(__file__).parents[1] / "stored" / "2b9cb01" / "evening" / "Cléo"


@pytest.fixture
def player(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    return LocalPlayer(MemoryTerminal(tmp_path, plain=True), Computer(use_mdns=False), tmp_path)


@pytest.fixture
def known(player):
    with closing(player.seats()) as seats:
        return KnownTable.of(seats.tickets[0])


async def tables_taken_over(player, known):
    portless = HostingConfig(known.checkpoint.company.settings, player.data_dir)
    async with AsyncExitStack() as stack:
        return (await take_over(player, known, stack, config=portless)).resumed_tables


def with_too_many_hosts(company):
    hosts = (HostChange("Ben", 1, 0, False),) * MAX_HOSTS
    return {"match": structs.replace(company.match, hosts=hosts)}


async def test_a_sound_checkpoint_is_taken_over(player, known):
    assert await tables_taken_over(player, known) == 1


@pytest.mark.parametrize(
    "changes",
    [
        lambda company: {"match": None},
        lambda company: {"places": company.places[:1]},
        lambda company: {"earlier_hosts": ("nowhere:port",)},
        lambda company: {"settings": structs.replace(company.settings, bots="unheard of")},
        with_too_many_hosts,
    ],
    ids=["no match", "one seat", "no address", "unknown bots", "too many hosts"],
)
async def test_a_bad_checkpoint_is_refused(player, known, changes):
    company = structs.replace(known.checkpoint.company, **changes(known.checkpoint.company))
    bad = known._replace(checkpoint=structs.replace(known.checkpoint, company=company))
    with pytest.raises(CannotPlay, match="makes no sense"):
        await tables_taken_over(player, bad)


async def test_a_bug_in_the_new_server_is_not_blamed_on_the_checkpoint(player, known, monkeypatch):
    def broken(*arguments, **options):
        raise ValueError("a bug of ours")

    monkeypatch.setattr(Lobby, "take_over", broken)
    with pytest.raises(ValueError, match="a bug of ours"):
        await tables_taken_over(player, known)
