"""Finds a ChArUco board's corners in photos."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from calibration.lens import Floats

MIN_CORNERS = 8
REFINE_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 0.005)


@dataclass(frozen=True, eq=False)
class BoardView:
    points: Floats
    """The corners on the board, (N, 3), in millimetres. `pixels`, (N, 2), shows the same corners."""
    pixels: Floats
    blur: float
    """The width of the board's edges, in pixels."""


class Board:
    def __init__(
        self, squares: tuple[int, int], square_mm: float, marker_mm: float, codes: cv2.aruco.Dictionary
    ) -> None:
        self._boards = []
        # OpenCV 4.6 changed which corner is black on boards with an even number of rows. Both kinds are in use.
        for legacy in (False,) if squares[1] % 2 else (False, True):
            self._boards.append(cv2.aruco.CharucoBoard(squares, square_mm, marker_mm, codes))
            self._boards[-1].setLegacyPattern(legacy)
        self._clear_share = (1 - marker_mm / square_mm) / 2

    def find(self, grey: NDArray[Any]) -> BoardView | None:
        """Find the board's corners in a grey picture. Return None if too few are in view, or all are in one line."""
        settings = cv2.aruco.DetectorParameters()
        settings.minMarkerPerimeterRate = 0.01
        found = []
        for board in self._boards:
            corners, ids, _, _ = cv2.aruco.CharucoDetector(board, detectorParams=settings).detectBoard(grey)
            if ids is not None and len(ids) >= MIN_CORNERS and not board.checkCharucoCornersCollinear(ids):
                found.append((np.array(board.getChessboardCorners())[ids.ravel().astype(int)], corners.reshape(-1, 2)))
        if not found:
            return None
        points, pixels = max(found, key=lambda pair: len(pair[0]))
        square_px = float(np.median(KDTree(pixels).query(pixels, k=[2])[0]))
        # Some versions of OpenCV put these corners half a pixel out, so they are always refined again.
        window = int(np.clip(0.8 * self._clear_share * square_px, 3, 15))
        refined = cv2.cornerSubPix(grey, pixels[:, None].astype(np.float32), (window, window), (-1, -1), REFINE_UNTIL)
        exact = np.asarray(refined, dtype=float).reshape(-1, 2)
        return BoardView(points, exact, _blur(grey, exact, max(window, 6)))


def _blur(grey: NDArray[Any], corners: Floats, reach: int) -> float:
    """Measure the width of the edges at these corners, (N, 2), as contrast over slope, in pixels.

    The softer of a corner's two edges is used, so that a shake in one direction counts too.
    """
    widths = []
    for x, y in corners:
        patch = cv2.getRectSubPix(grey, (2 * reach + 1,) * 2, (float(x), float(y)), patchType=cv2.CV_32F)
        slopes = np.stack(np.gradient(patch), axis=-1).reshape(-1, 2)
        weakest = np.linalg.eigh(slopes.T @ slopes)[1][:, 0]
        widths.append(np.ptp(patch) / max(np.percentile(np.abs(slopes @ weakest), 98), 1e-3))
    return float(np.median(widths))
