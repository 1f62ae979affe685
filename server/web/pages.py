"""The tablet's pages."""

from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template
from werkzeug import Response

from server.app import App
from server.web.access import visitor


class Section(NamedTuple):
    """An entry in the navigation."""

    title: str
    icon: str
    pages: dict[str, str]
    """Each page's title, by its address. The entry leads to the first."""


SECTIONS = (
    Section("Play", "swords", {"battle": "Battle"}),
    Section("Campaigns", "map", {"campaign": "Campaign"}),
    Section("Library", "library-big", {"library": "Library"}),
    Section("Collection", "boxes", {"miniatures": "Miniatures", "terrain": "Terrain", "layout": "Layout"}),
    Section(
        "Settings", "settings", {"setup": "Set-up", "health": "Health", "devices": "Devices", "display": "Display"}
    ),
)
PAGES = {name: title for section in SECTIONS for name, title in section.pages.items()}


def pages(app: App) -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    def home() -> Response | str:
        """Show the home page. A spectator gets the battle, and a set-up that is unfinished comes first."""
        if visitor().role == "spectator":
            return page("battle")
        return render("page.html", "home") if app.is_set_up else redirect("/setup")

    @routes.get("/<name>")
    def page(name: str) -> str:
        if name not in PAGES:
            abort(404, "there is no such page")
        return render("battle.html" if name == "battle" else "page.html", name)

    @routes.get("/replay/<int:battle>")
    def replay(battle: int) -> str:
        return render("replay.html", "library")

    def render(template: str, name: str) -> str:
        return render_template(
            template,
            page=name,
            title=PAGES.get(name, "Home"),
            sections=SECTIONS,
            section=next((each for each in SECTIONS if name in each.pages), None),
            role=visitor().role,
            can_shut_down=app.shutdown_file is not None,
        )

    return routes
