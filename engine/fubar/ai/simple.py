"""The simple AI: it walks at the nearest enemy, and shoots when it can."""

from dataclasses import replace

import numpy as np

from engine.fubar.ai.assessment import best_fire
from engine.fubar.ai.vehicles import move_orders, nearest_pose
from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.drives import Drives
from engine.fubar.moving.infantry import march_of
from engine.fubar.moving.paces import free_to_move, moves_left
from engine.fubar.orders import Orders
from engine.fubar.troops.units import Unit
from engine.squads.trips import Trip, facts_of
from engine.table.stances import spot_at

REASONS = ("It goes for the nearest enemy.",)


def simple_orders(field: Battlefield, unit: Unit) -> Orders:
    enemies, movers, standing = field.enemies(unit), free_to_move(unit), best_fire(field, unit.id)
    if not (enemies and movers and moves_left(unit)) or (standing and unit.lead.is_crew_served):
        return standing.orders if standing else Orders(unit.id, ("done",))
    goal = spot_at(field.nearest(enemies[0], unit).figure.at)
    if unit.is_a_vehicle:
        drives = Drives(field, unit.lead, moves_left(unit))
        slow, fast = (nearest_pose(drives, goal, np.where(drives.is_one_move, 0, each)) for each in (1e6, 0))
        if (orders := move_orders(field, unit, drives, slow, REASONS)).target:
            return orders
        return standing.orders if standing else move_orders(field, unit, drives, fast, REASONS)

    def walk(moves: int) -> tuple[Trip, ...]:
        march = march_of(field, movers, moves, goal)
        return march.best(-march.way_left)[0]

    if fire := best_fire(field.after(facts_of(trips := walk(1))), unit.id, "move"):
        return replace(fire.orders, trips=trips, reasons=REASONS)
    return standing.orders if standing else Orders(unit.id, ("move", "move"), walk(2), reasons=REASONS)
