import math

import numpy as np
import pytest
import shapely

from engine.five_parsecs.battlefield import Battlefield
from engine.table.approach import approach
from engine.table.nav_grid import NavGrid
from engine.table.records import InputError
from engine.table.resting import resting_place
from engine.table.routes import walk
from tests.support.tables import RADIUS, box, crew, foe, opening, piece, table_of

TOUCHING = 2 * RADIUS + 0.02


def walker(*things, allowance=6, **mover):
    field = Battlefield(table_of(foe("mover", 10, 10, **mover), *things))
    quarry = next((fighter for fighter in field.combatants if fighter.figure.id == "quarry"), None)
    return field.walker(field.combatant("mover"), allowance, quarry), quarry


def cost_north(distance, *things, **mover):
    mover, _ = walker(*things, **mover)
    z = mover.floor_finder.mover.feet[0]
    route = walk(mover, np.array([[10, 10, z], [10, 10 + distance, z]]))
    return route and route.total


def way(*things, **mover):
    mover, quarry = walker(*things, **mover)
    return approach(mover, quarry.stance).route


def house(*openings, **fields):
    return piece("interior", box(5, 5, 15, 12), openings=list(openings), **fields)


@pytest.mark.parametrize(
    ("things", "distance", "cost"),
    [
        pytest.param([], 5, 5, id="open ground"),
        pytest.param([piece("linear", box(0, 12, 36, 12.3), height=2)], 5, 7, id="a wall costs its height once"),
        pytest.param(
            [piece("linear", box(x, 12, x + 10, 12.3), height=2, id=f"{x}") for x in (0, 10)], 5, 7, id="wall joint"
        ),
        pytest.param([piece("block", box(0, 12, 36, 14), height=1)], 6, 7, id="an inch down is free"),
        pytest.param([piece("block", box(0, 12, 36, 14), height=2)], 6, 10, id="further down is climbed"),
        pytest.param([piece("field", box(0, 11, 36, 12.9), difficult=True)], 5, 5, id="under 2 inches of mud"),
        pytest.param([piece("field", box(0, 0, 36, 36), difficult=True)], 3, 4, id="Speed 4 in mud"),
        pytest.param([piece("area", box(0, 0, 36, 36), difficult=True)], 4, 6, id="Speed 6 in a wood"),
        pytest.param(
            [piece("field", box(0, y, 36, y + 1.2), difficult=True, id=f"{y}") for y in (11, 13)],
            5,
            6,
            id="mud adds up",
        ),
        pytest.param([house(opening("door", (9.8, 12), (10.2, 12)))], 4, 5, id="a door, however narrow"),
        pytest.param([house(opening("window", (9, 12), (11, 12), sill=0.7))], 4, 6, id="a window"),
        pytest.param([piece("block", box(0, 12, 36, 14), elevation=2, height=0.2)], 6, 6, id="under a walkway"),
        pytest.param([piece("block", box(5, 11, 15, 15), height=3, crest=[(5, 15), (15, 15)])], 5, 6, id="up a ramp"),
        pytest.param([house()], 4, None, id="a blank wall"),
        pytest.param([piece("individual", box(10.3, 12, 11, 13))], 5, None, id="a tree that the base would clip"),
        pytest.param([piece("field", box(0, 12, 36, 13), impassable=True)], 5, None, id="lava"),
        pytest.param([foe("friend", 10.8, 12)], 5, None, id="another figure"),
        pytest.param([piece("block", box(0, 12, 36, 14), climbable=False)], 3, None, id="a sheer face"),
        pytest.param([], 25.8, None, id="off the table"),
    ],
)
def test_the_cost_of_walking_straight(things, distance, cost):
    assert cost_north(distance, *things) == (cost and pytest.approx(cost, abs=0.05))


def test_a_tall_figure_does_not_fit_under_a_low_walkway():
    walkway = piece("block", box(0, 12, 36, 14), elevation=2, height=0.2, climbable=False)
    assert cost_north(6, walkway, height=2.5) is None


def test_a_figure_that_starts_against_a_wall_walks_along_it_for_free():
    assert cost_north(4, piece("linear", box(10.45, 5, 11, 20), height=2)) == pytest.approx(4)


def test_the_open_route_into_contact_is_straight():
    route = way(crew("quarry", 17, 21))
    assert len(route.path) == 2
    assert route.total == pytest.approx(math.hypot(7, 11) - TOUCHING, abs=0.01)


def test_the_route_round_a_rock_is_as_short_as_a_string():
    route = way(piece("block", box(7, 14, 13, 16), impassable=True), crew("quarry", 10, 20))
    tangent = math.sqrt(25 - RADIUS**2)
    bend = RADIUS * (math.atan2(3, 4) + math.asin(RADIUS / 5))
    assert route.total == pytest.approx(2 * (tangent + bend) + 2 - TOUCHING, rel=0.025)


