"""Questions and actions from the tablet. Whatever is slow to work out is done outside the session's lock."""

from collections.abc import Mapping
from functools import lru_cache
from secrets import token_urlsafe

from flask import Blueprint, Response, abort, jsonify, request

from engine.play.facts import Note
from engine.play.marks import Frozen
from engine.table.pieces import Table
from engine.table.records import Coordinate, InputError, Name
from engine.table.resting import resting_place, why_shifted
from server.battle import views
from server.battle.commands import ACTIONS
from server.battle.session import BattleSession
from server.formats.decoding import decode
from server.formats.errors import explain
from server.formats.files import Explain, Model, parse
from server.web.access import COOKIE_SECONDS, SEAT_COOKIE, visitor
from vision.frames import Frame, jpeg_of
from vision.scanner import Scan
from vision.straightening import close_up, straightened


class WhatIf(Frozen):
    id: Name
    x: Coordinate
    y: Coordinate


def api(session: BattleSession) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")

    def table_at(moment: int) -> Table:
        with session.changed:
            game = session.game
            return visitor().audience(session).state(game.states[moment] if moment < game.version else game.shown).table

    @routes.get("/table")
    def table() -> views.Json:
        with session.changed:
            return views.table_file(session)

    @routes.get("/moments/<int:moment>/figure")
    def inspect(moment: int) -> views.Json:
        then = table_at(moment)
        figure = then.figure(request.args.get("id", ""))
        inspection = session.rules.inspect(then, figure.id, request.args.get("weapon"))
        return inspection.model_dump() | {"figure": figure.id}

    @routes.get("/moments/<int:moment>/preview")
    def preview(moment: int) -> views.Json:
        return session.rules.preview(table_at(moment)).model_dump()

    @routes.get("/moments/<int:moment>/threats")
    def threats(moment: int) -> views.Json:
        return session.rules.threats(table_at(moment)).model_dump()

    @routes.get("/moments/<int:moment>/what-if")
    def what_if(moment: int) -> views.Json:
        wanted = parse(request.args.to_dict(), WhatIf)
        with session.changed:
            # From the start of its move, and not from a place that it is only trying.
            start = visitor().audience(session).state(session.game.state).table
            then = start if moment == session.game.version else table_at(moment)
        figure = then.figure(wanted.id)
        if not then.holds((wanted.x, wanted.y)):
            raise InputError("that is off the table")
        place = resting_place(then, figure, (wanted.x, wanted.y))
        overlay = session.rules.what_if(then, figure.id, place)
        shifted = why_shifted(then, figure, (wanted.x, wanted.y), place)
        return overlay.model_dump() | {"lines": (*shifted, *overlay.lines)}

    @routes.get("/backdrop")
    def backdrop() -> views.Json:
        with session.changed:
            ask = visitor().audience(session).ask(session.game.ask)
        return {"marks": views.dumped(ask.backdrop())}

    @routes.get("/picture.jpg")
    def picture() -> Response:
        return picture_response(
            _whole_table(*session.camera_state.sighting or abort(404, "the camera has not given a picture yet"))
        )

    @routes.get("/miniature.jpg")
    def miniature() -> Response:
        with session.changed:
            sighting, seen = (
                session.camera_state.sighting,
                session.camera_state.miniatures.get(request.args.get("id", "")),
            )
        if not (sighting and seen):
            abort(404, "the camera has not found that miniature")
        frame, scan = sighting
        return picture_response(jpeg_of(close_up(frame, scan.pose, scan.table.size[1], seen)))

    @routes.post("/actions/<name>")
    def act(name: str) -> views.Json:
        posted(name, ACTIONS).take(session, visitor().seat_key)
        with session.changed:
            return views.live(session, visitor().audience(session))

    @routes.post("/seat/<name>")
    def seat(name: str) -> Response:
        """Any player's tablet can take it, and all are told."""
        posted(name, dict.fromkeys(("take", "leave"), Frozen))
        # A tablet keeps its key, and so its seats in other battles.
        key, is_taking = visitor().seat_key or token_urlsafe(), name == "take"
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


def posted(name: str, models: Mapping[str, type[Model]], explained: Explain = explain) -> Model:
    if name not in models:
        abort(404, f"the actions are: {', '.join(models)}")
    # Another site's page cannot send this type without the browser asking first.
    if not request.is_json:
        abort(415, "send the action as application/json")
    return parse(decode(request.get_data()), models[name], explained)


def picture_response(jpeg: bytes) -> Response:
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=5"})


@lru_cache(maxsize=1)
def _whole_table(frame: Frame, scan: Scan) -> bytes:
    return jpeg_of(straightened(frame, scan.pose, scan.table))
