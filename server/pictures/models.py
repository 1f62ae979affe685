"""The faces that terrain and figures are drawn with. Solids are built of the same sheets that block sight."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely

from engine.table.arrays import EPSILON, Bools, Floats
from engine.table.features import Feature
from engine.table.scene import Scene
from engine.table.shapes import Base, Outline
from engine.table.sight.corridors import WAIST
from engine.table.stances import Stances
from server.pictures import colours, outlines
from server.pictures.colours import Colour
from server.pictures.perspective import Perspective
from server.pictures.raster import Faces, Paint

SOLIDS = {
    "linear": Paint(colours.STONE, blocks=(0.5, 0.25)),
    "individual": Paint(colours.TIMBER, back=0),
    "block": Paint(colours.STEEL, back=0, blocks=(0.5, 1)),
    "interior": Paint(colours.BRICK, back=0.82, blocks=(0.6, 0.3)),
}
HEDGE = Paint(colours.LEAVES[0])
"""For a linear piece whose cover is soft."""
FLOOR_SLABS = 1, 1
TRACKS = 0.3
"""The share of a hull's height that is drawn dark."""
MAT = 0.004
"""How far a flat thing is drawn above what it lies on."""
BASE_THICKNESS = 0.07
TREE_SPACING = 1.4
MAX_TREES = 30
TALLEST_TREE = 1.7
"""As a share of the picture's height."""
CLOSE_TREES = (0.03, 1.1), (0.22, 0.86), (0.77, 0.98), (0.97, 0.82)
"""Places across the picture that leave the target clear, each with a share of its height."""
LADDER_WIDTH, RUNG_SPACING, RAIL = 0.5, 0.3, 0.05


def terrain(scene: Scene, index: int, view: Perspective, looking_over: Stances | None = None) -> Iterator[Faces]:
    """Yield a piece's faces. What is lower than a figure that is `looking_over` it is cut down to that one's waist."""
    feature = scene.features[index]
    if feature.is_solid:
        yield from _solid(scene, index, looking_over)
        yield from _ladders(feature)
    elif feature.piece.marker != "cloud":
        mat = colours.UNDERGROWTH if feature.kind == "area" else colours.WATER
        yield Faces(_level(feature.footprint, feature.bottom + 2 * MAT), Paint(mat, ink=0.15))
    if feature.is_an_area:
        tint = Paint(colours.WOOD if feature.kind == "area" else colours.SMOKE, 0.25, ink=0)
        yield Faces(_sides(feature.footprint, feature.bottom, feature.top), tint)
        yield from _growth(feature, view)


def figure(stance: Stances, colour: Colour, view: Perspective) -> Iterator[Faces]:
    """Yield a trooper on its base, or the box of a hull."""
    outline, place = _outline_of(stance.base), np.array([stance.position()])
    if stance.base.is_rectangular:
        yield Faces(_sides(outline, 0, TRACKS * stance.height) + place, Paint(colours.BASE, back=0))
        yield Faces(_sides(outline, TRACKS * stance.height, stance.height) + place, Paint(colour, back=0))
        yield Faces(_level(outline, stance.height) + place, Paint(colour))
        return
    discs = np.vstack([_level(outline, z) for z in (BASE_THICKNESS / 2, BASE_THICKNESS, MAT)])
    size = np.array([[min(2 * stance.base.reach, stance.height), stance.height]])
    yield Faces(_facing(view, outlines.TROOPER, place, size), Paint(colour))
    yield Faces(discs + place, Paint(colours.BASE, ink=0.1))


def bulk(stance: Stances, colour: Colour) -> Faces:
    """Return the tinted prism that a figure counts as."""
    return Faces(_sides(_outline_of(stance.base), 0, stance.height) + stance.position(), Paint(colour, 0.35, 0, 0))


