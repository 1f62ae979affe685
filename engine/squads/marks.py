"""The marks that show a unit's move and its fire on the table."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.play.marks import Area, Line, Mark, Trail
from engine.play.wording import inches
from engine.squads.field import Field
from engine.squads.trips import Trip
from engine.squads.troops import Squad, SquadCombatant
from engine.table.arrays import Floats

ZONE_MARGIN = 0.9
SMOOTHING = 0.6


def cohesion_gaps(field: Field, units: Sequence[Squad] | None = None) -> Iterator[Trail]:
    """Draw a line across each gap that breaks a unit's cohesion."""
    for unit in field.units() if units is None else units:
        joined, *rest = field.clusters(unit) if len(unit) > 1 and not unit.markers.away else [[]]
        for cluster in rest:
            one, two = min(product(joined, cluster), key=lambda pair: field.ranges(pair[0])[pair[1].index])
            yield Trail(role="gap", path=(one.figure.at, two.figure.at), label="too far apart")
            joined += cluster


def zone(unit: Squad, trips: Sequence[Trip]) -> Iterator[Mark]:
    """Draw the zone where the whole unit ends, and an arrow to it."""
    if not trips:
        return
    ends = {each.id: each.figure.at for each in unit.combatants} | {trip.figure: trip.end[:2] for trip in trips}
    region = shapely.MultiPoint([*ends.values()]).convex_hull.buffer(ZONE_MARGIN, quad_segs=4)
    yield Area.of(region, "ghost", "")
    middle = min(trips, key=lambda trip: region.centroid.distance(shapely.Point(trip.end[:2])))
    yield middle.trail(role="arrow")


def trails(trips: Sequence[Trip], too_far: Sequence[Trip] = ()) -> Iterator[Mark]:
    """Draw each trip's route. Only the longest, and those that break a rule, are labelled with their length."""
    longest = max(trips, key=lambda trip: trip.cost, default=None)
    for trip in (each for each in trips if each.goes_somewhere):
        is_wrong = trip in too_far or bool(trip.warnings)
        label = inches(trip.cost) if is_wrong or trip is longest else ""
        yield trip.trail(role="too-far" if is_wrong else "allowed", label=label)


def reach_areas(unit: Squad, near: Floats, far: Floats, haste: str) -> Iterator[Area]:
    """Draw the ground around the points where a move could end, and around those of a faster move."""
    margin = 3 * SMOOTHING if unit.is_a_vehicle else SMOOTHING

    def ground(points: Floats) -> BaseGeometry:
        # Buffering the points as one shape crosses every disc with every other, which takes far longer.
        centres = shapely.points(np.unique(points, axis=0))
        discs = shapely.buffer(centres, unit.lead.stance.base.inradius + margin, quad_segs=3)
        return shapely.union_all(discs).buffer(-margin).simplify(0.08)

    walk, run = ground(near), ground(far)
    yield Area.of(walk, "reach", "")
    if run.area > 1.05 * walk.area:
        yield Area.of(run, "extra-reach", haste)


def line_of_fire(
    firer: SquadCombatant, victim: SquadCombatant, has_cover: object, *, is_a_shot: bool = True, **fields: Any
) -> Line:
    role: Literal["no-shot", "cover", "open"] = "no-shot" if not is_a_shot else "cover" if has_cover else "open"
    return Line(role=role, start=firer.figure.at, end=victim.figure.at, target=victim.id, **fields)
