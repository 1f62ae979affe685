"""Applies the edits in a `--kit` or `--table` file to the collection and the battle that were made from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError

from engine.play.facts import Add, Fact, Set
from engine.play.profiles import as_played
from engine.play.ruleset import RuleSet
from engine.play.vehicle_bodies import ORDINARY
from engine.play.wording import listed
from engine.table.pieces import Figure, Miniature, Table
from engine.table.records import Record
from engine.table.resting import with_elevations
from engine.table.terrain import Terrain
from server.app import App
from server.collection.file_links import FileLink
from server.collection.kit_file import remember_current_kit
from server.collection.merging import by_id, merge, merge_by_id, merge_miniature
from server.formats.errors import explain_briefly
from server.formats.files import File, with_vehicles_sized
from vision.kit import Kit, KitFigure, KitPiece, KitTerrain
from vision.reframing import carried_over, resized, spread_figures

Entry = TypeVar("Entry", bound=Record)
Piece = TypeVar("Piece", bound=Miniature | Terrain)

PLACE = frozenset({"at", "heading", "elevation"})


def apply_file_edits(app: App, link: FileLink) -> None:
    """Bring in what has changed in the file since the last start. What was added or changed on the tablet stays."""
    old, new = link.earlier, link.contents
    if isinstance(new, Kit) and link.is_recognised_by_its_pieces:
        old = _guess_earlier_kit(new, app.collection.kit)
    if old is not None and old.as_json() != new.as_json():
        if isinstance(old, Kit) and isinstance(new, Kit):
            was, now = _sized_alike(old, new, app.session.rules)
            try:
                kit, untagged = _merged_kit(was, now, app.collection.kit)
            except ValidationError as failure:
                app.store.add_notice(
                    f"The edits in {link.path.name} have been left out, as they clash with those on the tablet:"
                    f" {explain_briefly(failure)}. Change the file or the collection, and start Tablesight again."
                )
                link = replace(link, contents=old)
            else:
                _apply_kit_edits(app, was, now, kit, untagged, link.path.name)
        elif isinstance(old, Table) and isinstance(new, Table):
            _apply_table_edits(app, *_sized_alike(old, new, app.session.rules), link.path.name)
    link.save(app.store)


def _sized_alike(old: File, new: File, rules: RuleSet) -> tuple[File, File]:
    """Give both versions of a file their hulls, so that a vehicle which has not been edited shows no change.

    The earlier one was stored with every default written out, so those that the file still leaves out are taken off.
    """
    given = {each.id: each.model_fields_set for each in new.figures}

    def as_written(figure: Miniature) -> Miniature:
        defaults = {field for field, value in figure.body.items() if value == ORDINARY[field]}
        left_out = defaults - given.get(figure.id, defaults)
        return figure.model_validate({key: value for key, value in figure.as_json().items() if key not in left_out})

    old = old.model_copy(update={"figures": tuple(map(as_written, old.figures))})
    return with_vehicles_sized(old, rules), with_vehicles_sized(new, rules)


def _guess_earlier_kit(file: Kit, stored: Kit) -> Kit:
    """Guess a file's earlier contents, so that the merge takes from it the fields that it gives and no others."""

    def as_stored(in_the_file: Sequence[Piece], pieces: Sequence[Piece]) -> Iterator[dict[str, Any]]:
        for piece in in_the_file:
            tags = {tag["tag"] for tag in piece.as_json()["tags"]}
            for known in pieces:
                fields = known.as_json()
                if known.id == piece.id or tags & {tag["tag"] for tag in fields["tags"]}:
                    given = {key: fields[key] for key in piece.model_fields_set & fields.keys()}
                    yield piece.as_json() | given
                    break

    figures = tuple(map(KitFigure.model_validate, as_stored(file.figures, stored.figures)))
    terrain = tuple(map(KitTerrain.model_validate, as_stored(file.terrain, stored.terrain)))
    return file.model_copy(update={"figures": figures, "terrain": terrain})


