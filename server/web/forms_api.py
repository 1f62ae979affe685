"""A rule set's forms: each as it stands, what its values come to while they are typed, and its printout."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from flask import Blueprint, Response, abort, request

from engine.play.forms import FormContext, FormHandler
from server.app import App
from server.formats.decoding import decode
from server.formats.files import parse
from server.formats.forms import FormValues, explained, revised
from server.formats.printouts import pdf_of
from server.web.access import visitor
from server.web.messages import file_response, json_response, posted


def forms_api(app: App) -> Blueprint:
    routes = Blueprint("forms", __name__, url_prefix="/api/forms")

    @contextmanager
    def opened(name: str, draft: FormValues) -> Iterator[tuple[FormHandler, FormContext]]:
        battle = app.publisher.latest
        audience = visitor().audience(battle)
        handler, context = audience.handler(name), audience.context(replace(battle.form_context, subject=draft.subject))
        with explained(handler, context, draft.values):
            yield handler, context

    @routes.get("/<name>")
    def form(name: str) -> Response:
        with opened(name, parse({"subject": request.args.get("subject") or None}, FormValues)) as (handler, context):
            return json_response(handler.form(context))

    @routes.post("/<name>/revise")
    def revise(name: str) -> Response:
        with opened(name, draft := posted(FormValues)) as (handler, context):
            return json_response(revised(handler, context, draft.values))

    @routes.get("/<name>/printout.pdf")
    def printout(name: str) -> Response:
        draft = parse(decode(request.args.get("draft", "{}").encode()), FormValues)
        with opened(name, draft) as (handler, context):
            pages = (handler.printout or abort(404, "that form has nothing to print"))(context, draft.values)
        return file_response(pdf_of(pages, app.camera.rig.preferences.paper), "tablesight-roster.pdf")

    return routes
