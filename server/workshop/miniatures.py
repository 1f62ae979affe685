"""The miniatures that the player owns."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, JsonValue

from engine.play.facts import Set
from engine.play.forms import Control, Form
from engine.table.pieces import MOST_FIGURES, Figure, Table
from engine.table.records import InputError, Name
from engine.table.resting import at_rest, free_file
from server.demo.hand import do_the_chores
from server.reconciler import figure_of
from server.views import Json
from server.workshop.entries import controls_for, filled_in
from server.workshop.portraits import drop_portrait, portrayed, take_portrait
from server.workshop.workshop import Errand, Workshop, new_id
from vision.kit import Kit, KitFigure
from vision.printing.stock import blank

SOMEONE_NEW = "someone new"
STANDS_FOR = Control(
    field="stands_for",
    label="It is",
    value=SOMEONE_NEW,
    help="Pick one from your roster, and the rest of this form is not needed.",
)


def listing(workshop: Workshop) -> Json:
    session, pictured = workshop.session, portrayed(workshop, "figure")
    with session.changed:
        table, in_view = session.game.state.table, session.eye.miniatures_in_view
    return {
        "miniatures": [
            figure.model_dump(include={"id", "side", "base_mm"})
            | {
                "name": figure.label,
                "tab": figure.tab,
                "is_blank": figure.is_blank,
                "is_in_view": figure.id in in_view,
                "is_in_battle": figure_of(table, figure.id) is not None,
                "has_picture": figure.id in pictured,
            }
            for figure in workshop.kit.figures
        ],
        "version": workshop.edition,
    }


class OpenMiniature(Errand):
    """With no id, one that has no tag."""

    id: Name | None = None

    def run(self, workshop: Workshop) -> Json:
        figure = _find(workshop.kit, self.id)
        if self.id and not figure.is_blank:
            controls = controls_for(figure, workshop.session)
            return Form(title=figure.label, button="Save", controls=tuple(controls), can_delete=True).model_dump()
        name, *controls = controls_for(figure.model_copy(update={"side": "player"}), workshop.session)
        if figure.tags and (untagged := _untagged(workshop.kit)):
            controls.insert(0, STANDS_FOR.model_copy(update={"choices": (SOMEONE_NEW, *untagged)}))
        title = f"Who is on tab {figure.tab}?" if figure.tags else "A new miniature"
        return Form(
            title=title, button="Save", controls=(name.model_copy(update={"value": ""}), *controls)
        ).model_dump()


class SaveMiniature(Errand):
    id: Name | None = None
    values: dict[str, JsonValue]

    def run(self, workshop: Workshop) -> None:
        kit, figure, values = workshop.kit, _find(workshop.kit, self.id), dict(self.values)
        if listed := _untagged(kit).get(str(values.pop(STANDS_FOR.field, ""))):
            saved = listed.model_copy(update={"tags": figure.tags})
            figures = [saved if each is listed else each for each in kit.figures if each is not figure]
        else:
            saved = filled_in(figure, workshop.session, values)
            figures = [saved if each is figure else each for each in kit.figures] + [saved] * (self.id is None)
        replace_figures(workshop, figures)
        take_portrait(workshop, "figure", saved.id)


class DeleteMiniature(Errand):
    """Its tags are free for another."""

    id: Name

    def run(self, workshop: Workshop) -> None:
        figure, session = _find(workshop.kit, self.id), workshop.session
        figures = [each for each in workshop.kit.figures if each is not figure]
        if figure.tags:
            figures.append(blank(figure.tags, figure.base_mm, figures).model_copy(update={"height": figure.height}))
        replace_figures(workshop, figures)
        drop_portrait(workshop, "figure", figure.id)
        with session.acting() as game:
            if _is_itself(figure, game.state.table) and not session.has_begun:
                staying = game.state.table.without(figure.id).figures
                game.edit([Set.figures(staying, f"{figure.label} has left the collection.")])


class FieldMiniatures(Errand):
    """Brings them into the battle, along their side's edge."""

    ids: Annotated[tuple[Name, ...], Field(max_length=MOST_FIGURES)]

    def run(self, workshop: Workshop) -> None:
        session = workshop.session
        with session.acting() as game:
            for figure in (_find(workshop.kit, each) for each in self.ids):
                table = game.state.table
                if len(table.figures) >= MOST_FIGURES:
                    raise InputError(f"a table holds at most {MOST_FIGURES} figures")
                if not figure_of(table, figure.id):
                    in_line = Figure.model_validate(figure.untagged() | {"at": free_file(table, figure.side)})
                    place = session.eye.miniatures_in_view.get(figure.id) or at_rest(table, in_line, 0)
                    game.edit([session.reconciler.enlist(place)])
            if session.eye.simulation:
                do_the_chores(session, session.eye.simulation, obeys=False)


def replace_figures(workshop: Workshop, figures: Sequence[KitFigure]) -> None:
    """A battle that has not begun follows suit."""
    session, before = workshop.session, {each.id: each for each in workshop.kit.figures}
    changed = [each for each in figures if each != before.get(each.id) and not each.is_blank]
    workshop.change_kit(workshop.kit.changed(figures=figures))
    with session.acting() as game:
        in_play = [each for each in changed if _is_itself(each, game.state.table) and not session.has_begun]
        if in_play:
            game.edit([_brought_up_to_date(each) for each in in_play])
        for each in changed:
            session.reconciler.forget(each.id)
        if session.eye.sighting:
            session.reconciler.reconcile(session.eye.sighting[1].table)


def unlisted() -> KitFigure:
    return KitFigure(id=new_id("miniature"), side="player")


def _find(kit: Kit, figure_id: str | None) -> KitFigure:
    found = next((each for each in kit.figures if each.id == figure_id), None) if figure_id else unlisted()
    if found is None:
        raise InputError("that miniature is no longer in the collection")
    return found


def _untagged(kit: Kit) -> dict[str, KitFigure]:
    return {each.label: each for each in reversed(kit.figures) if not each.tags}


def _is_itself(miniature: KitFigure, table: Table) -> bool:
    """Whether it is in the battle as the collection has it, and not standing in for somebody else."""
    figure = figure_of(table, miniature.id)
    return figure is not None and figure.id == miniature.id


def _brought_up_to_date(figure: KitFigure) -> Set:
    values = figure.model_dump(mode="json", exclude={"id", "tags", "at", "heading", "elevation"})
    return Set(figure=figure.id, values=values, text=f"{figure.label} has been edited.")
