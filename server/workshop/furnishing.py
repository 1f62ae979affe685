"""Putting terrain on the table by finger, and taking it off."""

import math
from typing import TypeVar

from engine.play.asks import Put
from engine.play.facts import Add
from engine.table.pieces import MOST_TERRAIN
from engine.table.records import InputError, Name, Point
from engine.table.resting import resting_place
from engine.table.terrain import Terrain
from server.reconciler import figure_of, unseen_terrain
from server.workshop.workshop import Errand, Workshop
from vision.kit import KitTerrain

Piece = TypeVar("Piece", bound=Terrain)

UNSETTLED = 0.15


class PlaceTerrain(Errand):
    """By finger. With no place given, in the middle."""

    id: Name
    at: Point | None = None

    def run(self, workshop: Workshop) -> None:
        session, placed = workshop.session, placed_piece(workshop, self.id)
        at = self.at or middle_of(workshop)
        if not workshop.kit.empty_table.holds(at):
            raise InputError("that is off the table")
        seen = session.eye.terrain_in_view.get(self.id) if session.eye.is_live and not session.eye.simulation else None
        if seen and placed:
            raise InputError(f"the camera sees the {seen.label}, so move the piece itself")
        if seen:
            put(workshop, unseen_terrain(seen))
        elif placed:
            put(workshop, placed.picked_up().placed(at, placed.pose[1], placed.elevation))
        else:
            owned = required(owned_piece(workshop, self.id))
            put(workshop, owned.put_down(at, 0, owned.elevation))
        settle(workshop)


class TakeTerrainOff(Errand):
    id: Name

    def run(self, workshop: Workshop) -> None:
        with workshop.session.acting():
            workshop.session.reconciler.clear_away([self.id])
        settle(workshop)


def settle(workshop: Workshop) -> None:
    """Figures that no real camera watches come to rest on the terrain as it now is, and a simulated table follows."""
    session, camera = workshop.session, workshop.session.eye.simulation
    with session.acting() as game:
        for figure in (each for each in game.state.table.figures if camera or not session.eye.is_watching(each)):
            place = resting_place(game.state.table, figure, figure.at, figure.elevation)
            if math.dist(place, figure.position) > UNSETTLED:
                game.edit([Put(figure=figure.id, at=place).adjustment(figure)])
                session.reconciler.whereabouts[figure.id] = place
        if camera:
            with camera.held():
                camera.restock(workshop.kit)
                camera.lay_out(camera.table.model_copy(update={"terrain": game.state.table.terrain}))
                for miniature in camera.table.figures:
                    figure = figure_of(game.state.table, miniature.id) or miniature
                    place = resting_place(camera.table, miniature, figure.at, figure.elevation)
                    if math.dist(place, miniature.position) > UNSETTLED:
                        camera.put(miniature.id, place[:2], place[2])


def put(workshop: Workshop, piece: Terrain) -> None:
    with workshop.session.acting() as game:
        old = placed_piece(workshop, piece.id)
        if len(game.state.table.terrain) >= MOST_TERRAIN and not old:
            raise InputError(f"a table holds at most {MOST_TERRAIN} terrain pieces")
        game.edit([Add(terrain=piece, text=f"The {piece.label} {'has been changed' if old else 'is on the table'}.")])


def owned_piece(workshop: Workshop, piece_id: str) -> KitTerrain | None:
    return next((piece for piece in workshop.kit.terrain if piece.id == piece_id), None)


def placed_piece(workshop: Workshop, piece_id: str) -> Terrain | None:
    return next((piece for piece in workshop.session.game.state.table.terrain if piece.id == piece_id), None)


def required(piece: Piece | None) -> Piece:
    if piece is None:
        raise InputError("that piece is no longer in the collection")
    return piece


def middle_of(workshop: Workshop) -> Point:
    return workshop.kit.size[0] / 2, workshop.kit.size[1] / 2
