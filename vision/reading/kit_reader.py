"""Reads tags on a table that has been found, knowing each tag's code and size, and that tags lie flat."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.spatial.distance import cdist

from calibration.pose import Pose
from engine.table.arrays import Bools, Floats, Ints
from engine.table.records import MM_PER_INCH
from vision.frames import Box, Image, Pyramid, rescaled
from vision.kit import Kit
from vision.parallel import in_parallel, thread_count
from vision.reading import CLEAN_RMS_ERROR, Detection
from vision.reading.appearances import (
    APPEARANCES,
    CLEAN,
    NARROW_MARGIN,
    SHADOWED,
    SHARP_APPEARANCES,
    Appearance,
    Margins,
)
from vision.reading.blur import anchor_edges, edge_blur
from vision.reading.candidates import candidate_points_in_strips, centred, squared_up
from vision.reading.matching import Matcher, Matches
from vision.reading.patches import adjusted, cell_pixels, corners_of, fit_image_from_tag
from vision.reading.scale import LocalScale, local_scale
from vision.reading.verdicts import Verdicts

T = TypeVar("T")

SCALE_STEP = 1.1
TRACED_SCALES = 1.0, 1.07, 1.14
"""An outline that was traced in a small copy of the picture comes out too small."""
INSIDE_PAPER = 0.88
"""On a dark mat OpenCV 4 may trace the edge of a narrow margin. The tag is about this share of that outline."""
SIMILAR_SIZE = 1.12
MIN_RING = 0.45
"""A candidate is read only if it correlates this well with a dark ring inside a light one."""
GOOD_MISFIT = 0.5
"""A code whose edges fit this well has been read properly, whatever lies on its margin."""
STRONG_CONTRAST = 0.3
"""The strongest spots are tried, as many as there may be tags. Each further one with this contrast is clutter."""
PER_CLUTTER = 8
"""This many more spots are tried for each that is clutter, as it may have pushed a dim tag down the list."""
SPARE_CANDIDATES, MIN_CANDIDATES, MAX_CANDIDATES = 50, 10, 5000
CROWDING = 8
"""A part of the table may have this many times its share of the tags."""
RING_BATCH, MATCH_BATCH, SMALLEST_BATCH = 120, 320, 40
"""Finding rings is quickest within the processor's cache. Matching makes many more calls, so it takes more at once."""


class _Size(NamedTuple):
    inches: float
    codes: Bools
    usual_candidates: int


class _Tile(NamedTuple):
    box: Box
    pixels_per_inch: float
    pyramid: Pyramid


