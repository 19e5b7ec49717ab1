"""The index: who finished where in each stored round, so that a file is played back only once.

It holds no cards, and nothing that the files do not. It is rebuilt if it is missing or damaged.
"""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field

from president.protocol.round_marks import round_digest
from president.scores.past_match import Copy, RoundSummary, Stamp
from president.scores.record import RecordedRound
from president.storage.whole_writes import write_whole

INDEX_FILE = "history.index"
# Raise it whenever a summary would come out differently.
_VERSION = 4

Pars = dict[str, dict[str, float]]  # by a round's digest, then by name


class Index(Struct):
    """The copies in each file, by its path in the data folder, and the pars found so far."""

    version: int = _VERSION
    copies: dict[str, list[Copy]] = field(default_factory=dict)
    stamps: dict[str, Stamp] = field(default_factory=dict)  # of the files that were read whole
    pars: Pars = field(default_factory=dict)


class _Pars(Struct):
    """What every version of the index has."""

    version: int
    pars: Pars


def summary_of(round: RecordedRound) -> RoundSummary | None:
    """The round's summary, or None if it is unfinished."""
    if not (order := round.finishing_order()):
        return None
    ranking = tuple(round.lineup.names[seat] for seat in order)
    return RoundSummary(round.lineup.round, round_digest(ranking, round), ranking, round.stood_in())


def read_index(data_dir: Path) -> Index:
    with suppress(OSError, ValueError, RecursionError, msgspec.MsgspecError):
        stored = (data_dir / INDEX_FILE).read_bytes()
        body, check = stored[:-4], int.from_bytes(stored[-4:])
        if zlib.crc32(body) == check:
            pars = msgspec.msgpack.decode(body, type=_Pars)
            if pars.version == _VERSION:
                return msgspec.msgpack.decode(body, type=Index)
            if pars.version < _VERSION:
                # A par's digest covers the cards and the names, so none can mislead.
                return Index(pars=pars.pars)
    return Index()


def write_index(data_dir: Path, index: Index) -> None:
    """Store it if the folder allows. If not, the next look at the history is only slower."""
    body = msgspec.msgpack.encode(index)
    with suppress(OSError):
        write_whole(data_dir / INDEX_FILE, body + zlib.crc32(body).to_bytes(4))
