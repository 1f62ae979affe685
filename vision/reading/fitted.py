"""The reader for a table that has been found: it knows each tag's code and size, and that tags lie flat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Bools, Floats, length
from engine.table.records import MM_PER_INCH
from vision.frames import Box, Image
from vision.kit import Kit
from vision.reading import Sighting
from vision.reading.matching import Matcher, Matches
from vision.reading.patches import cell_pixels, corners_of, warps_onto
from vision.reading.spotting import busy_spots, centred, halved, squared_up

SCALE_STEP = 1.1
SIMILAR_SIZE = 1.12
SPARE_SPOTS, FEWEST_SPOTS = 50, 10
CROWDING = 8
"""A part of the table may have this many times its share of the tags."""


class _Size(NamedTuple):
    inches: float
    codes: Bools
    most_spots: int


class FittedReader:
    def __init__(self, kit: Kit) -> None:
        self._matcher = Matcher(kit.dictionary, np.unique([tag.tag for tag in kit.tags]))
        self._highest = kit.highest_tag
        self._sizes: list[_Size] = []
        tags = rest = sorted((tag for piece in kit.pieces for tag in piece.tags), key=lambda tag: tag.size_mm)
        while rest:
            alike = [tag for tag in rest if tag.size_mm <= rest[0].size_mm * SIMILAR_SIZE]
            inches = (alike[0].size_mm + alike[-1].size_mm) / 2 / MM_PER_INCH
            codes = np.isin(self._matcher.codes, [tag.tag for tag in alike])
            # Tags of other sizes are busy spots too, so they take up places on the list.
            self._sizes.append(_Size(inches, codes, len(tags) + len(alike) + SPARE_SPOTS))
            rest = rest[len(alike) :]

    def search(self, grey: Image, pose: Pose, boxes: Sequence[Box], whole: Box) -> list[Sighting]:
        """The pieces' tags whose centres are in these parts of the whole table's picture."""
        cells = self._matcher.cells
        growth = pose.position[2] / max(pose.position[2] - self._highest, pose.position[2] / 2)
        scales = tuple(SCALE_STEP**step for step in range(round(np.log(growth) / np.log(SCALE_STEP)) + 1))
        share = min(1, CROWDING * sum(box.size for box in boxes) / max(whole.size, 1))
        pyramids = [[box.of(grey)] for box in boxes]
        warps: list[Floats] = [np.empty((0, 2, 3))]
        allowed: list[Bools] = [np.empty((0, len(self._matcher.codes)), dtype=bool)]
        for size in self._sizes:
            spots = self._spots(pyramids, boxes, pose, size)[: int(size.most_spots * share) + FEWEST_SPOTS]
            if len(spots):
                flat = _lying_flat(pose, spots, size.inches / cells)
                warps.append(centred(grey, squared_up(grey, flat, cells), cells, scales))
                allowed.append(np.tile(size.codes, (len(warps[-1]), 1)))
        return self._sightings(self._matcher.match(grey, np.concatenate(warps), np.concatenate(allowed)))

    def confirm(self, grey: Image, expected: Sequence[Sighting]) -> list[Sighting]:
        """Those of the expected tags that are there, give or take two cells, with their exact corners."""
        cells, found = self._matcher.cells, []
        for sighting in expected:
            warps = centred(grey, warps_onto(sighting.corners[None], cells), cells, (1.0,), roam=2)
            found.append((warps, np.tile(self._matcher.codes == sighting.tag, (len(warps), 1))))
        if not found:
            return []
        warps, allowed = map(np.concatenate, zip(*found, strict=True))
        return self._sightings(self._matcher.match(grey, warps, allowed))

    def _spots(self, pyramids: list[list[Image]], boxes: Sequence[Box], pose: Pose, size: _Size) -> Floats:
        """Strongest first."""
        cells = self._matcher.cells
        cell = size.inches / cells * pose.lens.focal_px / pose.position[2]
        level = max(0, int(np.log2(cell / 1.3)))
        spots: list[Floats] = [np.empty((0, 2))]
        contrasts: list[Floats] = [np.empty(0)]
        for pyramid, box in zip(pyramids, boxes, strict=True):
            while len(pyramid) <= level and min(pyramid[-1].shape) >= 2:
                pyramid.append(halved(pyramid[-1]))
            at, contrast = busy_spots(pyramid[min(level, len(pyramid) - 1)], cell / 2**level, cells)
            spots.append((at + 0.5) * 2**level - 0.5 + (box.left, box.top))
            contrasts.append(contrast)
        return np.concatenate(spots)[np.argsort(-np.concatenate(contrasts))]

    def _sightings(self, matches: Matches | None) -> list[Sighting]:
        """The best reading of each tag. Neighbouring spots often lead to the same one."""
        if matches is None:
            return []
        cells = self._matcher.cells
        order = np.lexsort([matches.misfit, matches.wrong_bits, ~matches.sure])
        matches = matches.take(order[matches.plausible[order]])
        centres, widths = matches.warps[:, :, 2], cell_pixels(matches.warps) * cells
        overlaps = length(centres[:, None] - centres) < 0.35 * (widths[:, None] + widths)
        kept: list[int] = []
        for index in range(len(centres)):
            if not overlaps[index, kept].any():
                kept.append(index)
        corners = corners_of(matches.warps, cells)
        return [Sighting(int(matches.code[index]), corners[index], bool(matches.sure[index])) for index in kept]


def _lying_flat(pose: Pose, pixels: Floats, cell: float) -> Floats:
    """The warps of unturned tags on the table's surface at these pixels."""
    at = np.column_stack([pose.table_from_image(pixels), np.zeros(len(pixels))])
    steps = pose.image_from_table(at[:, None] + [[cell, 0, 0], [0, -cell, 0]]) - pixels[:, None]
    return np.concatenate([steps.transpose(0, 2, 1), pixels[..., None]], axis=2)
