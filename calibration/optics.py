"""What is known about a camera before it has seen the table."""

from dataclasses import dataclass
from typing import NamedTuple

from calibration.lens import CalibrationError, Lens

DEFAULT_FOCAL = 0.73
"""The focal length of a typical webcam, phone or Camera Module 3, over the picture's longer side."""


class Preset(NamedTuple):
    """A camera model's nominal optics, from the maker's data. One unit differs from the next by a percent or two."""

    name: str
    title: str
    sensor: str
    full_size: tuple[int, int]
    focal_px: float

    def focal_for(self, image_size: tuple[int, int]) -> float:
        """Return the focal length in pixels for the whole sensor, in full or binned. Cropped modes are refused."""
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
    """Find the preset for a sensor's model name. The HQ Camera takes any lens, so it is never matched."""
    matches = [preset for preset in PRESETS.values() if model.startswith(preset.sensor) and preset.name != "hq"]
    return max(matches, key=lambda preset: len(preset.sensor), default=None)


@dataclass(frozen=True)
class Optics:
    lens: Lens | None = None
    preset: Preset | None = None
    height: float | None = None
    """The inches from the table to the lens, as measured with a tape."""

    def first_guess(self, image_size: tuple[int, int]) -> Lens:
        if self.lens:
            self.lens.check_fits(image_size)
            return self.lens
        focal_px = self.preset.focal_for(image_size) if self.preset else DEFAULT_FOCAL * max(image_size)
        return Lens.ideal(image_size, focal_px)

    @property
    def basis(self) -> str:
        """The phrase that tells the player what the positions are based on."""
        if self.lens:
            return "a calibrated lens"
        known = [f"the {self.preset.title} preset"] if self.preset else []
        known += ["the camera's height"] if self.height else []
        return " and ".join(known) or "the tags alone"
