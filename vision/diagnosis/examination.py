"""Looks for the tags that a scan did not read: where they should be, and wherever else something looks like one."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Bools, Floats, length
from engine.table.records import MM_PER_INCH
from vision.anchors import SMALLEST_PICTURE, expected_anchors, trace_anchors
from vision.diagnosis.causes import DARKEST_PAPER, MIN_CELL_PIXELS, Cause, cause_of
from vision.diagnosis.likeness import Guess, Likeness, Modeller, cell_means
from vision.frames import Frame, Image, Pyramid, halved, rescaled
from vision.kit import SQUARE, Kit, KitPiece
from vision.locating.locator import has_many_lookalikes
from vision.observations import MiniatureObservation, Observation, Observations, Presence, TerrainObservation
from vision.printing.cutouts import corner_name
from vision.quality import MAX_BLUR, exposure_of, focus_of
from vision.reading import Detection
from vision.reading.appearances import BURNT_OUT
from vision.reading.codes import plain_codes
from vision.reading.kit_reader import KitReader
from vision.reading.patches import corners_of, fit_image_from_tag
from vision.scanner import Scan

TABLE_SHARES = 1.15 / 1.2 ** np.arange(8)
"""The sizes at which a table is looked for, as shares of the largest that fits in the picture."""
MAX_SPOTS, ANCHOR_SPOTS, PIECE_SPOTS, MAX_FITS = 2000, 15, 90, 24
FAINTEST_INK = 2
LARGEST_SEARCH = 4_000_000
"""A picture of more pixels is searched at half size or less, to save memory."""
PALE_INK = 0.6
"""Printed ink is darker than this share of the paper's brightness."""
HAZY_BLACK, HAZE_REMOVED = 0.35, 0.8
"""A picture is hazy if its black is brighter than this share of its paper. Most is taken off for a search."""
VAGUE_MARGIN, VAGUE_BLUR, VAGUE_MATCH = 0.3, 0.7, 0.96
"""With so little margin or so much blur, a tag that is not expected must fit this well."""
SHADOWED_MATCH = 0.95
"""A shadow can explain away much that is no tag, so one that is not expected must fit this well in it."""
SHARP = 0.3
"""Up to this blur, in cells, each cell of a tag is distinct."""
SOFTEST = 1.8
"""No tag is more than this many times as blurred as the picture's sharpest edges."""
SLIGHT_TURN = np.radians([-8, 0, 8])
WASHED_OUT = 0.3
"""A tag is washed out when this share of its black border is burnt white."""
HOPELESS_BLUR, HOPELESS_SMEAR, HOPELESS_CELL, HOPELESS_PAPER = 0.5, 1.7, 1.4, 20
"""With this blur or smear in cells, so few pixels across one, or paper this dark, many tags do not read."""


@dataclass(frozen=True, eq=False)
class UnreadTag:
    label: str
    cause: Cause
    code: int | None = None
    corners: Floats | None = None
    """Its pixels, (4, 2). Like `code`, it is None when this stands for all the tags of one size."""


def unread_tags(frame: Frame, kit: Kit, scan: Scan | None) -> list[UnreadTag]:
    """List the tags that are in view and cannot be read. `scan` is this frame's, or None if it was refused."""
    if not (scan and scan.tags):
        return unread_anchors(frame, kit, scan.pose if scan else None)
    seen = [piece for piece, observation, _ in _placed_pieces(kit, scan.observations) if observation.is_seen]
    # A reading that was too doubtful to place its piece is examined like one that failed.
    believed = {anchor.tag for anchor in kit.anchors} | {tag.tag for piece in seen for tag in piece.tags}
    examination = _Examination(frame.grey, kit, [each for each in scan.tags if each.tag in believed])
    unread = [
        *examination.anchors_at(expected_anchors(kit, scan.pose, scan.tags)),
        *examination.pieces_in_their_places(scan.pose, scan.observations),
        *examination.other_pieces(scan.pose, believed, scan.tags),
    ]
    return [*unread, *_hidden_tags(frame, kit, scan, {each.code for each in unread})]


