"""The routes behind the library and the player."""

from datetime import date
from typing import Annotated

from flask import Blueprint, Response, abort, request, send_file, send_from_directory
from pydantic import StringConstraints, ValidationError

from engine.replay.steps import step_at
from engine.rulesets import rule_set
from engine.table.records import Frozen, InputError
from server.app import App
from server.battle.view_models import FigureInspection
from server.command import Id
from server.library import views
from server.library.jobs import ExportedFile
from server.replays.playback import playback_data
from server.replays.recording import Photo
from server.storage import archive
from server.storage.uploads import CHUNK_BYTES
from server.web.access import visitor
from server.web.messages import json_response, query

BATTLE = "/battles/<int(max=4000000000):battle>"
A_YEAR = 365 * 24 * 3600


class Search(Frozen):
    search: Annotated[str, StringConstraints(max_length=200)] = ""
    before: Id | None = None


class Chunk(Frozen):
    offset: Id


def library_api(app: App) -> Blueprint:
    routes, store, library = Blueprint("library", __name__, url_prefix="/api/library"), app.store, app.library

    def address(photo: Photo) -> str | None:
        return None if isinstance(photo.source, bytes) else f"/api/library/photos/{photo.source.name}"

    @routes.get("/overview")
    def overview() -> Response:
        return json_response(views.overview(app))

    @routes.get("/battles")
    def battles() -> Response:
        wanted = query(Search)
        return json_response(views.battle_list(app, wanted.search, wanted.before))

    @routes.get(BATTLE)
    def watch(battle: int) -> Response:
        latest = app.publisher.latest
        version = latest.version if battle == latest.battle_id else None
        return json_response(playback_data(library.recording(battle, visitor().seat_key), address, version))

    @routes.get(f"{BATTLE}/moments/<int:moment>/figure")
    def inspect(battle: int, moment: int) -> Response:
        recording = library.recording(battle, visitor().seat_key)
        table = recording.steps[step_at(recording.steps, moment)].table
        rules, wanted = rule_set(recording.replay.rules), request.args
        try:
            return json_response(FigureInspection.of(rules, table, wanted.get("id", ""), wanted.get("weapon")))
        except ValidationError:
            raise InputError("this battle holds values that the rules do not know") from None

    @routes.get("/photos/<name>")
    def photo(name: str) -> Response:
        response = send_from_directory(store.photos.folder.resolve(), name, mimetype="image/jpeg")
        response.headers["Cache-Control"] = f"private, max-age={A_YEAR}, immutable"
        return response

    @routes.put("/uploads/<ticket>")
    def receive(ticket: str) -> Response:
        request.max_content_length = CHUNK_BYTES
        app.uploads.receive(ticket, query(Chunk).offset, request.get_data())
        return json_response(None)

    @routes.get("/jobs/<job>")
    def progress(job: str) -> Response:
        return json_response(app.jobs[job].status)

    @routes.get("/jobs/<job>/file")
    def result(job: str) -> Response:
        if not isinstance(made := app.jobs[job].outcome, ExportedFile):
            abort(404, "that job has made no file")
        return send_file(app.jobs[job].folder.resolve() / made.file, as_attachment=True)

    @routes.get("/backup.zip")
    def backup() -> Response:
        headers = {"Content-Disposition": f"attachment; filename=tablesight-backup-{date.today()}.zip"}
        photos = map(store.photos.path_of, sorted(store.photos.digests()))
        return Response(archive.pack(store.database, photos), mimetype="application/zip", headers=headers)

    return routes
