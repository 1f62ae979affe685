"""The tablet's pages and the routes behind them."""

from flask import Flask, Response, jsonify
from werkzeug.exceptions import HTTPException

from engine.table.records import InputError
from server.library.library import Library
from server.session import StaleError
from server.storage.database import DamagedError, StorageError
from server.web.api import api
from server.web.events import events
from server.web.library_api import library_api
from server.web.pages import pages
from server.web.workshop_api import workshop_api
from server.workshop.workshop import Workshop

LARGEST_REQUEST = 64_000
CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def create_app(workshop: Workshop) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for routes in (pages(workshop), api(workshop.session), events(workshop.session), workshop_api(workshop)):
        app.register_blueprint(routes)
    app.register_blueprint(library_api(Library(workshop)))

    @app.get("/healthz")
    def health() -> Response:
        return jsonify(status="ok")

    @app.errorhandler(InputError)
    def refuse(problem: InputError) -> tuple[Response, int]:
        if isinstance(problem, DamagedError):
            workshop.store.suspect_damage()
        status = 409 if isinstance(problem, StaleError) else 507 if isinstance(problem, StorageError) else 400
        return jsonify(error=str(problem)), status

    @app.errorhandler(HTTPException)
    def explain(problem: HTTPException) -> tuple[Response, int]:
        return jsonify(error=problem.description), problem.code or 500

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = CONTENT_POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return app
