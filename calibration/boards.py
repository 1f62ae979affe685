"""Finds a ChArUco board's corners in photos."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.lens import Floats

MIN_CORNERS = 8
REFINE_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 0.005)


@dataclass(frozen=True, eq=False)
class BoardView:
    points: Floats
    """On the board, in millimetres."""
    pixels: Floats
    blur: float
    """The width of the board's edges, in pixels."""


class Board:
    def __init__(
        self, squares: tuple[int, int], square_mm: float, marker_mm: float, codes: cv2.aruco.Dictionary
    ) -> None:
        self._boards = []
        # OpenCV 4.6 changed which corner is black on boards with an even number of rows. Both kinds are in use.
        for legacy in (False, True)[: 2 - squares[1] % 2]:
            self._boards.append(cv2.aruco.CharucoBoard(squares, square_mm, marker_mm, codes))
            self._boards[-1].setLegacyPattern(legacy)
        self._clear_share = (1 - marker_mm / square_mm) / 2

    def find(self, grey: NDArray[Any]) -> BoardView | None:
        """None unless enough corners are in view, and not all in one line."""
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
        square_px = float(np.median(np.sort(np.linalg.norm(pixels[:, None] - pixels, axis=2), axis=1)[:, 1]))
        # Some versions of OpenCV put these corners half a pixel out, so they are always refined again.
        window = int(np.clip(0.8 * self._clear_share * square_px, 3, 15))
        refined = cv2.cornerSubPix(grey, pixels[:, None].astype(np.float32), (window, window), (-1, -1), REFINE_UNTIL)
        exact = np.asarray(refined, dtype=float).reshape(-1, 2)
        return BoardView(points, exact, _blur(grey, exact, max(window, 6)))


def _blur(grey: NDArray[Any], corners: Floats, reach: int) -> float:
    """Contrast over slope, for the softer of the two edges at a corner, so that a shake one way counts too."""
    widths = []
    for x, y in corners:
        patch = cv2.getRectSubPix(grey, (2 * reach + 1,) * 2, (float(x), float(y)), patchType=cv2.CV_32F)
        slopes = np.stack(np.gradient(patch), axis=-1).reshape(-1, 2)
        weakest = np.linalg.eigh(slopes.T @ slopes)[1][:, 0]
        widths.append(np.ptp(patch) / max(np.percentile(np.abs(slopes @ weakest), 98), 1e-3))
    return float(np.median(widths))