def _solid(scene: Scene, index: int, looking_over: Stances | None) -> Iterator[Faces]:
    feature, sheets = scene.features[index], scene.occluders
    rows = np.arange(*np.searchsorted(sheets.owner, (index, index + 1)))
    paint = HEDGE if (feature.kind, feature.piece.cover) == ("linear", "soft") else SOLIDS[feature.kind]
    walls = _upright(*(column[rows] for column in sheets[:5]))
    if feature.slope:
        yield Faces(np.dstack([feature.slope.corners, feature.slope.heights]), Paint(colours.HILL, ink=0.3))
        yield Faces(walls[~np.any(sheets.faces[rows, 1], axis=1)], Paint(colours.TIMBER))
        return
    yield Faces(_cut_down(walls, looking_over) if looking_over else walls, paint)
    if feature.kind == "interior":
        yield Faces(_level(feature.footprint, feature.bottom + MAT), Paint(colours.GROUND_FLOOR, ink=0.15))
    else:
        top_paint = Paint(paint.colour, blocks=FLOOR_SLABS if feature.kind == "block" else (0, 0))
        yield from (Faces(top, top_paint) for top in _tops(feature, looking_over))
    for z in scene.decks.get(index, ()):
        colour = colours.FLOOR if feature.kind == "interior" else paint.colour
        yield Faces(_level(feature.deck(z), z), Paint(colour, blocks=FLOOR_SLABS))
    if index in scene.hanging:
        yield Faces(_level(feature.footprint, MAT), Paint(colours.SHADOW, ink=0))


def _cut_down(walls: Floats, viewer: Stances) -> Floats:
    """Lower to a viewer's waist those stretches of some walls that do not reach the top of its head."""
    waist, head = _waist_and_head(viewer)
    bottom, start, run = walls[:, 0, 2], walls[:, 3], walls[:, 2] - walls[:, 3]
    crossings = ((waist, head) - start[:, 2:]) / np.where(run[:, 2:] == 0, EPSILON**2, run[:, 2:])
    shares = np.sort(np.column_stack([np.clip(crossings, 0, 1), np.tile((0, 1), (len(walls), 1))]))
    wall, part = np.nonzero(np.diff(shares) > EPSILON)
    first, last = (start[wall] + shares[wall, part + end, None] * run[wall] for end in (0, 1))
    ceiling = np.where(((first + last)[:, 2] / 2 < head) & (bottom[wall] < waist), waist, np.inf)
    tops = (np.minimum(end[:, 2], ceiling) for end in (first, last))
    return _upright(first[:, :2], last[:, :2], bottom[wall], *tops)


def _tops(solid: Feature, looking_over: Stances | None) -> Iterator[Floats]:
    """Yield the level and sloping faces on top of a solid, cut down as its sides are."""
    waist, head = _waist_and_head(looking_over) if looking_over else (math.inf, math.inf)
    for part in (part for section in solid.standing for part in section.cut((waist, head))):
        face, is_cut = _level(part.outline, 0), (part.run.lowest + part.run.highest) / 2 < head and solid.bottom < waist
        face[..., 2] = np.minimum(part.run.top_at(face[0, :, :2]), waist if is_cut else math.inf)
        yield face


def _waist_and_head(viewer: Stances) -> tuple[float, float]:
    return viewer.feet[0] + WAIST * viewer.height, viewer.heads[0] - EPSILON


def _growth(feature: Feature, view: Perspective) -> Iterator[Faces]:
    """Yield trees or puffs of smoke that suggest an area."""
    feet, sizes = map(np.vstack, zip(_scattered(feature, view), _close_by(feature, view), strict=True))
    if feature.kind != "area":
        yield Faces(_facing(view, outlines.PUFF, feet, sizes * (1.5, 1)), Paint(colours.SMOKE, 0.6, ink=0.08))
        return
    for number, colour in enumerate(colours.LEAVES):
        some = slice(number, None, len(colours.LEAVES))
        yield Faces(_facing(view, outlines.CROWN, feet[some], sizes[some]), Paint(colour, 0.72, ink=0.25))
    behind_the_crown = feet + np.append(MAT * view.ahead, 0)
    yield Faces(_facing(view, outlines.TRUNK, behind_the_crown, sizes), Paint(colours.BARK, 0.72, ink=0.25))


def _scattered(feature: Feature, view: Perspective) -> tuple[Floats, Floats]:
    """Return the feet and sizes of trees all over an area, but for those that would be taller than the picture."""
    height, (low, high) = feature.top - feature.bottom, np.reshape(feature.footprint.shape.bounds, (2, 2))
    spacing = max(TREE_SPACING * min(height / 3, 1), math.sqrt(np.prod(high - low) / MAX_TREES))
    counts = np.clip(np.rint((high - low) / spacing), 1, MAX_TREES).astype(int)
    random, cells = np.random.default_rng(0), np.indices(counts.tolist()).reshape(2, -1).T
    spots = low + (cells + random.uniform(0.25, 0.75, cells.shape)) / counts * (high - low)
    heights, room = height * random.uniform(0.65, 1, len(spots)), -feature.footprint.distance(spots)
    sizes = np.column_stack([np.clip(2.4 * room, 0.45 * heights, 0.7 * heights), heights])
    feet = np.column_stack([spots, np.full(len(spots), feature.bottom)])
    is_drawn = (room > 0) & _fits(height, view, view.relative(feet)[:, 2])
    return feet[is_drawn], sizes[is_drawn]


