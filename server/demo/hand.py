"""Moves the simulated table's miniatures as a player would."""

from engine.play.state import State
from engine.table.headings import heading_towards, turn_into_line
from engine.table.pieces import Table
from engine.table.records import Point
from engine.table.resting import obstacle_at
from server.battle.chores import miniature_position
from server.battle.reconciler import figure_of, is_near
from server.battle.session import BattleSession
from vision.cameras.simulated import SimulatedCamera
from vision.kit import Kit
from vision.simulation.rig import overhead

HEIGHT_FOR_A_SIDE = 52 / 36


def simulated_camera(kit: Kit, table: Table) -> SimulatedCamera:
    pose = overhead(kit.size, height=HEIGHT_FOR_A_SIDE * max(kit.size))
    return SimulatedCamera(kit, miniatures_for(kit, table), pose)


def miniatures_for(kit: Kit, table: Table) -> Table:
    """Return the table with each figure replaced by its miniature, and without markers."""
    in_kit = {each.id: each for each in kit.figures if each.tags}
    figures = (
        in_kit[figure.miniature].put_down(figure.at, figure.heading, figure.elevation)
        for figure in table.figures
        if figure.miniature in in_kit
    )
    terrain = (piece for piece in table.terrain if not piece.marker)
    return table.model_copy(update={"figures": tuple(figures), "terrain": tuple(terrain)})


def carry(camera: SimulatedCamera, miniature: str, to: Point, level: float | None) -> None:
    """Move a miniature to where it was dragged. A hull is turned to face the way that it goes, or to back there.

    A figure that is dropped on a wall is left there, so that the game gives the advice that it would at a real table.
    """
    figure = camera.table.figure(miniature)
    heading = (figure.heading + turn_into_line(figure.heading, heading_towards(figure.at, to))) % 360
    with camera.locked():
        if figure.base.is_rectangular:
            camera.lay_out(camera.table.including(figure.model_copy(update={"heading": heading})))
        camera.put(miniature, to, level)
        if not figure.base.is_rectangular and obstacle_at(camera.table, to):
            camera.lay_out(camera.table.including(camera.table.figure(miniature).model_copy(update={"at": to})))


def do_the_chores(session: BattleSession, camera: SimulatedCamera, *, obeys: bool) -> None:
    """Make the simulated table match the game and, if it `obeys`, the order on show.

    Spare miniatures are taken off, and put on for the figures that have none.
    """
    ask, table = session.game.ask, session.game.shown.table
    if obeys:
        table = State(table).after(ghost.move([ghost.at], "move") for ghost in ask.ghosts).table
    wanted = miniatures_for(camera.kit, with_spares := _with_spares(camera.kit, table))
    untagged = (each for each in with_spares.figures if not each.miniature)
    session.reconciler.assume_in_place({each.id for each in (*untagged, *session.game.state.removed)})
    in_place = {each.id: each for each in camera.table.figures}
    ordered = {ghost.figure for ghost in ask.ghosts} if obeys else set()
    # The camera's measurement decides what the player is asked to move, and may differ a little from the truth.
    asked_for = {
        each.miniature
        for each in table.figures
        if each.id in ordered or not is_near(miniature_position(session, each) or each.position, each.position)
    }
    moved = [
        each
        for each in wanted.figures
        if each.id in asked_for
        or not (each.id in in_place and is_near(in_place[each.id].position, each.position))
        or in_place[each.id].base != each.base
    ]
    figures = tuple(each if each in moved else in_place[each.id] for each in wanted.figures)
    with camera.locked():
        camera.lay_out(wanted.model_copy(update={"figures": figures}))
        for miniature in moved:
            camera.put(miniature.id, miniature.at, miniature.elevation)


def _with_spares(kit: Kit, table: Table) -> Table:
    """Give spare miniatures to the figures that have none. In a squad, only the first and those with a sign get one."""
    box = [each for each in kit.figures if each.tags and not figure_of(table, each.id)]
    leads = table.captions
    for figure in (each for each in table.figures if each.id in leads or each.sign):
        fitting = [
            each for each in box if (each.is_round, each.base_shape) == (figure.base.is_round, figure.base_shape)
        ]
        if fitting and not figure.miniature:
            spare = min(fitting, key=lambda each: (each.side != figure.side, each.base_mm != figure.base_mm))
            box.remove(spare)
            table = table.including(figure.model_copy(update={"miniature": spare.id}))
    return table
