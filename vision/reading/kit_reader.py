"""Reads tags on a table that has been found, knowing each tag's code and size, and that tags lie flat."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from calibration.pose import Pose
from engine.table.arrays import Bools, Floats, Ints
from engine.table.records import MM_PER_INCH
from vision.frames import Box, Image, halved, rescaled
from vision.kit import Kit
from vision.reading import Detection
from vision.reading.candidates import candidate_points, centred, squared_up
from vision.reading.lighting import HardShadow, is_unevenly_lit
from vision.reading.matching import Matcher, Matches
from vision.reading.patches import cell_pixels, corners_of, fit_image_from_tag
from vision.reading.verdicts import Verdicts

T = TypeVar("T")

SCALE_STEP = 1.1
SIMILAR_SIZE = 1.12
SPARE_CANDIDATES, MIN_CANDIDATES = 50, 10
BATCH, SMALLEST_BATCH = 160, 40
CROWDING = 8
"""A part of the table may have this many times its share of the tags."""


class _Size(NamedTuple):
    inches: float
    codes: Bools
    max_candidates: int


class KitReader:
    def __init__(self, kit: Kit) -> None:
        self._matcher = Matcher(kit.dictionary, np.unique([tag.tag for tag in kit.tags]))
        self._shadow_matcher = Matcher(kit.dictionary, self._matcher.codes, HardShadow)
        self._highest = kit.highest_tag
        self._sizes: list[_Size] = []
        tags = rest = sorted((tag for piece in kit.pieces for tag in piece.tags), key=lambda tag: tag.size_mm)
        while rest:
            alike = [tag for tag in rest if tag.size_mm <= rest[0].size_mm * SIMILAR_SIZE]
            inches = (alike[0].size_mm + alike[-1].size_mm) / 2 / MM_PER_INCH
            codes = np.isin(self._matcher.codes, [tag.tag for tag in alike])
            # Tags of other sizes are candidates too, so they take up places on the list.
            self._sizes.append(_Size(inches, codes, len(tags) + len(alike) + SPARE_CANDIDATES))
            rest = rest[len(alike) :]

    def search(self, grey: Image, pose: Pose, boxes: Sequence[Box], whole: Box) -> list[Detection]:
        """Find the pieces' tags whose centres are in these boxes. `whole` is the box of the whole table."""
        cells = self._matcher.cells
        growth = pose.position[2] / max(pose.position[2] - self._highest, pose.position[2] / 2)
        scales = tuple(SCALE_STEP**step for step in range(round(np.log(growth) / np.log(SCALE_STEP)) + 1))
        share = min(1, CROWDING * sum(box.size for box in boxes) / max(whole.size, 1))
        pyramids = [[box.of(grey)] for box in boxes]
        spots = [
            self._candidates(pyramids, boxes, pose, size)[: int(size.max_candidates * share) + MIN_CANDIDATES]
            for size in self._sizes
        ]
        sizes = np.repeat(np.arange(len(spots)), [len(each) for each in spots])
        if not len(sizes):
            return []
        flat = _lying_flat(pose, np.concatenate(spots), np.array([size.inches for size in self._sizes])[sizes] / cells)
        allowed = np.array([size.codes for size in self._sizes])[sizes]

        def find_rings(rows: Ints) -> tuple[Floats, Bools]:
            image_from_tag, has_ring = centred(grey, squared_up(grey, flat[rows], cells), cells, scales)
            return image_from_tag[has_ring], allowed[rows][has_ring]

        return self._read(grey, *map(np.concatenate, zip(*_in_batches(find_rings, len(flat)), strict=True)))

    def confirm(self, grey: Image, expected: Sequence[Detection]) -> list[Detection]:
        """Return those of the expected tags that are there, give or take two cells, with their exact corners."""
        if not expected:
            return []
        cells, codes = self._matcher.cells, np.array([seen.tag for seen in expected])
        rough = fit_image_from_tag(np.array([seen.corners for seen in expected]), cells)
        image_from_tag, has_ring = centred(grey, rough, cells, (1.0,), radius=2)
        return self._read(grey, image_from_tag[has_ring], self._matcher.codes == codes[has_ring, None])

    def _read(self, grey: Image, image_from_tag: Floats, allowed: Bools) -> list[Detection]:
        """Read the candidates, each as one of its `allowed` codes, (N, codes).

        One that does not read in soft light is tried again, in case a shadow falls across it.
        """

        def match(matcher: Matcher, chosen: Ints) -> list[Matches]:
            candidates, codes = image_from_tag[chosen], allowed[chosen]
            batches = _in_batches(lambda rows: matcher.match(grey, candidates[rows], codes[rows]), len(chosen))
            return list(filter(None, batches))

        first = match(self._matcher, np.arange(len(image_from_tag)))
        read = np.concatenate([image_from_tag[:0], *(each.image_from_tag[each.verdicts.sure] for each in first)])
        cells = self._matcher.cells
        is_open = ~_overlapping(image_from_tag, read, cells).any(axis=1) & is_unevenly_lit(grey, image_from_tag, cells)
        return self._best_detections([*first, *match(self._shadow_matcher, np.flatnonzero(is_open))])

    def _candidates(self, pyramids: list[list[Image]], boxes: Sequence[Box], pose: Pose, size: _Size) -> Floats:
        """Return the pixels, (N, 2), at which a tag of this size might be, strongest first."""
        cells = self._matcher.cells
        cell = size.inches / cells * pose.lens.focal_px / pose.position[2]
        level = max(0, int(np.log2(cell / 1.3)))
        spots: list[Floats] = [np.empty((0, 2))]
        contrasts: list[Floats] = [np.empty(0)]
        for pyramid, box in zip(pyramids, boxes, strict=True):
            while len(pyramid) <= level and min(pyramid[-1].shape) >= 2:
                pyramid.append(halved(pyramid[-1]))
            at, contrast = candidate_points(pyramid[min(level, len(pyramid) - 1)], cell / 2**level, cells)
            spots.append(rescaled(at, 2**level) + box[:2])
            contrasts.append(contrast)
        return np.concatenate(spots)[np.argsort(-np.concatenate(contrasts))]

    def _best_detections(self, batches: Sequence[Matches]) -> list[Detection]:
        """Keep the best reading of each tag, as neighbouring candidates often lead to the same one."""
        if not batches:
            return []
        codes = np.concatenate([each.code for each in batches])
        image_from_tag = np.concatenate([each.image_from_tag for each in batches])
        verdicts = Verdicts(*map(np.concatenate, zip(*(each.verdicts for each in batches), strict=True)))
        overlaps = _overlapping(image_from_tag, image_from_tag, self._matcher.cells)
        corners = corners_of(image_from_tag, self._matcher.cells)
        detections, is_open = [], verdicts.plausible
        for row in np.lexsort([verdicts.residual, verdicts.wrong_bits, ~verdicts.sure]):
            if is_open[row]:
                sure, rms_error = bool(verdicts.sure[row]), float(verdicts.rms_error[row])
                detections.append(Detection(int(codes[row]), corners[row], sure, rms_error))
                is_open = is_open & ~overlaps[row]
        return detections


