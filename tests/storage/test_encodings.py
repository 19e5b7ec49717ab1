"""Our files are UTF-8: any name comes back whole, and another encoding is refused by name."""

import asyncio
from contextlib import aclosing
from random import Random

import msgspec
import pytest

from president.botkit.calls import Notify
from president.botkit.loading import parse_spec
from president.botkit.process import BotProcess
from president.client.bot.fault_files import SavedFault, UnreadableFault, replay_fault, save_fault
from president.client.link.network import NetworkAccess
from president.client.seats.following import Follower
from president.client.seats.known_table import KnownTable
from president.client.seats.tickets import HeldTicket
from president.client.ui.past.history import problem_text
from president.client.ui.session.match_keeper import MatchKeeper
from president.evening.computer import Computer
from president.evening.home import home_menu
from president.evening.player import LocalPlayer
from president.events import MatchStart
from president.history import index
from president.history.archive import Archive
from president.history.stores import open_match
from president.protocol import messages as m
from president.protocol.address import Address
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.rules import Rules
from president.server.host_key import host_key
from president.storage.history import CannotOpen
from president.storage.kept_files import read_kept_match
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.past import FRIENDS, host, keep, played
from tests.support.raw import PATIENCE

other_encodings = pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
ADVICE = {"en": "save it as utf-8", "fr": "enregistrez-le en utf-8"}
# Latin-1 and Windows' additions to it are what a guess at the encoding gets wrong.
BLOCKS = [(0x20, 0x7F), (0xA0, 0x100), (0x2000, 0x2700), (0x100, 0xD7FF), (0x1F300, 0x1FA00)]


def accepted_names(count):
    rng, names = Random(1), ["MÉMÉ", "Tom™", "★Max★", "MÃ‰MÃ‰", "#1", "end", '"\\', "Al (bot)"]
    while len(names) < count:
        blocks = rng.choices(rng.sample(BLOCKS, 2), k=rng.randint(1, NAME_CHARS))
        if name := clean("".join(chr(rng.randrange(*block)) for block in blocks), NAME_CHARS):
            names.append(name)
    return names


def save_again(path, encoding):
    path.write_text(path.read_text("utf-8"), encoding)
    return path.read_bytes()


class Guest:
    """A client that keeps its seat, its checkpoint and its rounds, as `join` does."""

    def __init__(self, folder, name):
        self.name, self.terminal = name, MemoryTerminal(folder, plain=True)
        self.held = HeldTicket.new(folder)

    async def sit(self, home):
        known = KnownTable.of_newcomer(Address("127.0.0.1"), self.name)
        follower = Follower(NetworkAccess(), known, None, self.held)
        self.client = await home.client(self.name, can_host=True, listener=follower.hear)
        home.clients.append(self.client)
        self.keeper = MatchKeeper(self.client, self.terminal)
        self.keeper.take(await self.client.join())

    async def play_a_round(self):
        async with asyncio.timeout(PATIENCE):
            async for message in self.client:
                self.keeper.take(message)
                if isinstance(message, m.Record):
                    return
                if isinstance(message, m.Turn):
                    self.client.play_now(message.legal[0])


async def play_one_round(folder, name):
    guest = Guest(folder, name)
    async with hosted(folder, start_at=1, seats=3) as home, aclosing(home):
        await guest.sit(home)
        await guest.play_a_round()
    await guest.held.saved()
    guest.held.release()
    return guest


@pytest.mark.parametrize("name", accepted_names(16), ids=range(16))
async def test_any_name_comes_back_from_every_file_that_an_evening_leaves(tmp_path, name):
    MemoryTerminal(tmp_path).remember(name=name)
    guest = await play_one_round(tmp_path, name)
    assert MemoryTerminal(tmp_path).name == name
    (held,) = HeldTicket.latest_free(tmp_path, 5)
    held.release()
    assert held.ticket.name == held.ticket.seated_as == held.checkpoint.holder == name
    assert read_kept_match(guest.keeper.path).kept_by == name
    assert name in open_match(tmp_path, "lan-1.1").names
    for _ in ("from the files", "from the index"):
        (match,) = (await Archive(tmp_path).read()).matches
        assert name in match.points and len(match.copies) == 2


def test_many_more_names_come_back_from_settings_and_kept_matches(tmp_path):
    (round,) = played(FRIENDS[:3], 1, 4)
    for name in accepted_names(80):
        MemoryTerminal(tmp_path).remember(name=name)
        round.lineup = msgspec.structs.replace(round.lineup, names=(name, "Marc", "Tom"))
        record = read_kept_match(keep(tmp_path, [round], by=name, name="kept"))
        assert MemoryTerminal(tmp_path).name == record.kept_by == name
        assert record.rounds[0].lineup.names[0] == name


