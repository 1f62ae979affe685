"""Limits how fast codes can be tried."""

import math
import time
from collections import deque
from collections.abc import Callable

WINDOW_SECONDS = 60
MAX_FROM_ONE, MAX_FROM_ALL = 5, 30
"""One device can take many addresses. At this rate the odds of a hit are about 1 in 35,000 a year."""


class Guesses:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._wrong: deque[tuple[float, str]] = deque(maxlen=MAX_FROM_ALL)

    def note_wrong(self, address: str) -> None:
        self._wrong.append((self._clock(), address))

    def seconds_to_wait(self, address: str) -> int:
        now = self._clock()
        recent = [(when, who) for when, who in self._wrong if now - when < WINDOW_SECONDS]
        own = [guess for guess in recent if guess[1] == address]
        blocking = own[:1] * (len(own) >= MAX_FROM_ONE) + recent[:1] * (len(recent) >= MAX_FROM_ALL)
        return math.ceil(blocking[0][0] + WINDOW_SECONDS - now) if blocking else 0
