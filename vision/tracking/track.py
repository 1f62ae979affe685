"""One piece over time: held while it is hidden, still while it is still, and moved once it has settled."""

import cmath
import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from engine.table.features import SAME_LEVEL
from vision.frames import Image

MOVED = 0.08
"""Inches that some part of a piece must shift by. Less is the camera's noise."""
STEADY = 0.05
SETTLE_SECONDS = 0.25
FLOAT_SECONDS = 2.0
"""A piece above its level is probably in a hand, so it has to keep still for longer."""
REMEMBER_SECONDS = 2.0


@dataclass(frozen=True)
class Placement:
    at: complex
    heading: float
    elevation: float
    uncertainty: float = 0
    afloat: tuple[complex, float] | None = None
    """Its rough place and height, if its tags are clearly above that level. Too rough to judge moves by."""


class Presence(Enum):
    SEEN = auto()
    HIDDEN = auto()
    LIFTED = auto()


class Track:
    def __init__(self, extremes: Sequence[complex], is_twinned: bool) -> None:
        """`extremes` are the points that show when it has moved. Twin tabs look the same from both ends."""
        self.placement: Placement | None = None
        self.presence = Presence.HIDDEN
        self.memories: deque[Image] = deque(maxlen=3)
        self._extremes, self._is_twinned = extremes, is_twinned
        self._pending: tuple[Placement, float] | None = None
        self._missed_since: float | None = None
        self._remembered_at = -math.inf

    def follow(
        self, found: Placement | None, now: float | None, thumbnail: Image, is_vacant: Callable[[], bool]
    ) -> bool:
        """Whether its placement or presence has changed. `now` is None for a still photo."""
        before = self.placement, self.presence
        found = found and self._facing_as_before(found)
        if found and self.placement and self._shift(self.placement, found) <= MOVED:
            self._see(now, thumbnail)
        elif found and self._has_settled(found, now):
            self.placement = found
            self.forget()
            self._see(now, thumbnail)
        elif self.placement:
            self._pending = self._pending if found else None
            self._missed_since = self._missed_since if self._missed_since is not None else now
            is_overdue = now is None or now - (self._missed_since or 0) >= SETTLE_SECONDS
            if is_overdue and self.presence is not Presence.LIFTED:
                self.presence = Presence.LIFTED if is_vacant() else Presence.HIDDEN
        elif not found:
            self._pending = None
        return (self.placement, self.presence) != before

    def forget(self) -> None:
        """How it looked, once it or the camera has moved."""
        self.memories.clear()
        self._remembered_at = -math.inf

    def _see(self, now: float | None, thumbnail: Image) -> None:
        self.presence, self._pending, self._missed_since = Presence.SEEN, None, None
        if now is None or abs(now - self._remembered_at) >= REMEMBER_SECONDS:
            self.memories.append(thumbnail)
            self._remembered_at = now or 0

    def _has_settled(self, found: Placement, now: float | None) -> bool:
        if now is None:
            return True
        if not self._pending or self._shift(self._pending[0], found) > STEADY:
            self._pending = found, now
        return now - self._pending[1] >= (FLOAT_SECONDS if found.afloat else SETTLE_SECONDS)

    def _facing_as_before(self, found: Placement) -> Placement:
        if (
            self._is_twinned
            and math.cos(math.radians(found.heading - (self.placement.heading if self.placement else 0))) < 0
        ):
            return replace(found, heading=(found.heading + 180) % 360)
        return found

    def _shift(self, old: Placement, new: Placement) -> float:
        if abs(new.elevation - old.elevation) > SAME_LEVEL:
            return math.inf
        if (new.at, new.heading) == (old.at, old.heading):
            return 0
        turn = cmath.rect(1, math.radians(new.heading)) - cmath.rect(1, math.radians(old.heading))
        return max(abs(new.at - old.at + turn * extreme) for extreme in self._extremes)
