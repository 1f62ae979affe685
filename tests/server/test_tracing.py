"""Trace compares only pictures that belong together."""

import numpy as np
import pytest
import shapely

from calibration.optics import Optics
from tests.support.fresh_app import HeldCamera, RealTable
from tests.support.tables import box
from vision.frames import Frame, jpeg_of


@pytest.fixture
def table(fresh):
    table = RealTable(fresh.print_tags(strips=1), pixels_per_inch=45)
    fresh.app.camera.source = "usb:0"
    fresh.app.camera.attach(HeldCamera(), Optics(table.pose.lens))
    fresh.show(table.frame())
    fresh.run("photograph-bare-table")
    return table


def test_nothing_is_traced_while_the_table_is_lost(fresh, table):
    fresh.show(Frame.of(np.full_like(table.frame().colour, 120), "the wall"))
    for command in ("trace", "photograph-bare-table"):
        assert "lost the table" in fresh.refusal(command)
    fresh.show(table.frame())
    assert fresh.run("trace")["sketches"] == []


def test_another_cameras_picture_of_the_bare_table_is_dropped(fresh, table):
    fresh.upload("photo", jpeg_of(255 - table.frame().colour[::4, ::4]))
    assert not fresh.view("terrain")["has_bare_picture"]


def test_a_wall_is_traced_whole_where_a_miniature_once_stood(fresh, table):
    table.stand(0, 12, 12)
    fresh.show(table.frame())
    table.figures.clear()
    fresh.show(table.frame())
    table.build({"id": "wall", "kind": "linear", "height": 1, "outline": box(-3, -0.25, 3, 0.25)}, 12, 12)
    fresh.show(table.frame())
    (sketch,) = fresh.run("trace")["sketches"]
    left, _, right, _ = shapely.Polygon(sketch["piece"]["outline"]).bounds
    assert right - left == pytest.approx(6, abs=0.4)
