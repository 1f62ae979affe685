"""Fits a lens to views of a board, and says how good the fit is."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.boards import BoardView
from calibration.lens import CalibrationError, Floats, Lens
from calibration.solving import solve_lens

MIN_VIEWS = 5
BLURRED = 1.8
"""A view is blurred when its edges are this many times as wide as those of the sharper views."""
OUTLIER = 3.0
MIN_TILT = 10
MIN_COVERAGE = 0.25
MAX_FOCAL_ERROR = 0.015
MAX_RMS_SHARE = 0.001
"""The largest reprojection error that is accepted, as a share of the picture's diagonal."""
TILT_ADVICE = "add photos with the board close up and tilted about 30 degrees in different directions"


@dataclass(frozen=True)
class LensFit:
    lens: Lens
    verdicts: list[float | str]
    """For each photo, its error in pixels or why it was left out."""
    coverage: float
    """The share of the picture that the board reached."""
    focal_doubt: float
    """The standard error of the focal length, as a share of it."""


def fit_lens(views: Sequence[BoardView | None], image_size: tuple[int, int]) -> LensFit:
    """Fit a lens, leaving out blurred views and outliers. Raise a CalibrationError if the rest do not determine it."""
    verdicts: list[float | str] = ["no board, or too blurred to read"] * len(views)
    kept = {index: view for index, view in enumerate(views) if view}
    sharp = np.percentile([view.blur for view in kept.values()], 30) if kept else 0
    for index in [index for index, view in kept.items() if view.blur > BLURRED * sharp]:
        verdicts[index] = "blurred"
        del kept[index]

    while True:
        if len(kept) < MIN_VIEWS:
            raise CalibrationError(
                f"only {len(kept)} of the {len(views)} photos show the board sharply, and {MIN_VIEWS} are needed"
                + ("; check the squares and the dictionary against the print" if len(kept) < len(views) / 2 else "")
            )
        if (solution := solve_lens(list(kept.values()), image_size)) is None:
            raise CalibrationError(f"no lens fits these photos; {TILT_ADVICE}")
        lens, errors, turns, focal_doubt = solution
        if errors.max() <= max(OUTLIER * float(np.median(errors)), 0.5):
            break
        worst = list(kept)[int(errors.argmax())]
        verdicts[worst] = "does not agree with the others"
        del kept[worst]

    for index, error in zip(kept, errors.tolist(), strict=True):
        verdicts[index] = round(error, 3)
    fit = LensFit(lens, verdicts, float(coverage_map(list(kept.values()), image_size).mean()), focal_doubt)
    _check_well_determined(fit, _widest_tilt(turns))
    return fit


def _widest_tilt(turns: Floats) -> float:
    """Return the widest angle between two boards, in degrees."""
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    return float(np.degrees(np.arccos(np.clip((normals @ normals.T).min(), -1, 1))))


def coverage_map(views: Sequence[BoardView], image_size: tuple[int, int]) -> NDArray[np.uint8]:
    """Return a (120, 160) mask of the picture, with 1 where the board has been."""
    reached = np.zeros((120, 160), dtype=np.uint8)
    for view in views:
        cv2.fillConvexPoly(reached, cv2.convexHull(np.rint(view.pixels / image_size * (160, 120)).astype(np.int32)), 1)
    return reached


def _check_well_determined(fit: LensFit, tilt: float) -> None:
    if tilt < MIN_TILT:
        raise CalibrationError(
            f"the board faces the same way in every photo, which leaves the focal length open; {TILT_ADVICE}"
        )
    if fit.coverage < MIN_COVERAGE:
        raise CalibrationError(
            f"the board reaches only {fit.coverage:.0%} of the picture; add photos with it near the edges and corners"
        )
    if (fit.lens.rms_px or 0) > MAX_RMS_SHARE * np.hypot(*fit.lens.image_size):
        raise CalibrationError(
            f"the best lens is {fit.lens.rms_px} pixels out; keep the board flat, and the focus and zoom fixed"
        )
    if not fit.focal_doubt <= MAX_FOCAL_ERROR:
        raise CalibrationError(f"these photos fix the focal length only to {fit.focal_doubt:.1%}; {TILT_ADVICE}")