def _hidden_tags(frame: Frame, kit: Kit, scan: Scan, explained: set[int | None]) -> Iterator[UnreadTag]:
    """Yield the tags of the pieces that are held at their last places, and for whose loss no cause was found."""
    for piece, observation, place in _placed_pieces(kit, scan.observations):
        if observation.presence is Presence.HIDDEN and explained.isdisjoint(tag.tag for tag in piece.tags):
            for tag in piece.tags:
                if _is_in_view(corners := scan.pose.image_from_table(tag.placed(*place)), frame.grey):
                    yield UnreadTag(piece.label, Cause.UNKNOWN, tag.tag, corners)


def unread_anchors(frame: Frame, kit: Kit, pose: Pose | None) -> list[UnreadTag]:
    """List the anchors that are in view and cannot be read. `pose` is the last that was known."""
    if min(frame.size) < SMALLEST_PICTURE:
        return []
    traced = trace_anchors(frame.grey, kit, len(kit.anchors))
    expected = [*traced, *(expected_anchors(kit, pose, traced) if pose else ())]
    read = KitReader(kit).confirm(frame.grey, expected)
    examination = _Examination(frame.grey, kit, read)
    unread = [*examination.anchors_at(expected), *examination.anchors_anywhere()]
    if not (read or unread) and (cause := examination.cause_for_all_anchors()):
        return [UnreadTag("the anchors", cause)]
    return unread


