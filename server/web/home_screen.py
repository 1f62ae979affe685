"""The manifest and icons for a tablet's home screen. They need no pairing, as browsers fetch them without cookies.

The manifest asks to keep the browser's bar. Without it, an iPad has no way to print a PDF or to go back from one,
and keeps cookies apart from Safari's, so that it must be paired again.
"""

from flask import Blueprint, Response, send_from_directory


def home_screen() -> Blueprint:
    routes = Blueprint("home_screen", __name__)

    @routes.get("/home-screen/<name>")
    def file(name: str) -> Response:
        return send_from_directory("static/home-screen", name)

    return routes
