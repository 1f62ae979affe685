"""Setting a squad down round a point, however far that is from where it was."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.placing.formations import FormationSearch
from engine.table.arrays import Floats, length
from engine.table.footing import FloorFinder
from engine.table.records import Position
from engine.table.routes import DECIMALS
from engine.table.shapes import Base
from engine.table.stances import Stances

SEARCHES = ((4, 1 / 3), (12, 0.5), (150, 1))
"""The radius and the spacing of each search for places, in the order in which they are tried."""


def place_squad_near(
    floor_finder: FloorFinder,
    bases: Sequence[Base],
    at: Floats,
    link: float,
    worth: Callable[[Stances], Floats],
    company: Sequence[Stances] = (),
) -> list[Position] | None:
    """Find a place for each base near a point, on the lowest floor there, or return None if there is no room.

    `worth` scores places, in inches nearer the point.
    """
    for reach, pitch in SEARCHES:
        xs, ys = (
            np.arange(max(mid - reach, 0), min(mid + reach, side), pitch)
            for mid, side in zip(at, floor_finder.size, strict=True)
        )
        points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2).round(DECIMALS)
        if not len(points):
            continue
        footing = floor_finder.floors_at(points, on_grid=True)
        is_open = footing.can_stop[:, 0] & np.isfinite(footing.z[:, 0])
        if is_open.any():
            places = floor_finder.mover.elsewhere(points[is_open], footing.z[is_open, 0].round(DECIMALS))
            values = np.tile(worth(places) - length(places.at - at), (len(bases), 1)) / 4
            formation = FormationSearch(places, bases, values, link, np.zeros((len(bases), 2)), company).best()
            if formation and (not formation.strays or reach == SEARCHES[-1][0]):
                return [places.position(each) for each in formation.places]
    return None