class _Examination:
    def __init__(self, grey: Image, kit: Kit, read: Sequence[Detection]) -> None:
        self._grey, self._kit, self._read = grey, kit, read
        self._modeller, self._pyramid = Modeller(grey, kit.dictionary), Pyramid(grey)
        self._explained = list(read)
        """The tags that have been read or diagnosed."""
        self._anchors = {each.tag: f"anchor {each.tag} ({corner_name(each.at, kit.size)})" for each in kit.anchors}

    def anchors_at(self, expected: Sequence[Detection]) -> Iterator[UnreadTag]:
        read = {each.tag for each in self._read}
        for anchor in (each for each in expected if each.tag not in read):
            if cause := self._cause_at(anchor, may_be_blank=True):
                yield self._note(self._anchors[anchor.tag], cause, anchor)

    def anchors_anywhere(self) -> Iterator[UnreadTag]:
        if not (codes := sorted(self._anchors.keys() - {each.tag for each in self._explained})):
            return
        guesses = []
        for cell in TABLE_SHARES * self._anchor_cell:
            spots = self._spots(cell, ANCHOR_SPOTS) if cell >= 1 else np.empty((0, 2))
            guesses += self._modeller.guesses(np.array([[[cell, 0, x], [0, cell, y]] for x, y in spots]), codes)
        for code in codes:
            best = sorted((each for each in guesses if each.code == code), key=lambda each: -each.match)[:3]
            fits = filter(self._is_unmistakable, filter(None, map(self._modeller.likeness, best)))
            if (tag := max(fits, key=lambda each: each.match, default=None)) and (cause := self._cause_of(tag)):
                yield self._note(self._anchors[code], cause, self._detection(tag))

    def cause_for_all_anchors(self) -> Cause | None:
        """Judge by the whole picture why nothing like an anchor can be found in it."""
        if (exposure := exposure_of(self._grey)) != "good":
            return Cause.DARK if exposure == "dark" else Cause.BRIGHT
        if self._anchor_cell < MIN_CELL_PIXELS:
            return Cause.SIZE
        return Cause.FOCUS if self._blur > min(MAX_BLUR, HOPELESS_BLUR * self._anchor_cell) else None

    def pieces_in_their_places(self, pose: Pose, found: Observations) -> Iterator[UnreadTag]:
        for piece, observation, place in _placed_pieces(self._kit, found):
            label = f"one tag of {piece.label}" if observation.is_seen else piece.label
            # In an overexposed picture, any pale thing that covers a tag is burnt white too.
            may_be_blank = not observation.is_lifted and (not observation.is_seen or self._burning is Cause.GLARE)
            for tag in piece.tags:
                expected = Detection(tag.tag, pose.image_from_table(tag.placed(*place)))
                cause = self._cause_at(expected, may_be_blank=may_be_blank) if self._is_new(expected) else None
                # A miniature often shades one of its own tabs, which is why it has two.
                if cause and not (cause is Cause.SHADOW and observation.is_seen):
                    yield self._note(label, cause, expected)

    def other_pieces(self, pose: Pose, believed: set[int], readings: Sequence[Detection]) -> Iterator[UnreadTag]:
        """Search the table for the tags of the pieces that are not seen."""
        owners: dict[int, dict[int, KitPiece]] = defaultdict(dict)
        plain = plain_codes(self._kit.dictionary)
        for piece in self._kit.pieces:
            for tag in (each for each in piece.tags if each.tag not in believed and not plain[each.tag]):
                owners[round(tag.size_mm)][tag.tag] = piece

        def is_on_the_table(pixels: Floats) -> Bools:
            spots = pose.table_from_image(pixels)
            return np.asarray(((spots >= -1) & (spots <= np.add(self._kit.size, 1))).all(axis=1))

        is_busy = has_many_lookalikes(readings)
        for size_mm, pieces in sorted(owners.items()):
            middle = self._flat_at(pose, np.array([self._kit.size]) / 2, size_mm)[0]
            cell = float(np.sqrt(abs(np.linalg.det(middle[:, :2]))))
            if cause := self._hopeless(cell):
                yield UnreadTag(f"perhaps some {size_mm} mm tags", cause)
            # On a mat that is printed with things like tags, some would pass for spoilt ones.
            if is_busy:
                continue
            for reading in (each for each in readings if each.tag in pieces and self._is_new(each)):
                if is_on_the_table(reading.corners).all() and (cause := self._cause_of_doubt(reading)):
                    yield self._note(_perhaps(pieces[reading.tag], reading, pose), cause, reading)
            spots = pose.table_from_image(self._spots(cell, PIECE_SPOTS, is_on_the_table))
            for guess in self._modeller.guesses(self._flat_at(pose, spots, size_mm), sorted(pieces))[:MAX_FITS]:
                likeness = self._modeller.likeness(guess) if self._is_new(self._detection(guess)) else None
                if likeness and self._could_be_a_tag(likeness) and (cause := self._cause_of(likeness)):
                    found = self._detection(likeness)
                    yield self._note(_perhaps(pieces[guess.code], found, pose), cause, found)

    def _cause_of_doubt(self, reading: Detection) -> Cause | None:
        """Name what spoils a tag that was read, and not well enough to place its piece."""
        if tag := self._likeness_at(reading):
            is_vague = tag.look.margin <= VAGUE_MARGIN or (tag.is_shadowed and tag.look.blur > SHARP)
            return self._cause_of(tag) if not is_vague or self._is_unmistakable(tag) else None
        paper = np.percentile(self._modeller.patch(self._place_of(reading)), 85)
        return Cause.DARK if reading.sure and paper < DARKEST_PAPER else None

    def _is_unmistakable(self, tag: Likeness) -> bool:
        """Say whether something in a place where no tag is expected is too like one to be a stain or a pebble."""
        is_bold = tag.look.exposure > 1 or tag.ink - self._haze < PALE_INK * (tag.paper - self._haze)
        is_vague = tag.look.margin <= VAGUE_MARGIN or tag.look.blur >= VAGUE_BLUR
        if tag.is_shadowed:
            return is_bold and not is_vague and tag.match >= SHADOWED_MATCH
        return is_bold and (not is_vague or tag.match >= VAGUE_MATCH)

    def _could_be_a_tag(self, tag: Likeness) -> bool:
        """Rule out what is much softer than the rest of the picture, as that is the mat's own pattern."""
        is_soft = tag.look.exposure <= 1 and tag.look.blur > SHARP and tag.look.blur * tag.cell > SOFTEST * self._blur
        return self._is_unmistakable(tag) and not is_soft

    def _hopeless(self, cell: float) -> Cause | None:
        """Judge by the whole picture whether tags with cells of this many pixels are too spoilt even to be found."""
        if cell < HOPELESS_CELL:
            return Cause.SIZE
        if self._smear > HOPELESS_SMEAR * cell:
            return Cause.MOVEMENT
        if self._blur > HOPELESS_BLUR * cell:
            return Cause.SIZE if cell < MIN_CELL_PIXELS else Cause.FOCUS
        ink, paper = np.median(self._levels, axis=0)
        if self._burning is Cause.BRIGHT and ink > PALE_INK * paper:
            return Cause.BRIGHT
        if self._haze > PALE_INK * paper:
            return Cause.HAZE
        return Cause.DARK if paper < HOPELESS_PAPER else None

    @cached_property
    def _anchor_cell(self) -> float:
        """The pixels across an anchor's cell, if the table just fills the picture."""
        pixels_per_inch = min(np.sort(self._grey.shape) / np.sort(self._kit.size))
        inches = np.median([anchor.size_mm for anchor in self._kit.anchors]) / MM_PER_INCH
        return float(pixels_per_inch * inches / self._modeller.cells)

    @cached_property
    def _blur(self) -> float:
        return focus.blur if (focus := focus_of(self._grey)) else 0

    @cached_property
    def _smear(self) -> float:
        """The pixels by which the whole picture moved while it was taken, judged by the anchors that were read."""
        anchors = filter(None, (self._likeness_at(each) for each in self._read[:4] if each.tag in self._anchors))
        return float(np.median([each.look.smear * each.cell for each in anchors] or [0]))

    @cached_property
    def _levels(self) -> Floats:
        """The brightness of the ink and of the paper in the first few tags that were read, (N, 2)."""
        patches = (self._modeller.patch(self._place_of(each)) for each in self._read[:20])
        return np.array([np.percentile(patch, (10, 85)) for patch in patches]).reshape(-1, 2)

    @cached_property
    def _burning(self) -> Cause:
        """The cause of burnt-out paper: the exposure if the tags that read have it too, and otherwise glare."""
        return Cause.GLARE if self._read and np.percentile(self._levels[:, 1], 25) < BURNT_OUT else Cause.BRIGHT

    @cached_property
    def _haze(self) -> float:
        """The brightness of black, if the darkest thing in the picture is grey, and otherwise 0."""
        black, white, *_ = cv2.minMaxLoc(self._pyramid.level(1))
        paper = np.median(self._levels[:, 1]) if self._read else white
        return black if HAZY_BLACK * paper < black and paper < BURNT_OUT else 0

    def _cause_at(self, expected: Detection, *, may_be_blank: bool) -> Cause | None:
        """Name what spoils the tag that should be here. One that is covered or gone has no cause."""
        if not _is_in_view(expected.corners, self._grey):
            return None
        if tag := self._likeness_at(expected):
            return self._cause_of(tag)
        square = cell_means(self._modeller.patch(self._place_of(expected)))[1:-1, 1:-1]
        border = np.concatenate([square[0], square[-1], square[1:-1, 0], square[1:-1, -1]])
        return self._burning if may_be_blank and (border >= BURNT_OUT).mean() >= WASHED_OUT else None

    def _cause_of(self, tag: Likeness) -> Cause | None:
        return cause_of(tag, self._burning, Cause.HAZE if self._haze else Cause.GLARE)

    def _likeness_at(self, expected: Detection) -> Likeness | None:
        guesses = self._modeller.guesses(self._place_of(expected)[None], [expected.tag], SLIGHT_TURN)
        return self._modeller.likeness(guesses[0]) if guesses else None

    def _spots(self, cell: float, count: int, is_wanted: Callable[[Floats], Bools] | None = None) -> Floats:
        """Return the pixels, (N, 2), that are most like tags with this size of cell, but for the tags that are known.

        Most are ink within paper. Some are paper within ink, which is all that shows of a tag with no margin.
        """
        if not 0 < cell * self._modeller.cells < min(self._grey.shape):
            return np.empty((0, 2))
        level = max(1 if self._grey.size > LARGEST_SEARCH else 0, int(np.log2(cell / 1.2)))
        small, spots = cv2.subtract(self._pyramid.level(level), np.array([HAZE_REMOVED * self._haze])), []
        for picture, most in ((small, count), (cv2.bitwise_not(small), count // 3)):
            pixels = rescaled(_inky_spots(picture, cell / 2**level, self._modeller.cells), 2**level)
            for known in self._explained:
                middle, reach = known.corners.mean(axis=0), 0.6 * math.dist(*known.corners[::2])
                pixels = pixels[length(pixels - middle) > reach]
            spots.append((pixels[is_wanted(pixels)] if is_wanted else pixels)[:most])
        return np.concatenate(spots)

    def _flat_at(self, pose: Pose, spots: Floats, size_mm: float) -> Floats:
        """Return `image_from_tag`, (N, 2, 3), for a tag that lies on the table at each spot, (N, 2)."""
        corners = np.insert(spots[:, None] + SQUARE * size_mm / MM_PER_INCH, 2, 0, axis=2)
        return fit_image_from_tag(pose.image_from_table(corners), self._modeller.cells)

    def _is_new(self, tag: Detection) -> bool:
        middle = tag.corners.mean(axis=0).tolist()
        outlines = grown(np.reshape([each.corners for each in self._explained], (-1, 4, 2)), 1.3).astype(np.float32)
        return all(cv2.pointPolygonTest(outline, middle, False) < 0 for outline in outlines)

    def _note(self, label: str, cause: Cause, tag: Detection) -> UnreadTag:
        self._explained.append(tag)
        return UnreadTag(label, cause, tag.tag, tag.corners)

    def _place_of(self, tag: Detection) -> Floats:
        return np.asarray(fit_image_from_tag(tag.corners[None], self._modeller.cells)[0])

    def _detection(self, tag: Guess | Likeness) -> Detection:
        return Detection(tag.code, corners_of(tag.image_from_tag[None], self._modeller.cells)[0])


def _is_in_view(corners: Floats, grey: Image) -> bool:
    return bool(((corners >= 0) & (corners < grey.shape[::-1])).all())


def _perhaps(piece: KitPiece, tag: Detection, pose: Pose) -> str:
    x, y = pose.table_from_image(tag.corners.mean(axis=0)).clip(0)
    return f"perhaps {piece.label} (near {x:.0f}, {y:.0f})"


def _inky_spots(grey: Image, cell: float, cells: int) -> Floats:
    """Return the pixels, (N, 2), that have most ink enclosed by paper within a tag's width, the strongest first."""
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((int(3.5 * cell) | 1,) * 2, dtype=np.uint8))
    # Ink counts as a share of the paper round it, and for more where that is burnt out.
    scale = np.where(np.arange(256) < BURNT_OUT, np.arange(256) + 30, 100).clip(max=255).astype(np.uint8)
    ink, width = halved(cv2.divide(paper - grey, cv2.LUT(paper, scale), scale=255)), cell * cells / 2
    ink = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), width / 3)
    rows, columns = np.nonzero((ink >= cv2.dilate(ink, np.ones((int(width / 2) | 3,) * 2))) & (ink > FAINTEST_INK))
    strongest = np.argsort(-ink[rows, columns])[:MAX_SPOTS]
    return rescaled(np.column_stack([columns, rows])[strongest].astype(float), 2)


def grown(corners: Floats, factor: float) -> Floats:
    """Enlarge outlines, (..., N, 2), about their middles."""
    middles = corners.mean(axis=-2, keepdims=True)
    return np.asarray(middles + factor * (corners - middles))


def _placed_pieces(
    kit: Kit, found: Observations
) -> Iterator[tuple[KitPiece, Observation, tuple[tuple[float, float], float, float]]]:
    """Yield each piece that has ever been found, with its observation, and its place, heading and elevation."""
    observation: MiniatureObservation | TerrainObservation | None
    for figure in kit.figures:
        if observation := found.miniatures.get(figure.id):
            yield figure, observation, (observation.at, observation.heading, observation.elevation)
    for piece in kit.terrain:
        if observation := found.terrain.get(piece.id):
            yield piece, observation, (*observation.piece.pose[:2], observation.piece.elevation)
