"""Fits a piece's tags, as the kit has them, to the tags that were detected, at one height.

There are only a few numbers for each piece, so points and rotations are plain complex numbers.
"""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.estimation import PoseEstimate
from engine.table.arrays import direction
from engine.table.records import MM_PER_INCH
from vision.kit import SQUARE, KitFigure, KitPiece, Tag
from vision.reading import Detection

EDGE_NOISE, DAMAGE_NOISE = 0.12, 8
"""The error in a clean tag's width, in pixels, and what each squared unit of `rms_error` adds to it."""
TAG_PLACING_ERROR = 0.012
"""A tag may lie this many inches from where the kit says, relative to the piece's other tags."""
SIZE_BIAS = 0.003
"""The share by which blur and the spread of ink make tags of one size read larger than those of another."""
WIDE_SPACING = 2
"""Tags this many inches apart measure a height at least as well as their sizes do."""
SIZE_RANGE = 0.8, 1.25
_SQUARE = SQUARE @ [1, 1j]

Measurement = tuple[float, float]
"""A value and its standard error."""


class RectifiedTag(NamedTuple):
    """A detection projected onto the level one inch under the camera.

    The tag's own point w lies at centre + turn * w + skew * conj(w).
    """

    detection: Detection
    centre: complex
    turn: complex
    skew: complex
    pixels: float
    noise: float
    """The standard error of its width, as a share of that width."""


class Mount(NamedTuple):
    """A tag in its piece's frame, in inches."""

    code: int
    side: complex
    """Its top edge, as a vector."""
    lift: float
    root: complex
    """The point of it that is fixed to the piece: its centre, or where a tab comes out from under the base."""
    to_root: complex
    """The vector from the tag's centre to its root, in the tag's own frame and size."""

    @property
    def is_a_tab(self) -> bool:
        return self.to_root != 0

    @property
    def centre(self) -> complex:
        return self.root - self.to_root * self.side


class Pair(NamedTuple):
    """One of a piece's tags, and the detection that is taken to be of it."""

    mount: Mount
    rectified: RectifiedTag
    root: complex
    side: complex
    """The top edge as seen on the table. `root` is on the table too."""
    scale: float
    sigma: float
    """The standard error of `scale`, which is its apparent size over its true size."""
    drop: float
    """The inches from the camera down to it."""
    weight: float
    """One over the variance of `root`."""

    @property
    def rise(self) -> float:
        """The inches by which its size puts it above the height that was assumed."""
        return self.drop * (1 - 1 / self.scale)


class Fit(NamedTuple):
    at: complex
    facing: complex
    z: float
    pairs: list[Pair]
    residual: float
    """The sum of the squared residuals, in standard errors."""

    @property
    def heading(self) -> float:
        return math.degrees(cmath.phase(self.facing)) % 360

    @property
    def rise(self) -> Measurement:
        """The inches by which the tags' sizes put it above `z`, and the standard error, more if they disagree."""
        return weighted_mean([(pair.rise, pair.drop * pair.sigma) for pair in self.pairs])

    @property
    def rise_by_spacing(self) -> float | None:
        """The same by the distance between two tags, which spread ink does not change. It needs two far apart."""
        first = self.pairs[0]
        other = max(self.pairs, key=lambda pair: abs(pair.mount.root - first.mount.root))
        true, seen = abs(other.mount.root - first.mount.root), abs(other.root - first.root)
        return first.drop * (1 - true / seen) if true >= WIDE_SPACING and seen else None


def weighted_mean(measurements: Sequence[Measurement]) -> Measurement:
    """Return the weighted mean. Its error is widened if the values disagree by more than their own errors allow."""
    weight = total = scatter = 0.0
    for value, sigma in measurements:
        weight += sigma**-2
        total += value * sigma**-2
    for value, sigma in measurements:
        scatter += ((value - total / weight) / sigma) ** 2
    return total / weight, math.sqrt(max(scatter / max(len(measurements) - 1, 1), 1) / weight)


