"""The two faces of the game, and each way in which code that serves both must treat them apart."""

from typing import NamedTuple


class Face(NamedTuple):
    """The full screen, or the lines of `--plain`."""

    name: str  # in the keys of texts that say what to press or to type, as in `how_screen.door`
    shows_suits: bool  # or else it says cards in words, which a screen reader can read out
    is_listened_to: bool  # so a text under `spoken.` stands for the one of the same key
    is_read_by_scripts: bool  # so its English prompts keep their wording
    shows_one_tip_at_a_time: bool
    keeps_ending_in_view: bool  # so after a match, no question may cover it
    logs_standing_offers: bool  # or else it writes them as it writes any question


SCREEN = Face(
    "screen",
    shows_suits=True,
    is_listened_to=False,
    is_read_by_scripts=False,
    shows_one_tip_at_a_time=True,
    keeps_ending_in_view=True,
    logs_standing_offers=True,
)
PLAIN = Face(
    "plain",
    shows_suits=False,
    is_listened_to=True,
    is_read_by_scripts=True,
    shows_one_tip_at_a_time=False,
    keeps_ending_in_view=False,
    logs_standing_offers=False,
)
