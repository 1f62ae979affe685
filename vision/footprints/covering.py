"""Finds the parts of the mat that something stands on, from two rectified photos.

A shadow or a change of exposure only scales the mat's brightness, so in the ratio of the two photos the mat's pattern
cancels out. Where something covers the mat it does not, and the ratio is rough or strongly coloured.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Floats
from vision.footprints.registration import registered
from vision.frames import Frame, Image, halved
from vision.rectification import rectified_level

PER_INCH = 32
ROUGH = 4.0
"""A covered part is this many times as rough as the open mat."""
COLOURED, BRIGHTER = 0.3, 0.3
"""These are thresholds on the logarithm of the ratio. Light that bounces off painted terrain stays under them."""
FAINTEST_PATTERN = 0.01
SAME_EDGES = 0.8
"""Where the edges in the two photos correlate this well, the mat is in view."""
WEAKEST_CHANNEL = 0.45
"""Cameras crush the weakest channel of a vivid colour to noise, so it is held at this share of the strongest."""
LEFT_OVER = 0.35
"""This share of the print may fail to cancel, as no two photos have quite the same focus and place."""


def flattened(frame: Frame, pose: Pose, size: tuple[float, float]) -> Image:
    """Return the table from straight above, as if all on it lay flat, at `PER_INCH` pixels an inch."""
    return halved(rectified_level(frame, pose, size, 0, 2 * PER_INCH))


@dataclass(frozen=True, eq=False)
class Map:
    """A flattened photo, (H, W, 3), in logarithms of the colours."""

    colours: Floats
    depth: float

    @classmethod
    def of(cls, flat: Image, depth: float) -> Self:
        channels = flat.astype(np.float32)
        return cls(np.log(np.maximum(channels, WEAKEST_CHANNEL * channels.max(axis=2, keepdims=True)) + 8), depth)

    def map_from_table(self, points: Floats) -> Floats:
        """Convert table points, (..., 2), to map pixels, (..., 2)."""
        return np.asarray((points * (1, -1) + (0, self.depth)) * PER_INCH - 0.5)

    def table_from_map(self, pixels: Image) -> Floats:
        """Convert map pixels, (..., 2), to table points, (..., 2)."""
        return np.asarray((pixels + 0.5) / PER_INCH * (1, -1) + (0, self.depth))

    def sample(self, points: Floats) -> Floats:
        """Return the colours, (M, N, 3), at table points, (M, N, 2)."""
        x, y = np.moveaxis(self.map_from_table(points).astype(np.float32), -1, 0)
        return np.asarray(cv2.remap(self.colours, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))


def covered(mat: Map, photo: Map) -> Image:
    """Return a mask, (H, W), with 1 where something stands on the mat."""
    mat = Map(registered(mat.colours, photo.colours), mat.depth)
    ratio = photo.colours - mat.colours
    ratio -= np.median(ratio[::8, ::8], axis=(0, 1))
    light = ratio.mean(axis=2)
    colour = np.linalg.norm(cv2.GaussianBlur(ratio - light[..., None], (0, 0), 1), axis=2)
    roughness = _roughness(light)
    noise = np.median(roughness[::4, ::4]) * np.sqrt((1 + np.exp(-2 * np.clip(cv2.blur(light, (9, 9)), -1.2, 0))) / 2)
    print_roughness = cv2.dilate(_roughness(mat.colours.mean(axis=2)), disc(3))
    rough = (roughness > np.maximum(ROUGH * np.maximum(noise, 1e-3), LEFT_OVER * print_roughness)).astype(np.uint8)
    # Bounced light fades slowly, so a thin thing needs less colour to stand out from it.
    colour = np.maximum(colour, 1.6 * cv2.morphologyEx(colour, cv2.MORPH_TOPHAT, np.ones((PER_INCH,) * 2, np.uint8)))
    print_edges = LEFT_OVER * np.linalg.norm(cv2.morphologyEx(mat.colours, cv2.MORPH_GRADIENT, disc(4)), axis=2)
    painted = (colour > np.maximum(COLOURED, print_edges)) | (
        cv2.blur(light, (3, 3)) > np.maximum(BRIGHTER, print_edges)
    )
    painted |= _pattern_is_gone(mat, photo) > 0

    near: Image = cv2.morphologyEx(rough | cv2.dilate(painted.astype(np.uint8), disc(4)), cv2.MORPH_CLOSE, disc(2))
    outlines, _ = cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    filled: Image = cv2.drawContours(near.copy(), outlines, -1, 1, cv2.FILLED)
    # A small hole is a smooth spot on a piece. A large one that looks like the mat is a yard.
    yards = cv2.morphologyEx(filled & (1 - near) & (np.abs(light) < 0.25), cv2.MORPH_OPEN, disc(0.4 * PER_INCH))
    near = filled & (1 - yards)

    # Those measures spread past a piece, so a watershed finds its real edge.
    markers = np.where(cv2.erode(near, disc(6)), 2, 1 - near).astype(np.int32)
    relief = np.clip(cv2.GaussianBlur(ratio, (0, 0), 0.7) * 60 + 180, 0, 255).astype(np.uint8)
    return _without_print(((cv2.watershed(relief, markers) != 1) & (near > 0)).astype(np.uint8), mat, photo)


def _without_print(mask: Image, mat: Map, photo: Map) -> Image:
    """Clear each patch of a mask, (H, W), in which the photo has the same edges as the bare mat."""
    patches = cv2.connectedComponents(mask)[1].astype(np.intp)
    before, now = (np.gradient(cv2.GaussianBlur(each.colours.mean(axis=2), (0, 0), 1.5)) for each in (mat, photo))

    def summed(one: Sequence[Floats], other: Sequence[Floats]) -> Floats:
        return np.bincount(patches.ravel(), (one[0] * other[0] + one[1] * other[1]).ravel()).astype(float)

    is_print = summed(before, now) > SAME_EDGES * np.sqrt(summed(before, before) * summed(now, now))
    return np.where(is_print[patches], 0, mask)


def _roughness(light: Floats) -> Floats:
    """Return the gradients' smaller eigenvalue, (H, W): near 0 at a shadow's straight edge, and large in a pattern."""
    return np.asarray(np.sqrt(np.maximum(cv2.cornerMinEigenVal(cv2.GaussianBlur(light, (0, 0), 0.7), 7), 0)))


def _pattern_is_gone(mat: Map, photo: Map) -> Image:
    """Return a mask, (H, W), of where the mat's pattern no longer shows.

    It is coarser than roughness, but noise does not affect it, so it finds dark pieces in dim light.
    """

    def pattern(colours: Floats) -> Floats:
        light = cv2.GaussianBlur(colours.mean(axis=2), (0, 0), 1)
        return np.asarray(light - cv2.GaussianBlur(light, (0, 0), 3.5))

    before, now = pattern(mat.colours), pattern(photo.colours)
    strength, kept = (cv2.GaussianBlur(before * other, (0, 0), 5) for other in (before, now))
    gone = (kept < 0.3 * strength) & (strength > FAINTEST_PATTERN**2)
    # Any strong edge, a shadow's too, upsets this for some way to either side.
    return cv2.dilate(cv2.erode(gone.astype(np.uint8), disc(8)), disc(2))


def disc(radius: float) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * int(radius) + 1,) * 2)
