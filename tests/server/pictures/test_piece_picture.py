import io

import numpy as np
import pytest
from PIL import Image

from engine.table.terrain import DEFAULT_HEIGHTS, Terrain
from server.pictures.piece_picture import piece_picture
from tests.support.tables import box, opening, piece


def pixels(thing, bearing=0):
    return np.asarray(Image.open(io.BytesIO(piece_picture(Terrain.model_validate(thing), bearing, 240))), dtype=int)


def figure_height(picture):
    return np.ptp(np.nonzero(picture[..., 2] - picture[..., 0] > 100)[0])


@pytest.mark.parametrize("kind", DEFAULT_HEIGHTS)
def test_every_kind_of_piece_has_a_figure_beside_it_for_scale(kind):
    small, large = (pixels(piece(kind, box(-side, -side, side, side)), 30) for side in (1, 4))
    assert figure_height(small) > 1.4 * figure_height(large) > 10


@pytest.mark.parametrize(("bearing", "shows"), [(0, False), (90, True), (180, False), (270, False)])
def test_the_bearing_goes_anticlockwise_from_the_players_edge(bearing, shows):
    hut = piece("interior", box(-2, -2, 2, 2), roof=True)
    with_a_door = hut | {"openings": [opening("door", [2, -0.5], [2, 0.5], top=2)]}
    changed = np.abs(pixels(hut, bearing) - pixels(with_a_door, bearing)).sum(axis=2) > 60
    assert (changed.sum() > 100) == shows
