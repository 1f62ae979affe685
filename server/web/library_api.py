"""The routes behind the library and the player."""

from datetime import date
from typing import Annotated

from flask import Blueprint, Response, abort, request, send_file, send_from_directory
from pydantic import StringConstraints, ValidationError

from engine.replay.steps import step_at
from engine.rulesets import rule_set
from engine.table.records import Frozen, InputError
from server.app import App
from server.battle.views import Json
from server.command import Id
from server.formats.files import parse
from server.replays.playback import playback_data
from server.replays.recording import Photo
from server.storage import archive
from server.storage.uploads import CHUNK_BYTES
from server.web.access import visitor

BATTLE = "/battles/<int(max=4000000000):battle>"
A_YEAR = 365 * 24 * 3600


class Search(Frozen):
    search: Annotated[str, StringConstraints(max_length=200)] = ""
    before: Id | None = None


class Piece(Frozen):
    offset: Id


def library_api(app: App) -> Blueprint:
    routes, store, library = Blueprint("library", __name__, url_prefix="/api/library"), app.store, app.library

    def address(photo: Photo) -> str | None:
        return None if isinstance(photo.source, bytes) else f"/api/library/photos/{photo.source.name}"

    @routes.get("/overview")
    def overview() -> Json:
        troubles = [each for each in (app.maintenance.trouble, app.photographer.trouble) if each]
        return library.overview() | {"troubles": troubles}

    @routes.get("/battles")
    def battles() -> Json:
        wanted = parse(request.args.to_dict(), Search)
        return library.page(wanted.search, wanted.before)

    @routes.get(BATTLE)
    def watch(battle: int) -> Json:
        """The battle that is on the table has a `version`, by which it can be rewound."""
        latest = app.publisher.latest
        version = latest.version if battle == latest.battle_id else None
        recording = library.recording(battle, visitor().seat_key)
        return playback_data(recording, address) | {
            "version": version,
            "is_over": bool(recording.steps[-1].standing.result),
        }

    @routes.get(f"{BATTLE}/moments/<int:moment>/figure")
    def inspect(battle: int, moment: int) -> Json:
        recording = library.recording(battle, visitor().seat_key)
        table = recording.steps[step_at(recording.steps, moment)].table
        figure = table.figure(request.args.get("id", ""))
        try:
            inspection = rule_set(recording.replay.rules).inspect(table, figure.id, request.args.get("weapon"))
        except ValidationError:
            raise InputError("this battle holds values that the rules do not know") from None
        return inspection.model_dump() | {"figure": figure.id}

    @routes.get("/photos/<name>")
    def photo(name: str) -> Response:
        response = send_from_directory(store.photos.folder.resolve(), name, mimetype="image/jpeg")
        response.headers["Cache-Control"] = f"private, max-age={A_YEAR}, immutable"
        return response

    @routes.put("/inbox/<ticket>")
    def receive(ticket: str) -> Json:
        request.max_content_length = CHUNK_BYTES
        app.uploads.receive(ticket, parse(request.args.to_dict(), Piece).offset, request.get_data())
        return {}

    @routes.get("/jobs/<job>")
    def progress(job: str) -> Json:
        return {"share": app.jobs[job].share, "outcome": app.jobs[job].outcome}

    @routes.get("/jobs/<job>/file")
    def result(job: str) -> Response:
        name = (app.jobs[job].outcome or {}).get("file") or abort(404, "that job has made no file")
        return send_file(app.jobs[job].folder.resolve() / name, as_attachment=True)

    @routes.get("/backup.zip")
    def backup() -> Response:
        headers = {"Content-Disposition": f"attachment; filename=tablesight-backup-{date.today()}.zip"}
        photos = map(store.photos.path_of, sorted(store.photos.digests()))
        return Response(archive.pack(store.database, photos), mimetype="application/zip", headers=headers)

    return routes
