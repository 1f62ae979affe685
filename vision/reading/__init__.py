"""Finds and reads tags in a grey picture.

A tag's own frame is measured in cells, about its centre, with x to the right and y down as it is printed.
`image_from_tag` is a stack of affine matrices, (N, 2, 3), that take those coordinates to pixels.
"""

from typing import NamedTuple

from engine.table.arrays import Floats

CLEAN_RMS_ERROR = 0.13
"""A reading within this `rms_error` looks like a clean print."""


class Detection(NamedTuple):
    tag: int
    corners: Floats
    """Its corners in pixels, (4, 2), in OpenCV's order."""
    sure: bool = True
    """Whether the whole code is readable. If it is not, something else must confirm it."""
    rms_error: float = 0.0
    """How far it looks from a clean print, where ink to paper is 1. Its corners' error grows with this."""
    misfit: float = 0.0
    """How unlike those of its code its edges are. Things that only resemble a tag have more than 1."""
    edge_error: float = 0.0
    """The pixels by which the way that it is lit or blurred may falsify its width."""
