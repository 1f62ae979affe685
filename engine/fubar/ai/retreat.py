"""The retreat of a unit whose morale has failed (Suppression and Morale)."""

import numpy as np

from engine.fubar.ai.place_ratings import PlaceRatings
from engine.fubar.battlefield import Battlefield
from engine.fubar.ground.shelter import at_cover
from engine.fubar.moving.infantry import march_of
from engine.fubar.moving.paces import free_to_move, pace
from engine.fubar.muster.scenario import edge_of
from engine.fubar.orders import Orders
from engine.fubar.troops.units import ACTIONS, Unit
from engine.table.arrays import length
from engine.table.stances import spot_at

SAFE = 20


def retreat_of(field: Battlefield, unit: Unit) -> Orders | None:
    """Plan a retreat to the nearest cover that is no closer to the enemy, or else towards the unit's own edge.

    Return None if it leaves the table.
    """
    edge, movers = edge_of(field, unit.army), free_to_move(unit)
    home = spot_at(unit.centre - (edge.depth_of(unit.centre) - 0.5) * edge.inwards)
    march = march_of(field, movers, ACTIONS, home)
    enemies = np.array([each.figure.at for enemy in field.enemies(unit) for each in enemy.combatants]).reshape(-1, 2)
    distances = length(march.places.at[:, None] - enemies).min(axis=1, initial=1000)
    is_safe = (distances >= distances[: len(movers)].min()) & at_cover(field, march.places)
    is_safe &= PlaceRatings(field, unit, march.places).is_sheltered
    trips, places = march.best(SAFE * is_safe - np.nan_to_num(march.running, posinf=0) / 2, useful=march.gains(is_safe))
    if 2 * is_safe[places].sum() >= len(unit):
        return Orders(unit.id, ("move", "move"), trips, reasons=("It retreats to the nearest cover.",))
    if all(edge.depth_of(each.stance.at)[0] <= pace(field, each, ACTIONS).clear for each in movers):
        return None
    trips, _ = march.best(-march.way_left)
    return Orders(unit.id, ("move", "move"), trips, reasons=("It retreats towards its own edge.",))
