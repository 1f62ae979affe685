"""Miniatures and their ghosts under the simulated camera: very short moves, and moves onto a wall."""

import pytest

from engine.five_parsecs.progress import Progress
from engine.play.facts import Add, Move
from engine.play.game import Game
from engine.squads.guiding import guide
from engine.squads.trips import Trip, facts_of
from engine.table.terrain import Terrain
from engine.tactics.moving.player_moves import MOVEMENT
from server.battle.reconciler import Reconciler
from tests.server.test_squads import GUNNER, ONE, Squads
from tests.support.app import VEX
from tests.support.tables import box, piece

WALL = Terrain.model_validate(piece("linear", box(2, 6, 9, 6.3), name="low wall", height=0.75))
ON_THE_WALL = f"{VEX} cannot stop on the low wall, so it is placed beside it, where shown."


@pytest.fixture
def squads(tmp_path):
    running = Squads(tmp_path)
    yield running
    running.session.close()


def order(running, distances):
    """Replace the game with one that orders those figures that far south, and then waits."""
    session = running.session
    starts = {figure: session.game.state.table.figure(figure).position for figure in distances}
    trips = [Trip(figure, ((x, y, z), (x, y - distances[figure], z)), 1) for figure, (x, y, z) in starts.items()]

    def step(now):
        if now().table.figure(GUNNER).position == starts[GUNNER]:
            yield from facts_of((yield from guide(MOVEMENT, now, "red", trips, "Go.")))
        else:
            yield from session.rules.next_step(now)

    with session.changing():
        session.game = Game(step, session.game.state.table, 1)
        session.game.edit([Progress.set(round=1)])
        session.reconciler = Reconciler(session.rules, session.game)
        session.reconciler.reconcile(session.camera_state.observations)
    assert (running.prompt["key"], session.game.ask.trying) == ("order", ())
    return {trip.figure: trip.end[:2] for trip in trips}


@pytest.mark.parametrize("distance", [0.45, 0.5, 0.55])
def test_move_them_for_me_carries_out_an_order_of_about_half_an_inch(squads, distance):
    ghosts = order(squads, {GUNNER: distance, ONE: distance})
    assert squads.act("handle", obeys=True).status_code == 200
    squads.loop.read_frame()
    assert squads.prompt["key"] != "order"
    assert all(squads.at(figure) == pytest.approx(at, abs=0.05) for figure, at in ghosts.items())


def test_an_order_does_not_wait_for_a_miniature_that_is_already_on_its_ghost(squads):
    ghosts = order(squads, {GUNNER: 3, ONE: 0.5})
    squads.move(GUNNER, *ghosts[GUNNER])
    assert (squads.prompt["key"], tuple(squads.at(ONE))) == ("setup", ghosts[ONE])


def test_a_chore_is_done_for_me_however_near_half_an_inch_the_camera_measures(running):
    true, seen = running.camera.table.figure(VEX).at, running.at(VEX)
    error = max((seen[axis] - true[axis] for axis in (0, 1)), key=abs)
    axis = 0 if seen[0] - true[0] == error else 1
    ghost = [*true, 0]
    ghost[axis] -= 0.5 * error / abs(error)
    with running.session.acting() as game:
        game.edit([Move(figure=VEX, path=(ghost,), kind="forced")])
    assert running.chores == [f"Move {VEX} onto its ghost."]
    running.act("handle")
    running.loop.read_frame()
    assert running.chores == []


def with_a_wall(running):
    with running.session.acting() as game:
        game.edit([Add(terrain=WALL)])
    running.begin(1)
    return running


def test_a_miniature_left_on_a_wall_is_flagged_and_then_asked_onto_its_ghost(running):
    running.camera.lay_out(running.camera.table.model_copy(update={"terrain": (*running.camera.table.terrain, WALL)}))
    with_a_wall(running).act("handle", miniature=VEX, to=[5, 6.2])
    running.loop.read_frame()
    assert running.prompt["warnings"] == (ON_THE_WALL,)
    running.answer("done")
    assert (running.at(VEX)[1], running.chores) == (pytest.approx(5.5, abs=0.1), [f"Move {VEX} onto its ghost."])
