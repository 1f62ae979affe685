"""A shot from the firer's eye, in words and as a picture. Both are made on request, from the last snapshot."""

from secrets import token_urlsafe
from typing import Annotated, Literal

from flask import Blueprint, Response, abort, url_for
from pydantic import Field

from engine.play.looks import Look
from engine.play.wording import counted, percent
from engine.table.records import Frozen, InputError, Name
from engine.table.sight.eye_view import EyeView
from server.app import App
from server.battle.session import StaleError
from server.battle.view_models import LookView
from server.pictures.eye_picture import captions, eye_picture
from server.web.access import visitor
from server.web.messages import json_response, query

WIDTHS = {"small": 252, "large": 900}


class WhichLook(Frozen):
    """The prompt's shot, or else the line of fire from a figure to a target."""

    version: Name
    figure: Name | None = None
    target: Name | None = None
    firer: Annotated[int, Field(ge=0)] = 0


class WhichPicture(WhichLook):
    size: Literal["small", "large"] = "small"
    run: str = ""
    """Keeps a browser from showing a picture from before a restart, after which a version can come again."""


def looks_api(app: App) -> Blueprint:
    routes, run = Blueprint("looks", __name__, url_prefix="/api"), token_urlsafe(6)

    def find(wanted: WhichLook) -> Look:
        battle = app.publisher.latest
        audience = visitor().audience(battle)
        if wanted.version != battle.version:
            raise StaleError("the battle has moved on since that shot")
        if wanted.figure and wanted.target:
            look = battle.rules.look(audience.state(battle.shown).table, wanted.figure, wanted.target)
        elif wanted.figure or wanted.target:
            raise InputError("name both a figure and its target, or neither")
        else:
            look = (audience.ask(battle.ask).look or abort(404, "no shot is about to be made"))()
        if wanted.firer >= len(look.sightlines):
            raise InputError(f"that shot has only {counted(len(look.sightlines), 'firer')}, numbered from 0")
        return look

    @routes.get("/look")
    def words() -> Response:
        look = find(wanted := query(WhichLook))
        sightline = look.sightlines[wanted.firer]
        view = sightline.eye_view()
        small, large = (url_for(".picture", **wanted.model_dump(), size=size, run=run) for size in WIDTHS)
        return json_response(
            LookView(
                firers=tuple(each.firer for each in look.sightlines),
                target=sightline.target,
                verdict=sightline.verdict,
                is_ruled=look.ruling == sightline.verdict,
                is_barred=look.is_barred,
                is_a_close_call=wanted.firer == 0 and not look.is_barred and look.is_a_close_call(),
                seen=captions(view)[0],
                shares=_shares(view),
                reasons=sightline.reasons,
                small_picture=small,
                large_picture=large,
            )
        )

    @routes.get("/look.png")
    def picture() -> Response:
        wanted = query(WhichPicture)
        png = eye_picture(find(wanted).sightlines[wanted.firer].eye_view(), WIDTHS[wanted.size])
        return Response(png, mimetype="image/png", headers={"Cache-Control": "private, max-age=600"})

    return routes


def _shares(view: EyeView) -> tuple[str, ...]:
    """Say how much of a target that is in sight is hidden, and how much by each thing."""
    if not (view.is_seen and view.hidden):
        return ()
    parts = (f"{percent(share)} is behind {view.hiders.name(hider)}." for hider, share in view.hidden_by.items())
    return f"{percent(view.hidden)} of it is hidden.", *parts
