"""The miniatures that the player owns."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, JsonValue

from engine.play.facts import Fact, Set
from engine.play.forms import Control, Form
from engine.table.pieces import MOST_FIGURES, Figure
from engine.table.records import InputError, Name
from engine.table.resting import at_rest, free_file
from server.demo.hand import do_the_chores
from server.reconciler import figure_of
from server.workshop.entries import controls_for, filled_in
from server.workshop.portraits import drop_portrait, portrayed, take_portrait
from server.workshop.workshop import Errand, Json, Workshop, new_id
from vision.kit import Kit, KitFigure
from vision.printing.stock import blank

SOMEONE_NEW = "someone new"


def listing(workshop: Workshop) -> Json:
    session, pictured = workshop.session, portrayed(workshop, "figure")
    with session.changed:
        table, seen = session.game.state.table, session.miniatures
    in_view = {each.id for each in seen.values() if each.extras["seen"]}
    return {
        "miniatures": [
            figure.model_dump(include={"id", "side", "base_mm"})
            | {
                "name": figure.label,
                "tab": figure.tags[0].tag if figure.tags else None,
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
        is_new = figure.is_blank or self.id is None
        name, *controls = controls_for(
            figure.model_copy(update={"side": "player"}) if is_new else figure, workshop.session
        )
        first = [name.model_copy(update={"value": ""}) if is_new else name]
        if figure.is_blank and (untagged := _untagged(workshop.kit)):
            hint = "Pick one from your roster, and the rest of this form is not needed."
            first.append(
                Control(
                    field="stands_for", label="It is", value=SOMEONE_NEW, choices=(SOMEONE_NEW, *untagged), help=hint
                )
            )
        title = (
            f"Who is on tab {figure.tags[0].tag}?"
            if figure.is_blank and figure.tags
            else "A new miniature"
            if is_new
            else figure.label
        )
        return Form(title=title, button="Save", controls=(*first, *controls), can_delete=not is_new).model_dump()


class SaveMiniature(Errand):
    """With no values it is deleted, and its tags are free for another."""

    id: Name | None = None
    values: dict[str, JsonValue] | None

    def run(self, workshop: Workshop) -> None:
        kit, figure = workshop.kit, _find(workshop.kit, self.id)
        others = [each for each in kit.figures if each is not figure]
        if self.values is None:
            freed = (
                [blank(figure.tags, figure.base_mm, others).model_copy(update={"height": figure.height})]
                if figure.tags
                else []
            )
            replace_figures(workshop, [*others, *freed])
            return drop_portrait(workshop, "figure", figure.id)
        values = dict(self.values)
        if listed := _untagged(kit).get(str(values.pop("stands_for", ""))):
            saved = listed.model_copy(update={"tags": figure.tags})
            figures = [saved if each is listed else each for each in others]
        else:
            saved = filled_in(figure, workshop.session, values)
            figures = [saved if each is figure else each for each in kit.figures] if self.id else [*others, saved]
        replace_figures(workshop, figures)
        return take_portrait(workshop, "figure", saved.id)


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
                    seen = session.miniatures.get(figure.id)
                    place = seen if seen and seen.extras["seen"] else at_rest(table, in_line, 0)
                    game.edit([session.reconciler.enlist(place)])
            if session.simulation:
                do_the_chores(session, session.simulation, obeys=False)


def replace_figures(workshop: Workshop, figures: Sequence[KitFigure]) -> None:
    """A battle that has not begun follows suit."""
    session, before = workshop.session, {each.id: each for each in workshop.kit.figures}
    kit = workshop.kit.changed(figures=figures)
    changed = [each for each in kit.figures if each != before.get(each.id)]
    workshop.change_kit(kit)
    with session.acting() as game:
        table, kept = game.state.table, {each.id for each in kit.figures if not each.is_blank}
        facts: list[Fact] = [
            Set(figure=each.id, values=_sheet(each), text=f"{each.label} is as the collection has it.")
            for each in changed
            if (figure := figure_of(table, each.id)) and figure.id == each.id and each.id in kept
        ]
        gone = [
            each
            for each in table.figures
            if each.id == each.miniature and each.id in before.keys() - kept and not before[each.id].is_blank
        ]
        if gone:
            staying = [each.as_json() for each in table.figures if each not in gone]
            facts.append(
                Set.model_validate(
                    {"table": True, "values": {"figures": staying}, "text": f"{gone[0].label} has left."}
                )
            )
        if facts and not session.has_begun:
            game.edit(facts)
        for each in changed:
            session.reconciler.forget(each.id)
        if session.sighting:
            session.reconciler.reconcile(session.sighting[1].table)


def unlisted() -> KitFigure:
    return KitFigure(id=new_id("miniature"), side="player")


def _find(kit: Kit, figure_id: str | None) -> KitFigure:
    found = next((each for each in kit.figures if each.id == figure_id), None) if figure_id else unlisted()
    if found is None:
        raise InputError("that miniature is no longer in the collection")
    return found


def _untagged(kit: Kit) -> dict[str, KitFigure]:
    return {each.label: each for each in reversed(kit.figures) if not each.tags}


def _sheet(figure: KitFigure) -> Json:
    return figure.model_dump(mode="json", exclude={"id", "tags", "at", "heading", "elevation"})