async def test_an_index_of_version_1_may_have_garbled_names_and_is_rebuilt(tmp_path):
    rounds = played(("MÉMÉ", "Marc", "Tom"), 1, 4)
    keep(tmp_path, rounds, by="MÉMÉ")
    host(tmp_path, rounds)
    await Archive(tmp_path).read()
    old = index.read_index(tmp_path)
    old.version = 1
    for (copy,) in old.copies.values():
        copy.points["MÃ‰MÃ‰"] = copy.points.pop("MÉMÉ")
    index.write_index(tmp_path, old)
    (match,) = (await Archive(tmp_path).read()).matches
    assert set(match.points) == {"MÉMÉ", "Marc", "Tom"}


@other_encodings
@pytest.mark.parametrize("language", ADVICE)
def test_settings_in_another_encoding_are_named_and_left_alone(tmp_path, encoding, language):
    MemoryTerminal(tmp_path).remember(name="Zoé")
    saved = save_again(path := tmp_path / "settings.json", encoding)
    terminal = MemoryTerminal(tmp_path, language)
    terminal.remember(name="Léa")
    (warning,) = terminal.warnings
    assert str(path) in warning and ADVICE[language] in warning.lower()
    assert path.read_bytes() == saved


@other_encodings
@pytest.mark.parametrize("folder", ["seats", "checkpoints"])
async def test_a_seats_file_in_another_encoding_is_named_once_and_opens_when_mended(
    tmp_path, folder, encoding
):
    await play_one_round(tmp_path, "Zoé")
    (path,) = tmp_path.glob(f"{folder}/*.json")
    save_again(path, encoding)
    for language, advice in ADVICE.items():
        terminal = MemoryTerminal(tmp_path, language, plain=True)
        for _ in range(2):
            home_menu(LocalPlayer(terminal, Computer(use_mdns=False), tmp_path))
        (warning,) = terminal.lines
        assert str(path) in warning and advice in warning.lower()
    path.write_text(path.read_text(encoding), "utf-8-sig", newline="\r\n")
    (held,) = HeldTicket.latest_free(tmp_path, 5)
    held.release()
    assert held.checkpoint.holder == "Zoé"


async def test_a_checkpoint_in_another_encoding_outlives_the_next_one_and_its_seat(tmp_path):
    guest = await play_one_round(tmp_path, "Zoé")
    saved = save_again(guest.held.checkpoint_path, "utf-16")
    (held,) = HeldTicket.latest_free(tmp_path, 5)
    held.save(held.ticket, guest.held.checkpoint)
    await held.saved()
    await held.discard()
    assert held.checkpoint_path.read_bytes() == saved


@other_encodings
async def test_a_kept_match_in_another_encoding_is_named_by_replay_and_history(tmp_path, encoding):
    save_again(path := keep(tmp_path, played(FRIENDS[:3], 1, 4)), encoding)
    with pytest.raises(CannotOpen) as caught:
        open_match(tmp_path, path.stem)
    (in_history,) = (await Archive(tmp_path).read()).problems
    for problem in (caught.value, in_history):
        for language, advice in (("en", "save it as UTF-8"), ("fr", "enregistrez-la en UTF-8")):
            told = problem_text(problem, MemoryTerminal(None, language).words)
            assert str(path) in told and advice in told


@other_encodings
async def test_a_match_goes_on_in_a_new_file_if_its_own_is_saved_otherwise(tmp_path, encoding):
    guest = Guest(tmp_path, "Zoé")
    async with hosted(tmp_path, start_at=1, seats=3) as home:
        await guest.sit(home)
        await guest.play_a_round()
        saved = save_again(first := guest.keeper.path, encoding)
        await guest.play_a_round()
    await guest.held.saved()
    guest.held.release()
    assert first.read_bytes() == saved
    assert len(read_kept_match(guest.keeper.path).rounds) == 2


def test_a_host_key_may_have_a_mark_and_in_utf_16_is_named_and_left_alone(tmp_path, caplog):
    key, path = host_key(tmp_path), tmp_path / "ssh" / "host_key"
    save_again(path, "utf-8-sig")
    assert host_key(tmp_path) == key
    saved = save_again(path, "utf-16")
    host_key(tmp_path)
    assert f"{path}, which is not UTF-8" in caplog.text and path.read_bytes() == saved


async def replayed_fault(path):
    said = []
    async with aclosing(BotProcess(parse_spec("lowest"))) as process:
        await replay_fault(path, process, said.append, said.append)
    return "\n".join(said)


async def test_a_fault_file_keeps_names_allows_a_mark_and_is_refused_in_another_encoding(tmp_path):
    start = MatchStart(0, Rules(), tuple(accepted_names(12)), None)
    save_fault(SavedFault(2, 1, [Notify(start)]), tmp_path, "lowest", 1.0)
    (path,) = tmp_path.glob("*.json")
    save_again(path, "utf-8-sig")
    assert f"event: {start}" in await replayed_fault(path)
    save_again(path, "utf-16")
    with pytest.raises(UnreadableFault, match=f"{path.name} is not UTF-8 text: save it as UTF-8"):
        await replayed_fault(path)
