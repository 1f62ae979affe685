import math
import random

import numpy as np
import pytest
import shapely
from pydantic import ValidationError

from engine.five_parsecs.battlefield import MOVE_COSTS, Battlefield
from engine.five_parsecs.turns.movement import infer_movement
from engine.fubar.moving import steering
from engine.fubar.moving.infantry import TARIFF
from engine.play.asks import Placement
from engine.play.audit import find_collisions
from engine.play.display_list import draw_piece
from engine.play.facts import Move
from engine.play.simulation import simulate
from engine.rulesets import RULE_SETS
from engine.table.breaches import breached
from engine.table.footing import FloorFinder
from engine.table.indoors import other_storeys, storeys_behind_doors
from engine.table.nav_grid import NavGrid
from engine.table.resting import resting_place
from engine.table.routes import walk
from engine.table.scene import scene_of
from engine.table.sight.doubt import with_terrain_in_doubt
from engine.table.sight.eye_view import eye_view
from engine.table.sight.hiders import Hiders
from engine.table.sight.visibility import Sight
from engine.table.steps import MoveCosts, Walker
from engine.table.terrain import Terrain
from engine.tactics.firing.areas import is_indoors
from engine.tactics.moving import driving
from tests.support import fubar_battle, tactics_battle
from tests.support.squad_battle import loner
from tests.support.tables import RADIUS, box, crew, foe, opening, piece, stance, table_of

GAMES = pytest.mark.parametrize("game", RULE_SETS)
SIDES = {
    "south": ([10, 10], [18, 10]),
    "east": ([18, 10], [18, 16]),
    "north": ([18, 16], [10, 16]),
    "west": ([10, 16], [10, 10]),
}
FLOOR = {"height": 2.5, "outline": box(10, 13, 14, 16)}
TACTICS_COSTS = MoveCosts(1, 2, 1, 1, 0, short_climb=2, short_climb_price=2, tallest_climb=2)


def stretch(start, end, top):
    return {"from": start, "to": end, "top": top if isinstance(top, list) else [[0, top]]}


def ruin(**fields):
    """Four inches high, from (10, 10) to (18, 16). A side that is named has that top."""
    walls = [stretch(*ends, fields.pop(side)) for side, ends in SIDES.items() if side in fields]
    return piece("interior", box(10, 10, 18, 16), height=4, walls=walls, **fields)


def shot(game, firer, target, *things, **targets):
    return RULE_SETS[game].measure(table_of(*things, crew("a", *firer), foe("b", *target, **targets)), "a", "b", None)


def verdict(*arguments):
    result = shot(*arguments)
    return result.sight, result.cover, result.to_hit


def cost(things, start, end, costs=MOVE_COSTS):
    table = table_of(*things)
    finder = FloorFinder(scene_of(table.terrain), table.size, stance(table, *start), [])
    route = walk(Walker(finder, costs, 12), np.array([[*start, 0.0], [*end, 0]]))
    return route and route.total


def moved(things, start, end):
    field = Battlefield(table_of(*things, crew("a", *start[:2], elevation=start[2], speed=8)))
    return infer_movement(field, field.combatant("a"), end)


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        (ruin(south=[[0.6, 1], [0.4, 1]]), "must not decrease"),
        (ruin(south=5), "higher than the piece"),
        (ruin() | {"walls": [stretch([10, 10], [18, 16], 1)]}, "not on the outline"),
        (ruin() | {"walls": [stretch([10, 10], [10, 10], 1)]}, "no length"),
        (ruin(south=1) | {"kind": "block"}, "only an interior or a linear piece"),
        (ruin(floors=[FLOOR | {"outline": box(8, 13, 14, 16)}]), "floor at 2.5 lies outside"),
        (ruin(floors=[FLOOR | {"height": 4}]), "below the height"),
    ],
)
def test_parts_that_do_not_fit_are_refused(thing, message):
    with pytest.raises(ValidationError, match=message):
        Terrain.model_validate(thing)


