"""Layouts of the player's own terrain: proposed, used and saved."""

import secrets
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import shapely
from pydantic import Field

from engine.play.facts import Set
from engine.play.marks import Frozen
from engine.play.wording import counted
from engine.table.arranging import WIDEST_GAP, Merits, arrange, features_wanted
from engine.table.pieces import MOST_TERRAIN, Size
from engine.table.records import InputError, Name, Point, plain_word
from engine.table.terrain import Terrain
from server.reconciler import unseen_terrain
from server.views import Json
from server.workshop.furnishing import settle
from server.workshop.workshop import Errand, Workshop

FILLS = {"light": 0.15, "usual": 0.25, "dense": 0.36}
NEAR_ENOUGH = 1.0
MOST_FAVOURITES = 100
FAIR, FEW_LANES = 0.05, 0.25


class Place(Frozen):
    id: Name
    at: Point
    heading: float


Places = Annotated[tuple[Place, ...], Field(max_length=MOST_TERRAIN)]


class Favourite(Frozen):
    name: Name
    size: Size
    places: Places


class Favourites(Frozen):
    format: Literal["tablesight-layouts/1"] = "tablesight-layouts/1"
    layouts: Annotated[tuple[Favourite, ...], Field(max_length=MOST_FAVOURITES)] = ()


class ProposeLayout(Errand):
    fill: Literal["light", "usual", "dense"] = "usual"
    without: tuple[Name, ...] = ()

    def run(self, workshop: Workshop) -> Json:
        kit = workshop.kit
        owned = [piece.put_down((0, 0), 0, piece.elevation) for piece in kit.terrain if piece.id not in self.without]
        if not owned:
            raise InputError("there is no terrain to lay out; add some on the Terrain page")
        terrain, merits = arrange(owned, kit.size, FILLS[self.fill], secrets.randbits(32))
        if not terrain:
            raise InputError("none of that terrain fits on a table of this size")
        return {"terrain": [piece.as_json() for piece in terrain], "notes": list(_notes(merits, workshop))}


class UseLayout(Errand):
    """A piece that the camera sees near its ghost counts where it really is."""

    places: Places

    def run(self, workshop: Workshop) -> None:
        session = workshop.session
        workshop.scan_afresh()
        with session.acting() as game:
            in_view = session.eye.terrain_in_view if session.eye.is_live else {}
            terrain = [
                unseen_terrain(seen) if (seen := in_view.get(ghost.id)) and _covers(seen, ghost) else ghost
                for ghost in _ghosts(self.places, workshop)
            ]
            game.edit([Set.terrain(terrain, "The table has a new layout.")])
        settle(workshop)


class SaveLayout(Errand):
    """With no places, the one of that name is deleted."""

    name: Name
    places: Places | None

    def run(self, workshop: Workshop) -> None:
        saved, size = workshop.record("layouts", Favourites()).layouts, workshop.kit.size
        others = [each for each in saved if (plain_word(each.name), each.size) != (plain_word(self.name), size)]
        if self.places is not None and len(others) < len(saved):
            raise InputError(f"the name {self.name!r} is taken")
        if self.places is not None and not _ghosts(self.places, workshop):
            raise InputError("there is no terrain from the collection to save")
        new = [] if self.places is None else [Favourite(name=self.name, size=size, places=self.places)]
        workshop.keep("layouts", Favourites(layouts=(*new, *others)))


def favourites(workshop: Workshop) -> list[Json]:
    return [
        {"name": each.name, "terrain": [piece.as_json() for piece in _ghosts(each.places, workshop)]}
        for each in workshop.record("layouts", Favourites()).layouts
        if each.size == workshop.kit.size
    ]


def _ghosts(places: Sequence[Place], workshop: Workshop) -> list[Terrain]:
    """Without the pieces that have left the collection."""
    by_id = {place.id: place for place in places}
    return [
        piece.put_down(place.at, place.heading, piece.elevation)
        for piece in workshop.kit.terrain
        if (place := by_id.get(piece.id))
    ]


def _covers(seen: Terrain, ghost: Terrain) -> bool:
    return bool(
        shapely.hausdorff_distance(shapely.Polygon(seen.outline), shapely.Polygon(ghost.outline)) <= NEAR_ENOUGH
    )


def _notes(merits: Merits, workshop: Workshop) -> Iterator[Json]:
    wanted, near = features_wanted(workshop.kit.size), round(100 * merits.near_share)
    gap, bare = workshop.rig.preferences.length(round(merits.widest_gap)), merits.bare_squares
    notes = (
        (merits.features >= wanted, f"{counted(merits.features, 'decent feature')}; the book asks for {wanted}."),
        (
            abs(merits.near_share - 0.5) <= FAIR,
            f"Cover is shared {near} to {100 - near} between your half and the far one.",
        ),
        (merits.widest_gap <= WIDEST_GAP, f"The widest open space is {gap} across."),
        (merits.open_lanes <= FEW_LANES, f"{merits.open_lanes:.0%} of the lanes from edge to edge have no cover."),
        (
            not bare,
            f"{counted(bare, 'square foot', 'square feet')} with nothing in."
            if bare
            else "Every square foot has something.",
        ),
    )
    return ({"is_good": is_good, "text": text} for is_good, text in notes)
