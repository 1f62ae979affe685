"""The tablet's pages and the routes behind them."""

import mimetypes

from flask import Flask, Response, g, jsonify, request
from werkzeug.exceptions import HTTPException

from engine.table.records import InputError
from server.app import App
from server.battle.session import StaleError
from server.camera.unread import sentence
from server.storage.database import DamagedError, StorageError
from server.web.access import AccessPolicy, authorize, set_device_cookie, visitor
from server.web.api import api
from server.web.campaign_api import campaign_api
from server.web.commands import commands
from server.web.devices_api import devices_api
from server.web.events import events
from server.web.forms_api import forms_api
from server.web.health import health
from server.web.home_screen import home_screen
from server.web.idempotency import run_commands_once
from server.web.library_api import library_api
from server.web.looks_api import looks_api
from server.web.pages import pages
from server.web.pairing import pairing, pairing_page
from server.web.portraits_api import portraits_api
from server.web.setup_api import setup_api

LARGEST_REQUEST = 64_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self';"
        " connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MIME_TYPES = {
    ".css": "text/css",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
"""On Windows, Python takes these from the registry, where .js is often text/plain, which a browser will not run."""


def create_app(app: App, access: AccessPolicy | None = None) -> Flask:
    for suffix, mime_type in MIME_TYPES.items():
        mimetypes.add_type(mime_type, suffix)
    flask, registry, access = Flask(__name__), app.devices, access or AccessPolicy()
    flask.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    flask.json.sort_keys = False  # type: ignore[attr-defined]
    for routes in (
        health(app),
        home_screen(),
        pairing(registry),
        pages(app),
        api(app),
        looks_api(app),
        commands(app),
        forms_api(app),
        events(app),
        setup_api(app),
        portraits_api(app),
        library_api(app),
        campaign_api(app),
        devices_api(app, access),
    ):
        flask.register_blueprint(routes)
    run_commands_once(flask)

    @flask.before_request
    def check_access() -> None:
        if authorize(registry, access) == "player":
            app.session.idle_detector.note_request()

    @flask.errorhandler(InputError)
    def input_error(problem: InputError) -> tuple[Response, int]:
        if isinstance(problem, DamagedError):
            app.store.suspect_damage()
        status = 409 if isinstance(problem, StaleError) else 507 if isinstance(problem, StorageError) else 400
        return _error_response(str(problem)), status

    @flask.errorhandler(HTTPException)
    def http_error(problem: HTTPException) -> tuple[Response, int]:
        if problem.code == 401 and not request.path.startswith(("/api/", "/static/")):
            return pairing_page(401), 401
        if problem.code == 413:
            return _error_response(
                f"that exceeds the limit of {request.max_content_length:,} bytes for one request"
            ), 413
        return _error_response(str(problem.description)), problem.code or 500

    @flask.after_request
    def add_headers(response: Response) -> Response:
        if response.mimetype == "application/pdf":
            # Browsers show a PDF in a page of their own making, which a stricter policy leaves blank.
            response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        if request.blueprint == "pages" and "visitor" in g and (key := visitor().key) and visitor().device:
            set_device_cookie(key, registry, response)
        return response

    return flask


def _error_response(cause: str) -> Response:
    """Write an error as JSON, or as plain text for a page that was asked for by its address."""
    is_a_page = request.blueprint == "pages" and "text/html" in request.headers.get("Accept", "")
    return Response(f"{sentence(cause)}\n", mimetype="text/plain") if is_a_page else jsonify(error=cause)
