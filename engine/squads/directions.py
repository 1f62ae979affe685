"""Says a unit's order by where the unit goes."""

import math
from collections.abc import Sequence

import numpy as np

from engine.placing.compass import bearing_of
from engine.placing.directions import directions, way_to
from engine.placing.spoken_names import in_words
from engine.squads.trips import Trip
from engine.squads.troops import Squad
from engine.table.pieces import Table


def unit_directions(table: Table, unit: Squad, trips: Sequence[Trip], deeds: str) -> str:
    """Say where the trips take the unit, which way a vehicle then faces, and what the unit does there."""
    figures = {each.id: each.figure for each in unit.combatants}
    going = [trip for trip in trips if trip.goes_somewhere and trip.figure in figures]
    movers = [
        figures[trip.figure].model_copy(update={} if trip.heading is None else {"heading": trip.heading})
        for trip in going
    ]
    way = way_to(table, movers, [trip.end for trip in going]) if going else "on the spot"
    if unit.is_a_vehicle and trips[0].heading is not None:
        turn = math.radians(trips[0].heading)
        way += f", facing {bearing_of(np.array([-math.sin(turn), math.cos(turn)])).way}"
    who = f"{in_words(len(going)).capitalize()} of {unit.label}" if 0 < len(going) < len(unit) else unit.label
    return directions(who, way, deeds)
