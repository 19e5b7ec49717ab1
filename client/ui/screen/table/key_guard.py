"""Tells, from their timing alone, which keys cannot have been meant for what is on the screen."""

from collections.abc import Callable

_IN_A_WORD = 2.5
_BOUNCE = 0.25
_KEY_HELD_DOWN = 0.12  # it repeats faster than this, and a finger does not
_AFTER_CHAT = 0.5
_TO_NOTICE_A_CHANGE = 0.7


class KeyGuard:
    """The times of the latest keys, and of what last appeared by itself."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._key_at = self._no_move_until = self._surprised_until = 0.0
        self._same_run_within = 0.0  # a key that soon after an ignored one is ignored too

    @property
    def is_in_a_word(self) -> bool:
        """Whether the key before this one is recent enough to be part of the same word."""
        return self._clock() < self._key_at + _IN_A_WORD

    @property
    def is_surprised(self) -> bool:
        """Whether a key may still be on its way to what was on the screen a moment ago."""
        return self._clock() < self._surprised_until

    def note_surprise(self) -> None:
        self._surprised_until = self._clock() + _TO_NOTICE_A_CHANGE

    def note_key(self) -> None:
        self._key_at, self._no_move_until = self._clock(), 0.0

    def note_chat_closed(self) -> None:
        self._no_move_until, self._same_run_within = self._clock() + _AFTER_CHAT, _BOUNCE

    def note_enter(self) -> None:
        """Hold moves back briefly, as a doubled Enter would play cards not yet seen."""
        self._no_move_until, self._same_run_within = self._clock() + _BOUNCE, _KEY_HELD_DOWN

    def let_move_through(self) -> bool:
        """Whether a key may make a move now. One that comes too soon prolongs the wait."""
        now = self._clock()
        if now >= self._no_move_until:
            return True
        self._no_move_until = max(self._no_move_until, now + self._same_run_within)
        return False
