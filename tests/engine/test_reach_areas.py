"""The outline of the ground that a squad can reach."""

import numpy as np
import pytest
import shapely

from engine.squads.marks import reach_areas
from tests.support.squad_battle import loner
from tests.support.tables import RADIUS
from tests.support.tactics_battle import Battle


def test_it_lies_a_base_beyond_the_places_however_many_there_are():
    places = np.indices((49, 49)).reshape(2, -1).T / 4
    unit = Battle(loner("blue", 5, 5)).field.unit("blue")
    near, far = reach_areas(unit, places[places[:, 0] <= 6], np.tile(places, (3, 1)), "Dash")
    for area, width in ((near, 6), (far, 12)):
        (ring,) = area.rings
        assert shapely.Polygon(ring).bounds == pytest.approx((-RADIUS, -RADIUS, width + RADIUS, 12 + RADIUS), abs=0.1)
