"""A saved match from Python: what a player knew at one of its moves."""

from os import PathLike
from pathlib import Path

from president.storage.kept_files import read_kept_match
from president.storage.kept_format import RecordError
from president.view import View

__all__ = ["view_at"]


def view_at(file: str | PathLike[str], round: int, move: int) -> View:
    """The view from which that move was chosen. Both numbers count from 1, as the replay's do.

    It raises `OSError` if the file cannot be read, and otherwise `ValueError`.
    """
    try:
        record = read_kept_match(Path(file).expanduser())
    except RecordError as error:
        raise ValueError(
            f"{file} does not open as a kept match. To see why, run: president replay {file}"
        ) from error
    by_number = {played.lineup.round: played for played in record.rounds}
    if round not in by_number:
        held = ", ".join(map(str, by_number))
        raise ValueError(f"{file} has no round {round!r}. Its rounds are: {held}.")
    played = by_number[round]
    for index, before, seat, _ in played.steps():
        if index + 1 == move:
            return before.view(seat)
    raise ValueError(f"Round {round} has no move {move!r}: its moves are 1 to {len(played.moves)}.")
