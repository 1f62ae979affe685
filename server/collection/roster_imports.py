"""Previews, applies and undoes the import of a roster."""

import secrets
from functools import partial
from typing import Literal

from engine.table.records import Frozen, InputError, Name
from server.app import App
from server.collection.entries import EntryForm
from server.collection.import_plans import ImportPlan, miniature_changes
from server.collection.merging import by_id, merge_by_id, merge_miniature
from server.collection.miniatures import blank_for, replace_figures
from server.collection.roster import read_roster
from server.command import SetupCommand
from server.formats.files import about
from vision.kit import Kit, KitFigure

RECORD, MAX_IMPORTS = "roster imports", 10


class RosterImport(Frozen):
    """The miniatures that one import changed, as they were before it and after it."""

    id: str
    file: str
    before: tuple[KitFigure, ...]
    after: tuple[KitFigure, ...]


class RosterImports(Frozen):
    format: Literal["tablesight-imports/1"] = "tablesight-imports/1"
    imports: tuple[RosterImport, ...] = ()
    """The imports, the latest first."""


def plan_roster_import(app: App, contents: bytes, name: str) -> ImportPlan:
    kit, entry = app.collection.kit, EntryForm.of(app)
    with about(name):
        roster = read_roster(contents, kit, entry)
    changes = list(miniature_changes(kit.figures, roster.figures, [entry]))
    if changes:
        changes.append(f"Scores and weapons are for {entry.rules.title}. Other games' profiles stay as they are.")
    return ImportPlan(changes, roster.warnings, roster.summary, partial(_apply, app, roster.figures, name))


class LastImport(Frozen):
    id: str
    file: str


def last_roster_import(app: App) -> LastImport | None:
    imports = app.settings.record(RECORD, RosterImports()).imports
    return LastImport(id=imports[0].id, file=imports[0].file) if imports else None


class UndoRosterImport(SetupCommand):
    """Takes back what the last import changed. Whatever has been edited since stays."""

    id: Name

    def run(self, app: App) -> None:
        imports = app.settings.record(RECORD, RosterImports()).imports
        if not imports or imports[0].id != self.id:
            raise InputError("that is no longer the last import")
        replace_figures(app, _undone(imports[0], app.collection.kit))
        app.settings.keep(RECORD, RosterImports(imports=imports[1:]))


def _apply(app: App, figures: list[KitFigure], name: str) -> None:
    old, new = by_id(app.collection.kit.figures), by_id(figures)
    imports = app.settings.record(RECORD, RosterImports()).imports
    before = tuple(each for each in old.values() if each is not new.get(each.id))
    after = tuple(each for each in figures if each is not old.get(each.id))
    if [each.as_json() for each in before] != [each.as_json() for each in after]:
        latest = RosterImport(id=secrets.token_hex(4), file=name, before=before, after=after)
        app.settings.keep(RECORD, RosterImports(imports=(latest, *imports)[:MAX_IMPORTS]))
        replace_figures(app, figures)


def _undone(imported: RosterImport, kit: Kit) -> list[KitFigure]:
    """Return the miniatures without the import's changes. Every strip stays on exactly one of them."""
    after, now = by_id(imported.after), by_id(kit.figures)
    edited = {key for key in after.keys() & now.keys() if after[key].as_json() != now[key].as_json()}
    before = by_id(each for each in imported.before if not (each.is_blank and each.id in edited))
    strips, figures = {each.tab: each for each in kit.figures if each.tags}, list[KitFigure]()
    for figure in sorted(merge_by_id(after, now, before, merge_miniature), key=lambda each: each.is_blank):
        if strips.pop(figure.tab, None) is not None or not figure.is_blank:
            figures.append(figure)
    for strip in strips.values():
        figures.append(blank_for(strip, figures))
    order = {key: number for number, key in enumerate(now)}
    return sorted(figures, key=lambda figure: order.get(figure.id, len(order)))
