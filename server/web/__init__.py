"""The tablet's page and the routes behind it."""

from flask import Flask, Response, jsonify, render_template
from werkzeug.exceptions import HTTPException

from engine.table.records import InputError
from server.session import Session, StaleError
from server.store import StorageError
from server.web.api import api
from server.web.events import events

LARGEST_REQUEST = 16_000
CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def create_app(session: Session) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(api(session))
    app.register_blueprint(events(session))

    @app.get("/")
    def page() -> str:
        return render_template("table.html", game=session.rules.title)

    @app.get("/healthz")
    def health() -> Response:
        return jsonify(status="ok")

    @app.errorhandler(InputError)
    def refuse(problem: InputError) -> tuple[Response, int]:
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
