"""Tells a replayed deal move by move, with every hand open."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

from president import events as e
from president.arena.plan import Plan
from president.botkit.faults import Fault, printable
from president.round import Round

# Our lines share a pipe with what bots print, to stay in step with it. This tells them apart.
MARK = "\x1e"


def _say(text: str) -> None:
    if stream := sys.__stderr__:
        stream.write("".join(f"{MARK}{line}\n" for line in printable(text).split("\n")))


def _cards(cards: Iterable[str]) -> str:
    return " ".join(cards) or "nothing"


class Transcript:
    """Prints a replay's lines, from inside its worker."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._labels: list[str] = []

    def game(self, deal: int, game: int, seated: Sequence[int]) -> None:
        labels = [f"seat {seat} {self._plan.names[bot]}" for seat, bot in enumerate(seated)]
        self._labels = [label.ljust(max(map(len, labels))) for label in labels]
        _say(f"== Deal {deal}, game {game} of {self._plan.games} ==")

    def fault(self, bot: int, fault: Fault, retired: bool) -> None:
        name = self._plan.names[bot]
        _say(f"!! {name}: {fault}")
        if retired:
            _say(f"!! {name} is retired.")

    def forfeit(self, seat: int) -> None:
        _say(f"!! {self._labels[seat].rstrip()} was played for, so this round earns it nothing.")

    def events(self, round: Round, since: int) -> None:
        if not since:
            _say(f"Round {round.number}")
            if round.set_aside:
                _say(f"  -- set aside: {_cards(round.set_aside)}")
        audiences = chain(round.audiences[since:], repeat(-1))
        for audience, event in zip(audiences, round.log[since:], strict=False):
            if audience is not None:
                _say(self._describe(round, audience, event))

    def _describe(self, round: Round, audience: int, event: e.Event) -> str:
        label = self._labels
        match event:
            case e.Dealt():
                return f"  {label[audience]}  is dealt {_cards(event.hand)}"
            case e.Exchanged():
                return f"  {label[audience]}  gives {_cards(event.gave)}, gets {_cards(event.got)}"
            case e.Played():
                move = f"plays {_cards(event.cards)}" if event.cards else "passes"
                return f"  {label[event.seat]}  {move:18} keeps {_cards(round.hands[event.seat])}"
            case e.Skipped():
                return f"  {label[event.seat]}  is skipped"
            case e.Out():
                return f"  {label[event.seat]}  is out{', and demoted' if event.demoted else ''}"
            case e.Revolution():
                return f"  -- revolution: the {'3' if event.reversed else '2'} is highest"
            case e.TrickOver():
                return f"  -- new trick, seat {event.leader} leads"
            case e.RoundOver():
                return "Ranking\n" + "".join(
                    f"  {label[seat]}  {event.roles[seat]:14}  total {event.scores[seat]}\n"
                    for seat in event.order
                )