def test_walls_and_floors_turn_with_their_piece_and_a_plain_piece_is_written_as_before():
    turned = Terrain.model_validate(ruin(south=1, floors=[1, FLOOR])).placed((30, 0), 90, 0)
    assert (turned.walls[0].start, turned.walls[0].end, turned.floors[1].outline[0]) == ((20, 10), (20, 18), (17, 10))
    assert Terrain.model_validate(turned.as_json()) == turned
    assert "walls" not in Terrain.model_validate(ruin()).as_json()


def is_stopped(eye, point, tops, window):
    """Follow one ray through the four sides and the floor of the ruin."""
    for side, (start, end) in SIDES.items():
        axis = int(start[1] == end[1])
        way = (start[axis] - eye[axis]) / (point[axis] - eye[axis])
        at = eye + way * (point - eye)
        share = (at[1 - axis] - start[1 - axis]) / (end[1 - axis] - start[1 - axis])
        is_open = side == "south" and 13 < at[0] < 15.5 and window[0] < at[2] < window[1]
        if 0 < way < 1 and 0 <= share <= 1 and at[2] < np.interp(share, *zip(*tops[side], strict=True)) and not is_open:
            return True
    way = (2.5 - eye[2]) / (point[2] - eye[2])
    x, y, _ = eye + way * (point - eye)
    return 0 < way < 1 and 10 < x < 14 and 13 < y < 16


def test_what_a_ruin_hides_agrees_with_rays_followed_one_by_one():
    rng, partly = random.Random(1), 0
    for _ in range(40):
        tops = {side: [[share, rng.choice([0, 0.5, 1, 2, 4])] for share in (0, 0.4, 0.4, 1)] for side in SIDES}
        window = rng.choice([(0.4, 1.1), (0.8, 3)])
        gap = opening("window", [13, 10], [15.5, 10], sill=window[0], top=window[1])
        table = table_of(ruin(**tops, floors=[FLOOR], openings=[gap]))
        viewer = stance(table, rng.uniform(8, 20), 4, elevation=rng.choice([0, 0, 2, 6]))
        place, z = rng.choice([((12, 14.5), 2.5), ((12, 14.5), 0), ((15, 11), 0), ((14, 18), 0)])
        view = eye_view(Sight(Hiders(scene_of(table.terrain)), viewer, stance(table, *place, elevation=z)))
        points = [np.array([*at, z + up]) for at in view.columns[2::4] for up in np.linspace(1e-3, 1.25, 32)]
        stopped = np.reshape([is_stopped(np.array(view.eye), point, tops, window) for point in points], (-1, 32))
        assert (stopped != view.is_hidden[2::4]).mean() < 0.035
        partly += 0.1 < stopped.mean() < 0.9
    assert partly >= 10


@pytest.mark.parametrize("x", [11.5, 13])
def test_a_sloping_linear_piece_hides_what_similar_triangles_give(x):
    wall = piece("linear", box(10, 19.9, 20, 20), height=2, walls=[stretch([10, 20], [20, 20], [[0, 0.3], [1, 2]])])
    table = table_of(wall)
    sight = Sight(Hiders(scene_of(table.terrain)), stance(table, x, 10), stance(table, x, 22))
    shadow = 1.125 - (1.125 - (0.3 + 0.17 * (x - 10))) * (12 - RADIUS * math.pi / 4) / 10
    assert eye_view(sight, from_the_centre=True).hidden == pytest.approx(shadow / 1.25, abs=0.03)


def test_each_leg_of_an_l_shaped_wall_has_its_own_top():
    outline = [[10, 10], [16, 10], [16, 10.3], [10.3, 10.3], [10.3, 16], [10, 16]]
    legs = [stretch([10, 10.15], [16, 10.15], [[0.5, 1], [0.5, 0]]), stretch([10.15, 10], [10.15, 16], 2)]
    wall = piece("linear", outline, height=3, walls=legs)
    ways = [((12, 8), (12, 12)), ((15, 8), (15, 12)), ((8, 13), (12, 13))]
    assert [cost([wall], *way) for way in ways] == pytest.approx([5, 4, 6])


