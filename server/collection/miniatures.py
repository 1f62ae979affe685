"""Edits the miniatures that the player owns."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field, JsonValue

from engine.play.facts import Set
from engine.play.forms import Control, Form, Values
from engine.play.profiles import as_played
from engine.play.ruleset import RuleSet
from engine.play.wording import listed
from engine.table.pieces import MAX_FIGURES, Figure, Table
from engine.table.records import Frozen, InputError, Name
from engine.table.resting import at_rest, free_spot_on_edge
from server.app import App
from server.battle.reconciler import figure_of
from server.collection.close_ups import drop_close_up, take_close_up
from server.collection.entries import EntryForm, value_text
from server.collection.print_step import add_to_print_queue
from server.collection.questions import AskingCommand
from server.collection.service import new_id
from server.collection.strips import needs_a_new_strip, on_the_tags_of
from server.command import SetupCommand
from server.demo.hand import do_the_chores
from vision.cameras.simulated import SimulatedCamera
from vision.kit import Kit, KitFigure
from vision.printing.stock import blank

SOMEONE_NEW = "someone new"
STANDS_FOR = Control(
    field="stands_for",
    label="It is",
    value=SOMEONE_NEW,
    help="Pick one from your roster, and the rest of this form is not needed.",
)
NOT_FOUND = "that miniature is no longer in the collection"


class MiniatureForm(Form):
    rules: str
    game: str
    """The title of those rules."""


class SavedMiniature(Frozen):
    reprint: int | None
    """The tab of its strip, if that has to be printed again."""


class OpenMiniature(SetupCommand):
    """Returns a miniature's form for the selected game. With no id, it is for a new one that has no tag."""

    id: Name | None = None

    def run(self, app: App) -> MiniatureForm:
        figure, entry = _find(app.collection.kit, self.id) if self.id else new_miniature(), EntryForm.of(app)
        is_new = figure.is_blank or not self.id
        controls = _controls(entry, figure, is_new=is_new)
        if is_new and figure.tags and (untagged := _untagged(app.collection.kit)):
            controls.insert(1, STANDS_FOR.model_copy(update={"choices": (SOMEONE_NEW, *untagged)}))
        title = figure.label if not is_new else f"Who is on tab {figure.tab}?" if figure.tags else "A new miniature"
        form = Form(title=title, button="Save", controls=tuple(controls), can_delete=not is_new)
        return MiniatureForm(**dict(form), rules=entry.rules.name, game=entry.rules.title)


class SaveMiniature(AskingCommand):
    id: Name | None = None
    values: dict[str, JsonValue]
    opened: dict[str, JsonValue] | None = None
    """The values that the form opened with. Only those that differ from them are saved."""
    rules: Name | None = None
    """The game that the form was opened for."""

    def run(self, app: App) -> SavedMiniature:
        kit, values = app.collection.kit, dict(self.values)
        figure = _find(kit, self.id) if self.id else new_miniature()
        if (stands_for := values.pop(STANDS_FOR.field, SOMEONE_NEW)) != SOMEONE_NEW:
            untagged = _miniature_for_strip(figure, str(stands_for), kit)
            saved = on_the_tags_of(figure, untagged)
            figures = [saved if each is untagged else each for each in kit.figures if each is not figure]
        else:
            entry = EntryForm.of(app, self.rules)
            saved = entry.filled_in(figure, self._changes(values, entry, figure))
            figures = [saved if each is figure else each for each in kit.figures] if self.id else [*kit.figures, saved]
        replace_figures(app, figures)
        take_close_up(app, "figure", saved.id)
        return SavedMiniature(reprint=saved.tab if needs_a_new_strip(figure, saved) else None)

    def _changes(self, values: Values, entry: EntryForm, figure: KitFigure) -> Values:
        """Return what was changed in the form, after asking about any field that was also changed elsewhere."""
        if (opened := self.opened) is None:
            return values
        if figure.is_blank and opened.get("name"):
            raise InputError(NOT_FOUND)
        is_new = figure.is_blank or not self.id
        now = {each.field: each for each in _controls(entry, figure, is_new=is_new)}
        changes = {
            field: value for field, value in values.items() if value_text(value) != value_text(opened.get(field))
        }
        conflicts = [
            f"{control.label} to “{value_text(control.value)}”"
            for field, control in now.items()
            if field in changes
            and value_text(control.value) not in (value_text(opened.get(field)), value_text(changes[field]))
        ]
        if conflicts:
            self.ask(
                f"While this form was open, another tablet changed {listed(conflicts)}. Replace that with yours?",
                "Replace it",
            )
        return {field: now[field].value for field in ("name", "side")} | changes


class DeleteMiniature(SetupCommand):
    """Deletes a miniature, and frees its tags for another."""

    id: Name

    def run(self, app: App) -> None:
        figure = _find(app.collection.kit, self.id)
        figures = [each for each in app.collection.kit.figures if each is not figure]
        if figure.tags:
            figures.append(blank_for(figure, figures))
        replace_figures(app, figures)
        drop_close_up(app, "figure", figure.id)
        with app.session.changing():
            app.store.portraits.keep(app.settings.owner, figure.id, None)


