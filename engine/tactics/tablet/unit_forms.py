"""The forms that add a unit, and edit a figure or a unit's markers."""

from dataclasses import replace
from typing import Any

from engine.play.facts import Fact
from engine.play.forms import (
    HEADING_SEPARATOR,
    Control,
    Form,
    FormContext,
    FormHandler,
    FormResult,
    Values,
    controls_of,
    form_field,
)
from engine.squads.arrivals import check_room, enter
from engine.squads.forms import NameFields, figure_form, unit_on
from engine.table.pieces import Miniature, Side
from engine.table.records import Frozen, InputError, Name
from engine.table.resting import free_spot_on_edge
from engine.tactics.armies.designs import Armor
from engine.tactics.armies.kinds import SPECIES
from engine.tactics.armies.library import Library
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.concealment import is_hidden_by_the_ai
from engine.tactics.muster.recruiting import hull, recruit, waiting
from engine.tactics.progress import Progress
from engine.tactics.tablet.builder import KIND_LABELS
from engine.tactics.tablet.labels import Labels, as_they_are, labelled, unlabelled
from engine.tactics.troops.abilities import ABILITIES
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES
from engine.tactics.troops.profile import NO_VEHICLE, Profile, Sheet
from engine.tactics.troops.units import Deployment, Entry, Markers, Unit
from engine.tactics.troops.weapons import WEAPONS

ON_ITS_WAY = "On its way"
MOUNTS = "front", "coaxial", "arm", "sidecar"
MOUNTED = [f"{each.name} ({mount})" for each in WEAPONS if each.has("team", "crewed") for mount in MOUNTS]
CHOICES = {
    "species": LIFEFORMS.names,
    "weapons": (*WEAPONS.names, *MOUNTED),
    "abilities": tuple(ABILITIES),
    "saves": ("6", "5", "4"),
    "vehicle": (NO_VEHICLE, *VEHICLES.names),
}


class NewUnitFields(Frozen):
    unit: str = form_field("Infantry squad", "Unit", "You can edit its figures afterwards.")
    species: str = form_field("Human", "Species")
    side: Side = form_field("player", "Side")
    armor: Armor = form_field("none", "Armor")
    deployment: Deployment = form_field("conventional", "Deployment")


def _new_unit_labels(context: FormContext) -> Labels:
    own = {name: f"Your own{HEADING_SEPARATOR}{name}" for name in Library.on(context).units}
    return {"unit": own | KIND_LABELS["kind"], "species": as_they_are(SPECIES.names)}


def _new_unit_form(context: FormContext) -> Form:
    controls = labelled(controls_of(NewUnitFields()), _new_unit_labels(context))
    return Form(title="Add a unit", button="Add", controls=controls)


def _submit_new_unit(context: FormContext, values: Values) -> FormResult:
    wanted = NewUnitFields.model_validate(unlabelled(values, _new_unit_labels(context)))
    unit = Library.on(context).enlisted(wanted.unit, wanted.species)
    changes = wanted.model_dump(include={"armor", "deployment"}, exclude_defaults=True)
    unit = unit.model_copy(update={"design": unit.design.model_copy(update=changes)})
    if fault := next(unit.faults(), None):
        raise InputError(f"not allowed: {fault}")
    facts: list[Fact] = [Progress.set(has_call_signs=True)]
    state, ids = context.state.after(facts), list[str]()
    for part in unit.parts:
        new_unit, method = recruit(state, part.design, wanted.side, context.crew), unit.design.deployment
        check_room(state.table, len(new_unit.figures))
        if method == "conventional":
            joining = [
                *enter(Battlefield.on(state.table), new_unit, free_spot_on_edge(state.table, wanted.side)),
                Progress.set(f"{new_unit.label} joins the battle."),
            ]
        else:
            joining = [*waiting(new_unit, method)]
        state, facts, ids = state.after(joining), facts + joining, [*ids, new_unit.id]
    if len(ids) > 1:
        facts.append(Markers.set(ids[0], transport=ids[-1]))
    return FormResult(facts=tuple(facts))


def sheet(figure: Miniature, library: Values) -> tuple[Control, ...]:
    profile = Sheet.model_validate(Profile.of(figure).model_dump(include=set(Sheet.model_fields)))
    return *controls_of(NameFields(name=figure.label, unit=figure.unit or "")), *controls_of(profile, CHOICES)


def filled_in(figure: Miniature, library: Values, values: Values) -> dict[str, Any]:
    """Return a figure's fields after an edit. A new species, rank or vehicle resets the scores that were not edited."""
    old = {control.field: control.value for control in sheet(figure, library)}
    named = NameFields.model_validate({field: values.get(field, old[field]) for field in NameFields.model_fields})
    scores = {field: value for field, value in values.items() if field in Sheet.model_fields}
    changed = {field: value for field, value in scores.items() if str(value) != str(old[field])}
    kept = {*Sheet.model_fields}
    if changed.keys() & {"species", "rank", "vehicle"}:
        kept = {"species", "rank", "vehicle", "abilities", "saves", *([] if "vehicle" in changed else ["weapons"])}
    new = Sheet.model_validate({field: old[field] for field in kept} | changed)
    return new.model_dump(mode="json") | {"name": named.name, "unit": named.unit.strip() or None}


class UnitFields(Frozen):
    name: Name = form_field("", "Name")
    suppression: int = form_field(0, "Suppression markers", ge=0, le=100)
    acted: bool = form_field(False, "Has acted")
    overwatch: bool = form_field(False, "Overwatch")
    skulking: bool = form_field(False, "Skulking")
    uncertain: bool = form_field(False, "Uncertain", "It cannot be fired at until it is spotted.")
    has_losses: bool = form_field(False, "Tests Morale this round")
    confused: bool = form_field(False, "Confused")
    entry: Entry = form_field("its own edge", "Comes on at", group=ON_ITS_WAY)
    due: int = form_field(0, "Arrives at minute", "0 to roll for it.", group=ON_ITS_WAY, ge=0, le=1000)


def _unit(context: FormContext) -> Unit:
    field = Battlefield.on(context.state.table)
    return unit_on(field, replace(context, subject=None) if is_hidden_by_the_ai(field, context.subject) else context)


def _marker_values(unit: Unit) -> dict[str, Any]:
    return unit.markers.model_dump(include=set(UnitFields.model_fields)) | {"name": unit.label}


def _unit_form(context: FormContext) -> Form:
    unit = _unit(context)
    every = controls_of(UnitFields.model_validate(_marker_values(unit)))
    controls = (each for each in every if not each.group or unit.markers.away == "on its way")
    return Form(title=unit.label, button="Save", controls=tuple(controls))


def _submit_unit(context: FormContext, values: Values) -> FormResult:
    new = UnitFields.model_validate(_marker_values(unit := _unit(context)) | dict(values))
    return FormResult(facts=(unit.set(f"{new.name}'s markers are changed.", **new.model_dump()),))


ADD_UNIT = FormHandler(_new_unit_form, _submit_new_unit)
EDIT_FIGURE = figure_form(Battlefield, sheet, filled_in, hull)
EDIT_UNIT = FormHandler(_unit_form, _submit_unit)
