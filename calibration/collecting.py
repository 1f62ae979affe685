"""Takes pictures of a board by itself, whenever it is held still somewhere new."""

from contextlib import suppress
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.boards import Board, BoardView
from calibration.fitting import LensFit, coverage_map, fit_lens
from calibration.lens import CalibrationError, Floats

ENOUGH_VIEWS, MAX_VIEWS = 10, 40
ENOUGH_COVERAGE = 0.5
STILL, NEW = 0.004, 0.03
"""These are distances that the board's corners have moved, as shares of the picture's width."""
GRID = 6, 8


class Collector:
    def __init__(self, board: Board, image_size: tuple[int, int]) -> None:
        self.image_size = image_size
        self.views: list[BoardView] = []
        self.latest: BoardView | None = None
        self.result: LensFit | None = None
        """The fitted lens, which is set as soon as there are enough views."""
        self.hint = "Hold the board under the camera."
        self._board = board
        self._picture: NDArray[Any] | None = None

    @property
    def reached(self) -> Floats:
        """The share of each cell of a grid over the picture that the board has covered, with the shape `GRID`."""
        covered = coverage_map(self.views, self.image_size).astype(float)
        return np.asarray(cv2.resize(covered, GRID[::-1], interpolation=cv2.INTER_AREA))

    def add_frame(self, grey: NDArray[Any]) -> None:
        """Look for the board, and keep the view if it is still and somewhere new.

        The same picture given twice is ignored, as it does not show that the board is still.
        """
        if grey is self._picture:
            return
        before, view = self.latest, self._board.find(grey)
        self.latest, self._picture = view, grey
        if view is None:
            self.hint = "Hold the board under the camera, about half-way up, with its pattern showing."
        elif any(self._travel(view, other) < NEW for other in self.views):
            self.hint = self._next_move()
        elif before is None or self._travel(view, before) > STILL:
            self.hint = "Hold it still."
        else:
            self.views = [*self.views, view][-MAX_VIEWS:]
            if len(self.views) >= ENOUGH_VIEWS and self.reached.mean() >= ENOUGH_COVERAGE:
                with suppress(CalibrationError):
                    self.result = self.fit()
            self.hint = self._next_move()

    def fit(self) -> LensFit:
        return fit_lens(self.views, self.image_size)

    def _next_move(self) -> str:
        if self.reached.mean() < ENOUGH_COVERAGE:
            return "Got it. Move to a dark square, and tilt the board another way."
        return "Got it. Now tilt it about 30 degrees, a different way each time."

    def _travel(self, view: BoardView, other: BoardView) -> float:
        ours, theirs = np.nonzero((view.points[:, None] == other.points).all(axis=2))
        gaps = np.linalg.norm(view.pixels[ours] - other.pixels[theirs], axis=1)
        return float(gaps.mean() / max(self.image_size)) if len(gaps) else np.inf
