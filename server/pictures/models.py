"""The faces that terrain and figures are drawn with. Solids are built of the same sheets that block sight."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from engine.table.arrays import EPSILON, Floats
from engine.table.features import Feature, Occluders
from engine.table.scene import Scene
from engine.table.shapes import Outline
from engine.table.stances import Stances
from engine.table.walls import Run
from server.pictures import colours, outlines
from server.pictures.colours import Colour
from server.pictures.perspective import Perspective
from server.pictures.raster import Faces

MAT = 0.004
"""How far a flat thing is drawn above what it lies on."""
BASE_THICKNESS = 0.07
TREE_SPACING = 1.5
MAX_TREES = 40
LADDER_WIDTH, RUNG_SPACING, RAIL = 0.5, 0.3, 0.05


def terrain(scene: Scene, index: int, waist: float = math.inf, head: float = math.inf) -> Iterator[Faces]:
    """Yield a piece's opaque faces. What ends between a viewer's `waist` and `head` is cut down to the waist."""
    feature = scene.features[index]
    colour = colours.TERRAIN[feature.kind]
    if not feature.is_solid:
        if feature.piece.marker != "cloud":
            yield from _flat(feature.bulk, feature.bottom + 2 * MAT, colour, ink=0.15)
        return
    first, last = np.searchsorted(scene.occluders.owner, (index, index + 1))
    sheets = Occluders._make(column[first:last] for column in scene.occluders)
    if feature.slope:
        yield Faces(np.dstack([feature.slope.corners, feature.slope.heights]), colours.HILL, ink=0.3)
        is_a_cliff = ~sheets.faces[:, 1].any(axis=1)
        yield Faces(_upright(*(column[is_a_cliff] for column in sheets[:5])), colours.FLOOR)
        return

    def lowered(run: Run, bottom: float) -> Run:
        is_cut = run.start_top + run.end_top < 2 * head - EPSILON and bottom < waist
        return Run(run.start, run.end, min(run.start_top, waist), min(run.end_top, waist)) if is_cut else run

    walls = []
    for start, end, bottom, *tops in zip(*sheets[:5], strict=True):
        run = Run(start, end, *tops)
        parts = (lowered(part, bottom) for part in run.cut(run.shares_at([waist, head])))
        walls += [(each.start, each.end, bottom, each.start_top, each.end_top) for each in parts]
    if walls:
        yield Faces(_upright(*map(np.array, zip(*walls, strict=True))), colour)
    if feature.kind == "interior":
        yield from _flat(feature.bulk, feature.bottom + MAT, colours.FLOOR, ink=0.15)
    else:
        for section in (part for each in feature.standing for part in each.cut([waist, head])):
            for ring in map(_ring, shapely.get_parts(section.outline.shape)):
                yield Faces(np.column_stack([ring, lowered(section.run, feature.bottom).top_at(ring)])[None], colour)
    for z in scene.decks.get(index, ()):
        yield from _flat(feature.deck(z), z, colours.FLOOR if feature.kind == "interior" else colour)
    yield from _ladders(feature)


def volume(feature: Feature) -> Faces:
    """Return the faintly tinted sides and top of a wood or a cloud."""
    colour = colours.WOOD if feature.kind == "area" else colours.SMOKE
    return Faces(_sides(_ring(feature.footprint.shape), feature.bottom, feature.top), colour, 0.22, ink=0)


def growth(feature: Feature, view: Perspective) -> Iterator[Faces]:
    """Yield trees or puffs of smoke that fill an area. They only suggest it, so none is let fill the picture."""
    shape, height = feature.footprint.shape, feature.top - feature.bottom
    spacing = max(TREE_SPACING * min(height / 3, 1), math.sqrt(shape.envelope.area / MAX_TREES))
    left, low, right, high = shape.bounds
    counts = np.maximum(np.rint([(right - left) / spacing, (high - low) / spacing]), 1).astype(int)
    random, cells = np.random.default_rng(0), np.indices(counts.tolist()).reshape(2, -1).T
    spots = (cells + random.uniform(0.25, 0.75, cells.shape)) / counts * (right - left, high - low) + (left, low)
    heights = height * random.uniform(0.7, 1, len(spots))
    widths = np.minimum(0.75 * heights, np.maximum(-2.4 * feature.footprint.distance(spots), 0.4 * heights))
    feet = np.column_stack([spots, np.full(len(spots), feature.bottom)])
    is_drawn = feature.footprint.contains(spots)
    is_drawn &= view.focal_length * widths < 0.9 * view.size[0] * view.relative(feet)[:, 2]
    feet, sizes = feet[is_drawn], np.column_stack([widths, heights])[is_drawn]
    if feature.kind != "area":
        yield Faces(_facing(view, outlines.PUFF, feet, sizes * (1.5, 1)), colours.SMOKE, 0.6, ink=0.05)
        return
    for number, colour in enumerate(colours.LEAVES):
        some = slice(number, None, len(colours.LEAVES))
        yield Faces(_facing(view, outlines.CROWN, feet[some], sizes[some]), colour, 0.8, ink=0.25)
    yield Faces(_facing(view, outlines.TRUNK, feet + np.append(MAT * view.ahead, 0), sizes), colours.TRUNK, 0.8, 0.25)


def figure(stance: Stances, colour: Colour, view: Perspective) -> Iterator[Faces]:
    """Yield a trooper on its base, or the box of a hull."""
    outline, feet = _ring(stance.base.polygon(stance.at[0].tolist()).simplify(0.004)), float(stance.feet[0])
    is_a_hull = stance.base.is_rectangular
    top, solid = (feet + stance.height, colour) if is_a_hull else (feet + BASE_THICKNESS, colours.BASE)
    yield Faces(_sides(outline, feet, top), solid)
    yield Faces(_level(outline, top), solid)
    if not is_a_hull:
        size = np.array([[min(2 * stance.base.reach, stance.height), stance.height]])
        yield Faces(_facing(view, outlines.TROOPER, np.array([stance.position()]), size), colour)


def bulk(stance: Stances, colour: Colour) -> Faces:
    """Return the faintly tinted prism that a figure counts as."""
    outline = _ring(stance.base.polygon(stance.at[0].tolist()).simplify(0.004))
    return Faces(_sides(outline, stance.feet[0], stance.heads[0]), colour, 0.35, ink=0)


def _ladders(feature: Feature) -> Iterator[Faces]:
    """Yield each ladder's rails and rungs, against the wall or the edge of a floor if it is near one."""
    heights = feature.levels[1:] if feature.is_a_ruin else ()
    ledges = [(shapely.LineString(edge), z) for z in heights[::-1] or [feature.top] for edge in feature.deck(z).edges]
    for spot in feature.piece.ladders:
        edge, top = min(ledges, key=lambda ledge: round(ledge[0].distance(shapely.Point(spot)), 1))
        start, end = shapely.get_coordinates(edge)
        along = (end - start) / edge.length
        on_the_edge = start + along * edge.project(shapely.Point(spot))
        is_at_it = math.dist(spot, on_the_edge) <= LADDER_WIDTH
        middle = on_the_edge + RAIL * np.array([along[1], -along[0]]) if is_at_it else np.array(spot)
        half = LADDER_WIDTH / 2
        bars = [(side - RAIL / 2, side + RAIL / 2, feature.bottom, top) for side in (-half, half)]
        bars += [(-half, half, z, z + RAIL) for z in np.arange(feature.bottom, top - RAIL, RUNG_SPACING)[1:]]
        left, right, low, high = np.array(bars).T
        ends = middle + left[:, None] * along, middle + right[:, None] * along
        yield Faces(_upright(*ends, low, high, high), colours.LADDER, ink=0)


