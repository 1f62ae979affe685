"""The tablet's pages."""

from flask import Blueprint, abort, redirect, render_template
from werkzeug import Response

from server.app import App
from server.web.access import visitor

PAGES = {
    "battle": "Battle",
    "campaign": "Campaign",
    "library": "Library",
    "miniatures": "Miniatures",
    "terrain": "Terrain",
    "layout": "Layout",
    "setup": "Set-up",
    "health": "Health",
    "devices": "Devices",
}


def pages(app: App) -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    def home() -> Response | str:
        """Show the battle, or the set-up if that was left before the table was found."""
        return page("battle") if app.is_set_up or visitor().role == "spectator" else redirect("/setup")

    @routes.get("/<name>")
    def page(name: str) -> str:
        if name not in PAGES:
            abort(404, "there is no such page")
        return render("battle.html" if name == "battle" else "page.html", name)

    @routes.get("/replay/<int:battle>")
    def replay(battle: int) -> str:
        return render("replay.html", "library")

    def render(template: str, name: str) -> str:
        can_shut_down = app.shutdown_file is not None
        return render_template(template, page=name, pages=PAGES, role=visitor().role, can_shut_down=can_shut_down)

    return routes
