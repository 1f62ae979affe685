"""The movement of units on foot (Cover and Terrain)."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.paces import DEFAULT_LOSS, free_to_move, moves_for, moves_left, pace
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.placing.squad_moves import Mover
from engine.squads.marches import March, lands_clear_of, places_around
from engine.squads.trips import Trip, facts_of
from engine.table.contact import touching
from engine.table.footing import KERB, FloorFinder
from engine.table.records import Point
from engine.table.scene import Scene
from engine.table.stances import Stances
from engine.table.steps import MoveCosts, Walker

LARGE_OBSTACLE = 1.5
"""A climb of more than this is difficult ground."""
TARIFF = MoveCosts(door=0, window=1, free_drop=3, difficult_stretch=1, difficult_extra=0, tallest_climb=LARGE_OBSTACLE)
MAX_ON_ONE = 6
LOOSE_LINK = 2.5


def flies(unit: Unit, combatant: Combatant) -> bool:
    return combatant.has("ignores terrain") or bool(unit.markers.leap and combatant.has("jump-pistons"))


def walker(field: Battlefield, combatant: Combatant, allowance: float, may_touch: Sequence[str] = ()) -> Walker:
    """Build a figure's pathfinder. It passes through its own unit, and keeps clear of enemies not in `may_touch`."""
    unit, hills = field.unit_of(combatant), _hills_of(field.scene)
    others = [
        (field.scene.stance(each.figure) if each.altitude else each.stance, field.clearance(combatant, each, may_touch))
        for each in field.combatants
        if each.unit != unit.id
    ]
    is_aloft = flies(unit, combatant) and combatant.stance.feet[0] <= hills.surface_at(combatant.stance.at)[0] + KERB
    ground = hills if is_aloft else field.scene
    return Walker(FloorFinder(ground, field.table.size, combatant.stance, others), TARIFF, allowance)


def march_of(
    field: Battlefield,
    combatants: Sequence[Combatant],
    moves: int,
    goal: Stances | None = None,
    targets: Sequence[Unit] = (),
    guess: float = DEFAULT_LOSS,
) -> March:
    """Find where some figures of a unit can go in that many moves.

    Walking may cross difficult ground, and running keeps out of it. With `targets` to attack or to flee from, the
    figures spread out and do not wait for any that stay behind.
    """
    may_touch, paces = [each.id for each in targets], {each: pace(field, each, moves, guess) for each in combatants}
    movers = {each: Mover(walker(field, each, clear, may_touch), rough) for each, (rough, clear) in paces.items()}
    widest = movers[max(combatants, key=lambda each: each.stance.base.reach)].walker.floor_finder
    rings = ((places_around(widest, victims), victims) for unit in targets for victims in unit.combatants)
    contacts = [places[touching(field.scene, places, victims.stance)] for places, victims in rings if places]
    link = None if not targets else LOOSE_LINK if len(combatants) == len(field.unit_of(combatants[0])) else np.inf
    features = field.scene.plain_parts if widest.scene is not field.scene else ()
    flown_over = [each for each in features if (each.is_solid and not each.slope) or each.piece.impassable]
    return March(field, movers, goal, contacts, partial(lands_clear_of, flown_over), link)


def charge_moves(
    field: Battlefield,
    combatants: Sequence[Combatant],
    targets: Sequence[Unit],
    moves: int,
    guess: float = DEFAULT_LOSS,
) -> tuple[tuple[Trip, ...], bool]:
    """Return the moves into base contact, or as near as possible, and whether any figure gets there."""
    victims = [each for unit in targets for each in unit.combatants]
    combatants = field.by_range(combatants, victims)
    if not combatants:
        return (), False
    engaged = [len(field.contacts(each)) for each in victims]
    return march_of(field, combatants, moves, targets=targets, guess=guess).close_in(victims, engaged, MAX_ON_ONE, None)


def chargers(unit: Unit) -> list[Combatant]:
    return [] if unit.is_a_vehicle else [each for each in free_to_move(unit) if not each.is_crew_served]


def may_reach(field: Battlefield, unit: Unit, target: Unit, moves: int) -> bool:
    """Return whether the target is near enough for a charge to be worth working out."""
    reach = max((pace(field, each, moves).clear for each in chargers(unit)), default=-1)
    return not target.is_airborne and field.apart(unit, target) <= reach


@lru_cache(maxsize=8)
def can_arrive(field: Battlefield, unit_id: str, target_id: str, moves: int) -> bool:
    """Tell whether a charge would make contact if it lost nothing to difficult ground."""
    charge = partial(charge_moves, field, chargers(field.unit(unit_id)), [field.unit(target_id)], moves)
    return charge()[1] or charge(guess=0)[1]


def follow(
    field: Battlefield, trips: Sequence[Trip], destinations: Mapping[str, Point], moves: int | None = None
) -> tuple[Trip, ...]:
    """Return the followers' moves, in as many actions as `trips` take.

    They cross difficult ground freely only if one of the trips does.
    """
    after = field.after(facts_of(trips))
    unit = after.unit_with(next(iter(destinations)))
    followers = [each for each in free_to_move(unit) if each.id in destinations]
    moves = moves or max(min(moves_for(field, trips), moves_left(unit)), 1)
    guess = 0 if any(trip.is_slowed for trip in trips) else DEFAULT_LOSS
    return march_of(after, followers, moves, guess=guess).towards(destinations) if followers else ()


@lru_cache(maxsize=4)
def _hills_of(scene: Scene) -> Scene:
    return Scene(tuple(each.piece.model_copy(update={"difficult": False}) for each in scene.features if each.slope))