def _close_by(feature: Feature, view: Perspective) -> tuple[Floats, Floats]:
    """Return smaller trees that rise from the foot of the frame, where an area is too near for its own to fit."""
    (width, height), (middle, horizon), trees = view.size, view.vanishing_point, []
    reach = math.dist(view.eye[:2], feature.footprint.centre) + feature.footprint.reach
    for across, share in CLOSE_TREES:
        run = view.ahead + (across * width - middle) / view.focal_lengths[0] * view.right
        inside = feature.footprint.shape.intersection(shapely.LineString([view.eye[:2], view.eye[:2] + reach * run]))
        depth = float(((shapely.get_coordinates(inside) - view.eye[:2]) @ view.ahead).max(initial=0))
        pixel = depth / view.focal_lengths[1]
        foot = max(view.eye[2] - (height - horizon) * pixel, feature.bottom)
        tall = min(share * height * pixel, feature.top - foot)
        if tall > 0 and not _fits(feature.top - feature.bottom, view, np.array(depth)):
            trees.append([*(view.eye[:2] + depth * run), foot, 0.55 * tall, tall])
    feet, sizes = np.hsplit(np.reshape(trees, (-1, 5)), [3])
    return feet, sizes


def _fits(height: float, view: Perspective, depth: Floats) -> Bools:
    return view.focal_lengths[1] * height < TALLEST_TREE * view.size[1] * depth


def _ladders(feature: Feature) -> Iterator[Faces]:
    """Yield each ladder's rails and rungs, against the wall or the edge of a floor if it is near one."""
    half, heights = LADDER_WIDTH / 2, (feature.levels[:0:-1] if feature.is_a_ruin else ()) or (feature.top,)
    for spot in map(shapely.Point, feature.piece.ladders):
        ledges = ((shapely.LineString(edge), z) for z in heights for edge in feature.deck(z).edges)
        edge, top = min(ledges, key=lambda ledge: round(ledge[0].distance(spot), 1))
        start, end = shapely.get_coordinates(edge)
        along = (end - start) / edge.length
        against_it = start + along * edge.project(spot) + RAIL * np.array([along[1], -along[0]])
        middle = against_it if edge.distance(spot) <= LADDER_WIDTH else np.array([spot.x, spot.y])
        bars = [(side - RAIL / 2, side + RAIL / 2, feature.bottom, top) for side in (-half, half)]
        bars += [(-half, half, z, z + RAIL) for z in np.arange(feature.bottom, top - RAIL, RUNG_SPACING)[1:]]
        left, right, low, high = np.array(bars).T
        ends = middle + left[:, None] * along, middle + right[:, None] * along
        yield Faces(_upright(*ends, low, high, high), Paint(colours.BARK, ink=0))


@lru_cache(maxsize=64)
def _outline_of(base: Base) -> Outline:
    return Outline(base.polygon((0, 0)).simplify(0.004))


def _level(outline: Outline, z: float) -> Floats:
    """Return one level face. Any holes and separate parts are joined to its first corner, there and back."""
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(outline.shape)))
    corners = np.vstack([points for ring in rings for points in (ring, outline.starts[0])])
    return np.column_stack([corners, np.full(len(corners), z)])[None]


def _sides(outline: Outline, bottom: float, top: float) -> Floats:
    bottoms, tops = (np.full(len(outline.starts), z) for z in (bottom, top))
    return _upright(outline.starts, outline.ends, bottoms, tops, tops)


def _upright(start: Floats, end: Floats, bottom: Floats, start_top: Floats, end_top: Floats) -> Floats:
    corners = (start, bottom), (end, bottom), (end, end_top), (start, start_top)
    return np.stack([np.column_stack(corner) for corner in corners], axis=1)


def _facing(view: Perspective, outline: Floats, feet: Floats, sizes: Floats) -> Floats:
    """Stand an outline at each place, square to the view, with that width and height."""
    axes = np.array([[*view.right, 0], [0, 0, 1]])
    return np.asarray(feet[:, None] + (outline * sizes[:, None]) @ axes)
