"""What if and a finger's drag, to a place on top of a low wall."""

import pytest

from tests.server.test_ghosts import ON_THE_WALL, with_a_wall
from tests.support.app import VEX


def test_what_if_says_that_a_figure_cannot_stop_on_a_wall(no_camera):
    moment = with_a_wall(no_camera).view["moment"]
    lines = no_camera.client.get(f"/api/moments/{moment}/what-if?id={VEX}&x=5&y=6.25").json["lines"]
    assert lines[:2] == [ON_THE_WALL, 'Getting there takes 1.5" of 4".']


def test_a_drag_onto_a_wall_ends_beside_it_and_says_so(no_camera):
    with_a_wall(no_camera).act("drag", figure=VEX, to=[5, 6.25])
    assert (no_camera.prompt["warnings"], no_camera.at(VEX)) == ((ON_THE_WALL,), pytest.approx([5, 5.45]))
    no_camera.answer("done")
    assert no_camera.chores == []
