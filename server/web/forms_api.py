"""A rule set's forms: each as it stands, what its values come to while they are typed, and its printout."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from flask import Blueprint, Response, abort, request, send_file

from engine.play.forms import Desk, Paperwork
from server.decoding import decode
from server.files import parse
from server.filing import Draft, explained, revised
from server.printouts import pdf_of
from server.views import Json
from server.web.api import posted
from server.web.gate import visitor
from server.workshop.workshop import Workshop


def forms_api(workshop: Workshop) -> Blueprint:
    routes, session = Blueprint("forms", __name__, url_prefix="/api/forms"), workshop.session

    @contextmanager
    def opened(name: str, draft: Draft) -> Iterator[tuple[Paperwork, Desk]]:
        with session.changed:
            audience = visitor().audience(session)
            paperwork, desk = audience.paperwork(name), audience.desk(session.desk(draft.subject))
        with explained(paperwork, desk, draft.values):
            yield paperwork, desk

    @routes.get("/<name>")
    def form(name: str) -> Json:
        with opened(name, parse({"subject": request.args.get("subject") or None}, Draft)) as (paperwork, desk):
            return paperwork.form(desk).model_dump()

    @routes.post("/<name>/revise")
    def revise(name: str) -> Json:
        with opened(name, draft := posted("revise", {"revise": Draft})) as (paperwork, desk):
            return revised(paperwork, desk, draft.values).model_dump()

    @routes.get("/<name>/printout.pdf")
    def printout(name: str) -> Response:
        draft = parse(decode(request.args.get("draft", "{}").encode()), Draft)
        with opened(name, draft) as (paperwork, desk):
            pages = (paperwork.printout or abort(404, "that form has nothing to print"))(desk, draft.values)
        return send_file(BytesIO(pdf_of(pages, workshop.rig.preferences.paper)), download_name="tablesight-roster.pdf")

    return routes