def _apply_kit_edits(app: App, old: Kit, new: Kit, kit: Kit, untagged: Sequence[str], name: str) -> None:
    """Store the merged `kit`, and make the battle follow the file's edits from `old` to `new`."""
    session, stored = app.session, app.collection.kit
    if kit.as_json() != stored.as_json():
        remember_current_kit(app, kit)
    if untagged:
        app.store.add_notice(
            f"{name} now uses the tags of {listed(untagged)}. Everything is still in the collection; print new tags"
            " for those that have none."
        )
    table = session.game.state.table
    if kit.size != table.size and old.size != new.size:
        app.collection.change_table(kit, carried_over(table.terrain, table.size, kit.size))
        return
    app.collection.change_kit(kit)
    owned, facts = by_id(kit.terrain), list[Fact]()
    for was, figure in _pairs(old.figures, new.figures):
        for in_play in (each for each in table.figures if each.miniature == was.id):
            values = _figure_edits(was, figure, session.rules, PLACE) if in_play.id == was.id else {}
            facts += _set(in_play, values | ({} if figure.id == was.id else {"miniature": figure.id}), name)
    terrain = by_id(table.terrain)
    for before, piece in _pairs(old.terrain, new.terrain):
        if (standing := terrain.pop(before.id, None)) and piece.id in owned:
            terrain[piece.id] = owned[piece.id].put_down(*standing.pose, standing.elevation)
    if terrain != by_id(table.terrain):
        facts.append(Set.terrain(terrain.values(), f"The terrain has been edited in {name}."))
    _edit_the_battle(app, facts)


def _merged_kit(old: Kit, new: Kit, stored: Kit) -> tuple[Kit, list[str]]:
    """Merge the file's edits into the stored kit. Also name the pieces that lose their tags to the file's."""
    figures = merge_by_id(*_aligned(old.figures, new.figures, stored.figures), merge_miniature)
    terrain = merge_by_id(*_aligned(old.terrain, new.terrain, stored.terrain), _merge_entry)
    units = merge_by_id(by_id(old.units), by_id(new.units), by_id(stored.units), _merge_entry)
    lists = {"figures", "terrain", "units", "spare_tags"}
    fields = merge(
        *({key: value for key, value in each.as_json().items() if key not in lists} for each in (old, new, stored))
    )
    if old.size == new.size and len(old.anchors) == len(new.anchors) == len(stored.anchors):
        # The tablet may have changed the size, which moved the anchors.
        versions = zip(
            resized(old, stored.size).anchors, resized(new, stored.size).anchors, stored.anchors, strict=True
        )
        fields["anchors"] = [_merge_entry(*each).as_json() for each in versions]
    taken, untagged = {anchor["tag"] for anchor in fields["anchors"]}, list[str]()
    in_the_file = {pair for piece in new.pieces for pair in _tags_of(piece)}
    pieces: list[KitPiece] = [*terrain, *figures]
    # The first piece to claim a tag keeps it, so those that have theirs from the file go first.
    for index, piece in sorted(enumerate(pieces), key=lambda each: not _tags_of(each[1]) <= in_the_file):
        codes = {tag.tag for tag in piece.tags}
        if codes & taken:
            pieces[index] = piece.model_copy(update={"tags": ()})
            if not (isinstance(piece, KitFigure) and piece.is_blank):
                untagged.append(piece.label)
        else:
            taken |= codes
    was, now, kept = ({str(tag.tag): tag for tag in each.spare_tags} for each in (old, new, stored))
    fields |= {
        "figures": [each for each in pieces if isinstance(each, KitFigure) and (each.tags or not each.is_blank)],
        "terrain": pieces[: len(terrain)],
        "units": units,
        "spare_tags": [tag for tag in merge_by_id(was, now, kept, _merge_entry) if tag.tag not in taken],
    }
    return Kit.model_validate(fields), untagged


def _tags_of(piece: KitPiece) -> set[tuple[str, int]]:
    return {(piece.id, tag.tag) for tag in piece.tags}


