"""Puts new miniatures and terrain on a simulated table, for practising the set-up."""

from typing import Literal

import shapely

from engine.table.pieces import Figure
from engine.table.records import MM_PER_INCH, InputError, Point
from server.app import App
from server.command import SetupCommand
from vision.cameras.simulated import SimulatedCamera
from vision.kit import KitTerrain

NEW_PIECE = "new piece"
SHED_HEIGHT, SHED_OUTLINE = 2, ((-2, -1.4), (2, -1.4), (2, 1.4), (-2, 1.4))
EDGE = 2


class Practise(SetupCommand):
    bring: Literal["miniature", "pair", "terrain"]

    def run(self, app: App) -> None:
        camera = app.camera.state.simulation
        if camera is None:
            raise InputError("only a simulated table has a simulated hand")
        width, depth = app.collection.kit.size
        with camera.locked():
            if self.bring == "terrain":
                _bring_terrain(app, camera)
            else:
                for place in [(5, 5), (width - 5, depth - 5)] if self.bring == "pair" else [_open_space(camera)]:
                    _bring_miniature(app, camera, place)


def _bring_miniature(app: App, camera: SimulatedCamera, at: Point) -> None:
    off_table = [each for each in app.collection.kit.figures if each.tags and not camera.table.has(each.id)]
    if not off_table:
        raise InputError("every strip is on the table; make more in the set-up's Print step")
    miniature = max(off_table, key=lambda each: each.is_blank)
    camera.lay_out(camera.table.including(Figure.model_validate(miniature.untagged() | {"at": at, "elevation": 0})))
    camera.put(miniature.id, at)


def _bring_terrain(app: App, camera: SimulatedCamera) -> None:
    """Put down a shed, with a spare tag on its roof if there is one."""
    kit = app.collection.kit
    tags = tuple(tag.model_copy(update={"lift_mm": SHED_HEIGHT * MM_PER_INCH}) for tag in kit.spare_tags[:1])
    shed = KitTerrain(id=NEW_PIECE, kind="block", height=SHED_HEIGHT, outline=SHED_OUTLINE, tags=tags)
    camera.set_kit(kit.changed(terrain=(*kit.terrain, shed), spare_tags=kit.spare_tags[1:]))
    others = (piece for piece in camera.table.terrain if piece.id != NEW_PIECE)
    camera.lay_out(camera.table.model_copy(update={"terrain": (*others, shed.put_down(_open_space(camera), 20, 0))}))


def _open_space(camera: SimulatedCamera) -> Point:
    """Find the middle of the largest open space."""
    table = camera.table
    taken = [shapely.Polygon(piece.outline) for piece in table.terrain]
    taken += [figure.base.polygon(figure.at, 0.6) for figure in table.figures]
    ground = shapely.box(EDGE, EDGE, table.size[0] - EDGE, table.size[1] - EDGE) - shapely.union_all(taken)
    x, y = shapely.get_coordinates(shapely.maximum_inscribed_circle([ground], 0.1))[0].tolist()
    return x, y
