"""Président as a PettingZoo environment. It needs the `env` extra: see docs/bots/learning.md."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from random import Random
from typing import Any, ClassVar, get_args

from president.bots.counting import unseen_by
from president.cards import JOKER_RANK, Card, letters, pack, unpack
from president.events import Exchanged
from president.match import Match
from president.moves import MAX_PLAY, PASS, Move, Moves, play_of, spell
from president.roles import Role
from president.rules import Rules
from president.view import View, public_state_of

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"president.env needs {error.name}: install the game with its extra, as in "
        "pip install '.[env]' from a clone.",
        name=error.name,
    ) from None

__all__ = ["ACTIONS", "action_of", "env", "observation_of"]

_CLASSIC = Rules()
_RANKS = range(JOKER_RANK + 1)
_KINDS = ("play", "give", "offer")
_ROLES = get_args(Role)
_SHARED_SIZE = 5 * len(_RANKS) + len(_KINDS) + 3
_SEAT_SIZE = len(_RANKS) + 4 + len(_ROLES)
_HIGHEST = 32  # above any count of cards
_ROLE_FLAGS = {own: bytes(own == role for role in _ROLES) for own in (None, *_ROLES)}
_KIND_FLAGS = {own: bytes(own == kind for kind in _KINDS) for own in (*_KINDS, "wait")}


def _every_choice() -> Iterable[int]:
    yield 0
    for rank in _RANKS:
        for size in range(1, MAX_PLAY + 1):
            yield from (play_of(rank, size, jokers).packed for jokers in range(size))
    for pair in combinations_with_replacement(_RANKS, 2):  # gifts
        yield sum(1 << 4 * rank for rank in pair)


_NUMBER_OF = {packed: number for number, packed in enumerate(dict.fromkeys(_every_choice()))}
ACTIONS = tuple(map(letters, _NUMBER_OF))


def action_of(cards: Sequence[Card] | Move) -> int:
    """The action that plays or gives these cards, or makes this move."""
    try:
        return _NUMBER_OF[cards.packed if isinstance(cards, Move) else pack(cards)]
    except KeyError:
        raise ValueError(f"{cards!r:.60} is no play or gift: take one of view.legal.") from None


def observation_of(view: View) -> dict[str, Any]:
    """What an agent is shown, so that a trained policy can play as a bot."""
    mask = bytearray(len(ACTIONS))
    for cards in view.legal:
        mask[_NUMBER_OF[pack(cards)]] = 1
    return {
        "observation": np.frombuffer(_encode(view), np.int8),
        "action_mask": np.frombuffer(mask, np.int8),
    }


def env(
    seats: int = 4, rules: Rules = _CLASSIC, rounds: int = 1, render_mode: str | None = None
) -> Any:
    """An AEC environment whose episode is a match of `rounds` rounds."""
    return _InOrder(PresidentEnv(seats, rules, rounds, render_mode))


class _InOrder(OrderEnforcingWrapper):  # type: ignore[misc]
    """PettingZoo's checks on the order of calls, with a short cut for the commonest call."""

    def last(self, observe: bool = True) -> Any:
        # It reads six attributes, and each takes a microsecond to come through a wrapper.
        return self.env.last(observe) if self.env.is_dealt else super().last(observe)

    def __str__(self) -> str:
        return str(self.env)


class PresidentEnv(AECEnv):  # type: ignore[misc]
    """A `Match`, with its offers and turns asked one at a time as the arena asks them."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "president_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, seats: int, rules: Rules, rounds: int, render_mode: str | None) -> None:
        super().__init__()
        if rounds < 1:
            raise ValueError(f"An episode has at least one round, not {rounds}.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(
                f"render_mode cannot be {render_mode!r}: give 'human', 'ansi' or None."
            )
        self.render_mode = render_mode
        self._match = Match(rules, seats, rounds)
        self._rng = Random()
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.action_spaces = {a: spaces.Discrete(len(ACTIONS)) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _HIGHEST, (_SHARED_SIZE + seats * _SEAT_SIZE,), np.int8),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self._match = Match(self._match.rules, self._match.seats, self._match.rounds)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._deal()
        self._show()

    @property
    def is_dealt(self) -> bool:
        return self._match.round is not None

    def view(self, agent: str) -> View:
        """All that the agent may know, as a bot gets it."""
        if agent not in self.possible_agents:
            raise ValueError(f"There is no agent {agent!r}: name one, such as 'player_0'.")
        if not self.is_dealt:
            raise ValueError("Nothing is dealt yet: call reset() first.")
        return self._round.view(self._seat_of(agent))

    def observe(self, agent: str) -> dict[str, Any]:
        seen = observation_of(self.view(agent))
        if agent != self.agent_selection:
            seen["action_mask"][:] = 0
        return seen

    def step(self, action: int | None) -> None:
        agent, round = self.agent_selection, self._round
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat = self._to_ask[0]
        for move in self._moves_of(seat):
            if _NUMBER_OF[move.packed] == action:
                break
        else:
            raise ValueError(f"{agent} cannot take action {action} now: follow its action_mask.")
        declined = seat != round.turn and move is PASS
        self._match.play(seat, spell(move, round.hands[seat]))
        self._cumulative_rewards[agent] = 0
        self.rewards = dict.fromkeys(self.possible_agents, 0)
        if round.over:
            self.rewards = {a: round.position.points(self._seat_of(a)) for a in self.rewards}
            self._accumulate_rewards()
        if self._match.over:
            self.terminations = dict.fromkeys(self.agents, True)
        elif round.over:
            self._deal()
        else:
            self._ask(self._to_ask[1:] if declined else [*round.offers(), round.turn])
        self._show()

    def render(self) -> str | None:
        """The position, hands open: given as text under "ansi", and printed under "human"."""
        self._show()
        return repr(self._round.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing. PettingZoo wants this method beside `render`."""

    def _moves_of(self, seat: int) -> Moves:
        position = self._round.position
        return position.legal() if seat == position.turn else (*position.closing(seat), PASS)

    def _seat_of(self, agent: str) -> int:
        return self._match.players.index(self.possible_agents.index(agent))

    def _show(self) -> None:
        if self.render_mode == "human":
            print(repr(self._round.position))

    def _deal(self) -> None:
        self._round = self._match.start_round(self._match.shuffle(self._rng))
        self._ask([self._round.turn])

    def _ask(self, seats: list[int]) -> None:
        self._to_ask = seats
        self.agent_selection = self.possible_agents[self._match.players[seats[0]]]


def _encode(view: View) -> bytearray:
    public = public_state_of(view)
    position, played, seats = public.position, public.played, len(view.counts)
    gave, got = 0, pack(view.received)
    for event in view.history[1:2]:  # an exchange comes straight after the deal
        if isinstance(event, Exchanged):
            gave, got = pack(event.gave), pack(event.got)
    hands = pack(view.hand), unseen_by(view), pack(view.top), gave, got
    numbers = bytearray().join(map(_counts, hands))
    numbers += _KIND_FLAGS[view.kind]
    numbers.extend((position.reversed, position.bound, position.run))
    on_top = position.last if view.top else None
    for seat in (*range(view.seat, seats), *range(view.seat)):
        waits, is_locked = position.waiting >> seat & 1, position.locked >> seat & 1
        numbers += _counts(played[seat])
        numbers.extend((view.counts[seat], waits, is_locked, seat == on_top))
        numbers += _ROLE_FLAGS[view.roles[seat]]
    return numbers


@lru_cache(maxsize=4096)  # most of an observation's hands were in the one before
def _counts(packed: int) -> bytes:
    return bytes(unpack(packed))
