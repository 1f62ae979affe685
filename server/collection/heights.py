"""Takes or declines the camera's offer of a building's true height."""

import shapely

from engine.play.asks import Placement
from engine.play.facts import Add, Fact
from engine.table.features import SAME_LEVEL
from engine.table.records import Frozen, Height, InputError, Name, Position
from engine.table.terrain import Terrain
from server.app import App
from server.battle.reconciler import GHOST_TOLERANCE, is_near, terrain_shift
from server.collection.placing_terrain import owned_piece, placed_piece, put, required
from server.command import SetupCommand
from vision.locating.supports import EDGE


class OfferedHeight(Frozen):
    id: str
    label: str
    typed: float
    seen: float


def offered_heights(app: App) -> list[OfferedHeight]:
    """List the last scan's offers, less those that have been answered since."""
    last, kit = app.publisher.latest.camera.last_scan, app.collection.kit
    return [
        OfferedHeight(id=piece.id, label=piece.label, typed=piece.height, seen=height)
        for piece, height in (last.scan.height_offers if last else ())
        if piece in kit.terrain and kit.confirmed_heights.get(piece.id) != piece.height
    ]


class KeepHeight(SetupCommand):
    """Declines the offer, for as long as the piece has the height that it has now."""

    id: Name

    def run(self, app: App) -> None:
        kit, piece = app.collection.kit, required(owned_piece(app, self.id))
        others = {name: height for name, height in kit.confirmed_heights.items() if owned_piece(app, name)}
        app.collection.change_kit(kit.changed(confirmed_heights=others | {piece.id: piece.height}))


class CorrectHeight(SetupCommand):
    """Gives a piece its true height, and takes along its tags and what stands on it."""

    id: Name
    height: Height

    def run(self, app: App) -> None:
        kit, old = app.collection.kit, required(owned_piece(app, self.id))
        if self.height == old.height:
            return
        if self.height <= old.least_height:
            raise InputError(f"that is too low for the {old.label}; change its height in the editor")
        piece, placed, riders = old.with_height(self.height), placed_piece(app, self.id), list[str]()
        changed = kit.changed(terrain=[piece if each is old else each for each in kit.terrain])
        with app.camera.between_frames():
            if placed:
                riders = _replace(app, placed, piece.put_down(*placed.pose, placed.elevation))
            app.collection.change_kit(changed)
            _align_with_the_camera(app, self.id, riders)


def _replace(app: App, old: Terrain, new: Terrain) -> list[str]:
    """Put the new piece in the old one's place, under what stood on that. Return the ids of the figures on it."""
    roof, rise = shapely.Polygon(old.outline).buffer(EDGE), new.top - old.top

    def is_on_top(place: Position) -> bool:
        return place[2] > min(old.top, new.top) - SAME_LEVEL and roof.contains(shapely.Point(place[:2]))

    def lifted(z: float) -> float:
        # A figure far above the typed height has been placed by its tags' size, and is about right already.
        return new.top if abs(z - new.top) < abs(rise) / 2 else round(z + rise, 3)

    with app.session.acting() as game:
        table, reconciler = game.state.table, app.session.reconciler
        facts: list[Fact] = [Add(terrain=new, text=f"The {new.label} has been changed.")]
        for piece in table.terrain:
            if piece.id != old.id and is_on_top((*piece.pose[0], piece.elevation)):
                facts.append(Add(terrain=piece.model_copy(update={"elevation": lifted(piece.elevation)})))
        riders = [figure for figure in table.figures if is_on_top(figure.position)]
        for figure in riders:
            place = *figure.at, lifted(figure.position[2])
            facts.append(Placement(figure=figure.id, at=place, uncertainty=figure.uncertainty).adjustment(figure))
            reconciler.note_correction(figure, place)
        # In one edit, so that Undo cannot leave a figure inside the roof.
        game.edit(facts)
    return [figure.id for figure in riders]


def _align_with_the_camera(app: App, building: str, figures: list[str]) -> None:
    """Put a building and its figures where the camera now sees them, as its wrong height had shifted them sideways."""
    with app.session.acting() as game:
        placed, found = placed_piece(app, building), app.camera.state.terrain_in_view.get(building)
        if (
            placed
            and found
            and found.piece.height == placed.height
            and 0 < terrain_shift(placed, found.piece) <= GHOST_TOLERANCE
        ):
            put(app, found.as_terrain())
        for figure in map(game.state.table.figure, figures):
            seen = app.camera.state.miniatures_in_view.get(figure.miniature or "")
            if seen and is_near(seen.position, figure.position) and seen.at != figure.at:
                place = *seen.at, figure.position[2]
                game.edit([Placement(figure=figure.id, at=place, uncertainty=seen.uncertainty).adjustment(figure)])
