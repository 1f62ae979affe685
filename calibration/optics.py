"""What is known about a camera before it has seen the table."""

from dataclasses import dataclass
from typing import NamedTuple

from calibration.lens import CalibrationError, Lens

DEFAULT_FOCAL = 0.73
"""Over the picture's longer side: about that of a Camera Module 3, a webcam or a phone."""


class Preset(NamedTuple):
    """From the maker's focal length and pixel size. One unit differs from the next by a percent or two."""

    name: str
    title: str
    sensor: str
    full_size: tuple[int, int]
    focal_px: float

    def focal_for(self, image_size: tuple[int, int]) -> float:
        """Only the whole sensor will do, in full or binned. The other modes are crops."""
        (width, height), (full_width, full_height) = image_size, self.full_size
        if image_size not in (self.full_size, (full_width // 2, full_height // 2)):
            raise CalibrationError(
                f"the {self.name} preset is for {full_width}x{full_height} pictures or half that, "
                f"and this one is {width}x{height}"
            )
        return self.focal_px * width / full_width


PRESETS = {
    preset.name: preset
    for preset in (
        Preset("module-2", "Camera Module 2", "imx219", (3280, 2464), 2714),
        Preset("module-3", "Camera Module 3", "imx708", (4608, 2592), 3386),
        Preset("module-3-wide", "Camera Module 3 Wide", "imx708_wide", (4608, 2592), 1964),
        Preset("hq", "HQ Camera with the 6 mm lens", "imx477", (4056, 3040), 3871),
    )
}


def preset_for_sensor(model: str) -> Preset | None:
    """The HQ Camera takes any lens, so its sensor says nothing about the optics."""
    matches = [preset for preset in PRESETS.values() if model.startswith(preset.sensor) and preset.name != "hq"]
    return max(matches, key=lambda preset: len(preset.sensor), default=None)


@dataclass(frozen=True)
class Optics:
    lens: Lens | None = None
    preset: Preset | None = None
    height: float | None = None
    """Inches from the table to the lens, by a tape."""

    def first_guess(self, image_size: tuple[int, int]) -> Lens:
        if self.lens:
            self.lens.check_fits(image_size)
            return self.lens
        return Lens.ideal(
            image_size, self.preset.focal_for(image_size) if self.preset else DEFAULT_FOCAL * max(image_size)
        )

    @property
    def basis(self) -> str:
        if self.lens:
            return "a calibrated lens"
        known = [f"the {self.preset.title} preset"] if self.preset else []
        known += ["the camera's height"] if self.height else []
        return " and ".join(known) or "the tags alone"
