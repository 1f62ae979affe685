"""Reads requests into models, and writes views and files as responses."""

from io import BytesIO

from flask import Response, abort, jsonify, request, send_file

from engine.table.records import Frozen
from server.formats.decoding import decode
from server.formats.errors import explain
from server.formats.files import Explain, Model, parse


def posted(model: type[Model], explained: Explain = explain) -> Model:
    """Parse the request's body."""
    # Another site's page cannot send this type without the browser asking first.
    if not request.is_json:
        abort(415, "send it as application/json")
    return parse(decode(request.get_data()), model, explained)


def query(model: type[Model]) -> Model:
    """Parse the request's query string."""
    return parse(request.args.to_dict(), model)


def json_response(view: Frozen | None) -> Response:
    return jsonify(view.model_dump(mode="json", by_alias=True) if view else {})


def picture_response(jpeg: bytes) -> Response:
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=5"})


def file_response(contents: bytes, name: str) -> Response:
    """Send a PDF for the browser to show, or any other file for it to save."""
    return send_file(BytesIO(contents), as_attachment=not name.endswith(".pdf"), download_name=name)
