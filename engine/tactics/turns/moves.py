"""The effects of a move on the terrain and the figures in its way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.play.asks import Procedure
from engine.play.facts import Fact, Move, Note, Set
from engine.play.game import Now
from engine.play.wording import inches, listed
from engine.squads.hulls import swept_area
from engine.squads.trips import Trip, longest
from engine.table.arrays import Floats, direction
from engine.table.breaches import breached
from engine.table.features import Feature
from engine.table.resting import resting_place
from engine.table.terrain import Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.damage import inflict
from engine.tactics.firing.hits import Hit
from engine.tactics.ground.zones import without
from engine.tactics.rolling import d6
from engine.tactics.terrain_fields import AbandonedGun
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import Weapon

SMASHES_ON = {"linear": 4, "interior": 5}


def make_moves(now: Now, unit: Unit, trips: Sequence[Trip]) -> Procedure[None]:
    if trips:
        verb = f"moves {inches(longest(trips))}" if any(trip.goes_somewhere for trip in trips) else "turns"
        yield Note(text=f"{unit.label} {verb}.")
    for trip in trips:
        combatant = Battlefield.of(now).combatant(trip.figure)
        made = (yield from _smash(now, combatant, trip)) if combatant.has("smash") and trip.goes_somewhere else trip
        yield from made.facts
        if combatant.is_a_vehicle:
            yield from _run_over(now, combatant, trip)
    for trip in (each for each in trips if Battlefield.of(now).has(each.figure)):
        combatant = Battlefield.of(now).combatant(trip.figure)
        if trip.fall > combatant.figure.height:
            yield Note(text=f"{combatant.label} drops {inches(trip.fall)}.")
            fall = Weapon(name="fall", damage=int(trip.fall - combatant.figure.height))
            yield from inflict(now, [Hit(combatant, fall, kind="hazard")])


def _destroyed(now: Now, pieces: Sequence[Terrain], text: str) -> Iterator[Set]:
    if pieces:
        names = listed([f"the {piece.label}" for piece in pieces])
        yield without(now().table, pieces, f"{text} {names}.")


def _run_over(now: Now, vehicle: Combatant, trip: Trip) -> Iterator[Fact]:
    """Crush scatter and guns under a tracked vehicle, and push infantry aside from any vehicle."""
    field, track = Battlefield.of(now), swept_area(vehicle, trip)
    if vehicle.profile.drive == "tracked":
        crossed = (each.piece for each in field.land.scene.features if each.footprint.shape.intersects(track))
        small = [piece for piece in crossed if piece.kind == "individual" or AbandonedGun.find(piece)]
        yield from _destroyed(now, small, f"{vehicle.label} crushes")
        for gunner in field.combatants:
            if (gun := gunner.crewed_gun) and gunner.outline().intersects(track):
                rest = [each for slot, each in enumerate(gunner.profile.weapons) if slot != gun.slot]
                yield gunner.set(f"{vehicle.label} crushes the {gun.weapon.name.lower()}.", weapons=rest, sign=None)
    hull = field.combatant(vehicle.id).stance
    level = (each for each in field.combatants if each.stance.heads[0] > hull.feet[0] >= each.stance.feet[0] - 1)
    for each in level:
        if not each.is_a_vehicle and hull.gap_to(each.stance)[0] < -0.05:
            path = each.figure.position, resting_place(now().table, each.figure, each.figure.at, each.figure.elevation)
            yield Move(figure=each.id, path=path, kind="forced", text=f"{each.label} is pushed aside.")


def _smash(now: Now, beast: Combatant, trip: Trip) -> Procedure[Trip]:
    """Move a creature in a straight line through walls, and return its trip. It stops at one that holds (page 170)."""
    line, radius = shapely.LineString([trip.path[0][:2], trip.end[:2]]), beast.stance.base.reach
    features = Battlefield.of(now).land.features
    walls = [(each, each.walls.shape.intersection(line)) for each in features if each.kind in SMASHES_ON]
    met = [
        (line.project(shapely.shortest_line(crossing, shapely.Point(line.coords[0])).boundary.geoms[0]), each)
        for each, crossing in walls
        if not crossing.is_empty
    ]
    for distance, wall in sorted(met, key=lambda each: each[0]):
        needs, at = SMASHES_ON[wall.kind], np.array(line.interpolate(distance).coords[0])
        if any(gap.distance(at[None])[0] < 0.1 for _, gap in wall.doorways):
            continue
        die = yield from d6(now, "smash", f"{beast.label} smashes the {wall.piece.label} on {needs}+.", beast, needs)
        yield Note(text=f"{beast.label} rolls {die} to smash the {wall.piece.label}, needing {needs}+.")
        if die >= needs:
            yield _holed(now, beast, wall, at)
        else:
            short = at - direction(at - trip.path[0][:2]) * min(distance, radius + 0.1)
            end = resting_place(now().table, beast.figure, tuple(short), beast.figure.elevation)
            trip, line = replace(trip, path=(trip.path[0], end)), shapely.LineString([trip.path[0][:2], end[:2]])
            yield Note(text=f"The {wall.piece.label} stops {beast.label}.")
            break
    crossed = (each.piece for each in features if each.footprint.shape.distance(line) < radius)
    scatter = [piece for piece in crossed if piece.kind == "individual"]
    yield from _destroyed(now, scatter, f"{beast.label} smashes")
    return trip


def _holed(now: Now, beast: Combatant, wall: Feature, at: Floats) -> Set:
    left = breached(wall, at, float(beast.stance.feet[0]), 2 * beast.stance.base.reach + 0.5)
    others = (piece for piece in now().table.terrain if piece.id != wall.piece.id)
    return Set.terrain([*others, *left], f"{beast.label} knocks a hole in the {wall.piece.label}.")
