from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from engine.table.lines import Lines
from engine.table.scene import scene_of
from engine.table.shapes import Outline
from engine.table.sight.hiders import Hiders
from engine.table.sight.visibility import Sight, is_in_sight
from tests.support.tables import RADIUS, box, opening, piece, stance, table_of


def seen_and_hidden(scene, viewer, target):
    sight = Sight(Hiders(scene), viewer, target)
    return SimpleNamespace(seen=sight.seen, hidden=np.where(sight.seen, sight.hidden(np.array([0])).share, 1))


def sight(things, viewer, target, viewer_z=None, target_z=None, **target_fields):
    table = table_of(*things)
    return seen_and_hidden(
        scene_of(table.terrain),
        stance(table, *viewer, elevation=viewer_z),
        stance(table, *target, elevation=target_z, **target_fields),
    )


@pytest.mark.parametrize("aside", [0, RADIUS, 2 * RADIUS])
@pytest.mark.parametrize("levels", [(0, 2.5), (2.5, 0)])
def test_a_floor_hides_a_figure_that_is_straight_above_or_below(aside, levels):
    house = piece("interior", box(5, 5, 15, 15), height=5, floors=[2.5])
    assert not sight([house], (10, 10), (10, 10 + aside), *levels).seen[0]
    assert sight([house | {"floors": []}], (10, 10), (10, 10 + aside), *levels).seen[0]


def test_a_wall_hides_the_share_that_similar_triangles_give():
    result = sight([piece("linear", box(0, 19.9, 36, 20), height=0.8)], (10, 10), (10, 22))
    eye, far_face, target_face = 1.125, 10 + RADIUS, 12
    shadow = eye - (eye - 0.8) * target_face / far_face
    assert result.seen[0]
    assert result.hidden[0] == pytest.approx(shadow / 1.25, abs=0.04)


@pytest.mark.parametrize(("height", "seen"), [(1.1, True), (1.2, True), (1.3, False)])
def test_a_head_shows_over_a_wall_that_is_lower(height, seen):
    assert sight([piece("linear", box(0, 20, 36, 20.3), height=height)], (10, 10), (10, 21)).seen[0] == seen


@pytest.mark.parametrize(("gap", "seen"), [(0, False), (1e-9, False), (0.08, False), (0.3, True)])
def test_walls_pushed_together_are_one_wall(gap, seen):
    walls = [
        piece("linear", box(0, 20, 10, 20.3), height=3, id="left"),
        piece("linear", box(10 + gap, 20, 20, 20.3), height=3, id="right"),
    ]
    assert sight(walls, (10 + gap / 2, 10), (10 + gap / 2, 22)).seen[0] == seen


def test_a_base_that_strays_into_a_thin_wall_does_not_see_through_it():
    house = [piece("interior", box(10, 10, 20, 20))]
    assert not sight(house, (15, 10 - RADIUS + 0.05), (15, 15)).seen[0]
    assert not sight(house, (15, 15), (15, 10 - RADIUS + 0.05)).seen[0]


def test_a_concave_block_hides_through_its_arms_and_not_through_its_mouth():
    yard = [piece("block", [(10, 10), (16, 10), (16, 16), (14, 16), (14, 12), (12, 12), (12, 16), (10, 16)])]
    assert sight(yard, (13, 25), (13, 13)).hidden[0] == 0
    assert not sight(yard, (25, 13), (13, 13)).seen[0]


WALKWAY = piece("block", box(0, 14, 36, 18), elevation=3, height=0.2)


def test_a_walkway_is_seen_under():
    assert sight([WALKWAY], (10, 5), (10, 25)).hidden[0] == 0


@pytest.mark.parametrize("levels", [(3.2, 0), (0, 3.2)])
def test_a_walkway_parts_those_on_it_from_those_under_it(levels):
    assert not sight([WALKWAY], (10, 16), (12, 16), *levels).seen[0]


def test_a_floor_hides_the_storey_below():
    house = piece("interior", box(10, 10, 20, 20), height=6, floors=[3])
    assert not sight([house], (12, 12), (18, 18), 3, 0).seen[0]
    assert sight([house], (12, 12), (18, 18), 3, 3).hidden[0] == 0


@pytest.mark.parametrize("roof", [True, False])
def test_a_tower_looks_into_a_ruin_but_not_through_a_roof(roof):
    things = [piece("interior", box(10, 10, 20, 20), height=2, roof=roof), piece("block", box(14, 4, 16, 6), height=9)]
    assert sight(things, (15, 5.5), (15, 17)).seen[0] != roof


