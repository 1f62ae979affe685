"""Whether fire takes a unit in the flank (page 37)."""

import numpy as np

from engine.table.arrays import Bools
from engine.table.lines import Lines
from engine.table.stances import Stances
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.view import CLOSE, WALL_COVER
from engine.tactics.troops.units import Unit


def is_flanked(field: Battlefield, firing: Unit, target: Unit) -> bool:
    """Tell whether most of the target has a wall against its enemy's edge or another enemy, but not this one."""
    places = Stances.joined([each.stance for each in target.combatants])

    def walled_against(enemy: Unit) -> Bools:
        field.survey([firer := field.nearest(enemy, target)], target.combatants)
        return np.array([field.sighting(firer, each).has_a_wall for each in target.combatants])

    edge = 0 if firing.side == "player" else field.table.size[1]
    from_the_edge = places.elsewhere(places.at * (1, 0) + (0, edge), places.feet)
    is_open = ~(walled_against(firing) | _is_behind_a_wall(field, field.nearest(firing, target).stance, places))

    def is_most(is_walled: Bools) -> bool:
        return bool(2 * (is_walled & is_open).sum() > len(target))

    if is_most(_is_behind_a_wall(field, from_the_edge, places)):
        return True
    is_by_a_wall = any(each.kind == "linear" for each in field.scene.obstacles_near(places, field.far(WALL_COVER)))
    return is_by_a_wall and any(is_most(walled_against(each)) for each in field.friends(firing))


def _is_behind_a_wall(field: Battlefield, watchers: Stances, places: Stances) -> Bools:
    """Tell whether each centre line crosses a wall near its end, whatever else is in the way."""
    lines, is_behind = Lines.between(watchers, places), np.zeros(len(places), dtype=bool)
    near = field.far(CLOSE if field.options.close_walls else WALL_COVER)
    for obstacle, rows in field.scene.obstacles_on(lines):
        for shelter in obstacle.shelters(lines[rows], places[rows], near) if obstacle.kind == "linear" else ():
            is_behind[rows[shelter.rows]] = True
    return is_behind
