"""Pictures of the collection's pieces, cut from the camera's."""

from collections.abc import Mapping
from typing import Literal

from server.app import App
from vision.frames import jpeg_of
from vision.observations import MiniatureObservation, TerrainObservation
from vision.straightening import close_up

Shelf = Literal["figure", "terrain"]


def portrait(app: App, shelf: Shelf, piece: str) -> bytes | None:
    return app.settings.picture(_name(shelf, piece)) or _as_it_stands(app, shelf, piece)


def portrayed(app: App, shelf: Shelf) -> set[str]:
    """The ids of those that have one."""
    return _kept(app, shelf) | _in_view(app, shelf).keys()


def take_missing_portraits(app: App) -> None:
    """A miniature that came from a kit file has had none taken, and would lose its face when it left the table."""
    for piece in _in_view(app, "figure").keys() - _kept(app, "figure"):
        take_portrait(app, "figure", piece)


def take_portrait(app: App, shelf: Shelf, piece: str) -> None:
    if picture := _as_it_stands(app, shelf, piece):
        app.settings.keep_picture(_name(shelf, piece), picture)


def drop_portrait(app: App, shelf: Shelf, piece: str) -> None:
    app.settings.keep_picture(_name(shelf, piece), None)


def _kept(app: App, shelf: Shelf) -> set[str]:
    return {name.partition("/")[2] for name in app.settings.picture_names() if name.startswith(f"{shelf}/")}


def _name(shelf: Shelf, piece: str) -> str:
    return f"{shelf}/{piece}"


def _in_view(app: App, shelf: Shelf) -> Mapping[str, MiniatureObservation | TerrainObservation]:
    return app.camera.state.miniatures_in_view if shelf == "figure" else app.camera.state.terrain_in_view


def _as_it_stands(app: App, shelf: Shelf, piece: str) -> bytes | None:
    last, seen = app.camera.state.last_scan, _in_view(app, shelf).get(piece)
    return jpeg_of(close_up(last.frame, last.scan.pose, app.collection.kit.size[1], seen)) if last and seen else None
