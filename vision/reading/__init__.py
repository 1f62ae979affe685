"""Finding and reading tags in a grey picture.

A tag is measured in cells, about its centre, with x to the right and y down as it is printed. A *warp* is
the 2x3 matrix that takes those coordinates to pixels.
"""

from typing import NamedTuple

from engine.table.arrays import Floats


class Sighting(NamedTuple):
    tag: int
    corners: Floats
    """Pixels, in OpenCV's order."""
    sure: bool = True
    """False when part of the code is unreadable, so that something else must vouch for it."""
    blemish: float = 0.0
    """How far it looks from a clean print, where ink to paper is 1. Its corners are as much less exact."""
