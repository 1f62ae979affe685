"""What must hold of sight and cover in every game, on seeded tables."""

import math
import random

import pytest
import shapely
import shapely.ops

from engine.rulesets import RULE_SETS
from engine.table.terrain import Terrain
from tests.support.tables import box, crew, foe, piece, table_of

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


def scenes(seed, count):
    """Tables of one piece and two figures, which stand clear of it, in it or on it."""
    rng = random.Random(seed)
    while count:
        thing, figures = any_piece(rng, rng.choice([*HEIGHTS])), (crew("a", 18, 10), foe("b", 18, 22))
        shape = shapely.Polygon(thing["outline"])
        barred = shape.boundary if thing["kind"] in ("area", "block") else shape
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
def test_a_verdict_that_flips_under_the_stated_doubt_is_a_close_call(game, seed):
    """The piece is slid aside until the verdict is about to flip. There it is a close call, and far off it is none."""
    _, thing, figures = next(each for each in scenes(seed, 99) if _matters(game, each[1], each[2]))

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