def _ring(shape: shapely.Geometry) -> Floats:
    return shapely.get_coordinates(shapely.get_exterior_ring(shape))[:-1]


def _flat(outline: Outline, z: float, colour: Colour, ink: float = 0.5) -> Iterator[Faces]:
    return (Faces(_level(_ring(part), z), colour, ink=ink) for part in shapely.get_parts(outline.shape))


def _level(outline: Floats, z: float) -> Floats:
    return np.column_stack([outline, np.full(len(outline), z)])[None]


def _sides(outline: Floats, bottom: float, top: float) -> Floats:
    tops = np.full(len(outline), top)
    return _upright(outline, np.roll(outline, -1, axis=0), np.full(len(outline), bottom), tops, tops)


def _upright(start: Floats, end: Floats, bottom: Floats, start_top: Floats, end_top: Floats) -> Floats:
    corners = (start, bottom), (end, bottom), (end, end_top), (start, start_top)
    return np.stack([np.column_stack(corner) for corner in corners], axis=1)


def _facing(view: Perspective, outline: Floats, feet: Floats, sizes: Floats) -> Floats:
    """Stand an outline at each place, square to the view, with that width and height."""
    axes = np.array([[*view.right, 0], [0, 0, 1]])
    return np.asarray(feet[:, None] + (outline * sizes[:, None]) @ axes)
