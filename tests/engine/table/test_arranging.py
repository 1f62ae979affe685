from itertools import combinations

import pytest
import shapely

from engine.table.arranging import arrange
from engine.table.layouts import generated_table
from engine.table.terrain import Terrain
from tests.support.tables import box, piece

OWNED = [each.picked_up() for each in generated_table(5, (60, 60), 26).terrain]


@pytest.mark.parametrize(("size", "dice"), [((36, 36), 1), ((36, 36), 2), ((36, 36), 3), ((24, 24), 4), ((48, 36), 5)])
def test_a_layout_follows_the_books_advice_and_is_fair(size, dice):
    terrain, merits = arrange(OWNED, size, 0.25, dice)
    width, depth = size
    shapes = [shapely.Polygon(each.outline) for each in terrain]
    assert len({each.id for each in terrain}) == len(terrain)
    assert all(shapely.box(0, 2, width, depth - 2).covers(shape) for shape in shapes)
    assert all(one.distance(other) > 25 / 25.4 for one, other in combinations(shapes, 2))
    assert merits.features >= 8 * width * depth / 36**2 - 0.5

    cover = shapely.union_all([shape for shape, each in zip(shapes, terrain, strict=True) if each.kind != "field"])
    table, sheltered = shapely.box(0, 0, width, depth), cover.buffer(1.5)
    assert (sheltered & shapely.box(0, 0, width, depth / 2)).area / (sheltered & table).area == pytest.approx(
        0.5, abs=0.05
    )
    assert 2 * shapely.maximum_inscribed_circle(table - cover, 0.05).length < 13.5
    for x in range(0, width, 12):
        assert all(shapely.box(x, y, x + 12, y + 12).intersects(shapely.union_all(shapes)) for y in range(0, depth, 12))
    assert sum(shapely.LineString([(x, 0), (x, depth)]).intersects(cover) for x in range(3, width - 2)) > 0.75 * (
        width - 5
    )


def test_a_large_piece_goes_near_the_middle_and_what_does_not_fit_stays_in_the_box():
    fort, city = (
        Terrain.model_validate(piece("interior", box(-half, -half, half, half), id=name))
        for name, half in (("fort", 4.5), ("city", 20))
    )
    for dice in range(3):
        terrain = {each.id: each for each in arrange([fort, city, *OWNED[:6]], (36, 36), 9, dice).terrain}
        assert "city" not in terrain
        assert terrain["fort"].pose[0] == pytest.approx((18, 18), abs=5)
        assert shapely.Polygon(terrain["fort"].outline).area == pytest.approx(81, abs=0.01)


def test_more_is_put_out_for_a_denser_table():
    light, dense = (len(arrange(OWNED, (36, 36), fill, 1).terrain) for fill in (0.15, 0.36))
    assert light + 3 < dense
