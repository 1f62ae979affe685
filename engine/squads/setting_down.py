"""The placing of a unit on the table, or elsewhere on it, without a move."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely

from engine.placing.squad_placement import place_squad_near
from engine.play.facts import Move
from engine.squads.field import Field
from engine.squads.hulls import hulls
from engine.squads.marches import among_other_units
from engine.squads.troops import SquadCombatant
from engine.table.arrays import Floats, length
from engine.table.footing import FloorFinder
from engine.table.pieces import Figure
from engine.table.records import InputError, Point, Position
from engine.table.stances import Stances

PlaceScore = Callable[[Stances], Floats]
BLOCK_PENALTY = 8
MIXING_PENALTY = 8
"""A unit is placed up to this many inches further off to keep it apart from another unit."""
ROOM_TO_TURN = 0.6


def set_down(
    field: Field, combatants: Sequence[SquadCombatant], at: Point | Floats, worth: PlaceScore | None = None
) -> list[Figure]:
    """Place figures together as near a point as possible, and in cohesion with the rest of their unit."""
    moving, lead = {each.id for each in combatants}, max(combatants, key=lambda each: each.stance.base.reach)
    others = [each for each in field.combatants if each.id not in moving]
    point = np.clip(np.array(at, dtype=float), 0, field.table.size)

    def judged(places: Stances) -> Floats:
        is_on_a_block = np.zeros(len(places), dtype=bool)
        for block in (each for each in field.scene.features if each.kind == "block"):
            is_on_a_block |= (block.slope is None) & block.footprint.contains(places.at)
        penalty = BLOCK_PENALTY * is_on_a_block + MIXING_PENALTY * among_other_units(others, lead, places)
        return np.asarray((worth(places) if worth else 0) - penalty)

    if lead.is_a_vehicle:
        places = _place_vehicle(field, lead, others, point, judged)
    else:
        clearances = [
            (field.scene.stance(each.figure), 2 * field.separation * (each.side != lead.side)) for each in others
        ]
        nowhere = lead.stance.elsewhere(np.array([[-99.0, -99]]), np.zeros(1))
        stationary = [each.stance for each in others if each.unit == lead.unit]
        floor_finder = FloorFinder(field.standing_room(lead), field.table.size, nowhere, clearances)
        places = place_squad_near(
            floor_finder, [each.stance.base for each in combatants], point, field.link, judged, stationary
        )
    if places is None:
        raise InputError(f"there is no room on the table for {lead.label}")
    return [
        each.figure.model_copy(update={"at": (x, y), "elevation": z})
        for each, (x, y, z) in zip(combatants, places, strict=True)
    ]


def relocate(
    field: Field, combatants: Sequence[SquadCombatant], at: Point | Floats, worth: PlaceScore | None = None
) -> list[Move]:
    return [
        Move(figure=each.id, path=(each.figure.position, figure.position), kind="forced")
        for each, figure in zip(combatants, set_down(field, combatants, at, worth), strict=True)
    ]


def _place_vehicle(
    field: Field, vehicle: SquadCombatant, others: Sequence[SquadCombatant], at: Floats, worth: PlaceScore
) -> list[Position] | None:
    """Place a vehicle in the open, with room to turn if there is any."""
    xs, ys = (np.arange(0.25, side, 0.5) for side in field.table.size)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    places = vehicle.stance.elsewhere(points, field.scene.surface_at(points))
    shapes = hulls(vehicle, points, np.full(len(points), vehicle.figure.heading))
    terrain = [
        each.footprint.shape
        for each in field.scene.features
        if not (each.slope or each.piece.marker) and (each.kind != "field" or each.piece.impassable)
    ]
    bodies = [each.outline(0.05 + field.separation * (each.side != vehicle.side)) for each in others]
    obstacles = shapely.union_all([*terrain, *bodies])
    roomy = obstacles.buffer(ROOM_TO_TURN, quad_segs=2)
    shapely.prepare([obstacles, roomy])
    fits = shapely.within(shapes, shapely.box(0, 0, *field.table.size)) & ~shapely.intersects(obstacles, shapes)
    if not fits.any():
        return None
    places = places[fits]
    best = int((worth(places) - length(places.at - at) - 3 * shapely.intersects(roomy, shapes[fits])).argmax())
    return [places.position(best)]