def _apply_table_edits(app: App, old: Table, new: Table, name: str) -> None:
    """Apply a table file's edits. Once a battle has begun, no figure is added, removed or moved."""
    session, table = app.session, app.session.game.state.table
    old_ids, new_ids = ({*by_id(each.figures), *by_id(each.terrain)} for each in (old, new))
    if old.size != new.size or (old_ids and not old_ids & new_ids):
        app.collection.change_table(resized(app.collection.kit, new.size), ())
        return
    old, new = (with_elevations(spread_figures(each, table.size)) for each in (old, new))
    facts = list[Fact]()
    fixed = PLACE if session.has_begun else frozenset()
    pairs = list(_pairs(old.figures, new.figures))
    if not session.has_begun:
        renamed = {was.id: figure.id for was, figure in pairs if not table.has(figure.id)}
        gone = by_id(old.figures).keys() - by_id(new.figures).keys() - renamed.keys()
        staying = (each for each in table.figures if each.id not in gone)
        figures = tuple(each.model_copy(update={"id": renamed.get(each.id, each.id)}) for each in staying)
        if figures != table.figures:
            facts.append(Set.figures(figures, f"The figures have been edited in {name}."))
            table = table.model_copy(update={"figures": figures})
        for figure in (each for each in new.figures if not (old.has(each.id) or table.has(each.id))):
            facts.append(Add(figure=as_played(figure, session.rules), text=f"{figure.label} is on the table."))
    in_play = by_id(table.figures)
    for was, figure in pairs:
        if target := in_play.get(figure.id) or in_play.get(was.id):
            facts += _set(target, _figure_edits(was, figure, session.rules, fixed), name)
    lists: dict[str, list[Any]] = {
        "terrain": merge_by_id(*_aligned(old.terrain, new.terrain, table.terrain), _merge_entry),
        "units": merge_by_id(by_id(old.units), by_id(new.units), by_id(table.units), _merge_entry),
        "objectives": merge_by_id(by_id(old.objectives), by_id(new.objectives), by_id(table.objectives), _merge_entry),
    }
    merged = {key: [each.as_json() for each in entries] for key, entries in lists.items()}
    merged["options"] = merge(old.options, new.options, table.options)
    now = table.as_json() | {"options": table.options}
    if values := {key: value for key, value in merged.items() if value != now[key]}:
        facts.append(Set(table=True, values=values, text=f"The table has been edited in {name}."))
    _edit_the_battle(app, facts)


def _edit_the_battle(app: App, facts: Sequence[Fact]) -> None:
    with app.session.acting() as game:
        if facts and not app.session.is_over:
            game.edit(facts)


def _set(figure: Figure, values: Mapping[str, Any], name: str) -> list[Set]:
    now = figure.as_json()
    changes = {field: value for field, value in values.items() if now.get(field) != value}
    return [Set(figure=figure.id, values=changes, text=f"{figure.label} has been edited in {name}.")] if changes else []


def _figure_edits(old: Miniature, new: Miniature, rules: RuleSet, fixed: frozenset[str]) -> dict[str, Any]:
    was, now = (as_played(each, rules).as_json() | {"name": each.label} for each in (old, new))
    fields = (was.keys() | now.keys()) - fixed - {"id", "tags"}
    return {field: now.get(field) for field in sorted(fields) if was.get(field) != now.get(field)}


def _merge_entry(base: Entry, winner: Entry, other: Entry) -> Entry:
    """Merge field by field, or take the winner whole if the two sets of changes do not fit together."""
    try:
        return other.model_validate(merge(base.as_json(), winner.as_json(), other.as_json()))
    except ValidationError:
        return winner


def _pairs(old: Sequence[Piece], new: Sequence[Piece]) -> Iterator[tuple[Piece, Piece]]:
    """Yield each piece that the edit changed, before and after. A new id on an otherwise equal piece is a change."""
    before, after = by_id(old), by_id(new)
    gone = [piece for piece in old if piece.id not in after]
    for piece in new:
        was = before.get(piece.id) or next((each for each in gone if _unnamed(each) == _unnamed(piece)), None)
        if was and was.as_json() != piece.as_json():
            gone = [each for each in gone if each is not was]
            yield was, piece


def _aligned(
    old: Sequence[Piece], new: Sequence[Piece], stored: Sequence[Piece]
) -> tuple[dict[str, Piece], dict[str, Piece], dict[str, Piece]]:
    """Key three versions of a list by the ids in `new`, so that a piece whose id was edited is still one piece."""
    ids = {was.id: piece.id for was, piece in _pairs(old, new)}
    before, now = ({ids.get(piece.id, piece.id): piece for piece in pieces} for pieces in (old, stored))
    return before, by_id(new), now


def _unnamed(piece: Record) -> dict[str, Any]:
    return {key: value for key, value in piece.as_json().items() if key not in ("id", "name")}