@GAMES
@pytest.mark.parametrize(("firer", "target"), [((14, 2), (14, 14)), ((14, 14), (14, 2)), ((11, 11), (17, 15))])
def test_a_missing_side_is_open_ground(game, firer, target):
    assert verdict(game, firer, target, ruin(south=0, east=0)) == verdict(game, firer, target)
    assert not shot(game, firer, target, ruin(south=0, east=0)).close_call


@GAMES
@pytest.mark.parametrize("height", [0.5, 0.75, 1.2])
@pytest.mark.parametrize(
    ("firer", "target"),
    [((14, 2), (14, 10.6)), ((14, 2), (14, 12)), ((14, 2), (14, 15.4)), ((14, 10.55), (14, 2)), ((11.5, 11), (22, 4))],
)
def test_a_low_stretch_is_fired_over_as_a_wall_is(game, height, firer, target):
    wall = piece("linear", box(10, 9.999, 18, 10.001), height=height)
    assert verdict(game, firer, target, ruin(south=height)) == verdict(game, firer, target, wall)


@GAMES
@pytest.mark.parametrize("target", [(14, 11), (14, 14.5), (11, 11)])
def test_a_whole_wall_of_a_ruin_is_that_of_a_building(game, target):
    windows = [opening("window", [13, 10], [15, 10])]
    for ends in (((14, 2), target), (target, (14, 2))):
        assert verdict(game, *ends, ruin(north=0, openings=windows)) == verdict(game, *ends, ruin(openings=windows))


@GAMES
def test_a_part_floor_is_cover_from_below(game):
    result = shot(game, (12, 5), (12, 15), ruin(south=0, east=0, floors=[FLOOR]), elevation=2.5)
    assert result.sight
    assert result.cover
    assert result.hidden == pytest.approx((2.5 - 1.125) * (10 - 0.39 - 8.49 + 0.49) / 8.49 / 1.25, abs=0.04)


@pytest.mark.parametrize(("y", "is_seen"), [(10.5, True), (11.5, False)])
def test_a_figure_looks_over_a_sloping_wall_that_it_touches(y, is_seen):
    assert shot("tactics", (14, y), (14, 2), ruin(south=[[0, 1.4], [1, 1]]), height=1).sight == is_seen


def test_doubt_leaves_no_posts_at_the_corners_of_missing_sides():
    for table in with_terrain_in_doubt(table_of(ruin(south=0, east=0, uncertainty=0.4))):
        (feature,) = scene_of(table.terrain).features
        assert sum(run.line.length for run in feature.runs) == pytest.approx(feature.footprint.shape.length / 2)


@pytest.mark.parametrize(
    ("top", "costs", "extra"),
    [
        (0, MOVE_COSTS, 0),
        (0.75, MOVE_COSTS, 0.75),
        (0.75, TACTICS_COSTS, 2),
        (0.75, TARIFF, 0.75),
        (1.8, MOVE_COSTS, 1.8),
        (1.8, TARIFF, None),
        (2.5, MOVE_COSTS, None),
        ([[0, 0], [1, 2]], MOVE_COSTS, 1 + RADIUS / 4),
        ([[0.4, 4], [0.4, 0], [0.6, 0], [0.6, 4]], MOVE_COSTS, 0),
        ([[0.47, 4], [0.47, 0], [0.53, 0], [0.53, 4]], MOVE_COSTS, None),
    ],
)
def test_the_cost_of_walking_in(top, costs, extra):
    for ends in (((14, 8), (14, 12)), ((14, 12), (14, 8))):
        assert cost([ruin(south=top)], *ends, costs) == (None if extra is None else pytest.approx(4 + extra))


def test_going_up_along_a_broken_wall_is_paid_for():
    highest = 0.25 * (14 + RADIUS / math.sin(math.atan2(4, 6)) + RADIUS - 10)
    assert cost([ruin(south=[[0, 0], [1, 2]])], (11, 8), (17, 12)) == pytest.approx(
        math.hypot(6, 4) + highest, abs=0.03
    )


