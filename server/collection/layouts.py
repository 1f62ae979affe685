"""Proposes, uses and saves layouts of the player's own terrain."""

import secrets
from collections.abc import Sequence
from typing import Annotated, Literal, Self

import shapely
from pydantic import Field

from engine.play.display_list import draw_piece
from engine.play.drawings import Shape
from engine.play.facts import Set
from engine.play.piece_fields import PieceFields
from engine.play.wording import counted
from engine.table.arranging import WIDEST_GAP, LayoutMeasures, arrange, features_wanted
from engine.table.pieces import MAX_TERRAIN, Size
from engine.table.records import Frozen, InputError, Name, Point, normalized_word
from engine.table.terrain import Terrain
from server.app import App
from server.camera.camera_step import Verdict
from server.collection.placing_terrain import settle
from server.command import SetupCommand
from vision.kit import Kit
from vision.reframing import carried_over, spread

FILLS = {"light": 0.15, "usual": 0.25, "dense": 0.36}
NEAR_ENOUGH = 1.0
MAX_FAVOURITES = 100
FAIR, FEW_LANES = 0.05, 0.25


class Place(Frozen):
    id: Name
    at: Point
    heading: float


Places = Annotated[tuple[Place, ...], Field(max_length=MAX_TERRAIN)]


class Favourite(Frozen):
    name: Name
    size: Size
    places: Places


class Favourites(Frozen):
    format: Literal["tablesight-layouts/1"] = "tablesight-layouts/1"
    layouts: Annotated[tuple[Favourite, ...], Field(max_length=MAX_FAVOURITES)] = ()


class DrawnTerrain(Frozen):
    """A piece in its place, as the terrain and layout pages are sent it."""

    id: str
    name: str
    shapes: tuple[Shape, ...]
    outline: tuple[tuple[float, float], ...]
    at: tuple[float, float]
    heading: float

    @classmethod
    def of(cls, piece: Terrain, chemical: type[PieceFields] | None = None) -> Self:
        (at, heading), shapes = piece.pose, draw_piece(piece, chemical).shapes
        return cls(id=piece.id, name=piece.label, shapes=shapes, outline=piece.outline, at=at, heading=heading)


class Layout(Frozen):
    """A layout to put on this table. A favourite has a name, and may have been saved on a table of another size."""

    terrain: list[DrawnTerrain]
    size: Size
    name: str | None = None
    notes: list[Verdict] = []


class ProposeLayout(SetupCommand):
    fill: Literal["light", "usual", "dense"] = "usual"
    without: tuple[Name, ...] = ()

    def run(self, app: App) -> Layout:
        kit = app.collection.kit
        owned = [piece.put_down((0, 0), 0, piece.elevation) for piece in kit.terrain if piece.id not in self.without]
        if not owned:
            raise InputError("there is no terrain to lay out; add some on the Terrain page")
        terrain, merits = arrange(owned, kit.size, FILLS[self.fill], secrets.randbits(32))
        if not terrain:
            raise InputError("none of that terrain fits on a table of this size")
        return Layout(terrain=list(map(DrawnTerrain.of, terrain)), size=kit.size, notes=_notes(merits, app))


class UseLayout(SetupCommand):
    """Puts a layout on the table. A piece that the camera sees near its ghost is recorded where it really is."""

    places: Places

    def run(self, app: App) -> None:
        session = app.session
        app.camera.rescan()
        with session.acting() as game:
            in_view = app.camera.state.terrain_in_view if app.camera.state.is_live else {}
            terrain = [
                seen.as_terrain() if (seen := in_view.get(ghost.id)) and _covers(seen.piece, ghost) else ghost
                for ghost in placed_terrain(self.places, app.collection.kit)
            ]
            game.edit([Set.terrain(terrain, "The table has a new layout.")])
        settle(app)


class SaveLayout(SetupCommand):
    """Saves a favourite layout. With None for the places, it deletes the one of that name."""

    name: Name
    places: Places | None
    size: Size | None = None
    """The size of the table that the layout to delete was saved on, if that differs from this table's."""

    def run(self, app: App) -> None:
        saved, size = app.settings.record("layouts", Favourites()).layouts, self.size or app.collection.kit.size
        others = [
            each for each in saved if (normalized_word(each.name), each.size) != (normalized_word(self.name), size)
        ]
        if self.places is None:
            app.settings.keep("layouts", Favourites(layouts=tuple(others)))
            return
        new = Favourite(name=self.name, size=size, places=self.places)
        if new in saved:
            return
        if len(others) < len(saved):
            raise InputError(f"the name {self.name!r} is taken")
        if len(others) >= MAX_FAVOURITES:
            raise InputError(f"up to {MAX_FAVOURITES} favourites are kept; delete one first")
        if not placed_terrain(self.places, app.collection.kit):
            raise InputError("there is no terrain from the collection to save")
        app.settings.keep("layouts", Favourites(layouts=(new, *others)))


def favourites(app: App) -> list[Layout]:
    """List the favourites, with this table's first. One from a table of another size is spread over this one."""
    kit, saved = app.collection.kit, app.settings.record("layouts", Favourites()).layouts

    def terrain_of(favourite: Favourite) -> list[Terrain]:
        pieces = placed_terrain(favourite.places, kit)
        if favourite.size == kit.size:
            return pieces
        return carried_over([spread(piece, favourite.size, kit.size) for piece in pieces], favourite.size, kit.size)

    return [
        Layout(name=each.name, size=each.size, terrain=list(map(DrawnTerrain.of, terrain_of(each))))
        for each in sorted(saved, key=lambda each: each.size != kit.size)
    ]


def placed_terrain(places: Sequence[Place], kit: Kit) -> list[Terrain]:
    """Put the kit's pieces in these places. Places of pieces that have left the kit are skipped."""
    by_id = {place.id: place for place in places}
    return [
        piece.put_down(place.at, place.heading, piece.elevation)
        for piece in kit.terrain
        if (place := by_id.get(piece.id))
    ]


def _covers(seen: Terrain, ghost: Terrain) -> bool:
    gap = shapely.hausdorff_distance(shapely.Polygon(seen.outline), shapely.Polygon(ghost.outline))
    return bool(gap <= NEAR_ENOUGH)


def _notes(merits: LayoutMeasures, app: App) -> list[Verdict]:
    wanted, near = features_wanted(app.collection.kit.size), round(100 * merits.near_share)
    gap, bare = app.camera.rig.preferences.length(round(merits.widest_gap)), merits.bare_squares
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
    return [Verdict(is_good=is_good, text=text) for is_good, text in notes]
