"""The entries of a journal's `tokens` table that find a match and open no seat."""


def ssh_entry(name: str) -> str:
    """An SSH guest has no token, so their match is found by name."""
    return f"ssh {name.casefold()}"


def evening_entry(evening: str) -> str:
    """A player asks after their evening before they give their token."""
    return f"evening {evening}"


def match_entry(evening: str, number: int) -> str:
    """A player who comes back during a rematch asks for the rest of the match before."""
    return f"match {evening} {number}"
