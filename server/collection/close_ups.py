"""Cuts close-ups of the collection's pieces out of the camera's picture."""

from collections.abc import Mapping
from typing import Literal

from server.app import App
from vision.frames import jpeg_of
from vision.observations import MiniatureObservation, TerrainObservation
from vision.rectification import close_up

PieceKind = Literal["figure", "terrain"]


def close_up_of(app: App, kind: PieceKind, piece: str) -> bytes | None:
    return app.settings.picture(_name(kind, piece)) or _current_picture(app, kind, piece)


def ids_with_close_ups(app: App, kind: PieceKind) -> set[str]:
    """Return the ids of the pieces that have a close-up."""
    return _stored_ids(app, kind) | _in_view(app, kind).keys()


def take_missing_close_ups(app: App) -> None:
    """Store a close-up of each miniature in view that has none, such as one from a kit file."""
    for piece in _in_view(app, "figure").keys() - _stored_ids(app, "figure"):
        take_close_up(app, "figure", piece)


def take_close_up(app: App, kind: PieceKind, piece: str) -> None:
    if picture := _current_picture(app, kind, piece):
        app.settings.keep_picture(_name(kind, piece), picture)


def drop_close_up(app: App, kind: PieceKind, piece: str) -> None:
    app.settings.keep_picture(_name(kind, piece), None)


def _stored_ids(app: App, kind: PieceKind) -> set[str]:
    return {name.partition("/")[2] for name in app.settings.picture_names() if name.startswith(f"{kind}/")}


def _name(kind: PieceKind, piece: str) -> str:
    return f"{kind}/{piece}"


def _in_view(app: App, kind: PieceKind) -> Mapping[str, MiniatureObservation | TerrainObservation]:
    return app.camera.state.miniatures_in_view if kind == "figure" else app.camera.state.terrain_in_view


def _current_picture(app: App, kind: PieceKind, piece: str) -> bytes | None:
    last, seen = app.camera.state.last_scan, _in_view(app, kind).get(piece)
    return jpeg_of(close_up(last.frame, last.scan.pose, app.collection.kit.size[1], seen)) if last and seen else None
