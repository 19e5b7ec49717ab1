"""What a person, or a script's author, is told of a server that has an unexpected key."""

from president.client.seats.known_keys import Stranger
from president.client.ui.words import Words


def describe_stranger(stranger: Stranger, words: Words) -> str:
    return words("stranger.found", address=stranger.address.short, fingerprint=stranger.fingerprint)


def how_to_agree(stranger: Stranger, words: Words) -> str:
    files = ", ".join(str(path.resolve()) for path in stranger.seats)
    return f"{describe_stranger(stranger, words)} {words('stranger.how_to_agree', files=files)}"