def _in_batches(work: Callable[[Ints], T], count: int) -> list[T]:
    """Run the work on batches of row numbers, in threads. Each batch fits in the processor's cache."""
    threads = max(1, min(cv2.getNumThreads(), count // SMALLEST_BATCH))
    batches = np.array_split(np.arange(count), threads * max(1, math.ceil(count / BATCH / threads)))
    if threads == 1:
        return list(map(work, batches))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, batches))


def _overlapping(image_from_tag: Floats, others: Floats, cells: int) -> Bools:
    """Say which of N tags overlap which of M others, (N, M)."""
    reach = 0.35 * cells * (cell_pixels(image_from_tag)[:, None] + cell_pixels(others))
    return np.asarray(cdist(image_from_tag[:, :, 2], others[:, :, 2]) < reach)


def _lying_flat(pose: Pose, pixels: Floats, cells: Floats) -> Floats:
    """Return `image_from_tag`, (N, 2, 3), for unturned tags on the table at pixels, (N, 2).

    `cells`, (N,), is the width of each one's cell in inches.
    """
    at = np.column_stack([pose.table_from_image(pixels), np.zeros(len(pixels))])
    steps = pose.image_from_table(at[:, None] + cells[:, None, None] * [[1, 0, 0], [0, -1, 0]]) - pixels[:, None]
    return np.concatenate([steps.transpose(0, 2, 1), pixels[..., None]], axis=2)