class FieldMiniatures(SetupCommand):
    """Adds miniatures to the battle, where the camera sees them or else along their side's edge."""

    ids: Annotated[tuple[Name, ...], Field(max_length=MAX_FIGURES)]

    def run(self, app: App) -> None:
        session = app.session
        with session.acting() as game:
            for figure in (_find(app.collection.kit, each) for each in self.ids):
                table = game.state.table
                if len(table.figures) >= MAX_FIGURES:
                    raise InputError(f"a table holds at most {MAX_FIGURES} figures")
                if not figure_of(table, figure.id):
                    in_line = Figure.model_validate(figure.untagged() | {"at": free_spot_on_edge(table, figure.side)})
                    seen = app.camera.state.miniatures_in_view.get(figure.id)
                    place = seen.as_figure() if seen else at_rest(table, in_line, 0)
                    game.edit([session.reconciler.enlist(place)])
            if app.camera.state.simulation:
                do_the_chores(session, app.camera.state.simulation, obeys=False)


def replace_figures(app: App, figures: Sequence[KitFigure]) -> None:
    """Make these the collection's miniatures. A simulated table follows, and so does a battle that has not begun."""
    session, old = app.session, app.collection.kit
    kit, before = old.changed(figures=figures), {each.id: each for each in old.figures}
    changed = [each for each in kit.named_figures if each != before.get(each.id)]
    gone = {each.id for each in old.named_figures} - {each.id for each in kit.named_figures}
    by_tab = {each.tab: each for each in kit.figures if each.tags}
    on_strip = {each.id: by_tab[each.tab] for each in old.figures if each.tab in by_tab}
    add_to_print_queue(app, [new.tags[0].tag for key, new in on_strip.items() if needs_a_new_strip(before[key], new)])
    if app.camera.state.simulation:
        _restock(app.camera.state.simulation, kit, on_strip)
    app.collection.change_kit(kit)
    with session.acting() as game:
        table = game.state.table
        if not session.has_begun:
            if leaving := [before[each].label for each in sorted(gone) if _is_itself(each, table)]:
                staying = (each for each in table.figures if not (each.id in gone and each.miniature == each.id))
                game.edit([Set.figures(staying, f"No longer in the collection: {listed(leaving)}.")])
            edits = [_update_for(each, before.get(each.id), session.rules) for each in changed]
            if edits := [each for each in edits if each.values and _is_itself(str(each.figure), table)]:
                game.edit(edits)
        if reassignments := _miniature_reassignments(game.state.table, on_strip):
            game.edit(reassignments)
        for each in changed:
            session.reconciler.forget(each.id)
        if app.camera.state.last_scan:
            session.reconciler.reconcile(app.camera.state.last_scan.scan.observations)


def new_miniature() -> KitFigure:
    return KitFigure(id=new_id("miniature"), side="player")


def blank_for(figure: KitFigure, others: Sequence[KitFigure]) -> KitFigure:
    """Return the figure's strip with nobody on it."""
    return blank(figure.tags, figure.base_mm, others).model_copy(
        update={"base_shape": figure.base_shape, "height": figure.height}
    )


def _controls(entry: EntryForm, figure: KitFigure, *, is_new: bool) -> list[Control]:
    if not is_new:
        return entry.controls(figure)
    name, *others = entry.controls(figure.model_copy(update={"side": "player"}))
    return [name.model_copy(update={"value": ""}), *others]


def _find(kit: Kit, figure_id: str) -> KitFigure:
    found = next((each for each in kit.figures if each.id == figure_id), None)
    if found is None:
        raise InputError(NOT_FOUND)
    return found


def _untagged(kit: Kit) -> dict[str, KitFigure]:
    return {each.label: each for each in reversed(kit.figures) if not each.tags}


def _miniature_for_strip(strip: KitFigure, name: str, kit: Kit) -> KitFigure:
    if not strip.is_blank:
        raise InputError(f"that strip already has {strip.label} on it")
    if name not in (untagged := _untagged(kit)):
        raise InputError(f"{name[:80]} already has a strip, or has left the collection")
    return untagged[name]


def _is_itself(miniature: str, table: Table) -> bool:
    """Say whether a miniature is in the battle as itself, and not standing in for another figure."""
    figure = figure_of(table, miniature)
    return figure is not None and figure.id == miniature


def _update_for(figure: KitFigure, old: KitFigure | None, rules: RuleSet) -> Set:
    """Set only the fields that have changed in this game, so that edits made in the battle itself stand."""
    new, was = (as_played(each, rules).as_json() if each else {} for each in (figure, old))
    fields = (was.keys() | new.keys()) - {"id", "tags", "at", "heading", "elevation", "blank"}
    values = {field: new.get(field) for field in sorted(fields) if new.get(field) != was.get(field)}
    return Set(figure=figure.id, values=values, text=f"{figure.label} has been edited.")


def _miniature_reassignments(table: Table, on_strip: Mapping[str, KitFigure]) -> list[Set]:
    """Keep each figure with its strip when the strip's miniature gets another id, unless that one is in the battle."""
    return [
        Set(figure=figure.id, values={"miniature": None if figure_of(table, new.id) else new.id})
        for figure in table.figures
        if (new := on_strip.get(figure.miniature or "")) and new.id != figure.miniature
    ]


def _restock(camera: SimulatedCamera, kit: Kit, on_strip: Mapping[str, KitFigure]) -> None:
    """Put on each strip of the simulated table the miniature that the kit now has there."""
    with camera.locked():
        standing = tuple(
            Figure.model_validate(new.untagged() | each.model_dump(include={"at", "heading", "elevation"}))
            for each in camera.table.figures
            if (new := on_strip.get(each.id))
        )
        camera.set_kit(kit)
        camera.lay_out(camera.table.model_copy(update={"figures": standing}))