class KitReader:
    def __init__(self, kit: Kit) -> None:
        self._matcher_for = cache(partial(Matcher, kit.dictionary, np.unique([tag.tag for tag in kit.tags])))
        # Nearly every picture needs these three, so the first frame does not wait for them.
        self._matcher, *_ = map(self._matcher_for, (CLEAN, NARROW_MARGIN, SHADOWED))
        self._highest = kit.highest_tag
        self._anchor_edges = lru_cache(maxsize=1)(partial(anchor_edges, anchors=kit.anchors))
        self._sizes: list[_Size] = []
        tags = rest = sorted((tag for piece in kit.pieces for tag in piece.tags), key=lambda tag: tag.size_mm)
        while rest:
            alike = [tag for tag in rest if tag.size_mm <= rest[0].size_mm * SIMILAR_SIZE]
            inches = (alike[0].size_mm + alike[-1].size_mm) / 2 / MM_PER_INCH
            codes = np.isin(self._matcher.codes, [tag.tag for tag in alike])
            # Tags of other sizes are candidates too, so they take up places on the list.
            self._sizes.append(_Size(inches, codes, len(tags) + len(alike) + SPARE_CANDIDATES))
            rest = rest[len(alike) :]
        self._widest = max((size.inches for size in self._sizes), default=0)

    def search(self, grey: Image, pose: Pose, boxes: Sequence[Box], whole: Box, print_scale: float) -> list[Detection]:
        """Find the pieces' tags whose centres are in these boxes. `whole` is the box of the whole table."""
        cells, scale = self._matcher.cells, local_scale(pose)
        growth = pose.position[2] / max(pose.position[2] - self._highest, pose.position[2] / 2)
        scales = tuple(SCALE_STEP**step for step in range(round(math.log(growth, SCALE_STEP)) + 1))
        share = min(1, CROWDING * sum(box.size for box in boxes) / max(whole.size, 1))
        parts = (part for box in boxes for part in scale.even_parts(box, self._widest))
        tiles = [_Tile(part, scale.pixels_per_inch(part), Pyramid(part.of(grey))) for part in parts]
        printed = [size._replace(inches=size.inches * print_scale) for size in self._sizes]
        spots = [self._candidates(tiles, scale, size, share) for size in printed]
        if not sum(map(len, spots)):
            return []
        flat = np.concatenate(spots)
        allowed = np.repeat([size.codes for size in self._sizes], list(map(len, spots)), axis=0)

        def find_rings(rows: Ints) -> tuple[Floats, Bools]:
            image_from_tag, ring = centred(grey, squared_up(grey, flat[rows], cells), cells, scales)
            return image_from_tag[ring >= MIN_RING], allowed[rows][ring >= MIN_RING]

        rings, codes = map(np.concatenate, zip(*_in_batches(find_rings, len(flat), RING_BATCH), strict=True))
        margins = Margins.of(grey, rings, cells, edge_blur(grey, self._anchor_edges(pose)))
        return self._read(grey, rings, codes, {each: each.is_likely(margins) for each in APPEARANCES})

    def confirm(self, grey: Image, expected: Sequence[Detection]) -> list[Detection]:
        """Return those of the expected tags that are there, give or take two cells, with their exact corners."""
        if not expected:
            return []
        cells, codes = self._matcher.cells, np.array([seen.tag for seen in expected])
        rough = fit_image_from_tag(np.array([seen.corners for seen in expected]), cells)
        image_from_tag, _ = centred(grey, rough, cells, TRACED_SCALES, radius=2)
        allowed, is_any = self._matcher.codes == codes[:, None], np.ones(len(codes), dtype=bool)
        found = self._read(grey, image_from_tag, allowed, dict.fromkeys(SHARP_APPEARANCES, is_any))
        is_missing = ~np.isin(codes, [seen.tag for seen in found])
        return found + self._read(grey, adjusted(rough, INSIDE_PAPER * np.eye(2)), allowed, {NARROW_MARGIN: is_missing})

    def _read(
        self, grey: Image, image_from_tag: Floats, allowed: Bools, likely: Mapping[Appearance, Bools]
    ) -> list[Detection]:
        """Read the candidates, each as one of its `allowed` codes, (N, codes).

        Each is tried in every appearance that is `likely` for it, (N,), until it has been read well enough.
        """
        cells, found = self._matcher.cells, list[Matches]()
        least_error = np.full(len(image_from_tag), np.inf)
        for appearance, is_likely in likely.items():
            (rows,) = (is_likely & (least_error > appearance.good_enough)).nonzero()
            if not len(rows):
                continue
            for matches in self._match(appearance, grey, image_from_tag[rows], allowed[rows]):
                found.append(matches)
                errors = matches.verdicts.rms_error
                is_good = matches.verdicts.sure & ((errors <= CLEAN_RMS_ERROR) | (matches.misfit <= GOOD_MISFIT))
                overlaps = _overlapping(image_from_tag, matches.image_from_tag[is_good], cells)
                least_error = np.minimum(
                    least_error, np.where(overlaps, errors[is_good], np.inf).min(1, initial=np.inf)
                )
        return self._best_detections(found)

    def _match(self, appearance: Appearance, grey: Image, image_from_tag: Floats, allowed: Bools) -> list[Matches]:
        match = self._matcher_for(appearance).match
        return list(
            filter(
                None,
                _in_batches(lambda rows: match(grey, image_from_tag[rows], allowed[rows]), len(allowed), MATCH_BATCH),
            )
        )

    def _candidates(self, tiles: Sequence[_Tile], scale: LocalScale, size: _Size, share: float) -> Floats:
        """Return `image_from_tag`, (N, 2, 3), for an unturned tag of this size on the table wherever one may be."""
        cells = self._matcher.cells
        spots: list[Floats] = [np.empty((0, 2))]
        contrasts: list[Floats] = [np.empty(0)]
        for tile in tiles:
            cell = size.inches / cells * tile.pixels_per_inch
            level = max(0, int(math.log2(cell / 1.3)))
            at, contrast = candidate_points_in_strips(tile.pyramid.level(level), cell / 2**level, cells)
            spots.append(rescaled(at, 2**level) + tile.box[:2])
            contrasts.append(contrast)
        contrast = np.concatenate(contrasts)
        usual = int(size.usual_candidates * share) + MIN_CANDIDATES
        clutter = max(int(np.count_nonzero(contrast >= STRONG_CONTRAST)) - usual, 0)
        pixels = np.concatenate(spots)[np.argsort(-contrast)[: min(usual + PER_CLUTTER * clutter, MAX_CANDIDATES)]]
        return np.concatenate([scale.axes_at(pixels) * (size.inches / cells), pixels[..., None]], axis=2)

    def _best_detections(self, batches: Sequence[Matches]) -> list[Detection]:
        """Keep the best reading of each tag, as neighbouring candidates often lead to the same one."""
        if not batches:
            return []
        codes = np.concatenate([each.code for each in batches])
        image_from_tag = np.concatenate([each.image_from_tag for each in batches])
        verdicts = Verdicts(*map(np.concatenate, zip(*(each.verdicts for each in batches), strict=True)))
        misfit = np.concatenate([each.misfit for each in batches])
        edge_error = np.concatenate([each.edge_error for each in batches])
        overlaps = _overlapping(image_from_tag, image_from_tag, self._matcher.cells)
        corners = corners_of(image_from_tag, self._matcher.cells)
        best, is_open = [], verdicts.plausible.copy()
        for row in np.lexsort([verdicts.rms_error, verdicts.wrong_bits, ~verdicts.sure]).tolist():
            if is_open[row]:
                best.append(row)
                is_open[overlaps[row]] = False
        measures = (each[best].tolist() for each in (verdicts.sure, verdicts.rms_error, misfit, edge_error))
        return list(map(Detection, codes[best].tolist(), corners[best], *measures))


def _in_batches(work: Callable[[Ints], T], count: int, most: int) -> list[T]:
    """Run the work on batches of at `most` so many row numbers, in threads.

    The rows are dealt out in turn, since the likeliest candidates come first and take the longest.
    """
    threads = max(1, min(thread_count(), count // SMALLEST_BATCH))
    batches = threads * math.ceil(count / most / threads)
    return in_parallel(work, [np.arange(first, count, batches) for first in range(batches)])


def _overlapping(image_from_tag: Floats, others: Floats, cells: int) -> Bools:
    """Say which of N tags overlap which of M others, (N, M)."""
    reach = 0.35 * cells * (cell_pixels(image_from_tag)[:, None] + cell_pixels(others))
    return np.asarray(cdist(image_from_tag[:, :, 2], others[:, :, 2]) < reach)
