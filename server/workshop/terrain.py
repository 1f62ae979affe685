"""The terrain that the player owns: tracing it, describing it, and putting it on the table."""

import math
from io import BytesIO
from typing import TypeVar

from engine.play.asks import Put
from engine.play.facts import Add
from engine.table.pieces import MOST_TERRAIN
from engine.table.records import InputError, Name, Point
from engine.table.resting import resting_place
from engine.table.terrain import Terrain
from server.reconciler import figure_of, unseen_terrain
from server.workshop.portraits import drop_portrait, portrayed, take_portrait
from server.workshop.sketches import Sketch, is_among, owner_of, sketches_of
from server.workshop.workshop import BARE_TABLE, Errand, Json, Workshop, new_id
from vision.footprints import BareTable
from vision.footprints.covering import flattened
from vision.footprints.loose_tags import LooseTag, loose_tags
from vision.frames import decode_photo, jpeg_of
from vision.kit import KitTerrain, Tag

Piece = TypeVar("Piece", bound=Terrain)

UNSETTLED = 0.15


def listing(workshop: Workshop) -> Json:
    session, pictured = workshop.session, portrayed(workshop, "terrain")
    with session.changed:
        table, in_view = session.game.state.table, session.terrain_in_view
    return {
        "owned": [
            piece.model_dump(mode="json", by_alias=True, exclude={"tags"})
            | {"tags": [tag.tag for tag in piece.tags], "has_picture": piece.id in pictured}
            for piece in workshop.kit.terrain
        ],
        "on_the_table": [piece.as_json() | {"at": piece.pose[0], "heading": piece.pose[1]} for piece in table.terrain],
        "in_view": {piece.id: piece.outline for piece in in_view.values()} if session.is_live else {},
        "has_bare_picture": BARE_TABLE in workshop.picture_names(),
        "version": workshop.edition,
    }


class PhotographBareTable(Errand):
    def run(self, workshop: Workshop) -> None:
        frame, scan = workshop.sighting
        workshop.keep_picture(BARE_TABLE, jpeg_of(flattened(frame, scan.pose, workshop.kit.size), 98))


class Trace(Errand):
    """Whatever has been put down since the picture of the bare table, and any terrain tag that is on no piece."""

    def run(self, workshop: Workshop) -> Json:
        (frame, scan), kit, bare = workshop.sighting, workshop.kit, workshop.picture(BARE_TABLE)
        tags, proposals = loose_tags(frame, scan, kit), []
        if bare:
            in_view = scan.table.model_copy(update={"terrain": tuple(workshop.session.terrain_in_view.values())})
            found = BareTable(decode_photo(BytesIO(bare), BARE_TABLE).colour, kit).proposals(
                frame, scan.pose, in_view, tags
            )
            standing = workshop.session.game.state.table.terrain
            proposals = [
                piece
                for piece in found
                if any(owner_of(tag, found) is piece for tag in tags) or not is_among(piece, standing)
            ]
        return {"sketches": [_sent(sketch) for sketch in sketches_of(proposals, tags)]}


class OpenTerrain(Errand):
    """One that is on the table also takes any spare tags that lie on it."""

    id: Name

    def run(self, workshop: Workshop) -> Json:
        owned, placed = _owned(workshop, self.id), _placed(workshop, self.id)
        if owned is None:
            return _sent(Sketch.of(_required(placed)))
        at, heading = placed.pose if placed else _middle(workshop)
        piece = owned.put_down(at, heading, owned.elevation)
        tags = [LooseTag.of(tag, at, heading, owned.elevation) for tag in owned.tags]
        if placed and workshop.kit.spare_tags and workshop.session.sighting:
            standing = workshop.session.game.state.table.terrain
            tags += [
                tag for tag in loose_tags(*workshop.session.sighting, workshop.kit) if owner_of(tag, standing) is placed
            ]
        return _sent(Sketch.of(piece, tags, is_on_the_table=placed is not None))


class SaveTerrain(Errand):
    sketch: Sketch

    def run(self, workshop: Workshop) -> None:
        kit, sketch = workshop.kit, self.sketch
        piece = sketch.for_the_kit()
        if sketch.is_new:
            piece = piece.model_copy(update={"id": new_id("terrain")})
        old = _owned(workshop, piece.id)
        if old:
            piece = piece.model_copy(update={key: old.extras[key] for key in ("at", "heading") if key in old.extras})
        used = {tag.tag for tag in piece.tags}
        spare_tags = [tag for tag in (*kit.spare_tags, *_freed(old)) if tag.tag not in used]
        terrain = [piece if each is old else each for each in kit.terrain] + [piece] * (old is None)
        changed = kit.changed(terrain=terrain, spare_tags=spare_tags)
        if sketch.is_on_the_table:
            placed = _placed(workshop, piece.id)
            elevation = placed.elevation if placed and old and old.elevation == piece.elevation else piece.elevation
            _put(workshop, piece.put_down(sketch.at, sketch.heading, elevation))
        workshop.change_kit(changed)
        settle(workshop)
        take_portrait(workshop, "terrain", piece.id)


