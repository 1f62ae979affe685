"""A hand for the simulated table, to do the chores that a player would."""

from engine.play.asks import Moving
from engine.table.pieces import Figure, Table
from server.chores import whereabouts
from server.reconciler import is_near
from server.session import Session
from vision.cameras.simulated import SimulatedCamera
from vision.kit import Kit, KitFigure


def miniatures_for(kit: Kit, table: Table) -> Table:
    """The table with each figure's miniature in its place."""
    in_kit = {each.id: each for each in kit.figures}
    figures = (
        _standing_for(figure, in_kit[figure.miniature]) for figure in table.figures if figure.miniature in in_kit
    )
    return table.model_copy(update={"figures": tuple(figures)})


def do_the_chores(session: Session, camera: SimulatedCamera, *, obeys: bool) -> None:
    """Spares are cleared away, and come out of the box for the figures that have none."""
    ask, table = session.game.ask, session.game.shown.table
    in_use = {figure.miniature for figure in table.figures}
    box = [each for each in camera.kit.figures if each.id not in in_use]
    standing = tuple(each for each in camera.table.figures if each.id in in_use)
    moves = []
    for figure in table.figures:
        place = (
            ask.ghost
            if obeys and isinstance(ask, Moving) and ask.ghost and ask.figure == figure.id
            else figure.position
        )
        at, miniature = (
            whereabouts(session, figure),
            next((each for each in camera.kit.figures if each.id == figure.miniature), None),
        )
        if not miniature and box:
            miniature = min(box, key=lambda each: (each.side != figure.side, each.base_mm != figure.base_mm))
            box.remove(miniature)
        if miniature and not (at and is_near(at, place) and camera.table.has(miniature.id) and figure.miniature):
            moves.append((_standing_for(figure, miniature), place))
    with camera.held():
        camera.lay_out(camera.table.model_copy(update={"figures": standing, "terrain": table.terrain}))
        for miniature_figure, place in moves:
            camera.lay_out(
                camera.table.including(miniature_figure.model_copy(update={"at": place[:2], "elevation": place[2]}))
            )
        for miniature_figure, place in moves:
            camera.put(miniature_figure.id, place[:2], place[2])


def _standing_for(figure: Figure, miniature: KitFigure) -> Figure:
    return Figure.model_validate(miniature.untagged() | figure.model_dump(include={"at", "heading", "elevation"}))
