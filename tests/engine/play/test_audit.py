import pytest

from engine.play.audit import find_collisions
from engine.play.facts import Move
from engine.table.resting import with_elevations
from tests.support.tables import box, crew, piece, table_of


@pytest.mark.parametrize(("height", "faults"), [(0.75, []), (1.25, ["passes through pal"])])
def test_a_base_on_a_crate_can_overhang_a_figure_that_is_shorter_than_the_crate(height, faults):
    crate = piece("block", box(8, 4, 12, 5.1), height=1)
    table = with_elevations(table_of(crate, crew("vex", 5, 5), crew("pal", 10, 5.65, height=height)))
    assert list(find_collisions(table, Move(figure="vex", path=((5, 5, 0), (15, 5, 0))))) == faults