def rectify(detections: Sequence[Detection], estimate: PoseEstimate) -> list[RectifiedTag]:
    pixels = np.array([seen.corners for seen in detections]).reshape(-1, 4, 2)
    rays = estimate.pose.rays_from_image(pixels)[..., :2] @ [1, 1j]
    widths = np.linalg.norm(pixels[:, 0] - pixels[:, 2], axis=1) / math.sqrt(2)
    errors = np.array([EDGE_NOISE + seen.edge_error + DAMAGE_NOISE * seen.rms_error**2 for seen in detections])
    columns = rays.mean(axis=1), rays @ _SQUARE.conj() / 2, rays @ _SQUARE / 2, widths, errors / widths
    return list(map(RectifiedTag, detections, *(column.tolist() for column in columns)))


def mount_of(tag: Tag, piece: KitPiece) -> Mount:
    side = cmath.rect(tag.size_mm / MM_PER_INCH, math.radians(tag.turn))
    root = centre = complex(*tag.offset_mm) / MM_PER_INCH
    if isinstance(piece, KitFigure) and not piece.upright_base.is_rectangular and not tag.lift_mm:
        _, rim = piece.upright_base.chord(direction(np.array(tag.offset_mm)), 0.0)
        root *= min(1, float(rim) / max(abs(centre), 1e-9))
    return Mount(tag.tag, side, tag.lift_mm / MM_PER_INCH, root, (root - centre) / side)


def pair_up(mount: Mount, rectified: RectifiedTag, z: float, estimate: PoseEstimate) -> Pair | None:
    """Pair a tag with a detection. Return None if the detection is the wrong size or shape for this height."""
    x, y, height = estimate.pose.position.tolist()
    drop, to_root = height - z - mount.lift, mount.to_root
    root = complex(x, y) + drop * (rectified.centre + rectified.turn * to_root + rectified.skew * to_root.conjugate())
    # A tab curls up about its root. That changes how long it looks, but not how wide.
    side = drop * (rectified.turn - (rectified.skew * to_root.conjugate() / to_root if to_root else 0))
    scale = abs(side / mount.side) / estimate.print_scale
    if not SIZE_RANGE[0] <= scale <= SIZE_RANGE[1] or abs(rectified.skew) > 0.2 * abs(rectified.turn):
        return None
    sigma = math.hypot(rectified.noise, SIZE_BIAS, estimate.errors.size_error)
    weight = 1 / (TAG_PLACING_ERROR**2 + (rectified.noise * abs(side)) ** 2)
    return Pair(mount, rectified, root, side, scale, sigma, drop, weight)


def fit_pairs(pairs: list[Pair], z: float, estimate: PoseEstimate) -> Fit:
    """Find the piece's rotation and position by weighted least squares."""
    total, residual, model_middle, seen_middle, facing = 0.0, 0.0, 0j, 0j, 0j
    for pair in pairs:
        total += pair.weight
        model_middle += pair.weight * pair.mount.root
        seen_middle += pair.weight * pair.root
    model_middle, seen_middle = model_middle / total, seen_middle / total
    for pair in pairs:
        facing += pair.weight * (pair.mount.root - model_middle).conjugate() * (pair.root - seen_middle)
        facing += pair.side / pair.mount.side / (2 * pair.rectified.noise) ** 2
    facing /= abs(facing) or 1
    stretch = facing * estimate.print_scale if pairs[0].mount.is_a_tab else facing
    for pair in pairs:
        residual += pair.weight * abs(pair.root - seen_middle - stretch * (pair.mount.root - model_middle)) ** 2
        residual += ((pair.scale - 1) / pair.sigma) ** 2
    return Fit(seen_middle - stretch * model_middle, facing, z, pairs, residual)


def refit_at(fit: Fit, z: float, estimate: PoseEstimate) -> Fit:
    return fit_pairs([pair_up(pair.mount, pair.rectified, z, estimate) or pair for pair in fit.pairs], z, estimate)


def agrees(pair: Pair, fit: Fit) -> bool:
    """Say whether another tag lies where the fit expects it, allowing for a wrong height and a rough heading."""
    lever = abs(pair.mount.root - fit.pairs[0].mount.root)
    stray = abs(pair.root - fit.at - fit.facing * pair.mount.root)
    if stray > 0.1 + 0.15 * lever or abs(cmath.phase(pair.side / pair.mount.side / fit.facing)) >= 0.25:
        return False
    return all(pair.mount is not other.mount and pair.rectified is not other.rectified for other in fit.pairs)
