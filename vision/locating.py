"""From the tags that were read to where each piece stands.

A tag's pixels give only a ray, and the piece could stand anywhere along it. So each level that the
terrain offers is tried. The right one has something under the piece, and makes its tags come out at their
true size and spacing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely

from calibration.pose import Pose
from engine.table.arrays import Floats, cross, dot, length
from engine.table.features import SAME_LEVEL, Feature
from engine.table.records import Point
from engine.table.scene import Scene
from vision.kit import KitPiece, KitTerrain, Tag, turned
from vision.reading import Sighting

CORNER_NOISE = 0.2
"""Pixels."""
GLUING = 0.012
"""Inches by which a tag may lie from where the kit says, against the piece's other tags."""
SIZE_RANGE = 0.8, 1.25
IMPLAUSIBLE = 30.0
"""The penalty, in squared standard errors, for hanging in the air or being seen through a solid."""


@dataclass(frozen=True)
class Placement:
    at: Point
    heading: float
    elevation: float


class _Ray(NamedTuple):
    tag: int
    corners: Floats
    sure: bool


_Match: TypeAlias = tuple[Tag, _Ray]


class _Fit(NamedTuple):
    placement: Placement
    matches: list[_Match]
    misfit: float


def locate(
    piece: KitPiece, sightings: Sequence[Sighting], pose: Pose, scene: Scene, sheets: Mapping[str, float]
) -> Placement | None:
    """None if no tag of the piece was seen at a believable size.

    `sheets` is the thickness of each terrain piece's card base. That shifts where a tag appears, but is no level.
    """
    codes = {tag.tag for tag in piece.tags}
    rays = [_Ray(seen.tag, pose.rays_from_image(seen.corners), seen.sure) for seen in sightings if seen.tag in codes]
    if not rays:
        return None
    fits = [fit for z, slope in _levels(piece, rays, pose, scene) if (fit := _fit_on(piece, rays, pose, z, slope))]
    best = min(
        fits,
        key=lambda fit: fit.misfit + _penalty(piece, fit, pose, scene) - IMPLAUSIBLE * len(fit.matches),
        default=None,
    )
    if best is None:
        return None
    at, z = np.array([best.placement.at]), best.placement.elevation
    under = [
        feature for feature in scene.features if abs(feature.bottom - z) <= SAME_LEVEL and sheets[feature.piece.id]
    ]
    sheet = max((sheets[feature.piece.id] for feature in under if feature.footprint.contains(at)[0]), default=0)
    return replace(_rigid_fit(best.matches, pose, z + sheet).placement, elevation=z) if sheet else best.placement


def _levels(piece: KitPiece, rays: list[_Ray], pose: Pose, scene: Scene) -> Iterator[tuple[float, Feature | None]]:
    if isinstance(piece, KitTerrain) and "elevation" in piece.model_fields_set:
        yield piece.elevation, None
        return
    yield 0.0, None
    tag_reach = max(float(length(tag.corners).max()) for tag in piece.tags)
    middles = np.array([ray.corners.mean(axis=0) for ray in rays])
    for feature in scene.features:
        for z in feature.levels:
            if z > 0 and feature.footprint.distance(pose.table_from_rays(middles, z)).min() <= tag_reach + 1:
                yield z, feature if feature.slope else None


def _fit_on(piece: KitPiece, rays: list[_Ray], pose: Pose, z: float, slope: Feature | None) -> _Fit | None:
    fit = _fit_at(piece, rays, pose, z)
    for _ in range(4):
        if fit and slope:
            fit = _fit_at(piece, rays, pose, float(slope.top_at(np.array([fit.placement.at]))[0]))
    return fit


def _fit_at(piece: KitPiece, rays: list[_Ray], pose: Pose, z: float) -> _Fit | None:
    """Each sighting proposes a place, and the place that the most sightings agree with wins."""
    pairs = [
        (tag, ray) for tag in piece.tags for ray in rays if ray.tag == tag.tag and _has_its_size(tag, ray, pose, z)
    ]
    fits = []
    for seed in pairs:
        proposed = _rigid_fit([seed], pose, z).placement
        agreed = [pair for pair in pairs if pair is seed or _agrees(pair, seed, proposed, pose)]
        if len(agreed) > 1 or seed[1].sure:
            fits.append(_rigid_fit(agreed, pose, z))
    return min(fits, key=lambda fit: (-len(fit.matches), round(fit.misfit, 3)), default=None)


def _on_table(tag: Tag, ray: _Ray, pose: Pose, z: float) -> Floats:
    return pose.table_from_rays(ray.corners, z + tag.corners[0, 2])


def _has_its_size(tag: Tag, ray: _Ray, pose: Pose, z: float) -> bool:
    seen = _on_table(tag, ray, pose, z)
    ratios = length(seen - np.roll(seen, 1, axis=0)) / length(tag.corners[0] - tag.corners[1])
    return bool(SIZE_RANGE[0] <= ratios.min() and ratios.max() <= SIZE_RANGE[1])


def _agrees(pair: _Match, seed: _Match, placement: Placement, pose: Pose) -> bool:
    (tag, ray), (seed_tag, seed_ray) = pair, seed
    expected = turned(tag.corners[:, :2], placement.heading) + placement.at
    lever = length(tag.corners.mean(axis=0) - seed_tag.corners.mean(axis=0))
    stray = length(_on_table(tag, ray, pose, placement.elevation) - expected).max()
    return ray is not seed_ray and tag is not seed_tag and bool(stray <= 0.1 + 0.15 * lever)


def _rigid_fit(matches: list[_Match], pose: Pose, z: float) -> _Fit:
    model = np.array([tag.corners[:, :2] for tag, _ in matches])
    seen = np.array([_on_table(tag, ray, pose, z) for tag, ray in matches])
    model_middle, seen_middle = model.mean(axis=(0, 1)), seen.mean(axis=(0, 1))
    a, b = model - model_middle, seen - seen_middle
    heading = float(np.degrees(np.arctan2(cross(a, b).sum(), dot(a, b).sum())))
    x, y = seen_middle - turned(model_middle, heading)

    errors = b - turned(a, heading)
    shifts = errors.mean(axis=1)
    noise = CORNER_NOISE * (pose.position[2] - z) / pose.lens.focal_px
    misfit = ((errors - shifts[:, None]) ** 2).sum() / noise**2 + (shifts**2).sum() / (GLUING**2 + noise**2) * 4
    return _Fit(Placement((float(x), float(y)), heading % 360, z), matches, float(misfit))


def _penalty(piece: KitPiece, fit: _Fit, pose: Pose, scene: Scene) -> float:
    at, z = np.array(fit.placement.at), fit.placement.elevation
    # A base can balance a little past a roof's edge, and the edge is not known exactly.
    nearby = [at + nudge for nudge in 0.15 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])]
    supported = any(abs(level - z) <= SAME_LEVEL for spot in nearby for level in scene.levels_at(spot))
    screened = any(_is_behind_a_block(tag, ray, z, pose, scene) for tag, ray in fit.matches)
    return IMPLAUSIBLE * ((not supported) + screened)


def _is_behind_a_block(tag: Tag, ray: _Ray, z: float, pose: Pose, scene: Scene) -> bool:
    middle, z = ray.corners.mean(axis=0), z + tag.corners[0, 2]
    for feature in scene.features:
        if feature.kind == "block" and not feature.slope and feature.top > z + SAME_LEVEL:
            ends = pose.table_from_rays(middle, np.array([max(z, feature.bottom), feature.top]))
            if feature.footprint.shape.intersects(shapely.LineString(ends)):
                return True
    return False
