"""The pieces of paper that a kit's tags are printed on."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.table.arrays import Floats
from engine.table.records import MM_PER_INCH, Point
from vision.kit import SQUARE, Anchor, Kit, KitFigure, Tag, turned
from vision.printing.fitting import PAPER_THICKNESS, outline_of
from vision.printing.stock import margin_round

LONGEST_STRIP = 170
ROOM_FOR_A_NUMBER = 4
"""The radius that a strip must have free under the base."""
CORNER_REACH = 100
"""An anchor this near a corner gets a card that reaches the corner."""
CAPTION = 3.4


class Words(NamedTuple):
    """A line of text that is centred on `at`, and shortened to `width`."""

    text: str
    at: Point
    size: float
    width: float


@dataclass(frozen=True)
class Cutout:
    """One piece of paper to cut out, in a frame of its own with y up the page."""

    bounds: tuple[float, float, float, float]
    tags: tuple[Tag, ...]
    words: tuple[Words, ...]
    guides: tuple[Floats, ...] = ()
    """The faint lines to line it up by, each (N, 2)."""

    @property
    def size(self) -> Point:
        left, bottom, right, top = self.bounds
        return right - left, top - bottom


def cutouts(kit: Kit, codes: Collection[int] | None = None) -> list[Cutout]:
    """Return the cutouts that carry these codes, or all of the kit's."""
    every = [
        *(_anchor_card(anchor, kit) for anchor in kit.anchors),
        *(cutout for figure in kit.figures for cutout in _for_figure(figure)),
        *(_loose(tag, piece.label) for piece in kit.terrain for tag in piece.tags),
        *(_loose(tag, "terrain") for tag in kit.spare_tags),
    ]
    return [each for each in every if codes is None or any(tag.tag in codes for tag in each.tags)]


def corner_name(at: Point, size: Point) -> str:
    return f"{'near' if at[1] < size[1] / 2 else 'far'} {'left' if at[0] < size[0] / 2 else 'right'}"


def _anchor_card(anchor: Anchor, kit: Kit) -> Cutout:
    """Make an anchor's card, which reads upright from the player's edge and whose outer corner is the table's."""
    tag = Tag(tag=anchor.tag, size_mm=anchor.size_mm, turn=anchor.heading)
    corner = np.where(np.less(anchor.at, np.divide(kit.size, 2)), 0, kit.size)
    x, y = ((corner - anchor.at) * MM_PER_INCH / kit.print_scale).tolist()
    half = _paper(tag).bounds[2]
    if not all(tag.size_mm / 2 + 1 <= abs(along) <= CORNER_REACH for along in (x, y)):
        where = '{} · middle at {:g}", {:g}" · this edge nearest you'.format(anchor.tag, *anchor.at)
        return Cutout((-half, -half - 5, half, half), (tag,), (Words(where, (0, -half - 2.5), 2.4, 2 * half - 2),))

    inward_x, inward_y = -np.sign((x, y)).astype(float)
    far_x, far_y = inward_x * half, inward_y * (half + 7)
    middle, width = (x + far_x) / 2, abs(x - far_x) - 2
    words = [Words(f"{anchor.tag} · {corner_name(anchor.at, kit.size)}", (middle, far_y - inward_y * 3.5), 4.6, width)]
    guides: list[Floats] = []
    if (band := min(abs(x), abs(y)) - half) >= CAPTION:
        edge = "your edge" if inward_y > 0 else "far edge"
        words.append(Words(f"{edge} of the table", (middle, y + inward_y * band / 2), 2.6, width))
        steps = np.array([(4 * band, band / 2), (band / 2, band / 2), (band / 2, 4 * band)])
        guides.append(steps * (inward_x, inward_y) + (x, y))
    return Cutout((min(x, far_x), min(y, far_y), max(x, far_x), max(y, far_y)), (tag,), tuple(words), tuple(guides))


def _for_figure(figure: KitFigure) -> Iterator[Cutout]:
    flat = tuple(tag for tag in figure.tags if tag.lift_mm <= PAPER_THICKNESS)
    strip = _strip(figure, flat) if flat else None
    if strip:
        yield strip
    caption = "vehicle, rear" if figure.is_blank else figure.label
    yield from (_loose(tag, caption) for tag in figure.tags if not (strip and tag in flat))


def _strip(figure: KitFigure, tags: tuple[Tag, ...]) -> Cutout | None:
    """Make the strip that a miniature stands on. Return None if the tags are on the base itself, or too far apart."""
    paper = shapely.union_all([_paper(tag) for tag in tags])
    width, depth = np.broadcast_to(figure.base_mm, 2).tolist()
    base = outline_of(figure)
    reach = shapely.LineString([tags[0].offset_mm, np.multiply(tags[0].offset_mm, -1)]) & base
    left, bottom, right, top = (paper | reach).bounds
    room = paper.distance(shapely.Point(0, 0))
    if room < ROOM_FOR_A_NUMBER or max(right - left, top - bottom) > LONGEST_STRIP:
        return None

    number, across = str(tags[0].tag), min(right - left, 1.5 * room) - 1
    words = [Words(number, (0, 0), min(5.5, room), across), Words(number, (0, bottom - CAPTION / 2), 2.8, across)]
    if room > 9:
        shape = f"{width:g} mm" if figure.is_round else f"{width:g}x{depth:g}"
        name = "" if figure.is_blank else figure.label
        words += [Words(shape, (0, -5), 2.2, across), Words(name, (0, 5), 2.2, across)]
    rim = (base.buffer(-0.4).boundary & shapely.box(left, bottom, right, top)) - paper
    guides = tuple(shapely.get_coordinates(part) for part in shapely.get_parts(rim) if part.length)
    return Cutout((left, bottom - CAPTION, right, top), tags, tuple(words), guides)


def _loose(tag: Tag, caption: str) -> Cutout:
    upright = Tag(tag=tag.tag, size_mm=tag.size_mm)
    half = _paper(upright).bounds[2]
    words = Words(f"{tag.tag} {caption}", (0, -half - CAPTION / 2), 2.6, 2 * half - 1)
    return Cutout((-half, -half - CAPTION, half, half), (upright,), (words,))


def _paper(tag: Tag) -> BaseGeometry:
    """Return the outline of a tag and its margin, on which nothing else may be printed."""
    return shapely.Polygon(turned(SQUARE * (tag.size_mm + 2 * margin_round(tag.size_mm)), tag.turn) + tag.offset_mm)
