"""Reads and answers `--plain`. Only these starts of lines are promised to scripts:

`Round N`, `Your hand: `, `You can: ` and `Your turn`.
"""

import re

RANK = r"(?<![\w-])(?:10|[2-9JQKA]|joker)(?![\w-])"


def next_turn(player, until=None):
    """The hand and weakest move of the next turn, or None if a line matches `until` first."""
    starts = "^(Your hand: |You can: |Your turn)(.*)"
    while True:
        line = player.expect(f"{starts}|{until}" if until else starts)
        match line[1]:
            case "Your hand: ":
                hand = line[2].split()
                move = " ".join(rank for rank in hand[:4] if rank == hand[0])
            case "You can: ":
                move = line[2].split(",")[0]
            case "Your turn":
                return hand, move
            case None:
                return None


def play_turn(player):
    """Gives the hand that it played from."""
    hand, move = next_turn(player)
    player.type(move)
    return hand


def play_until_line(player, pattern):
    while turn := next_turn(player, until=pattern):
        player.type(turn[1])


def play_into_round_two(player):
    """Stops at the player's second turn of that round, and gives their hand."""
    play_until_line(player, r"^Round 2\b")
    play_turn(player)
    return next_turn(player)[0]


def play_on_to_round_three(player):
    """Gives the hand that it started from."""
    hand = play_turn(player)
    play_until_line(player, r"^Round 3\b")
    return hand


def _as_ranks(line):
    """Cards that are said in words, as their ranks: "two kings" is K K."""
    for name, rank in {"jack": "J", "queen": "Q", "king": "K", "ace": "A"}.items():
        line = re.sub(rf"\b{name}(?=s?\b)", rank, line)
    for count, word in enumerate(("two", "three", "four"), 2):
        line = re.sub(rf"\b{word} (10|[2-9JQKA]|joker)s\b", " ".join([r"\1"] * count), line)
    return line


def told_in(replay, names):
    """(name, ranks) for each line about one player, whatever its words. A pass has no ranks."""
    told = []
    for line in replay.splitlines():
        about = [name for name in names if re.search(rf"\b{name}\b", line)]
        if len(about) == 1 and not line.startswith("Round "):
            told.append((about[0], re.findall(RANK, _as_ranks(line))))
    return told


def moves_in(released_replay, names):
    """The same, for its hands, gifts, plays and passes alone."""
    lines = re.findall(rf"(?m)^.*(?:{RANK}|passes)$", released_replay)
    return told_in("\n".join(lines), names)
