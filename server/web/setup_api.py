"""The routes behind the set-up, collection and health pages."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated
from zipfile import ZipFile

import cv2
from flask import Blueprint, Response, abort, send_file
from pydantic import BeforeValidator, Field

from engine.table.records import Frozen, Height, Name
from server.app import App
from server.appliance import health
from server.camera import camera_step, table_step
from server.camera.recording import recording_path
from server.collection import kit_file, print_step, reprinting, roster, views
from server.collection.close_ups import PieceKind, close_up_of
from server.collection.sketches import SketchedPiece
from server.formats.camera_recording import PREVIEW
from server.formats.errors import explain_briefly
from server.library.home import home_view
from server.pictures.perspective import MAX_WIDTH, MIN_WIDTH
from server.pictures.piece_picture import piece_picture
from server.web.messages import file_response, json_response, picture_response, posted, query
from vision.frames import jpeg_of, shrunk
from vision.printing.sheets import Paper
from vision.rectification import rectified_level

VIEW_SIDE, MAGNIFIED_SIDE, LEVEL_SIDE, TAG_SIDE = 1280, 480, 2400, 320
Share = Annotated[float, Field(ge=0, le=1)]


def picture_view(app: App) -> camera_step.PictureQuality:
    return camera_step.picture_quality(app.camera.frame)


def table_view(app: App) -> table_step.TableStatus:
    return table_step.table_status(app, app.camera.frame)


VIEWS: dict[str, Callable[[App], Frozen]] = {
    "home": home_view,
    "setup": views.setup_view,
    "picture": picture_view,
    "table": table_view,
    "miniatures": views.miniatures_view,
    "tags": reprinting.tags_view,
    "terrain": views.terrain_view,
    "layout": views.layout_view,
    "health": health.health_view,
}


class Query(Frozen):
    v: str = ""
    """Only there to get past the browser's cache."""


class CameraQuery(Query):
    whole: bool = False
    x: Share | None = None
    y: Share = 0.5


class TagQuery(Query):
    x: Annotated[int, Field(ge=0, le=20_000)]
    y: Annotated[int, Field(ge=0, le=20_000)]
    side: Annotated[int, Field(ge=1, le=2000)]


class RecordingQuery(Query):
    id: Annotated[str, Field(pattern="^[0-9a-f]{16}$")]


class LevelQuery(Query):
    z: Height = 0


class CloseUpQuery(Query):
    kind: PieceKind
    id: Name


class SheetsQuery(Query):
    paper: Paper = "a4"
    tags: Annotated[tuple[int, ...], BeforeValidator(lambda codes: list(filter(None, codes.split(","))))] | None = None
    board: bool = False


class PiecePictureRequest(Frozen):
    piece: SketchedPiece
    bearing: float
    width: Annotated[int, Field(ge=MIN_WIDTH, le=MAX_WIDTH)]


def setup_api(app: App) -> Blueprint:
    routes = Blueprint("setup", __name__, url_prefix="/api")

    @routes.get("/views/<name>")
    def view(name: str) -> Response:
        if name not in VIEWS:
            abort(404, f"the views are: {', '.join(VIEWS)}")
        return json_response(VIEWS[name](app))

    @routes.get("/files/camera.jpg")
    def camera() -> Response:
        """Send the picture, or with a point the camera's own pixels round it, to focus by."""
        wanted, frame = query(CameraQuery), app.camera.frame
        if wanted.x is None:
            return picture_response(jpeg_of(shrunk(frame.colour, LEVEL_SIDE if wanted.whole else VIEW_SIDE)))
        left, top = (
            max(0, min(round(share * side) - MAGNIFIED_SIDE // 2, side - MAGNIFIED_SIDE))
            for share, side in zip((wanted.x, wanted.y), frame.size, strict=True)
        )
        return picture_response(jpeg_of(frame.grey[top : top + MAGNIFIED_SIDE, left : left + MAGNIFIED_SIDE], 92))

    @routes.get("/files/tag.jpg")
    def tag() -> Response:
        """Send a square of the picture round a pixel, magnified with no smoothing."""
        wanted, grey = query(TagQuery), app.camera.frame.grey
        middle = min(wanted.x, grey.shape[1] - 1), min(wanted.y, grey.shape[0] - 1)
        square = cv2.getRectSubPix(grey, (wanted.side | 1,) * 2, middle)
        return picture_response(jpeg_of(cv2.resize(square, (TAG_SIDE,) * 2, interpolation=cv2.INTER_NEAREST), 92))

    def saved_recording() -> Path:
        path = recording_path(app, query(RecordingQuery).id)
        return path.resolve() if path.exists() else abort(404, "that recording is no longer here; save it again")

    @routes.get("/files/recording.jpg")
    def last_recorded_frame() -> Response:
        with ZipFile(saved_recording()) as archive:
            return picture_response(archive.read(PREVIEW))

    @routes.get("/files/tablesight-recording.zip")
    def recording() -> Response:
        return send_file(saved_recording(), as_attachment=True, download_name="tablesight-recording.zip")

    @routes.get("/files/level.jpg")
    def level() -> Response:
        (frame, scan), size = app.camera.scanned_frame, app.collection.kit.size
        z = min(query(LevelQuery).z, scan.pose.position[2] / 2)
        return picture_response(jpeg_of(rectified_level(frame, scan.pose, size, z, LEVEL_SIDE / max(size))))

    @routes.get("/files/portrait.jpg")
    def picture() -> Response:
        wanted = query(CloseUpQuery)
        return picture_response(close_up_of(app, wanted.kind, wanted.id) or abort(404, "it has no picture"))

    @routes.post("/piece-picture")
    def draft_picture() -> Response:
        """Draw the editor's piece in perspective, without saving it."""
        wanted = posted(PiecePictureRequest, explain_briefly)
        return Response(piece_picture(wanted.piece, wanted.bearing, wanted.width), mimetype="image/png")

    @routes.get("/files/tablesight-tags.pdf")
    def sheets() -> Response:
        wanted = query(SheetsQuery)
        pdf = print_step.sheets(app.collection.kit, wanted.tags, wanted.paper, with_board=wanted.board)
        with app.setup_lock:
            print_step.mark_as_printed(app, wanted.tags)
        return file_response(pdf, "tablesight-tags.pdf")

    @routes.get("/files/roster.csv")
    def roster_file() -> Response:
        return file_response(roster.export_roster(app), "roster.csv")

    @routes.get("/files/kit.json")
    def kit() -> Response:
        return file_response(kit_file.export_kit(app), "kit.json")

    return routes