class DeleteTerrain(Errand):
    """Its tags are free for another."""

    id: Name

    def run(self, workshop: Workshop) -> None:
        kit, owned = workshop.kit, _owned(workshop, self.id)
        others = [each for each in kit.terrain if each is not owned]
        workshop.change_kit(kit.changed(terrain=others, spare_tags=(*kit.spare_tags, *_freed(owned))))
        drop_portrait(workshop, "terrain", self.id)
        TakeTerrainOff(id=self.id).run(workshop)


class PlaceTerrain(Errand):
    """By finger. With no place given, in the middle."""

    id: Name
    at: Point | None = None

    def run(self, workshop: Workshop) -> None:
        session, placed = workshop.session, _placed(workshop, self.id)
        at = self.at or _middle(workshop)[0]
        if not workshop.kit.empty_table.holds(at):
            raise InputError("that is off the table")
        seen = session.terrain_in_view.get(self.id) if session.is_live and not session.simulation else None
        if seen and placed:
            raise InputError(f"the camera sees the {seen.label}, so move the piece itself")
        if seen:
            _put(workshop, unseen_terrain(seen))
        elif placed:
            _put(workshop, placed.picked_up().placed(at, placed.pose[1], placed.elevation))
        else:
            owned = _required(_owned(workshop, self.id))
            _put(workshop, owned.put_down(at, 0, owned.elevation))
        settle(workshop)


class TakeTerrainOff(Errand):
    id: Name

    def run(self, workshop: Workshop) -> None:
        with workshop.session.acting():
            workshop.session.reconciler.clear_away([self.id])
        settle(workshop)


def settle(workshop: Workshop) -> None:
    """Figures that no real camera watches come to rest on the terrain as it now is, and a simulated table follows."""
    session, camera = workshop.session, workshop.session.simulation
    with session.acting() as game:
        for figure in (each for each in game.state.table.figures if camera or not session.is_watching(each)):
            place = resting_place(game.state.table, figure, figure.at, figure.elevation)
            if math.dist(place, figure.position) > UNSETTLED:
                game.edit([Put(figure=figure.id, at=place).adjustment(figure)])
                session.reconciler.whereabouts[figure.id] = place
        if camera:
            with camera.held():
                camera.restock(workshop.kit)
                camera.lay_out(camera.table.model_copy(update={"terrain": game.state.table.terrain}))
                for miniature in camera.table.figures:
                    figure = figure_of(game.state.table, miniature.id) or miniature
                    place = resting_place(camera.table, miniature, figure.at, figure.elevation)
                    if math.dist(place, miniature.position) > UNSETTLED:
                        camera.put(miniature.id, place[:2], place[2])


def _put(workshop: Workshop, piece: Terrain) -> None:
    with workshop.session.acting() as game:
        if len(game.state.table.terrain) >= MOST_TERRAIN and not _placed(workshop, piece.id):
            raise InputError(f"a table holds at most {MOST_TERRAIN} terrain pieces")
        game.edit([Add(terrain=piece, text=f"The {piece.label} is on the table.")])


def _owned(workshop: Workshop, piece_id: str) -> KitTerrain | None:
    return next((piece for piece in workshop.kit.terrain if piece.id == piece_id), None)


def _placed(workshop: Workshop, piece_id: str) -> Terrain | None:
    return next((piece for piece in workshop.session.game.state.table.terrain if piece.id == piece_id), None)


def _required(piece: Piece | None) -> Piece:
    if piece is None:
        raise InputError("that piece is no longer in the collection")
    return piece


def _freed(piece: KitTerrain | None) -> list[Tag]:
    return [*{tag.tag: Tag(tag=tag.tag, size_mm=tag.size_mm) for tag in (piece.tags if piece else ())}.values()]


def _middle(workshop: Workshop) -> tuple[Point, float]:
    return (workshop.kit.size[0] / 2, workshop.kit.size[1] / 2), 0


def _sent(sketch: Sketch) -> Json:
    return sketch.model_dump(mode="json", by_alias=True)