@pytest.mark.parametrize(("sill", "top", "hidden"), [(0, None, 0), (0.6, 2, 0.45), (1.5, 2.5, 1)])
def test_a_window_shows_what_is_between_its_sill_and_its_top(sill, top, hidden):
    house = piece("interior", box(10, 10, 20, 20), openings=[opening("window", (14, 10), (16, 10), sill=sill, top=top)])
    assert sight([house], (15, 1), (15, 10.8)).hidden[0] == pytest.approx(hidden, abs=0.04)


def test_a_hill_hides_what_is_behind_its_crest_but_not_behind_its_foot():
    hill = [piece("block", box(10, 10, 20, 20), height=2, crest=[(15, 15)])]
    assert not sight(hill, (15, 5), (15, 25)).seen[0]
    assert sight(hill, (10.6, 5), (10.6, 25)).seen[0]
    assert sight(hill, (15, 15), (15, 30)).hidden[0] == 0


def test_a_hull_shows_round_a_pillar_that_hides_a_trooper():
    pillar = [piece("block", box(9, 19, 11, 20), height=4)]
    assert not sight(pillar, (10, 5), (10, 22)).seen[0]
    assert sight(pillar, (10, 5), (10, 22), base_mm=(50, 120), heading=90).seen[0]
    assert not sight(pillar, (10, 5), (10, 23), base_mm=(40, 120), heading=0).seen[0]


def rays_get_through(prisms, viewer, target, spread):
    """Brute force: rays in space from round the viewer's rim to all over the target, marched in small steps."""
    ring = np.exp(1j * np.linspace(0, 2 * np.pi, 16, endpoint=False)) * RADIUS * spread
    rim = np.column_stack([ring.real, ring.imag])
    eyes = np.column_stack([viewer.at[0] + rim, np.full(16, viewer.eyes[0])])
    heights = target.feet[0] + 1.25 * (0.5 + np.linspace(-0.5, 0.5, 5) * spread)
    marks = np.array([(*spot, z) for spot in target.at[0] + rim for z in heights])
    x, y, z = (eyes[:, None, None] + np.linspace(0, 1, 250)[:, None] * (marks[:, None] - eyes[:, None, None])).T
    blocked = np.zeros(x.shape, dtype=bool)
    for prism in prisms:
        level = (z > prism.elevation) & (z < prism.top)
        blocked[level] |= shapely.contains_xy(shapely.Polygon(prism.outline), x[level], y[level])
    return not blocked.any(axis=0).all()


def test_sight_agrees_with_brute_force_on_random_prisms(seed):
    rng = np.random.default_rng(seed)
    corners = [(x + rng.uniform(-0.5, 0.5), y + rng.uniform(-0.5, 0.5)) for x in (4, 9, 14) for y in (4, 9, 14)]
    table = table_of(
        *(
            piece(
                "block",
                box(x, y, x + rng.uniform(1, 3.5), y + rng.uniform(1, 3.5)),
                id=f"{x}",
                height=rng.uniform(0.6, 3),
                elevation=rng.choice([0, 0, 0, 2]),
            )
            for x, y in corners
        )
    )
    edges = shapely.union_all([shapely.Polygon(prism.outline).boundary for prism in table.terrain])
    spots = [spot for spot in rng.uniform(2, 19, (60, 2)) if edges.distance(shapely.Point(spot)) > 0.7]
    for one, other in list(zip(spots[::2], spots[1::2], strict=False))[:6]:
        viewer, target = stance(table, *one), stance(table, *other)
        seen = is_in_sight(scene_of(table.terrain), viewer, target)[0]
        # Either method samples, so they may differ only where slightly smaller or larger figures would.
        assert rays_get_through(table.terrain, viewer, target, 1.25 if seen else 0.8) == seen


def test_a_line_through_a_concave_outline_is_measured_in_both_arms():
    horseshoe = Outline(shapely.Polygon([(2, 0), (8, 0), (8, 6), (6, 6), (6, 2), (3, 2), (3, 6), (2, 6)]))
    line = Lines(np.array([[0.0, 4]]), np.array([[7.0, 4]]), np.zeros((1, 2)), np.ones((1, 2)))
    passage = line.through(horseshoe, 0, 3)
    assert [passage.enters[0], passage.leaves[0], passage.inside[0]] == pytest.approx([2, 3, 2])


def test_a_line_along_a_shared_edge_passes_through_exactly_one_piece():
    line = Lines(np.array([[5.0, 0]]), np.array([[5.0, 9]]), np.zeros((1, 2)), np.ones((1, 2)))
    halves = [Outline(shapely.box(left, 3, left + 5, 4)) for left in (0, 5)]
    assert sorted(line.through(half, 0, 1).happens[0] for half in halves) == [False, True]
