"""The routes behind the library and the player."""

from datetime import date
from typing import Annotated

from flask import Blueprint, Response, abort, request, send_file, send_from_directory
from pydantic import StringConstraints, ValidationError

from engine.play.marks import Frozen
from engine.replay.film import beat_at
from engine.rulesets import rule_set
from engine.table.records import InputError
from server.battle.views import Json
from server.formats.errors import explain_briefly
from server.formats.files import parse
from server.library import resuming, shelving, transfers
from server.library.library import Id, Library, Request
from server.replays.programme import programme
from server.replays.recording import Photo
from server.storage import archive
from server.storage.uploads import PIECE
from server.web.access import visitor
from server.web.api import posted

BATTLE = "/battles/<int(max=4000000000):battle>"
A_YEAR = 365 * 24 * 3600

REQUESTS: dict[str, type[Request]] = {
    "rename": shelving.Rename,
    "delete": shelving.Delete,
    "undelete": shelving.Undelete,
    "empty-bin": shelving.EmptyBin,
    "annotate": shelving.Annotate,
    "delete-note": shelving.DeleteNote,
    "delete-photo": shelving.DeletePhoto,
    "set-budget": shelving.SetBudget,
    "resume": resuming.Resume,
    "branch": resuming.Branch,
    "export": transfers.Export,
    "cancel": transfers.Cancel,
    "expect": transfers.Expect,
    "import": transfers.Import,
    "restore": transfers.Restore,
    "go-back": transfers.GoBack,
    "delete-backup": transfers.DeleteBackup,
    "dismiss-notice": transfers.DismissNotice,
}


class Search(Frozen):
    search: Annotated[str, StringConstraints(max_length=200)] = ""
    before: Id | None = None


class Piece(Frozen):
    offset: Id


def library_api(library: Library) -> Blueprint:
    routes, store = Blueprint("library", __name__, url_prefix="/api/library"), library.store

    def for_the_visitor() -> Library:
        return library.seen_by(visitor().seat_key)

    def address(photo: Photo) -> str | None:
        return None if isinstance(photo.source, bytes) else f"/api/library/photos/{photo.source.name}"

    @routes.get("/overview")
    def overview() -> Json:
        return library.overview()

    @routes.get("/battles")
    def battles() -> Json:
        wanted = parse(request.args.to_dict(), Search)
        return library.page(wanted.search, wanted.before)

    @routes.get(BATTLE)
    def watch(battle: int) -> Json:
        """The battle that is on the table has a `version`, by which it can be rewound."""
        with library.session.changed:
            version = library.session.version if battle == library.session.battle_id else None
        recording = for_the_visitor().recording(battle)
        return programme(recording, address) | {"version": version, "is_over": bool(recording.film[-1].standing.result)}

    @routes.get(f"{BATTLE}/moments/<int:moment>/figure")
    def inspect(battle: int, moment: int) -> Json:
        recording = for_the_visitor().recording(battle)
        table = recording.film[beat_at(recording.film, moment)].table
        figure = table.figure(request.args.get("id", ""))
        try:
            inspection = rule_set(recording.replay.rules).inspect(table, figure.id, request.args.get("weapon"))
        except ValidationError:
            raise InputError("this battle holds values that the rules do not know") from None
        return inspection.model_dump() | {"figure": figure.id}

    @routes.get("/photos/<name>")
    def photo(name: str) -> Response:
        response = send_from_directory(store.album.folder.resolve(), name, mimetype="image/jpeg")
        response.headers["Cache-Control"] = f"private, max-age={A_YEAR}, immutable"
        return response

    @routes.post("/requests/<name>")
    def run(name: str) -> Json:
        return posted(name, REQUESTS, explain_briefly).run(for_the_visitor()) or {}

    @routes.put("/inbox/<ticket>")
    def receive(ticket: str) -> Json:
        request.max_content_length = PIECE
        library.uploads.receive(ticket, parse(request.args.to_dict(), Piece).offset, request.get_data())
        return {}

    @routes.get("/jobs/<job>")
    def progress(job: str) -> Json:
        return {"share": library.jobs[job].share, "outcome": library.jobs[job].outcome}

    @routes.get("/jobs/<job>/file")
    def result(job: str) -> Response:
        name = (library.jobs[job].outcome or {}).get("file") or abort(404, "that job has made no file")
        return send_file(library.jobs[job].folder.resolve() / name, as_attachment=True)

    @routes.get("/backup.zip")
    def backup() -> Response:
        headers = {"Content-Disposition": f"attachment; filename=tablesight-backup-{date.today()}.zip"}
        photos = map(store.album.path_of, sorted(store.album.digests()))
        return Response(archive.pack(store.database, photos), mimetype="application/zip", headers=headers)

    return routes
