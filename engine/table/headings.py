"""Headings, which are degrees to the left of +y."""

import math
from collections.abc import Sequence

ASKEW = 25


def heading_towards(start: Sequence[float], end: Sequence[float]) -> float:
    return round(math.degrees(math.atan2(start[0] - end[0], end[1] - start[1])) % 360, 1)


def turn_between(old: float, new: float) -> float:
    """Return the turn from one heading to another, the shorter way round."""
    return (new - old + 180) % 360 - 180


def turn_into_line(old: float, new: float) -> float:
    """Return the smallest turn that puts a hull along a heading, pointing either way."""
    return (new - old + 90) % 180 - 90


def is_askew(heading: float, wanted: float) -> bool:
    return abs(turn_into_line(wanted, heading)) > ASKEW
