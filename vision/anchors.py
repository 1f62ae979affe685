"""The camera's pose, from the anchors on the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from calibration.lens import CalibrationError, Lens
from calibration.pose import Pose, solve_pose, solve_pose_and_lens
from engine.table.arrays import Floats, length
from vision.frames import Frame
from vision.kit import Anchor, Kit
from vision.reading import Sighting
from vision.reading.outlines import trace_tags
from vision.reading.spotting import halved

FEWEST_ANCHORS = 3
STILL = 0.03
"""Inches by which the anchors may seem to shift before the camera counts as moved."""
WORST_FIT = 0.5
SEARCH_WIDTH = 1400

Match = tuple[Anchor, Sighting]


@dataclass(frozen=True)
class Optics:
    """What is known about the camera: its lens, or failing that its height in inches, or neither."""

    lens: Lens | None = None
    height: float | None = None


def search_for_anchors(frame: Frame, kit: Kit) -> list[Sighting]:
    """With no pose to go on. Anchors are large, so a small copy of the picture nearly always does."""
    pyramid = [frame.grey]
    while max(pyramid[-1].shape) > SEARCH_WIDTH:
        pyramid.append(halved(pyramid[-1]))
    wanted = {anchor.tag for anchor in kit.anchors}
    found: list[Sighting] = []
    for level, window in product(reversed(range(len(pyramid))), (9, 25)):
        missing = wanted - {seen.tag for seen in found}
        if len(wanted - missing) < FEWEST_ANCHORS:
            traced = trace_tags(pyramid[level], kit.dictionary, 14, window)
            found += [
                Sighting(seen.tag, (seen.corners + 0.5) * 2**level - 0.5) for seen in traced if seen.tag in missing
            ]
    return found


def expected_anchors(kit: Kit, pose: Pose) -> list[Sighting]:
    return [Sighting(anchor.tag, pose.image_from_table(anchor.corners)) for anchor in kit.anchors]


def still_fits(pose: Pose, kit: Kit, sightings: Sequence[Sighting], expected: dict[int, Floats]) -> bool:
    """Whether some anchors are in view, and each where it was when the pose was solved."""
    shifts = [
        min(length(seen.corners.mean(axis=0) - expected[anchor.tag]) for seen in found)
        / pose.pixels_per_inch(anchor.corners[0]).mean()
        for anchor in kit.anchors
        if anchor.tag in expected and (found := [seen for seen in sightings if seen.tag == anchor.tag])
    ]
    return bool(shifts) and max(shifts) <= STILL


def pose_from_anchors(
    kit: Kit, sightings: Sequence[Sighting], optics: Optics, image_size: tuple[int, int]
) -> tuple[Pose, list[Match]]:
    """Where an anchor's code shows more than once, say on a spare sheet, the copy that fits best is the anchor."""
    choices = [[(anchor, seen) for seen in sightings if seen.tag == anchor.tag] for anchor in kit.anchors]
    missing = [anchor.tag for anchor, found in zip(kit.anchors, choices, strict=True) if not found]
    if len(choices) - len(missing) < FEWEST_ANCHORS:
        raise CalibrationError(
            f"too few anchors are in view: {len(choices) - len(missing)} of {len(choices)}, and {FEWEST_ANCHORS} are "
            f"needed. Not seen: tag{'s' * (len(missing) > 1)} {', '.join(map(str, missing))} of {kit.dictionary}"
        )
    fits = [_fit(list(matches), optics, image_size) for matches in islice(product(*filter(None, choices)), 64)]
    misfit, pose, matches = min(fits, key=lambda fit: fit[0])
    if not misfit <= WORST_FIT or pose.position[2] <= 0:
        raise CalibrationError(
            "the anchors do not lie as the kit says: check that none is swapped or turned, "
            "and the table's size, and that the picture is not mirrored"
        )
    return pose, matches


def _fit(matches: list[Match], optics: Optics, image_size: tuple[int, int]) -> tuple[float, Pose, list[Match]]:
    points = np.concatenate([anchor.corners for anchor, _ in matches])
    pixels = np.concatenate([seen.corners for _, seen in matches])
    if optics.lens:
        pose = solve_pose(optics.lens, points, pixels)
    else:
        pose = solve_pose_and_lens(image_size, points, pixels, optics.height)
    return float(length(pose.table_from_image(pixels) - points[:, :2]).max()), pose, matches
