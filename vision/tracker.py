"""Remembers where each piece was, so that a hidden one is held and a still one does not jitter."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.table.arrays import length
from engine.table.features import SAME_LEVEL
from vision.kit import KitPiece, KitTerrain, turned
from vision.locating import Placement

MOVED = 0.08
"""Inches that some part of a piece must shift by. Less is the camera's noise."""


@dataclass(frozen=True)
class Track:
    piece: KitPiece
    placement: Placement
    seen: bool


def follow(piece: KitPiece, track: Track | None, found: Placement | None) -> Track | None:
    if found is None:
        return track and replace(track, seen=False)
    found = _facing_like(piece, found, track.placement.heading if track else 0)
    if track and not _has_moved(piece, track.placement, found):
        return replace(track, seen=True)
    x, y = found.at
    return Track(
        piece, Placement((round(x, 3), round(y, 3)), round(found.heading, 2) % 360, round(found.elevation, 3)), True
    )


def _facing_like(piece: KitPiece, found: Placement, heading: float) -> Placement:
    """Twin tabs look the same from both ends, so keep the end that is nearer the last heading."""
    corners = [(tag.tag, tag.corners[:, :2]) for tag in piece.tags]
    is_twinned = all(any(code == twin and np.allclose(a, -b, atol=0.01) for twin, b in corners) for code, a in corners)
    if is_twinned and math.cos(math.radians(found.heading - heading)) < 0:
        return replace(found, heading=(found.heading + 180) % 360)
    return found


def _has_moved(piece: KitPiece, old: Placement, new: Placement) -> bool:
    if isinstance(piece, KitTerrain):
        extremes = np.array(piece.outline)
    elif isinstance(piece.base_mm, tuple):
        extremes = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * piece.base_mm / 50.8
    else:
        extremes = np.zeros((1, 2))
    before, after = (turned(extremes, place.heading) + place.at for place in (old, new))
    return bool(length(after - before).max() > MOVED) or abs(new.elevation - old.elevation) > SAME_LEVEL
