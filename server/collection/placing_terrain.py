"""Puts terrain on the table by finger, and takes it off."""

import math
from typing import TypeVar

from engine.play.asks import Placement
from engine.play.facts import Add
from engine.table.pieces import MAX_TERRAIN
from engine.table.records import InputError, Name, Point
from engine.table.resting import resting_place
from engine.table.terrain import Terrain
from server.app import App
from server.battle.reconciler import figure_of
from server.command import SetupCommand
from vision.kit import KitTerrain

Piece = TypeVar("Piece", bound=Terrain)

SETTLE_TOLERANCE = 0.15


class PlaceTerrain(SetupCommand):
    """Puts a piece on the table, in the middle if no place is given."""

    id: Name
    at: Point | None = None

    def run(self, app: App) -> None:
        placed = placed_piece(app, self.id)
        at = self.at or middle_of(app)
        if not app.collection.kit.empty_table.holds(at):
            raise InputError("that is off the table")
        camera = app.camera.state
        seen = camera.terrain_in_view.get(self.id) if camera.is_live and not camera.simulation else None
        if seen and placed:
            raise InputError(f"the camera sees the {seen.piece.label}, so move the piece itself")
        if seen:
            put(app, seen.as_terrain())
        elif placed:
            put(app, placed.picked_up().placed(at, placed.pose[1], placed.elevation))
        else:
            owned = required(owned_piece(app, self.id))
            put(app, owned.put_down(at, 0, owned.elevation))
        settle(app)


class TakeTerrainOff(SetupCommand):
    id: Name

    def run(self, app: App) -> None:
        with app.session.acting():
            app.session.reconciler.clear_away([self.id])
        settle(app)


def settle(app: App) -> None:
    """Rest the figures that no real camera watches on the present terrain, and update a simulated table to match."""
    session, camera = app.session, app.camera.state.simulation
    with session.acting() as game:
        unwatched = (each for each in game.state.table.figures if camera or not app.camera.state.is_watching(each))
        for figure in unwatched:
            place = resting_place(game.state.table, figure, figure.at, figure.elevation)
            if math.dist(place, figure.position) > SETTLE_TOLERANCE:
                game.edit([Placement(figure=figure.id, at=place).adjustment(figure)])
                session.reconciler.miniature_positions[figure.id] = place
        if camera:
            with camera.locked():
                camera.set_kit(app.collection.kit)
                camera.lay_out(camera.table.model_copy(update={"terrain": game.state.table.terrain}))
                for miniature in camera.table.figures:
                    figure = figure_of(game.state.table, miniature.id) or miniature
                    place = resting_place(camera.table, miniature, figure.at, figure.elevation)
                    if math.dist(place, miniature.position) > SETTLE_TOLERANCE:
                        camera.put(miniature.id, place[:2], place[2])


def put(app: App, piece: Terrain) -> None:
    with app.session.acting() as game:
        old = placed_piece(app, piece.id)
        if len(game.state.table.terrain) >= MAX_TERRAIN and not old:
            raise InputError(f"a table holds at most {MAX_TERRAIN} terrain pieces")
        game.edit([Add(terrain=piece, text=f"The {piece.label} {'has been changed' if old else 'is on the table'}.")])


def owned_piece(app: App, piece_id: str) -> KitTerrain | None:
    return next((piece for piece in app.collection.kit.terrain if piece.id == piece_id), None)


def placed_piece(app: App, piece_id: str) -> Terrain | None:
    return next((piece for piece in app.session.game.state.table.terrain if piece.id == piece_id), None)


def required(piece: Piece | None) -> Piece:
    if piece is None:
        raise InputError("that piece is no longer in the collection")
    return piece


def middle_of(app: App) -> Point:
    return app.collection.kit.size[0] / 2, app.collection.kit.size[1] / 2
