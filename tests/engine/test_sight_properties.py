"""What must hold of sight and cover in every game, on seeded tables."""

import math
import random

import numpy as np
import pytest
import shapely
import shapely.ops

from engine.rulesets import RULE_SETS
from engine.table.sight.visibility import Sight
from engine.table.terrain import Terrain
from tests.support.tables import RADIUS, box, crew, foe, piece, table_of

GAMES = pytest.mark.parametrize("game", RULE_SETS)
HEIGHTS = {"linear": (0.75, 1, 1.2, 3), "area": (3,), "individual": (0.8, 2), "block": (0.6, 2, 3)}


def measured(game, table):
    return RULE_SETS[game].measure(table, "a", "b", None)


def verdict(shot):
    return shot.in_range, shot.sight, shot.cover, shot.to_hit


def shelter(shot):
    return math.inf if not shot.sight else shot.to_hit


def any_piece(rng, kind, **fields):
    """Somewhere near the line from (18, 10) to (18, 22), at any angle."""
    width, depth = {"linear": (6, 0.3), "individual": (1, 1)}.get(kind, (rng.uniform(2, 6), rng.uniform(1, 5)))
    shape = shapely.affinity.rotate(shapely.box(-width / 2, -depth / 2, width / 2, depth / 2), rng.uniform(0, 180))
    shape = shapely.affinity.translate(shape, rng.uniform(15.5, 20.5), rng.choice([10, 12, 16, 20, 22]) + rng.random())
    return piece(kind, shape.exterior.coords[:-1], height=rng.choice(HEIGHTS[kind]), **fields)


def any_ruin(rng):
    """A building or a wall, whose sides slope, are whole or are missing."""
    thing = any_piece(rng, rng.choice(["linear", "block"])) | {"height": 3}
    corners = thing["outline"]
    sides = [(corners[n - 1], corners[n]) for n in range(4)]
    if thing["kind"] == "linear":
        sides = [max(sides, key=lambda ends: math.dist(*ends))]
    tops = [[[0, rng.uniform(0.2, 1.2)], [1, rng.uniform(0.4, 3)]] for _ in sides]
    tops[1:] = [rng.choice([top, [[0, 0]], [[0, 3]]]) for top in tops[1:]]
    walls = [{"from": start, "to": end, "top": top} for (start, end), top in zip(sides, tops, strict=True)]
    return thing | {"kind": thing["kind"].replace("block", "interior"), "walls": walls}


def any_plain_piece(rng):
    return any_piece(rng, rng.choice([*HEIGHTS]))


def scenes(seed, count, make=any_plain_piece):
    """Tables of one piece and two figures, which stand clear of it, in it or on it."""
    rng = random.Random(seed)
    while count:
        thing, figures = make(rng), (crew("a", 18, 10), foe("b", 18, 22))
        shape = shapely.Polygon(thing["outline"])
        barred = shape.boundary if thing["kind"] in ("area", "block", "interior") else shape
        if all(barred.distance(shapely.Point(each["at"])) > 0.5 for each in figures):
            count -= 1
            yield rng, thing, figures


@GAMES
def test_cutting_a_piece_in_two_changes_no_verdict(game, seed):
    for rng, thing, figures in scenes(seed, 3):
        shape = shapely.Polygon(thing["outline"])
        x, y = shape.centroid.coords[0]
        knife = shapely.affinity.rotate(shapely.LineString([(x - 9, y), (x + 9, y)]), rng.uniform(0, 180))
        halves = [
            thing | {"id": f"half {number}", "outline": half.exterior.coords[:-1]}
            for number, half in enumerate(shapely.ops.split(shape, knife).geoms)
        ]
        whole, cut = measured(game, table_of(thing, *figures)), measured(game, table_of(*halves, *figures))
        assert len(halves) == 2
        assert verdict(cut) == verdict(whole)
        assert cut.hidden == pytest.approx(whole.hidden, abs=0.011)


@GAMES
@pytest.mark.parametrize("kind", HEIGHTS)
def test_hiding_more_of_a_target_never_gives_it_less_cover(game, kind, seed):
    rng = random.Random(seed)
    back = 22 - rng.uniform(0.6, 1.4)
    front, height = back - {"area": 3.5, "linear": 0.3}.get(kind, 0.8), rng.choice(HEIGHTS[kind])
    figures = crew("a", 18, rng.uniform(4, 12)), foe("b", 18, 22)
    edges = sorted([17, *(rng.uniform(17.4, 18.6) for _ in range(2)), 19])
    shots = [measured(game, table_of(piece(kind, box(15, front, x, back), height=height), *figures)) for x in edges]
    assert [shelter(each) for each in shots] == sorted(map(shelter, shots))
    assert [each.hidden for each in shots] == sorted(each.hidden for each in shots)
    assert shots[0].hidden == 0
    assert shelter(shots[0]) < shelter(shots[-1])


@GAMES
def test_cutting_a_ruins_walls_in_two_changes_no_verdict(game, seed):
    for rng, ruin, figures in scenes(seed, 3, any_ruin):
        halves = [half for wall in ruin["walls"] for half in _cut(wall, rng.uniform(0.3, 0.7))]
        whole, cut = (measured(game, table_of(each, *figures)) for each in (ruin, ruin | {"walls": halves}))
        assert verdict(cut) == verdict(whole)
        assert cut.hidden == pytest.approx(whole.hidden, abs=0.011)


def _cut(wall, share):
    (_, first), (_, last) = wall["top"][0], wall["top"][-1]
    at = shapely.LineString([wall["from"], wall["to"]]).interpolate(share, normalized=True).coords[0]
    z = first + share * (last - first)
    return wall | {"to": at, "top": [[0, first], [1, z]]}, wall | {"from": at, "top": [[0, z], [1, last]]}


