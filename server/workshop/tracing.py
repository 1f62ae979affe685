"""Finding new terrain in the camera's picture."""

from io import BytesIO

from server.views import Json
from server.workshop.sketches import is_among, owner_of, sketches_of
from server.workshop.workshop import BARE_TABLE, Errand, Workshop
from vision.footprints import BareTable
from vision.footprints.covering import flattened
from vision.footprints.loose_tags import loose_tags
from vision.frames import decode_photo, jpeg_of


class PhotographBareTable(Errand):
    def run(self, workshop: Workshop) -> None:
        frame, scan = workshop.sighting
        workshop.keep_picture(BARE_TABLE, jpeg_of(flattened(frame, scan.pose, workshop.kit.size), 98))


class Trace(Errand):
    """Whatever has been put down since the picture of the bare table, and any terrain tag that is on no piece."""

    def run(self, workshop: Workshop) -> Json:
        (frame, scan), kit, bare = workshop.sighting, workshop.kit, workshop.picture(BARE_TABLE)
        tags, proposals = loose_tags(frame, scan, kit), []
        if bare:
            in_view = scan.table.model_copy(update={"terrain": tuple(workshop.session.eye.terrain_in_view.values())})
            found = BareTable(decode_photo(BytesIO(bare), BARE_TABLE).colour, kit).proposals(
                frame, scan.pose, in_view, tags
            )
            standing = workshop.session.game.state.table.terrain
            proposals = [
                piece
                for piece in found
                if any(owner_of(tag, found) is piece for tag in tags) or not is_among(piece, standing)
            ]
        return {"sketches": [sketch.sent for sketch in sketches_of(proposals, tags)]}