def test_a_door_in_a_wall_that_has_gone_costs_nothing():
    assert cost([ruin(south=0, openings=[opening("door", [13, 10], [15, 10])])], (14, 8), (14, 12)) == pytest.approx(4)


def test_a_part_floor_is_stood_on_only_where_it_is():
    table = table_of(ruin(south=0, floors=[FLOOR]), crew("a", 2, 2))
    figure = table.figure("a")
    assert [resting_place(table, figure, at, 2.5) for at in ((12, 14), (16, 14))] == [(12, 14, 2.5), (16, 14, 0)]
    assert resting_place(table, figure, (12, 14), 0) == (12, 14, 0)


def test_a_part_floor_is_climbed_at_its_edge_or_by_a_ladder():
    def climb(**fields):
        return moved([ruin(south=0, floors=[FLOOR], **fields)], (12, 11, 0), (12, 15, 2.5))

    assert climb().cost == pytest.approx(4 + 2.5, abs=0.05)
    assert climb(climbable=False).obstacle
    assert climb(climbable=False, ladders=[[12, 13]]).cost == pytest.approx(4 + 2.5, abs=0.05)


def test_a_floor_beside_a_low_wall_is_climbed_at_its_edge():
    floor = {"height": 1.5, "outline": box(10, 13, 14, 16)}
    field = Battlefield(table_of(ruin(south=0, west=0.75, floors=[floor]), crew("a", 10.52, 11)))
    reach = NavGrid(field.walker(field.combatant("a"), 6), within=6).reach(6)
    upstairs = np.flatnonzero((reach.places.feet == 1.5) & (reach.places.at[:, 0] < 10.9))
    assert len(upstairs)
    assert all(reach.route(place).z[-1] == 1.5 for place in upstairs[::3])


def test_a_figure_jumps_off_a_part_floor():
    field = Battlefield(table_of(ruin(south=0, floors=[FLOOR]), crew("a", 12, 15, elevation=2.5)))
    jump = infer_movement(field, field.combatant("a"), (12, 12.3, 0), mode="by jumping down")
    assert (jump.drop, jump.obstacle, jump.cost) == (2.5, "", pytest.approx(1.9, abs=0.06))


def test_the_way_in_is_round_a_high_wall_and_over_a_low_one():
    assert moved([ruin(south=0.75)], (14, 8, 0), (14, 12, 0)).way == "over a low wall of the interior"
    wall = piece("linear", box(10, 9.999, 18, 10.001), height=4, climbable=False)
    round_it, round_the_wall = (moved([each], (17, 9, 0), (17, 11, 0)).cost for each in (ruin(east=0), wall))
    assert round_it == pytest.approx(round_the_wall, abs=0.01)


def test_storeys_are_offered_only_near_their_floors():
    table = table_of(ruin(south=0, floors=[FLOOR]), crew("under", 12, 14), crew("out", 16.5, 11), crew("near", 12, 12))
    assert [(each.at, each.level) for each in other_storeys(table.terrain, table.figure("under"))] == [((12, 14), 2.5)]
    assert not other_storeys(table.terrain, table.figure("out"))
    assert [each.level for each in storeys_behind_doors(table, table.figure("near"), 2)] == [0, 2.5]
    assert not storeys_behind_doors(table, table.figure("out"), 2)


def test_a_breach_keeps_the_heights_on_both_sides():
    wall = piece("linear", box(10, 10, 20, 10.3), height=2, walls=[stretch([10, 10.1], [20, 10.1], [[0, 2], [1, 1]])])
    left = breached(scene_of(table_of(wall).terrain).features[0], np.array([15, 9.5]), 0, 2)
    things = [each.as_json() for each in left]
    costs = [cost(things, (x, 8), (x, 12)) - 4 for x in (12, 15, 18)]
    assert costs == pytest.approx([1.8 + RADIUS / 10, 0, 1.2 + RADIUS / 10], abs=1e-3)


