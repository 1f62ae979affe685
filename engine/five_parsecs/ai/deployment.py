"""Places the enemy at the start of a battle, and finds the crew's deployment zone (page 48)."""

import numpy as np
import shapely

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import AiType
from engine.play.shading import ORDINARY_FIGURE
from engine.table.arrays import EPSILON, Floats, length
from engine.table.footing import FloorFinder
from engine.table.records import InputError, Point

MIN_SEPARATION = 18
SPACING = 1
FORMATIONS: dict[AiType, tuple[int, float]] = {
    "aggressive": (1, 0),
    "psycho": (1, 0),
    "tactical": (3, 8),
    "cautious": (2, 6),
}
"""The number of groups that each AI type sets up in, and the inches between them."""

GRID_STEP = 0.1
ENEMY_ZONE_DEPTH = 9
"""How far in from its own edge the enemy may set up."""
MIN_CREW_ZONE_DEPTH = 3
GROUP_WIDTH = 3


def deploy(field: Battlefield, count: int, ai_type: AiType, offset: float) -> list[Point]:
    """Choose a place for each enemy along the far edge. The `offset`, from 0 to 1, slides the force to the right."""
    groups, apart = FORMATIONS[ai_type]
    groups = min(groups, count)
    width, depth = field.table.size
    nearest = min(max(depth - ENEMY_ZONE_DEPTH, MIN_SEPARATION + MIN_CREW_ZONE_DEPTH + 1), depth - 2.5)
    spots = _open_ground(field, max(nearest, depth / 2))
    diameter = 2 * ORDINARY_FIGURE.base.reach
    frontage = groups * GROUP_WIDTH + (groups - 1) * apart
    x = 1 + GROUP_WIDTH / 2 + (0.15 + 0.7 * offset) * max(width - frontage - 2, 0)
    y = (depth + nearest) / 2

    places: dict[int, int] = {}
    to_earlier_groups = np.full(len(spots), np.inf)
    for group in range(groups):
        to_own_group, centre = np.full(len(spots), np.inf), np.array([min(x, width), y])
        for number, member in enumerate(range(group, count, groups)):
            crowding = np.maximum(apart - to_earlier_groups, 0)
            straggling = to_own_group - SPACING if number else 0
            cost = length(spots - centre) + 20 * crowding + 10 * straggling
            cost[np.minimum(to_own_group, to_earlier_groups) < SPACING - EPSILON] = np.inf
            if not len(cost) or np.isinf(cost.min()):
                raise InputError(f"there is no room for {count} enemies along the far edge")
            place = places[member] = int(cost.argmin())
            to_own_group = np.minimum(to_own_group, length(spots - spots[place]) - diameter)
            centre = centre if number else spots[place] + (0.5 if group else 0, 0)
        to_earlier_groups = np.minimum(to_earlier_groups, to_own_group)
        x = spots[list(places.values()), 0].max() + diameter + apart
    return [(x, y) for x, y in spots[[places[member] for member in range(count)]].tolist()]


def _open_ground(field: Battlefield, nearest: float) -> Floats:
    """List the outdoor grid points, on the ground or a hillside, where a miniature can stand and walk away."""
    width, depth = field.table.size
    spots = np.stack(np.meshgrid(np.arange(1, width - 1, GRID_STEP), np.arange(nearest, depth - 1, GRID_STEP)), axis=-1)
    spots = spots.reshape(-1, 2).round(2)
    stance = field.scene.stance(ORDINARY_FIGURE)
    others = [(other.stance, SPACING) for other in field.combatants]
    footing = FloorFinder(field.scene, field.table.size, stance, others).floors_at(spots, on_grid=True)
    is_good = footing.can_stop[:, 0] & np.isfinite(footing.z[:, 0])
    for feature in field.scene.features:
        if feature.kind in ("interior", "block") and not feature.slope:
            is_good &= ~feature.footprint.contains(spots)
    return np.asarray(spots[is_good])


def crew_deployment_zone(field: Battlefield) -> shapely.Geometry:
    too_near = [enemy.stance.base.polygon(enemy.figure.at, MIN_SEPARATION) for enemy in field.side("enemy")]
    return shapely.box(0, 0, *field.table.size).difference(shapely.union_all(too_near))


def too_close(field: Battlefield) -> list[tuple[Combatant, float]]:
    """List the player's figures that start too near an enemy, each with its distance."""
    gaps = ((one, one.range_to(enemies[0])) for one in field.side("player") if (enemies := field.opponents(one)))
    return [(one, gap) for one, gap in gaps if gap < MIN_SEPARATION - GRID_STEP]
