"""What a tablet can ask about the battle, which is answered from the last snapshot, and the Game Master's seat."""

from secrets import token_urlsafe
from threading import BoundedSemaphore, Lock
from weakref import WeakKeyDictionary

from flask import Blueprint, Response, abort, jsonify, request
from werkzeug import Response as BaseResponse

from engine.play.facts import Note
from engine.play.mark_drawings import draw_marks
from engine.play.ruleset import RuleSet
from engine.table.pieces import Table
from engine.table.records import Coordinate, Frozen, InputError, Name
from engine.table.resting import resting_place, why_shifted
from server.app import App
from server.battle.view_models import Backdrop, DrawnOverlay, FigureInspection
from server.web.access import COOKIE_SECONDS, SEAT_COOKIE, visitor
from server.web.messages import json_response, picture_response, posted, query
from vision.frames import Frame, jpeg_of
from vision.rectification import close_up, rectified_table
from vision.retouching import without_tags
from vision.scanner import Scan

MAX_OVERLAYS_AT_ONCE = 2
"""Other requests wait their turn, so that more tablets take no more memory."""


class WhatIf(Frozen):
    id: Name
    x: Coordinate
    y: Coordinate


def api(app: App) -> Blueprint:
    routes, session, publisher = Blueprint("api", __name__, url_prefix="/api"), app.session, app.publisher
    picture_lock, pictures = Lock(), WeakKeyDictionary[Frame, dict[tuple[Scan, bool], bytes]]()
    turn = BoundedSemaphore(MAX_OVERLAYS_AT_ONCE)

    def table_at(moment: int, *, is_trying: bool = True) -> tuple[RuleSet, Table]:
        """Return the rules, and the table as the visitor may know it. The last moment has the move being tried."""
        battle = publisher.latest
        now = battle.shown if is_trying else battle.states[-1]
        state = battle.states[moment] if moment < len(battle.states) - 1 else now
        return battle.rules, visitor().audience(battle).state(state).table

    @routes.get("/table")
    def table() -> Response:
        return jsonify(publisher.latest.table)

    @routes.get("/moments/<int:moment>/figure")
    def inspect(moment: int) -> Response:
        rules, then = table_at(moment)
        with turn:
            return json_response(
                FigureInspection.of(rules, then, request.args.get("id", ""), request.args.get("weapon"))
            )

    @routes.get("/moments/<int:moment>/preview")
    def preview(moment: int) -> Response:
        rules, then = table_at(moment)
        with turn:
            return json_response(DrawnOverlay.of(rules.preview(then), then))

    @routes.get("/moments/<int:moment>/threats")
    def threats(moment: int) -> Response:
        rules, then = table_at(moment)
        with turn:
            return json_response(DrawnOverlay.of(rules.threats(then), then))

    @routes.get("/moments/<int:moment>/what-if")
    def what_if(moment: int) -> Response:
        wanted = query(WhatIf)
        # From the start of its move, and not from a place that it is only trying.
        rules, then = table_at(moment, is_trying=False)
        figure = then.figure(wanted.id)
        if not then.holds((wanted.x, wanted.y)):
            raise InputError("that is off the table")
        place = resting_place(then, figure, (wanted.x, wanted.y))
        with turn:
            overlay = rules.what_if(then, figure.id, place)
        shifted = why_shifted(then, figure, (wanted.x, wanted.y), place)
        return json_response(DrawnOverlay.of(overlay.model_copy(update={"lines": (*shifted, *overlay.lines)}), then))

    @routes.get("/backdrop")
    def backdrop() -> BaseResponse:
        """Send the prompt's slow marks. They stay the same while a move is being tried, so the browser keeps them."""
        battle = publisher.latest
        audience = visitor().audience(battle)
        marks, table = audience.ask(battle.ask).backdrop(), audience.state(battle.states[-1]).table
        response = json_response(Backdrop(drawings=draw_marks(marks, table)))
        response.headers["Cache-Control"] = "private, no-cache"
        response.add_etag()
        return response.make_conditional(request)

    @routes.get("/picture.jpg")
    def picture() -> Response:
        """Send the table as seen from above. Its tags are painted out, unless the query has `tags`."""
        frame, scan = publisher.latest.camera.last_scan or abort(404, "the camera has not given a picture yet")
        has_tags = "tags" in request.args
        # Every tablet asks at once, and the first makes it for all.
        with picture_lock:
            if (scan, has_tags) not in pictures.get(frame, {}):
                shown = frame if has_tags else without_tags(frame, scan)
                kept = {key: jpeg for key, jpeg in pictures.get(frame, {}).items() if key[0] is scan}
                jpeg = jpeg_of(rectified_table(shown, scan.pose, scan.observations.scenery))
                pictures[frame] = kept | {(scan, has_tags): jpeg}
            return picture_response(pictures[frame][scan, has_tags])

    @routes.get("/miniature.jpg")
    def miniature() -> Response:
        camera = publisher.latest.camera
        seen = camera.miniatures.get(request.args.get("id", ""))
        if not (camera.last_scan and seen):
            abort(404, "the camera has not found that miniature")
        frame, scan = camera.last_scan
        return picture_response(jpeg_of(close_up(frame, scan.pose, scan.observations.size[1], seen)))

    @routes.post("/seat/<any(take, leave):action>")
    def seat(action: str) -> Response:
        """Take or leave the Game Master's seat. Any player's tablet can take it, and all are told."""
        posted(Frozen)
        # A tablet keeps its key, and so its seats in other battles.
        key, is_taking = visitor().seat_key or token_urlsafe(), action == "take"
        with session.acting() as game:
            if not session.rules.has_secrets:
                raise InputError(f"{session.rules.title} has nothing to hide")
            if not (is_taking or session.audience(key).sees_secrets):
                raise InputError("this tablet does not have the Game Master's seat")
            session.seats.give_to(session.battle_id, key if is_taking else None)
            game.edit([Note(text=f"A tablet has {'taken' if is_taking else 'left'} the Game Master's seat.")])
        response = jsonify({})
        response.set_cookie(SEAT_COOKIE, key, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    return routes
