"""A camera's lens, in OpenCV's pinhole or fisheye model."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, computed_field, field_validator

from calibration.distortion import Fisheye, Pinhole, distortion_of
from calibration.distortion import Floats as Floats

Row = tuple[float, float, float]
Pixels = Annotated[int, Field(gt=0, le=20_000)]
DistortionModel = Literal["pinhole", "fisheye"]

LENS_FORMATS: dict[DistortionModel, str] = {"pinhole": "tablesight-lens/1", "fisheye": "tablesight-lens/2"}
"""A fisheye has its own version, because a reader of version 1 would take it for a pinhole."""
UNDISTORTED = 0, 0, 0, 0, 0
LARGEST_TERM = 1e9


class CalibrationError(ValueError):
    """The picture cannot be mapped to inches. The message is written for the player."""


class Lens(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    image_size: tuple[Pixels, Pixels]
    camera_matrix: tuple[Row, Row, Row]
    distortion_model: DistortionModel = "pinhole"
    distortion: tuple[Annotated[float, Field(ge=-LARGEST_TERM, le=LARGEST_TERM)], ...] = UNDISTORTED
    rms_px: float | None = None

    @classmethod
    def ideal(
        cls,
        image_size: tuple[int, int],
        focal_px: float,
        distortion: tuple[float, ...] = UNDISTORTED,
        model: DistortionModel = "pinhole",
    ) -> Self:
        """Make a lens with square pixels and its axis through the middle of the picture."""
        width, height = image_size
        matrix = (focal_px, 0, (width - 1) / 2), (0, focal_px, (height - 1) / 2), (0, 0, 1)
        return cls(image_size=image_size, camera_matrix=matrix, distortion_model=model, distortion=distortion)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def format(self) -> str:
        return LENS_FORMATS[self.distortion_model]

    @property
    def focal_px(self) -> float:
        return (self.camera_matrix[0][0] + self.camera_matrix[1][1]) / 2

    def check_fits(self, image_size: tuple[int, int]) -> None:
        """Refuse a picture of another size, which might be either a crop or a scaling."""
        if image_size != self.image_size:
            sizes = "{}x{} pictures and this one is {}x{}".format(*self.image_size, *image_size)
            remedy = "use that size again, or do without the calibration"
            raise CalibrationError(f"the lens was calibrated for {sizes}; {remedy}")

    def scaled(self, image_size: tuple[int, int]) -> Self:
        """Return the lens for the whole of its picture, resized."""
        across, down = image_size[0] / self.image_size[0], image_size[1] / self.image_size[1]
        (fx, skew, cx), (_, fy, cy), last = self.camera_matrix
        matrix = (
            (fx * across, skew * across, (cx + 0.5) * across - 0.5),
            (0.0, fy * down, (cy + 0.5) * down - 0.5),
            last,
        )
        return self.model_copy(update={"image_size": image_size, "camera_matrix": matrix})

    def turned(self, quarters: int) -> Self:
        """Return the lens for its picture turned clockwise."""
        if quarters % 4 == 0:
            return self
        (fx, skew, cx), (_, fy, cy), last = self.camera_matrix
        width, height = self.image_size
        matrix = (fy, -skew * fy / fx, height - 1 - cy), (0.0, fx, cx), last
        changes = {"image_size": (height, width), "camera_matrix": matrix, "distortion": self._bending.turned()}
        return self.model_copy(update=changes).turned(quarters - 1)

    def rays_from_image(self, pixels: Floats) -> Floats:
        """Turn pixels, (..., 2), into directions in the camera's frame, (..., 3), scaled so that z is 1."""
        (fx, _, cx), (_, fy, cy), _ = self.camera_matrix
        points = (np.asarray(pixels, dtype=np.float64) - (cx, cy)) / (fx, fy)
        points[..., 0] -= self._skew / fx * points[..., 1]
        return np.concatenate([self._bending.undistorted(points), np.ones((*pixels.shape[:-1], 1))], axis=-1)

    def image_from_rays(self, rays: Floats) -> Floats:
        """Project directions in the camera's frame, (..., 3), to pixels, (..., 2)."""
        (fx, _, cx), (_, fy, cy), _ = self.camera_matrix
        pixels = self._bending.distorted(rays)
        pixels[..., 0] = fx * pixels[..., 0] + self._skew * pixels[..., 1] + cx
        pixels[..., 1] = fy * pixels[..., 1] + cy
        return pixels

    @property
    def _bending(self) -> Pinhole | Fisheye:
        return distortion_of(self.distortion_model, self.distortion)

    @property
    def _skew(self) -> float:
        """OpenCV heeds the matrix's skew only in its fisheye model."""
        return self.camera_matrix[0][1] if self.distortion_model == "fisheye" else 0.0

    @field_validator("camera_matrix")
    @classmethod
    def _is_a_camera(cls, matrix: tuple[Row, Row, Row]) -> tuple[Row, Row, Row]:
        if not all(50 <= focal <= 1e5 for focal in (matrix[0][0], matrix[1][1])) or matrix[2] != (0, 0, 1):
            raise CalibrationError("expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with focal lengths in pixels")
        return matrix

    @field_validator("distortion")
    @classmethod
    def _has_a_known_length(cls, terms: tuple[float, ...], info: ValidationInfo) -> tuple[float, ...]:
        if info.data.get("distortion_model") == "fisheye" and len(terms) != 4:
            raise CalibrationError(f"expected 4 numbers for a fisheye lens, not {len(terms)}")
        if len(terms) not in (4, 5, 8, 12, 14):
            raise CalibrationError(f"expected 4, 5, 8, 12 or 14 numbers, not {len(terms)}")
        return terms