@pytest.mark.parametrize(("half_length", "goes_over"), [(1, False), (6, True)])
def test_a_wall_is_climbed_only_when_that_is_cheaper(half_length, goes_over):
    wall = piece("linear", box(10 - half_length, 14, 10 + half_length, 14.3), height=1.5)
    assert (way(wall, crew("quarry", 10, 20)).z.max() > 0) == goes_over


def test_the_way_out_of_a_house_is_its_far_door():
    route = way(house(opening("door", (9, 5), (10, 5))), crew("quarry", 10, 15))
    assert route.openings() == ["door"]
    assert math.dist(route.at[-1], (10, 15)) == pytest.approx(TOUCHING, abs=0.01)


def test_a_walkway_is_reached_by_its_ladder_alone():
    walkway = piece("block", box(2, 14, 30, 16), elevation=3, height=0.2)
    assert way(walkway, crew("quarry", 10, 15)).z.max() == 0
    route = way(walkway | {"ladders": [(20, 14)]}, crew("quarry", 10, 15))
    assert route.z[-1] == pytest.approx(3.2)
    assert math.dist(route.at[route.z.argmax()], (20, 14)) < 1


def test_a_ladder_joins_the_floors_of_a_house():
    storeys = house(height=6, floors=[3], ladders=[(13, 7)])
    route = way(storeys, crew("quarry", 7, 10, elevation=3))
    assert route.z[-1] == 3
    assert route.total == pytest.approx(math.hypot(3, 3) + 3 + math.hypot(6, 3) - TOUCHING, abs=1.8)


def test_a_sealed_room_is_approached_as_near_as_can_be():
    route = way(piece("interior", box(8, 20, 12, 24)), crew("quarry", 10, 22))
    assert route.at[-1] == pytest.approx((10, 20 - RADIUS), abs=0.3)


def test_reach_in_the_open_is_a_circle():
    area = NavGrid(walker(allowance=4)[0], within=4).reach(4).area()
    circle = shapely.Point(10, 10).buffer(4 + RADIUS, quad_segs=32)
    assert area.hausdorff_distance(circle) < 0.15


def test_nobody_stops_on_a_wall_or_half_on_a_roof():
    wall, roof = box(5, 11.5, 15, 11.8), box(11, 5, 15, 10)
    mover, _ = walker(piece("linear", wall), piece("block", roof, height=1))
    places = NavGrid(mover).reach(6).places
    points = shapely.points(places.at)
    assert (places.at[:, 1] > 12).any()
    assert shapely.distance(shapely.Polygon(wall), points).min() >= RADIUS - 0.01
    assert shapely.contains(shapely.Polygon(roof), points[places.feet > 0]).all()
    assert shapely.distance(shapely.Polygon(roof), points[places.feet == 0]).min() >= RADIUS - 0.01


@pytest.mark.parametrize("kind", ["linear", "block"])
def test_a_route_that_ends_just_past_an_edge_comes_down(kind):
    mover, _ = walker(piece(kind, box(0, 11, 36, 11.22), height=1))
    reach = NavGrid(mover).reach(6)
    (place,) = np.flatnonzero((reach.places.at == (10, 11.75)).all(axis=1))
    assert (reach.route(place).z[-1], reach.route(place).can_stop[-1]) == (0, True)


def test_a_dropped_figure_lands_on_a_roof_slides_off_a_wall_and_needs_room():
    table = table_of(
        crew("vex", 3, 3),
        piece("block", box(10, 10, 14, 14)),
        piece("linear", box(20, 5, 20.3, 15)),
        piece("field", box(0, 20, 36, 36), impassable=True),
    )
    vex = table.figure("vex")
    assert resting_place(table, vex, (12, 12)) == (12, 12, 2)
    assert resting_place(table, vex, (20.1, 8)) == (19.5, 8, 0)
    with pytest.raises(InputError, match="no room for vex"):
        resting_place(table, vex, (18, 31))


def test_a_high_wall_is_no_way_over_a_figure_beside_it():
    wall = piece("linear", box(0, 8, 36, 8.3), height=1.5)
    line = np.array([(10, 6.5, 0), (10, 8.1, 1.5), (12, 8.1, 1.5), (12, 10, 0)], dtype=float)

    def along_the_top(*others):
        field = Battlefield(table_of(crew("vex", 10, 6.5), wall, *others))
        return walk(field.walker(field.combatant("vex"), 9), line)

    assert along_the_top() is not None
    assert along_the_top(crew("pal", 11.2, 7.45)) is None
