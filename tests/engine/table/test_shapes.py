from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.table.pieces import Figure
from engine.table.shapes import Outline
from engine.table.slopes import Slope
from tests.support.tables import box, crew, footprint, piece, stance, table_of

HORSESHOE = shapely.Polygon([(0, 0), (6, 0), (6, 6), (4, 6), (4, 2), (2, 2), (2, 6), (0, 6)])
inches = st.floats(-4, 10)
sides = st.integers(20, 120)
figures = st.builds(
    lambda x, y, base, heading: Figure.model_validate(crew("a", x, y, base_mm=base, heading=heading)),
    inches,
    inches,
    st.one_of(sides, st.tuples(sides, sides)),
    st.floats(0, 360),
)
ovals = figures.filter(lambda each: not each.base.is_round).map(
    lambda each: each.model_copy(update={"base_shape": "oval"})
)


@given(figures, figures)
def test_the_gap_between_bases_matches_shapely(one, other):
    gap = one.base.gap(other.base, np.array([other.at]) - one.at)[0]
    assert max(gap, 0) == pytest.approx(footprint(one).distance(footprint(other)), abs=1e-3)


@given(figures)
def test_the_gap_to_a_concave_outline_matches_shapely(figure):
    gap = Outline(HORSESHOE).gap(figure.base, np.array([figure.at]))[0]
    assert max(gap, 0) == pytest.approx(footprint(figure).distance(HORSESHOE), abs=1e-3)


@given(ovals, figures | ovals)
def test_the_gaps_to_an_oval_match_shapely(oval, other):
    gap = oval.base.gap(other.base, np.array([other.at]) - oval.at)[0]
    assert max(gap, 0) == pytest.approx(footprint(oval).distance(footprint(other)), abs=0.012)
    gap = Outline(HORSESHOE).gap(oval.base, np.array([oval.at]))[0]
    assert max(gap, 0) == pytest.approx(footprint(oval).distance(HORSESHOE), abs=0.006)


@given(ovals, st.floats(0, 6.28), st.floats(-0.9, 0.9))
def test_a_line_enters_and_leaves_an_oval_at_its_rim(oval, angle, share):
    along, left = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    rim = footprint(oval).exterior
    extent = oval.base.extent(left)
    assert extent == pytest.approx(((np.array(rim.coords) - oval.at) @ left).max(), abs=1e-3)
    enters, leaves = oval.base.chord(along, share * extent)
    assert enters < leaves
    for distance in (enters, leaves):
        assert rim.distance(shapely.Point(oval.at + share * extent * left + distance * along)) < 1e-3


def test_range_slants_between_levels():
    table = table_of(piece("block", box(8, 8, 12, 12), height=3))
    roof, ground = stance(table, 10, 10, base_mm=25.4), stance(table, 15, 10, base_mm=25.4)
    assert roof.range_to(ground)[0] == pytest.approx(5)


@pytest.mark.parametrize(
    ("crest", "at", "height"),
    [
        (box(4, 4, 6, 6), (5, 5), 2),
        (box(4, 4, 6, 6), (2, 5), 1),
        (box(4, 4, 6, 6), (5, 9), 0.5),
        ([(5, 5)], (2.5, 5), 1),
        ([(10, 0), (10, 10)], (7.5, 1), 1.5),
        ([(10, 0), (10, 10)], (5, -0.4), 1),
    ],
    ids=["plateau", "hillside", "foot", "peak", "ramp", "beside a ramp"],
)
def test_a_slope_rises_evenly_to_its_crest(crest, at, height):
    slope = Slope(shapely.box(0, 0, 10, 10), crest, 0, 2)
    assert slope.height_at(np.array([at], dtype=float))[0] == pytest.approx(height, abs=0.01)


def test_two_threads_can_test_points_against_one_outline_at_once():
    """Sharing a prepared shape would end the interpreter with a double free."""
    outlines = [Outline(shapely.Point(0, 0).buffer(1, quad_segs=50)) for _ in range(300)]
    points, together = np.array([[0, 0], [0.9, 0.9], [0.5, 0.5]] * 200), Barrier(2)

    def count_inside(_):
        counts = set()
        for outline in outlines:
            together.wait()
            counts.add(outline.contains(points).sum())
        return counts

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(count_inside, "ab")) == [{400}, {400}]
    assert not shapely.is_prepared(outlines[0].shape)
