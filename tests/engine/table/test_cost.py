"""The work on a large table is bounded, and the short cuts that bound it give the same answers."""

import numpy as np
import pytest
import shapely

from engine.five_parsecs.battlefield import Battlefield
from engine.play import shading
from engine.play.dice import run_with_seeded_dice
from engine.rulesets import RULE_SETS
from engine.table import lines, nav_grid
from engine.table.approach import approach
from engine.table.arrays import unit_vectors
from engine.table.footing import GRID, MAX_FLOORS
from engine.table.lines import ANY_HEIGHT, Lines
from engine.table.nav_grid import NavGrid
from engine.table.records import InputError
from engine.table.scene import scene_of
from engine.table.shapes import Outline
from engine.table.sight.corridors import corridors
from engine.table.sight.hiders import Hiders
from engine.table.stances import spot_at
from tests.support.tables import box, crew, foe, piece, stance, table_of

LARGEST = 144, 144
STAR = shapely.Polygon(10 + unit_vectors(200) * (4 + 2 * np.sin(np.arange(200) * 0.7))[:, None])


def walker_of(*things, size=(36, 36)):
    field = Battlefield(table_of(foe("mover", 10, 10), *things, size=size))
    return field.walker(field.combatant("mover"), 6, None)


def way_to(x, y, *things):
    field = Battlefield(table_of(foe("mover", 10, 10), crew("quarry", x, y), *things, size=LARGEST))
    quarry = field.combatant("quarry")
    return approach(field.walker(field.combatant("mover"), 6, quarry), quarry.stance)


def tower():
    return piece("interior", box(14, 14, 18, 18), height=18, floors=[*range(2, 18, 2)], roof=True, ladders=[(16, 16)])


def test_a_tower_adds_nodes_only_to_its_own_cells():
    added = len(NavGrid(walker_of(tower()))) - len(NavGrid(walker_of()))
    assert 8 * (2.5 / GRID) ** 2 < added < 9 * (5 / GRID) ** 2


def test_a_grid_is_the_same_when_it_is_built_in_small_batches(monkeypatch):
    walker = walker_of(tower(), piece("block", box(5, 5, 8, 8), height=1), size=(20, 20))
    whole = NavGrid(walker).reachable()
    monkeypatch.setattr(nav_grid, "MAX_CELLS_AT_ONCE", 2000)
    monkeypatch.setattr(nav_grid, "MAX_STEPS_AT_ONCE", 5000)
    assert np.array_equal(NavGrid(walker).reachable(), whole)


def test_the_way_to_a_far_figure_is_searched_on_a_tenth_of_the_table():
    way = way_to(10, 140)
    assert len(way.nav_grid) < (144 / GRID) ** 2 / 10
    assert way.route.at[-1] == pytest.approx([10, 46], abs=0.3)


@pytest.mark.parametrize("far", [30, 140])
def test_the_search_widens_to_find_a_distant_bridge(far):
    way = way_to(10, far, piece("field", box(0, 18, 45, 22), impassable=True))
    assert way.arrives
    assert way.route.at[:, 0].max() == pytest.approx(45.5, abs=0.5)


def test_terrain_piled_past_the_limit_is_refused():
    pile = [piece("block", box(12, 12, 14, 14), id=f"crate-{number}") for number in range(MAX_FLOORS)]
    with pytest.raises(InputError, match=r"more than 48 floors .* at \(12, 12\)"):
        NavGrid(walker_of(*pile), within=4)


@pytest.mark.parametrize("game", ["tactics", "fubar"])
def test_a_squad_past_the_limit_is_refused(game):
    horde = [foe(f"grunt-{number}", 1 + number % 20, 1 + number // 20, unit="horde") for number in range(101)]
    with pytest.raises(InputError, match="a unit of 101 figures is too large to plan for; the limit is 100"):
        run_with_seeded_dice(RULE_SETS[game].order(table_of(*horde, crew("hero", 18, 30)), "horde"), seed=0)


@pytest.mark.parametrize(("size", "cell"), [((72, 48), 0.5), (LARGEST, 1.5)])
def test_a_map_is_shaded_in_batches_and_a_very_large_one_in_larger_cells(size, cell):
    asked = []

    def left_half(places):
        asked.append(len(places))
        return places.at[:, 0] < size[0] / 2, places.at[:, 0] < 0

    shaded, half = shading.shade_sight(scene_of(()), size, left_half), round(size[0] / cell / 2)
    assert (shaded.cell, shaded.rows) == (cell, ("c" * half + "h" * half,) * round(size[1] / cell))
    assert max(asked) <= shading.MAX_CELLS_AT_ONCE < sum(asked)


def test_distances_to_a_long_outline_are_exact():
    points = np.random.default_rng(0).uniform(0, 20, (1500, 2))
    truth = shapely.distance(STAR.boundary, shapely.points(points))
    assert np.abs(Outline(STAR).distance(points)) == pytest.approx(truth)


def test_lines_through_a_long_outline_are_exact_across_batches():
    ends = np.random.default_rng(0).uniform(0, 20, (lines.MAX_AT_ONCE // 200 + 50, 2, 2))
    body = spot_at((0, 0)).elsewhere(ends[:, 0], np.zeros(len(ends)))
    passage = Lines.of(ends[:, 0], ends[:, 1], body, body).through(Outline(STAR), *ANY_HEIGHT)
    assert passage.inside == pytest.approx(shapely.length(shapely.intersection(shapely.linestrings(ends), STAR)))


@pytest.mark.parametrize(("x", "is_shut"), [(10, True), (15.9, False)])
def test_a_ragged_solid_settles_a_pair_without_rays_only_if_it_spans_the_corridor(x, is_shut):
    table = table_of(piece("block", STAR.exterior.coords[:-1], height=3))
    found = corridors(Hiders(scene_of(table.terrain)), stance(table, x, 1), stance(table, x, 20), None)
    assert (found.shut_by[0] == 0, len(found.sheets.pair) == 0) == (is_shut, is_shut)
