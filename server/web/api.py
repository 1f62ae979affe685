"""Questions and actions from the tablet."""

from functools import lru_cache

import cv2
from flask import Blueprint, Response, abort, request

from server import views
from server.actions import ACTIONS
from server.decoding import decode
from server.files import parse
from server.session import Session
from vision.frames import Frame
from vision.scanner import Scan
from vision.straightening import straightened


def api(session: Session) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")

    @routes.get("/table")
    def table() -> views.Json:
        with session.changed:
            return views.table_file(session)

    @routes.get("/moments/<int:moment>")
    def past(moment: int) -> views.Json:
        with session.changed:
            return views.past(session, moment)

    @routes.get("/moments/<int:moment>/figure")
    def inspect(moment: int) -> views.Json:
        with session.changed:
            then = views.state_at(session, moment).table
        figure = then.figure(request.args.get("id", ""))
        inspection = session.rules.inspect(then, figure.id, request.args.get("weapon"))
        return inspection.model_dump() | {"figure": figure.id}

    @routes.get("/picture.jpg")
    def picture() -> Response:
        sighting = session.sighting or abort(404, "the camera has not given a picture yet")
        return Response(_jpeg(*sighting), mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=5"})

    @routes.post("/actions/<name>")
    def act(name: str) -> views.Json:
        if name not in ACTIONS:
            abort(404, f"the actions are: {', '.join(ACTIONS)}")
        # Another site's page cannot send this type without the browser asking first.
        if not request.is_json:
            abort(415, "send the action as application/json")
        parse(decode(request.get_data()), ACTIONS[name]).take(session)
        with session.changed:
            return views.live(session)

    return routes


@lru_cache(maxsize=1)
def _jpeg(frame: Frame, scan: Scan) -> bytes:
    picture = straightened(frame, scan.pose, scan.table)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()
