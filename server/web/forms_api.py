"""A rule set's forms: each as it stands, what its values come to while they are typed, and its printout."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from flask import Blueprint, Response, abort, request, send_file
from pydantic import JsonValue, ValidationError

from engine.play.forms import Desk, Paperwork
from engine.play.marks import Frozen
from engine.table.records import InputError, Name
from server.decoding import decode
from server.explaining import explain_form
from server.files import parse
from server.filing import paperwork_in
from server.printouts import pdf_of
from server.views import Json
from server.web.api import posted
from server.workshop.workshop import Workshop


class Draft(Frozen):
    subject: Name | None = None
    values: dict[str, JsonValue] = {}


def forms_api(workshop: Workshop) -> Blueprint:
    routes, session = Blueprint("forms", __name__, url_prefix="/api/forms"), workshop.session

    @contextmanager
    def opened(name: str, draft: Draft) -> Iterator[tuple[Paperwork, Desk]]:
        with session.changed:
            paperwork, desk = paperwork_in(session.rules.forms, name), session.desk(draft.subject)
        try:
            yield paperwork, desk
        except ValidationError as failure:
            raise InputError(explain_form(failure, draft.values, paperwork.form(desk).controls)) from None

    @routes.get("/<name>")
    def form(name: str) -> Json:
        with opened(name, parse({"subject": request.args.get("subject") or None}, Draft)) as (paperwork, desk):
            return paperwork.form(desk).model_dump()

    @routes.post("/<name>/tally")
    def tally(name: str) -> Json:
        with opened(name, draft := posted("tally", {"tally": Draft})) as (paperwork, desk):
            return {"tally": paperwork.tally(desk, draft.values) if paperwork.tally else ()}

    @routes.get("/<name>/printout.pdf")
    def printout(name: str) -> Response:
        draft = parse(decode(request.args.get("draft", "{}").encode()), Draft)
        with opened(name, draft) as (paperwork, desk):
            pages = (paperwork.printout or abort(404, "that form has nothing to print"))(desk, draft.values)
        return send_file(BytesIO(pdf_of(pages, workshop.rig.preferences.paper)), download_name="tablesight-roster.pdf")

    return routes
