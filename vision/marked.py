"""A photo with no anchors, whose corners the player has marked. It gives a picture to play on, and reads no tags."""

from collections.abc import Sequence

import numpy as np

from calibration.marking import pose_from_corners
from engine.table.records import Point
from engine.table.terrain import Terrain
from vision.frames import Frame
from vision.kit import Kit
from vision.observations import Observations
from vision.scanner import Accuracy, Scan

MARKING_ERROR = 0.2
"""A mark may miss its corner by this many inches."""


class MarkedPhoto:
    def __init__(self, frame: Frame, kit: Kit, corners: Sequence[Point]) -> None:
        """Fit a pose to the four corners, which are given as shares of the picture's width and height."""
        pose, residual = pose_from_corners(frame.size, kit.size, np.multiply(corners, frame.size) - 0.5)
        error = round(MARKING_ERROR + residual, 2)
        self._scan = Scan(Observations(kit.size), pose, Accuracy("corners marked by hand", error, error))

    def scan(self, frame: Frame, terrain: Sequence[Terrain] = ()) -> Scan:
        return self._scan
