"""Pictures of the collection's pieces, cut from the camera's."""

from collections.abc import Mapping
from typing import Literal

from engine.table.pieces import Figure
from engine.table.terrain import Terrain
from server.workshop.workshop import Workshop
from vision.frames import jpeg_of
from vision.straightening import close_up

Shelf = Literal["figure", "terrain"]


def portrait(workshop: Workshop, shelf: Shelf, piece: str) -> bytes | None:
    return workshop.picture(_name(shelf, piece)) or _as_it_stands(workshop, shelf, piece)


def portrayed(workshop: Workshop, shelf: Shelf) -> set[str]:
    """The ids of those that have one."""
    return _kept(workshop, shelf) | _in_view(workshop, shelf).keys()


def take_missing_portraits(workshop: Workshop) -> None:
    """A miniature that came from a kit file has had none taken, and would lose its face when it left the table."""
    for piece in _in_view(workshop, "figure").keys() - _kept(workshop, "figure"):
        take_portrait(workshop, "figure", piece)


def take_portrait(workshop: Workshop, shelf: Shelf, piece: str) -> None:
    if picture := _as_it_stands(workshop, shelf, piece):
        workshop.keep_picture(_name(shelf, piece), picture)


def drop_portrait(workshop: Workshop, shelf: Shelf, piece: str) -> None:
    workshop.keep_picture(_name(shelf, piece), None)


def _kept(workshop: Workshop, shelf: Shelf) -> set[str]:
    return {name.partition("/")[2] for name in workshop.picture_names() if name.startswith(f"{shelf}/")}


def _name(shelf: Shelf, piece: str) -> str:
    return f"{shelf}/{piece}"


def _in_view(workshop: Workshop, shelf: Shelf) -> Mapping[str, Figure | Terrain]:
    return workshop.session.eye.miniatures_in_view if shelf == "figure" else workshop.session.eye.terrain_in_view


def _as_it_stands(workshop: Workshop, shelf: Shelf, piece: str) -> bytes | None:
    sighting, seen = workshop.session.eye.sighting, _in_view(workshop, shelf).get(piece)
    return jpeg_of(close_up(sighting[0], sighting[1].pose, workshop.kit.size[1], seen)) if sighting and seen else None