@GAMES
def test_building_up_a_ruins_walls_never_gives_less_cover(game, seed):
    for _, ruin, figures in scenes(seed, 2, any_ruin):
        ruins = (ruin | {"walls": [_scaled(wall, scale) for wall in ruin["walls"]]} for scale in (0.2, 0.5, 1))
        shots = [measured(game, table_of(each, *figures)) for each in ruins]
        assert [shelter(each) for each in shots] == sorted(map(shelter, shots))


def _scaled(wall, scale):
    return wall | {"top": [[share, z * scale] for share, z in wall["top"]]}


@GAMES
@pytest.mark.parametrize("make", [any_plain_piece, any_ruin])
def test_a_verdict_that_flips_under_the_stated_doubt_is_a_close_call(game, make, seed):
    """The piece is slid aside until the verdict is about to flip. There it is a close call, and far off it is none."""
    _, thing, figures = next(each for each in scenes(seed, 99, make) if _matters(game, each[1], each[2]))

    def at(offset):
        slid = Terrain.model_validate(thing | {"uncertainty": 0.03}).shifted((offset, 0)).as_json()
        return measured(game, table_of(slid, *figures))

    near, far, first = 0, 12, verdict(at(0))
    while far - near > 0.02:
        middle = (near + far) / 2
        near, far = (middle, far) if verdict(at(middle)) == first else (near, middle)
    assert verdict(at(near)) != verdict(at(far))
    assert at(near).close_call
    assert at(far).close_call
    assert not at(12).close_call


def _matters(game, thing, figures):
    _, near, _, far = shapely.Polygon(thing["outline"]).bounds
    is_clear = near > 11 and far < 21
    return is_clear and verdict(measured(game, table_of(thing, *figures))) != verdict(
        measured(game, table_of(*figures))
    )


@GAMES
@pytest.mark.parametrize("gap", [0.09, 0.11])
def test_a_gap_that_may_or_may_not_be_closed_is_a_close_call(game, gap):
    walls = [
        piece("linear", box(8, 17, 18, 17.4), height=3),
        piece("linear", box(18 + gap, 17, 28, 17.4), height=3, id="b"),
    ]
    assert measured(game, table_of(*walls, crew("a", 18 + gap / 2, 8), foe("b", 18 + gap / 2, 19))).close_call


@GAMES
@pytest.mark.parametrize("kind", ["linear", "block"])
@pytest.mark.parametrize("height", [1.16, 1.24])
def test_a_figure_sees_over_a_lower_piece_that_it_touches(game, kind, height):
    wall = piece(kind, box(10, 20, 26, 20.5), height=height)
    touching, back = (measured(game, table_of(wall, crew("a", 18, y), foe("b", 18, 6))) for y in (21, 21.4))
    assert (touching.sight, touching.cover, touching.hidden) == (True, False, 0)
    assert not back.sight


@GAMES
@pytest.mark.parametrize("share", [0.2, 0.45, 0.8])
def test_hidden_is_the_share_behind_a_corner(game, share):
    radius = 25 / 50.8
    depot = piece("block", box(10, 27, 18 - radius + 2 * radius * share, 29.4), height=3)
    shot = measured(game, table_of(depot, crew("a", 18, 0.5), foe("b", 18, 30)))
    assert shot.hidden == pytest.approx(share, abs=0.05)
    assert shot.cover


@GAMES
@pytest.mark.parametrize("kind", ["linear", "interior"])
@pytest.mark.parametrize(("height", "is_close"), [(1.15, False), (1.24, True), (1.26, True), (1.35, False)])
def test_a_wall_about_as_tall_as_the_figure_that_touches_it_is_a_close_call(game, kind, height, is_close):
    far = {"linear": 20.3, "interior": 30}[kind]
    wall = piece(kind, box(10, 20, 26, far), height=2, walls=[{"from": [10, 20], "to": [26, 20], "top": [[0, height]]}])
    firer = crew("a", 18, {"linear": 20.3, "interior": 20}[kind] + RADIUS)
    assert measured(game, table_of(wall, firer, foe("b", 18, 6))).close_call == is_close


@pytest.mark.parametrize("heading", [15, 60, 110, 165])
@pytest.mark.parametrize("edge", [17.7, 18, 18.3])
def test_the_verdict_and_the_picture_agree_on_how_much_of_a_hull_at_a_slant_is_hidden(heading, edge):
    depot, hull = piece("block", box(12, 11.5, edge, 12)), foe("b", 18, 15, base_mm=[110, 60], heading=heading)
    view = measured("tactics", table_of(depot, crew("a", 18, 10), hull)).eye_view
    judged = Sight(view.hiders, view.viewer, view.target).hidden(np.array([0]))
    assert judged.share[0] == pytest.approx(view.hidden, abs=0.05)
    assert sum(view.hidden_by.values()) == view.hidden


def test_a_shot_past_the_very_edge_of_a_part_floor_is_a_close_call():
    def shot(edge):
        floor = {"height": 2.5, "outline": box(10, 10, 20, edge)}
        ruin = piece("interior", box(10, 10, 20, 30), height=5, floors=[floor], uncertainty=0.5)
        return measured("tactics", table_of(ruin, crew("a", 15, 12, elevation=2.5), foe("b", 15, 22, elevation=0)))

    edge = next(edge for edge in np.arange(15, 20, 0.5) if not shot(edge).sight)
    assert (shot(edge).close_call, shot(edge - 0.5).close_call, shot(edge + 1).close_call) == (True, True, False)
