"""Limits how fast codes can be tried."""

import math
import time
from collections import deque
from collections.abc import Callable

WINDOW_SECONDS = 60
MAX_FROM_ONE, MAX_FROM_ALL = 5, 30
"""The wrong codes allowed in one window, from one address and from all, as a device can take many addresses.

At this rate the odds of a hit are about 1 in 35,000 a year.
"""


class PairingRateLimit:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._wrong: deque[tuple[float, str]] = deque(maxlen=MAX_FROM_ALL)

    def note_wrong(self, address: str) -> None:
        self._wrong.append((self._clock(), address))

    def seconds_to_wait(self, address: str) -> int:
        now = self._clock()
        recent = [(when, who) for when, who in self._wrong if now - when < WINDOW_SECONDS]
        own = [guess for guess in recent if guess[1] == address]
        for guesses, limit in ((own, MAX_FROM_ONE), (recent, MAX_FROM_ALL)):
            if len(guesses) >= limit:
                return math.ceil(guesses[0][0] + WINDOW_SECONDS - now)
        return 0
