"""A camera's lens, in OpenCV's model."""

from typing import Annotated, Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, field_validator

Floats = NDArray[np.floating[Any]]
Row = tuple[float, float, float]
Pixels = Annotated[int, Field(gt=0, le=20_000)]

LENS_FORMAT = "tablesight-lens/1"
UNDISTORTED = 0, 0, 0, 0, 0
UNDISTORT_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 1e-6)


class CalibrationError(ValueError):
    """The picture cannot be mapped to inches. The message is written for the player."""


class Lens(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: str = LENS_FORMAT
    image_size: tuple[Pixels, Pixels]
    camera_matrix: tuple[Row, Row, Row]
    distortion: tuple[float, ...] = UNDISTORTED
    rms_px: float | None = None

    @classmethod
    def ideal(cls, image_size: tuple[int, int], focal_px: float, distortion: tuple[float, ...] = UNDISTORTED) -> Self:
        """Make a lens with square pixels and its axis through the middle of the picture."""
        width, height = image_size
        matrix = (focal_px, 0, (width - 1) / 2), (0, focal_px, (height - 1) / 2), (0, 0, 1)
        return cls(image_size=image_size, camera_matrix=matrix, distortion=distortion)

    @property
    def focal_px(self) -> float:
        return (self.camera_matrix[0][0] + self.camera_matrix[1][1]) / 2

    def check_fits(self, image_size: tuple[int, int]) -> None:
        """Refuse a picture of another size, which might be either a crop or a scaling."""
        if image_size != self.image_size:
            sizes = "{}x{} pictures and this one is {}x{}".format(*self.image_size, *image_size)
            remedy = "use that size again, or do without the calibration"
            raise CalibrationError(f"the lens was calibrated for {sizes}; {remedy}")

    def rays_from_image(self, pixels: Floats) -> Floats:
        """Turn pixels, (..., 2), into directions in the camera's frame, (..., 3), scaled so that z is 1."""
        flat = np.asarray(pixels, dtype=np.float64).reshape(-1, 1, 2)
        matrix, distortion, same = np.array(self.camera_matrix), np.array(self.distortion), np.eye(3)
        # OpenCV 5 merged the iterating variant into the plain one.
        undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)
        straight = undistort(flat, matrix, distortion, R=same, P=same, criteria=UNDISTORT_UNTIL) if len(flat) else flat
        return np.concatenate([straight.reshape(pixels.shape), np.ones((*pixels.shape[:-1], 1))], axis=-1)

    def image_from_rays(self, rays: Floats) -> Floats:
        """Project directions in the camera's frame, (..., 3), to pixels, (..., 2).

        cv2.projectPoints gives the same result, but spends most of its time on a Jacobian that is not needed here.
        """
        k1, k2, p1, p2, k3, k4, k5, k6 = (*self.distortion, 0, 0, 0, 0)[:8]
        x, y = rays[..., 0] / rays[..., 2], rays[..., 1] / rays[..., 2]
        r2 = x * x + y * y
        radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        u = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)
        v = y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y)
        (fx, _, cx), (_, fy, cy), _ = self.camera_matrix
        return np.stack([fx * u + cx, fy * v + cy], axis=-1)

    @field_validator("format")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if name.strip().lower() != LENS_FORMAT:
            raise CalibrationError(f"expected {LENS_FORMAT!r}, not {name[:40]!r}")
        return LENS_FORMAT

    @field_validator("camera_matrix")
    @classmethod
    def _is_a_camera(cls, matrix: tuple[Row, Row, Row]) -> tuple[Row, Row, Row]:
        if not all(50 <= focal <= 1e5 for focal in (matrix[0][0], matrix[1][1])) or matrix[2] != (0, 0, 1):
            raise CalibrationError("expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with focal lengths in pixels")
        return matrix

    @field_validator("distortion", mode="before")
    @classmethod
    def _unwrap(cls, terms: Any) -> Any:
        """Accept the distortion as a matrix of one row, which is how OpenCV returns it."""
        return terms[0] if isinstance(terms, list) and len(terms) == 1 and isinstance(terms[0], list) else terms

    @field_validator("distortion")
    @classmethod
    def _has_a_known_length(cls, terms: tuple[float, ...]) -> tuple[float, ...]:
        if len(terms) not in (4, 5, 8):
            raise CalibrationError(f"expected 4, 5 or 8 numbers, not {len(terms)}")
        return terms
