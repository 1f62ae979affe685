"""Exports and imports the whole collection as a kit file."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Annotated, Literal

from pydantic import Field

from engine.play.wording import counted
from engine.rulesets import RULE_SETS
from engine.table.records import Frozen, InputError
from engine.table.terrain import Terrain
from server.app import App
from server.camera.rig import PHOTO
from server.collection.entries import EntryForm
from server.collection.import_plans import ImportPlan, miniature_changes
from server.collection.layouts import Place, Places, placed_terrain
from server.collection.merging import by_id
from server.command import SetupCommand
from server.formats.decoding import decode
from server.formats.files import about, check_kit, parse, with_vehicles_sized
from vision.kit import Kit
from vision.reframing import carried_over, spread

EARLIER, MAX_EARLIER = "earlier kits", 10


class EarlierKits(Frozen):
    """The kits that imports have replaced, the latest first."""

    format: Literal["tablesight-kits/1"] = "tablesight-kits/1"
    kits: tuple[Kit, ...] = ()
    layouts: tuple[Places, ...] = ()
    """Where each kit's terrain stood. The oldest kits may have no entry."""

    @property
    def with_layouts(self) -> list[tuple[Kit, tuple[Place, ...]]]:
        return list(zip(self.kits, chain(self.layouts, repeat(())), strict=False))


def export_kit(app: App) -> bytes:
    return json.dumps(app.collection.kit.as_json(), indent=1, ensure_ascii=False).encode()


def plan_kit_import(app: App, contents: bytes, name: str) -> ImportPlan:
    with about(name):
        kit = with_vehicles_sized(parse(decode(contents), Kit), app.session.rules)
    warnings: list[str] = []
    check_kit(name, kit, kit.figures, app.session.rules, warnings.append)
    changes = list(_changes(app, kit)) if kit.as_json() != app.collection.kit.as_json() else []

    def apply() -> None:
        if changes:
            _replace_kit(app, kit, _remaining_terrain(app, kit))

    return ImportPlan(changes, warnings[:10], f"The collection is now {_contents(kit)}.", apply)


def earlier_kits(app: App) -> list[str]:
    return [_contents(kit) for kit in app.settings.record(EARLIER, EarlierKits()).kits]


class UndoImport(SetupCommand):
    number: Annotated[int, Field(ge=0)] = 0

    def run(self, app: App) -> None:
        earlier = app.settings.record(EARLIER, EarlierKits()).with_layouts
        if self.number >= len(earlier):
            raise InputError("there is no such earlier kit")
        kit, places = earlier[self.number]
        _replace_kit(app, kit, placed_terrain(places, kit))


def remember_current_kit(app: App, successor: Kit) -> None:
    """Keep the collection and its terrain's places, for the player to go back to."""
    terrain = app.session.game.state.table.terrain
    places = tuple(Place(id=piece.id, at=piece.pose[0], heading=piece.pose[1]) for piece in terrain)
    earlier = [(app.collection.kit, places), *app.settings.record(EARLIER, EarlierKits()).with_layouts]
    others = [each for each in earlier if each[0].as_json() != successor.as_json()][:MAX_EARLIER]
    kits, layouts = tuple(kit for kit, _ in others), tuple(layout for _, layout in others)
    app.settings.keep(EARLIER, EarlierKits(kits=kits, layouts=layouts))


def _contents(kit: Kit) -> str:
    return f"{counted(len(kit.named_figures), 'miniature')} and {counted(len(kit.terrain), 'terrain piece')}"


def _replace_kit(app: App, kit: Kit, terrain: Sequence[Terrain]) -> None:
    remember_current_kit(app, kit)
    app.collection.change_table(kit, terrain)


def _remaining_terrain(app: App, kit: Kit) -> list[Terrain]:
    """Return the pieces on the table that the new kit has too, in their places."""
    owned, old = by_id(kit.terrain), app.collection.kit.size
    standing = (piece for piece in app.session.game.state.table.terrain if piece.id in owned)
    pieces = [owned[piece.id].put_down(*piece.pose, piece.elevation) for piece in standing]
    if app.camera.source == PHOTO:
        pieces = [spread(piece, old, kit.size) for piece in pieces]
    return carried_over(pieces, old, kit.size)


def _changes(app: App, kit: Kit) -> Iterator[str]:
    old, length = app.collection.kit, app.camera.rig.preferences.length
    yield "The whole collection is replaced, and a new battle starts."
    if kit.size != old.size:
        yield "The table's size becomes {} by {}.".format(*map(length, kit.size))
    if (kit.dictionary, [each.tag for each in kit.anchors]) != (old.dictionary, [each.tag for each in old.anchors]):
        yield "The anchors are different ones."
    if lost := old.codes - kit.codes if kit.dictionary == old.dictionary else old.codes:
        yield f"{counted(len(lost), 'tag')} that you may have printed will no longer be recognised."
    yield from miniature_changes(old.figures, kit.figures, [EntryForm.of(app, game) for game in RULE_SETS])
    before, after = by_id(old.terrain), by_id(kit.terrain)
    for key, piece in (after | before).items():
        if key not in after or key not in before:
            yield f"The terrain piece {piece.label} is {'added' if key in after else 'removed'}."
        elif piece.as_json() != after[key].as_json():
            yield f"The terrain piece {piece.label} is changed."
