"""Changes the table's size, or the edge that the player stands at."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from engine.play.wording import listed
from engine.table.pieces import Size
from engine.table.terrain import Terrain
from server.app import App
from server.camera.rig import PHOTO
from server.collection.merging import by_id
from server.collection.questions import AskingCommand
from vision.kit import Kit, KitTerrain
from vision.reframing import carried_over, from_the_next_edge, resized, seen_from_the_next_edge, spread, stretched

SHORTEST_SIDE, LONGEST_SIDE = 20, 96
STRETCH, KEEP_SIZES = "Stretch the pieces with the photo", "Keep the pieces' sizes"
MAX_NAMED = 6


class Resize(AskingCommand):
    """Changes the table's size, after asking if that disturbs anything. A side that is not given stays as it is."""

    width: float = 0
    depth: float = 0

    def run(self, app: App) -> None:
        given, old = self.model_dump(exclude_unset=True), app.collection.kit.size
        size = round(given.get("width", old[0]), 3), round(given.get("depth", old[1]), 3)
        for side in size:
            app.camera.rig.preferences.check_range("each side of the table", side, SHORTEST_SIDE, LONGEST_SIDE)
        if size == old:
            return
        kit, standing = resized(app.collection.kit, size), _scenery(app)
        if app.camera.source == PHOTO and standing:
            kit, terrain = self._resize_on_photo(app, kit, standing)
        else:
            terrain = carried_over(standing, old, size)
            if effects := [*_battle_warnings(app), *_terrain_warnings(standing, terrain)]:
                self.ask(" ".join([*effects, "Change the size?"]), "Change the size")
        app.collection.change_table(kit, terrain)

    def _resize_on_photo(self, app: App, kit: Kit, standing: Sequence[Terrain]) -> tuple[Kit, list[Terrain]]:
        """Keep each piece over its own part of the photo, which is stretched to the new size."""
        old, tagged = app.collection.kit.size, {piece.id for piece in kit.terrain if piece.tags}
        question = (
            "The photo is stretched to the new size, and each terrain piece keeps its place on it. Stretch the pieces"
            " too if you drew them to match the photo. Keep their sizes if you measured them."
        )
        is_stretched = self.ask(" ".join([*_battle_warnings(app), question]), STRETCH, KEEP_SIZES) == 0
        drawn = {piece.id for piece in standing if is_stretched and piece.id not in tagged}
        terrain = [(stretched if piece.id in drawn else spread)(piece, old, kit.size) for piece in standing]
        poses = {piece.id: piece.pose for piece in standing}
        owned = [
            _stretched_in_the_kit(piece, poses[piece.id][1], old, kit.size) if piece.id in drawn else piece
            for piece in kit.terrain
        ]
        return kit.changed(terrain=owned), terrain


class ChangeEdge(AskingCommand):
    quarters: Annotated[int, Field(ge=1, le=3)]
    """1 for the right-hand edge, 2 for the far one and 3 for the left."""

    def run(self, app: App) -> None:
        if effects := list(_battle_warnings(app)):
            self.ask(" ".join([*effects, "Change your edge?"]), "Change my edge")
        kit, terrain = app.collection.kit, _scenery(app)
        for _ in range(self.quarters):
            poses = [(seen_from_the_next_edge(piece.pose[0], kit.size), piece.pose[1] - 90) for piece in terrain]
            terrain = [
                piece.picked_up().placed(*pose, piece.elevation) for piece, pose in zip(terrain, poses, strict=True)
            ]
            kit = from_the_next_edge(kit)
        if corners := app.camera.rig.corners:
            app.camera.change_rig(corners=corners[self.quarters :] + corners[: self.quarters])
        app.collection.change_table(kit, terrain)


def _scenery(app: App) -> list[Terrain]:
    return [piece for piece in app.session.game.state.table.terrain if not piece.marker]


def _stretched_in_the_kit(piece: KitTerrain, heading: float, old: Size, size: Size) -> KitTerrain:
    shape = stretched(piece.put_down((0, 0), heading, piece.elevation), old, size).picked_up()
    drawn = ("outline", "crest", "ladders", "openings", "walls", "floors")
    return piece.model_copy(update={key: getattr(shape, key) for key in drawn})


def _battle_warnings(app: App) -> Iterator[str]:
    if app.session.game.state.table.figures:
        yield "A new battle starts, and the figures must be set up again."
        if app.session.has_begun:
            yield "This one stays in the library."


def _terrain_warnings(standing: Sequence[Terrain], carried: Sequence[Terrain]) -> Iterator[str]:
    after = by_id(carried)
    if moved := [piece.label for piece in standing if after.get(piece.id, piece) is not piece]:
        yield f"Moved in from the edge: {_named(moved)}."
    if too_long := [piece.label for piece in standing if piece.id not in after]:
        yield f"Too long for this table, and kept in the collection: {_named(too_long)}."


def _named(labels: Sequence[str]) -> str:
    return listed(labels if len(labels) <= MAX_NAMED else [*labels[:MAX_NAMED], f"{len(labels) - MAX_NAMED} more"])
