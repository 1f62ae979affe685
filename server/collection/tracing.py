"""Finds new terrain in the camera's picture."""

from dataclasses import replace
from io import BytesIO

from engine.table.records import Frozen, InputError
from server.app import App
from server.camera.state import ScannedFrame
from server.collection.sketches import Sketch, is_among, owner_of, sketches_of
from server.command import SetupCommand
from server.storage.setup_settings import BARE_TABLE
from vision.footprints import BareTable
from vision.footprints.covering import flattened
from vision.footprints.loose_tags import loose_tags
from vision.frames import decode_photo, jpeg_of


class PhotographBareTable(SetupCommand):
    def run(self, app: App) -> None:
        frame, scan = _table_in_view(app)
        app.settings.keep_picture(BARE_TABLE, jpeg_of(flattened(frame, scan.pose, app.collection.kit.size), 98))


class Traced(Frozen):
    sketches: list[Sketch]


class Trace(SetupCommand):
    """Finds whatever has been put down since the picture of the bare table, and any terrain tag that is on no piece."""

    def run(self, app: App) -> Traced:
        (frame, scan), kit, bare = _table_in_view(app), app.collection.kit, app.settings.picture(BARE_TABLE)
        tags, proposals = loose_tags(frame, scan, kit), []
        if bare:
            miniatures = {name: each for name, each in scan.observations.miniatures.items() if not each.is_lifted}
            in_view = replace(scan.observations, miniatures=miniatures, terrain=app.camera.state.terrain_in_view)
            bare_table = BareTable(decode_photo(BytesIO(bare), BARE_TABLE).colour, kit)
            found = [each.as_terrain() for each in bare_table.proposals(frame, scan.pose, in_view, tags)]
            standing = app.session.game.state.table.terrain
            owners = [owner_of(tag, found) for tag in tags]
            proposals = [piece for piece in found if piece in owners or not is_among(piece, standing)]
        return Traced(sketches=sketches_of(proposals, tags))


def _table_in_view(app: App) -> ScannedFrame:
    """Return the newest frame and its scan, unless the table is lost, when the camera may have been moved."""
    scanned = app.camera.scanned_frame
    if not (scanned.scan.tags or app.camera.is_marked):
        raise InputError("the camera has lost the table; uncover the anchors, or see Health")
    return scanned
