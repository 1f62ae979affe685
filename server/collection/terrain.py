"""Edits the terrain that the player owns."""

from typing import Annotated

import numpy as np
from pydantic import Field

from engine.play.wording import listed
from engine.table.pieces import OVERHANG
from engine.table.records import InputError, Name, Point
from server.app import App
from server.collection.close_ups import drop_close_up, take_close_up
from server.collection.placing_terrain import (
    TakeTerrainOff,
    middle_of,
    owned_piece,
    placed_piece,
    put,
    required,
    settle,
)
from server.collection.questions import AskingCommand
from server.collection.service import new_id
from server.collection.sketches import Sketch, owner_of
from server.collection.terrain_merging import is_close, merge_terrain
from server.command import SetupCommand
from vision.footprints.loose_tags import LooseTag, loose_tags
from vision.kit import KitTerrain, Tag


class OpenTerrain(SetupCommand):
    """Returns a piece for the editor. One that is on the table also takes any spare tags that lie on it."""

    id: Name

    def run(self, app: App) -> Sketch:
        owned, placed = owned_piece(app, self.id), placed_piece(app, self.id)
        if owned is None:
            sketch = Sketch.of(required(placed))
            return sketch.opened_from(sketch.for_the_kit())
        at, heading = placed.pose if placed else (middle_of(app), 0)
        piece = owned.put_down(at, heading, owned.elevation)
        tags = [LooseTag.of(tag, at, heading, owned.elevation) for tag in owned.tags]
        if placed and app.collection.kit.spare_tags and app.camera.state.last_scan:
            standing = app.session.game.state.table.terrain
            loose = loose_tags(*app.camera.state.last_scan, app.collection.kit)
            tags += [tag for tag in loose if owner_of(tag, standing) is placed]
        return Sketch.of(piece, tags, is_on_the_table=placed is not None).opened_from(owned)


class SaveTerrain(AskingCommand):
    """Saves what was changed in the editor, and keeps what has been changed elsewhere since the piece was opened."""

    sketch: Sketch
    key: Annotated[str, Field(pattern="^[0-9a-z]{1,16}$")] | None = None
    """A new piece's id, so that it is added once however often it is saved."""

    def run(self, app: App) -> None:
        kit, sketch = app.collection.kit, self.sketch
        piece = sketch.for_the_kit()
        if sketch.is_new:
            piece = piece.model_copy(update={"id": f"terrain-{self.key}" if self.key else new_id("terrain")})
        old, placed = owned_piece(app, piece.id), placed_piece(app, piece.id)
        _check_that_it_fits(sketch, piece, app)
        if sketch.opened and old:
            piece, conflicts = merge_terrain(sketch.opened.piece, piece, old)
            if conflicts:
                self.ask(
                    f"While you were editing, another tablet changed the {listed(conflicts)} of the {old.label}."
                    " Replace that with yours?",
                    "Replace it",
                )
        elif sketch.opened and not placed:
            self.ask(f"While you were editing, another tablet deleted the {piece.label}. Add it again?", "Add it again")
        if old:
            piece = piece.model_copy(update={key: old.extras[key] for key in ("at", "heading") if key in old.extras})
        used = {tag.tag for tag in piece.tags}
        spare_tags = [tag for tag in (*kit.spare_tags, *_freed(old)) if tag.tag not in used]
        terrain = [piece if each is old else each for each in kit.terrain] if old else [*kit.terrain, piece]
        changed = kit.changed(terrain=terrain, spare_tags=spare_tags)
        if sketch.is_on_the_table and (sketch.is_moved or not old):
            pose: tuple[Point, float] | None = sketch.at, sketch.heading
        else:
            pose = placed.pose if placed else None
        if pose:
            elevation = placed.elevation if placed and old and old.elevation == piece.elevation else piece.elevation
            put(app, piece.put_down(*pose, elevation))
        app.collection.change_kit(changed)
        settle(app)
        take_close_up(app, "terrain", piece.id)


def _check_that_it_fits(sketch: Sketch, piece: KitTerrain, app: App) -> None:
    """Refuse a piece that is off the table, or has been made too long for it."""
    table, length = app.collection.kit.empty_table, app.camera.rig.preferences.length
    if sketch.is_on_the_table and not table.overlaps(sketch.piece):
        raise InputError(f"the {piece.label} is off the table; move it back on")
    is_reshaped = not (sketch.opened and is_close(piece.outline, sketch.opened.piece.outline))
    spans = np.ptp(sketch.piece.outline, axis=0)
    for way, span, side in zip(("wide", "deep"), spans.tolist(), table.size, strict=True):
        if is_reshaped and span > side + 2 * OVERHANG:
            raise InputError(
                f"the {piece.label} is {length(span)} long and the table is {length(side)} {way}; shorten it or turn it"
            )


class DeleteTerrain(SetupCommand):
    """Deletes a piece, and frees its tags for another."""

    id: Name

    def run(self, app: App) -> None:
        kit, owned = app.collection.kit, owned_piece(app, self.id)
        others = [each for each in kit.terrain if each is not owned]
        app.collection.change_kit(kit.changed(terrain=others, spare_tags=(*kit.spare_tags, *_freed(owned))))
        drop_close_up(app, "terrain", self.id)
        TakeTerrainOff(id=self.id).run(app)


def _freed(piece: KitTerrain | None) -> list[Tag]:
    return [*{tag.tag: Tag(tag=tag.tag, size_mm=tag.size_mm) for tag in (piece.tags if piece else ())}.values()]
