"""Follows one piece over time. It is held while hidden, and counts as moved only once it has settled."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.table.features import SAME_LEVEL
from vision.frames import Image
from vision.observations import Presence

MOVED = 0.08
"""A piece has moved when some part of it shifts by this many inches. Less is the camera's noise."""
STEADY = 0.05
SETTLE_SECONDS = 0.25
SLOW_SETTLE_SECONDS = 2.0
"""A roof, or a piece that has left its level, takes this long to settle, as it may be in a paused hand."""
VACANT_SECONDS = 0.5
MAX_REFERENCES = 3
REFERENCE_SECONDS = 2.0


@dataclass(frozen=True)
class Placement:
    at: complex
    heading: float
    elevation: float
    uncertainty: float = 0
    heading_error: float = 0
    """The inches by which its furthest part may be out, from the error in its heading."""
    raised: tuple[complex, float] | None = None
    """Its rough place and height, if its tags are clearly above that level. They are too rough to judge moves by."""


class Track:
    def __init__(self, extremes: Sequence[complex], *, is_twinned: bool, has_a_roof: bool) -> None:
        """Start a track. `extremes` are the points that show a move, and twin tabs look the same from both ends."""
        self.placement: Placement | None = None
        self.drift = 0j
        """How far from its placement it is seen without having moved, as the table has been surveyed again since."""
        self.presence = Presence.HIDDEN
        self.references: list[Image] = []
        """Thumbnails from when it was seen in its place."""
        self._extremes, self._is_twinned, self._has_a_roof = extremes, is_twinned, has_a_roof
        self._candidate: Placement | None = None
        self._in_its_place: Placement | None = None
        """What was found in the last frame, if that agreed with `placement`. It need not be judged again."""
        self._steady, self._missing, self._vacant, self._reference_timer = _Timer(), _Timer(), _Timer(), _Timer()

    def update(
        self, found: Placement | None, now: float | None, thumbnail: Image, is_vacant: Callable[[], bool]
    ) -> bool:
        """Advance the track, and say whether its placement or presence has changed. `now` is None for a still photo."""
        if found and found is self._in_its_place:
            self._keep_reference(now, thumbnail)
            return False
        before, as_given, self._in_its_place = (self.placement, self.presence), found, None
        found = found and self._facing_as_before(found)
        if found and self.placement and not self._differ(self.placement, found, MOVED, self.drift):
            self._see(as_given, now, thumbnail)
        elif self._has_settled(found, now):
            self.placement, self.references, self.drift = found, [], 0j
            self._see(as_given, now, thumbnail)
        elif self.placement and self._missing.has_lasted(SETTLE_SECONDS, now) and self.presence is not Presence.LIFTED:
            if found or not is_vacant():
                self._vacant.end()
                self.presence = Presence.HIDDEN
            else:
                self.presence = Presence.LIFTED if self._vacant.has_lasted(VACANT_SECONDS, now) else Presence.HIDDEN
        return (self.placement, self.presence) != before

    @property
    def is_at_rest(self) -> bool:
        """Whether it was found in its place at the last update."""
        return self._in_its_place is not None

    def _see(self, found: Placement | None, now: float | None, thumbnail: Image) -> None:
        self.presence, self._candidate, self._in_its_place = Presence.SEEN, None, found
        self._missing.end()
        self._vacant.end()
        self._keep_reference(now, thumbnail)

    def _keep_reference(self, now: float | None, thumbnail: Image) -> None:
        if not self.references or self._reference_timer.has_lasted(REFERENCE_SECONDS, now):
            self.references = [*self.references, thumbnail][-MAX_REFERENCES:]
            self._reference_timer.end()

    def _has_settled(self, found: Placement | None, now: float | None) -> bool:
        if not (found and self._candidate) or self._differ(self._candidate, found, STEADY):
            self._candidate = found
            self._steady.end()
        if found is None:
            return False
        is_suspect = self.placement and (self._has_a_roof or (found.raised and not self.placement.raised))
        return self._steady.has_lasted(SLOW_SETTLE_SECONDS if is_suspect else SETTLE_SECONDS, now)

    def _facing_as_before(self, found: Placement) -> Placement:
        turn = found.heading - (self.placement.heading if self.placement else 0)
        if self._is_twinned and math.cos(math.radians(turn)) < 0:
            return replace(found, heading=(found.heading + 180) % 360)
        return found

    def _differ(self, old: Placement, new: Placement, by: float, drift: complex = 0) -> bool:
        if abs(new.elevation - old.elevation) > SAME_LEVEL:
            return True
        if (new.at, new.heading) == (old.at, old.heading):
            return False
        turn = cmath.rect(1, math.radians(new.heading)) - cmath.rect(1, math.radians(old.heading))
        shift = new.at - old.at - drift
        return max(abs(shift + turn * extreme) for extreme in self._extremes) > by + new.heading_error


class _Timer:
    """A timer that starts when it is first read. In a still photo, any time has passed."""

    def __init__(self) -> None:
        self._since: float | None = None

    def has_lasted(self, seconds: float, now: float | None) -> bool:
        if self._since is None or now is None or now < self._since:
            self._since = now
        return now is None or now - (self._since or 0) >= seconds

    def end(self) -> None:
        self._since = None