@pytest.mark.parametrize(
    ("top", "end", "faults"),
    [(0, 12, 0), (1, 12, 0), (3, 12, 1), (4, 12, 1), (1, 9.8, 1), (0, 9.8, 0)],
)
def test_the_audit_knows_which_walls_can_be_crossed(top, end, faults):
    move = Move(figure="a", path=((14, 8, 0), (14, end, 0)))
    assert len(list(find_collisions(table_of(ruin(south=top), crew("a", 14, 8)), move))) == faults


@pytest.mark.parametrize(("x", "top", "is_stopped"), [(16, 0, False), (16, 1.5, True), (12, 0, True)])
def test_a_vehicle_drives_in_between_the_walls_but_not_under_a_floor(x, top, is_stopped):
    building, put = ruin(south=top, floors=[FLOOR]), Placement(figure="blue", at=(x, 13, 0), heading=0)
    field = tactics_battle.Battle(
        building, tactics_battle.vehicle("blue", x, 6, base_mm=[50, 80]), loner("red", 30, 30)
    ).field
    assert bool(driving.drive_to(field, field.combatant("blue"), put).warnings) == is_stopped
    field = fubar_battle.Battle(
        building, fubar_battle.vehicle("blue", x, 6, base_mm=[50, 80]), fubar_battle.loner("red", 30, 30)
    ).field
    tank = field.combatant("blue")
    assert bool(steering.first_in_the_way(field, tank, steering.drive_to(field, tank, put))) == is_stopped


@pytest.mark.parametrize(("north", "left"), [(0, 0), (0.75, 0), (2, 1)])
def test_a_stream_stops_only_at_a_high_wall(north, left):
    flamer, near = loner("blue", 14, 12, weapons=["Flame projector"]), loner("red", 14, 14.5, toughness=6)
    battle = tactics_battle.Battle(ruin(north=north), flamer, near, loner("red-b", 14.3, 17.5))
    assert is_indoors(battle.field, (14, 14, 0)) == bool(north)
    assert len(battle.fire(damage=3).left("red-b")) == left


def test_a_ruin_is_drawn_as_it_stands():
    doors = [opening("door", [11, 16], [12, 16], sill=sill) for sill in (0, 2.5)]
    drawn = draw_piece(Terrain.model_validate(ruin(south=0, east=[[0, 0], [1, 4]], floors=[FLOOR], openings=doors)))
    paths = [each for each in drawn.shapes if each.shape == "path"]
    walls = {shapely.LineString(each.lines[0]).centroid.coords[0]: each for each in paths if each.part == "wall"}
    assert walls.keys() == {(18, 11.5), (18, 14.5), (14, 16), (10, 13)}
    assert walls[18, 11.5].width < walls[18, 14.5].width < walls[14, 16].width
    assert [each.part for each in paths[:2]] == ["footprint", "floor"]
    assert paths[0].stroke is None
    below, above = (each for each in paths if each.part == "door")
    assert (below.dashes, below.lines[0][0], above.lines[0][0]) == (None, (11, 16), (11, 15.7))
    assert above.dashes


@pytest.mark.slow
@GAMES
def test_a_battle_among_ruins_breaks_no_rule(game):
    corner = ruin(south=[[0.5, 4], [1, 0.5]], east=0, north=0, floors=[FLOOR | {"height": 1.5}])
    yard = ruin(south=0.75, east=[[0, 4], [0.9, 0]], north=0, openings=[opening("door", [10, 12], [10, 13.5])])
    places = [(corner, (7, 10), 20), (yard, (20, 10), 180), (yard, (8, 19), 75), (corner, (21, 19), 200)]
    terrain = [
        Terrain.model_validate(each | {"id": f"ruin at {at}"}).placed((-14, -13), 0, 0).placed(at, heading, 0).as_json()
        for each, at, heading in places
    ]
    played = simulate(RULE_SETS[game], table_of(*terrain, size=(28, 29)), None, 3)
    assert (played.result is not None, played.faults) == (True, ())
