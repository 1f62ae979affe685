"""The routes behind the set-up, collection and health pages."""

import time
from collections.abc import Callable
from io import BytesIO
from typing import Annotated

from flask import Blueprint, Response, abort, request, send_file
from pydantic import BeforeValidator, Field

from engine.table.records import Frozen, Height, Name
from server.app import App
from server.appliance import health
from server.battle.views import Json, dumped
from server.camera import camera_step, table_step
from server.collection import kit_file, layouts, miniatures, print_step, roster, terrain
from server.collection.commands import overview, setup_view
from server.collection.portraits import PieceKind, portrait
from server.collection.roster_imports import last_roster_import
from server.formats import files
from server.web.api import picture_response
from vision import frames
from vision.printing.sheets import Paper
from vision.rectification import rectified_level

VIEW_SIDE, MAGNIFIED_SIDE, LEVEL_SIDE = 1280, 480, 2400
Share = Annotated[float, Field(ge=0, le=1)]

VIEWS: dict[str, Callable[[App], Json]] = {
    "setup": setup_view,
    "picture": lambda app: camera_step.picture_quality(app.camera.frame),
    "table": lambda app: table_step.table_status(app, app.camera.frame),
    "miniatures": lambda app: (
        miniatures.listing(app) | {"earlier_kits": kit_file.earlier_kits(app), "last_import": last_roster_import(app)}
    ),
    "terrain": terrain.listing,
    "layout": lambda app: terrain.listing(app) | {"favourites": layouts.favourites(app)},
    "health": lambda app: {"findings": dumped(health.findings(app)), "now": time.time()},
}


class Query(Frozen):
    v: str = ""
    """Only there to get past the browser's cache."""


class Look(Query):
    whole: bool = False
    x: Share | None = None
    y: Share = 0.5


class Level(Query):
    z: Height = 0


class Portrait(Query):
    kind: PieceKind
    id: Name


class Sheets(Query):
    paper: Paper = "a4"
    tags: Annotated[tuple[int, ...], BeforeValidator(lambda codes: list(filter(None, codes.split(","))))] | None = None
    board: bool = False


def setup_api(app: App) -> Blueprint:
    routes = Blueprint("setup", __name__, url_prefix="/api")

    @routes.get("/views/<name>")
    def view(name: str) -> Json:
        if name not in VIEWS:
            abort(404, f"the views are: {', '.join(VIEWS)}")
        return overview(app) | VIEWS[name](app)

    @routes.get("/files/camera.jpg")
    def camera() -> Response:
        """Given a point, the camera's own pixels round it, to focus by."""
        look, frame = files.parse(request.args.to_dict(), Look), app.camera.frame
        if look.x is None:
            return picture_response(
                frames.jpeg_of(frames.shrunk(frame.colour, LEVEL_SIDE if look.whole else VIEW_SIDE))
            )
        left, top = (
            max(0, min(round(share * side) - MAGNIFIED_SIDE // 2, side - MAGNIFIED_SIDE))
            for share, side in zip((look.x, look.y), frame.size, strict=True)
        )
        return picture_response(
            frames.jpeg_of(frame.grey[top : top + MAGNIFIED_SIDE, left : left + MAGNIFIED_SIDE], 92)
        )

    @routes.get("/files/level.jpg")
    def level() -> Response:
        (frame, scan), size = app.camera.scanned_frame, app.collection.kit.size
        z = min(files.parse(request.args.to_dict(), Level).z, scan.pose.position[2] / 2)
        return picture_response(frames.jpeg_of(rectified_level(frame, scan.pose, size, z, LEVEL_SIDE / max(size))))

    @routes.get("/files/portrait.jpg")
    def picture() -> Response:
        wanted = files.parse(request.args.to_dict(), Portrait)
        return picture_response(portrait(app, wanted.kind, wanted.id) or abort(404, "it has no picture"))

    @routes.get("/files/tablesight-tags.pdf")
    def sheets() -> Response:
        wanted = files.parse(request.args.to_dict(), Sheets)
        pdf = print_step.sheets(app.collection.kit, wanted.tags, wanted.paper, with_board=wanted.board)
        with app.setup_lock:
            print_step.mark_as_printed(app, wanted.tags)
        return send_file(BytesIO(pdf), download_name="tablesight-tags.pdf")

    @routes.get("/files/roster.csv")
    def roster_file() -> Response:
        return send_file(BytesIO(roster.export_roster(app)), as_attachment=True, download_name="roster.csv")

    @routes.get("/files/kit.json")
    def kit() -> Response:
        return send_file(BytesIO(kit_file.export_kit(app)), as_attachment=True, download_name="kit.json")

    return routes
