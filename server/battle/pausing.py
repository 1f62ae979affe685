"""A battle's pause, and detecting that the player has gone."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from engine.play.log import Replay
from engine.replay.steps import rounds_of, steps_of
from server.storage.battles import PauseCause

IDLE_SECONDS = 30 * 60
DARK_SECONDS = 20
ALONE_SECONDS = 90
"""The silence that means no page is open, since an open one asks for something at least once a minute."""
SHORTEST_RECAP = 3


@dataclass(frozen=True)
class Pause:
    cause: PauseCause
    recap: tuple[str, ...]
    is_checking: bool = False
    """Whether the camera is looking again, to compare the table with the game. Nothing that it sees is logged."""

    @classmethod
    def of(cls, replay: Replay, cause: PauseCause) -> Self:
        """Make a pause with a recap of this round, and of the last too if this one has hardly begun."""
        *earlier, steps = rounds_of(steps_of(replay))
        if earlier and len(steps) < SHORTEST_RECAP:
            steps = earlier[-1] + steps
        return cls(cause, tuple(step.caption for step in steps if step.lines))


class IdleDetector:
    """Watches for the signs that the player has gone."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._active_at = self._requested_at = clock()
        self._dark_since: float | None = None

    def note_activity(self) -> None:
        self._active_at, self._dark_since = self._clock(), None

    def note_request(self) -> None:
        self._requested_at = self._clock()

    @property
    def is_alone(self) -> bool:
        return self._clock() - self._requested_at >= ALONE_SECONDS

    def see(self, *, is_dark: bool) -> None:
        if not is_dark:
            self._dark_since = None
        elif self._dark_since is None:
            self._dark_since = self._clock()

    @property
    def verdict(self) -> PauseCause | None:
        """The reason to pause, if there is one."""
        if self._dark_since is not None and self._clock() - self._dark_since >= DARK_SECONDS:
            return "darkness"
        return "inactivity" if self._clock() - self._active_at >= IDLE_SECONDS else None
