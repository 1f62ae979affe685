"""The deployment areas."""

import shapely

from engine.play.state import State
from engine.table.pieces import Side, Table
from engine.tactics.battlefield import Battlefield
from engine.tactics.progress import Progress

SHALLOWEST_ZONE = 4
EVOLVING_ZONE = 6


def zone_depth(state: State) -> float:
    field, scenario = Battlefield.on(state.table), Progress.of(state).scenario
    if scenario.kind == "Evolving Objective" and not scenario.neutral_zone:
        return max(field.far(EVOLVING_ZONE), SHALLOWEST_ZONE)
    return max((field.table.size[1] - field.far(scenario.separation)) / 2, SHALLOWEST_ZONE)


def deployment_area(state: State, side: Side) -> shapely.Polygon:
    (width, depth), deep = state.table.size, zone_depth(state)
    return shapely.box(0, 0, width, deep) if side == "player" else shapely.box(0, depth - deep, width, depth)


def edge_of(table: Table, side: Side) -> float:
    """Return the y of a side's table edge."""
    return table.size[1] if side == "enemy" else 0.0
