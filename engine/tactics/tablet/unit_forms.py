"""The forms that raise the forces, add a unit, and edit a figure or a unit's markers."""

from collections import Counter
from typing import Any, Literal

from engine.play.catalogue import one_of
from engine.play.facts import advance
from engine.play.forms import Control, Desk, Filing, Form, Paperwork, Values, asked, controls_of
from engine.play.marks import Frozen
from engine.squads.arrivals import check_room, enter
from engine.squads.forms import Named, figure_form, unit_on
from engine.table.pieces import Miniature, Side
from engine.table.records import InputError, Name
from engine.table.resting import free_file
from engine.tactics.battlefield import Battlefield
from engine.tactics.muster.recruiting import FORCES, SPECIES, TEMPLATES, points_of, recruit
from engine.tactics.muster.setting_up import ARRIVING, BY_COUNT, BY_POINTS, MISSIONS, ON_THE_TABLE, Muster
from engine.tactics.progress import Progress
from engine.tactics.troops.abilities import ABILITIES
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES
from engine.tactics.troops.profile import NO_VEHICLE, Profile, Sheet
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import WEAPONS

AFTERWARDS = "rolled for after deployment"
ARMOR = {"none": [], "powered": [6], "breach": [5]}
MOUNTED = [
    f"{each.name} ({mount})"
    for each in WEAPONS
    if each.has("team", "crewed")
    for mount in ("front", "coaxial", "arm", "sidecar")
]
CHOICES = {
    "species": LIFEFORMS.names,
    "weapons": (*WEAPONS.names, *MOUNTED),
    "abilities": tuple(ABILITIES),
    "saves": ("6", "5", "4"),
    "vehicle": (NO_VEHICLE, *VEHICLES.names),
}


class Forces(Frozen):
    yours: str = asked("Rifle platoon", "Your force", group="You")
    species: str = asked("Human", "Species", group="You")
    theirs: str = asked(BY_COUNT, "The enemy's force", group="The enemy")
    enemy_species: str = asked("Human", "Species", group="The enemy")
    mission: str = asked(AFTERWARDS, "The objective", group="The battle")


def _force_choices(desk: Desk) -> dict[str, tuple[str, ...]]:
    at_hand = {
        side: (ON_THE_TABLE,) * any(each.side == side for each in desk.state.table.figures)
        for side in ("player", "enemy")
    }
    return {
        "yours": (*FORCES.names, *at_hand["player"]),
        "species": SPECIES.names,
        "theirs": (BY_COUNT, BY_POINTS, *ARRIVING, *FORCES.names, *at_hand["enemy"]),
        "enemy_species": SPECIES.names,
        "mission": (AFTERWARDS, *MISSIONS),
    }


def _described(force: str) -> str:
    """A ready-made one, with its points as humans and what is in it."""
    if force not in FORCES:
        return force
    units = Counter(FORCES[force].units)
    points = sum(points_of(unit, "Human") * count for unit, count in units.items())
    contents = ", ".join(f"{count} x " * (count > 1) + unit for unit, count in units.items())
    return f"{force} ({points} points: {contents})"


def _forces_form(desk: Desk) -> Form:
    choices = {field: [*map(_described, names)] for field, names in _force_choices(desk).items()}
    controls = controls_of(Forces(yours=_described(Forces().yours)), choices)
    return Form(title="The forces", button="Deploy", controls=controls)


def _file_forces(desk: Desk, values: Values) -> Filing:
    if Progress.of(desk.state).round:
        raise InputError("this battle has begun; start a new one first")
    choices = _force_choices(desk)
    picked = {
        name: one_of("choice", choices[name], value.partition(" (")[0]) for name, value in Forces.model_validate(values)
    }
    muster = Muster.model_validate(picked | {"mission": None if picked["mission"] == AFTERWARDS else picked["mission"]})
    return Filing(facts=(advance(stage="muster", muster=muster.model_dump(mode="json")),), interrupts=True)


class Newcomers(Frozen):
    unit: str = asked("Infantry squad", "Unit", "You can edit its figures afterwards.")
    species: str = asked("Human", "Species")
    side: Side = asked("player", "Side")
    armor: Literal["none", "powered", "breach"] = asked("none", "Armor")


def _newcomers_form(desk: Desk) -> Form:
    return Form(
        title="Add a unit",
        button="Add",
        controls=controls_of(Newcomers(), {"unit": TEMPLATES.names, "species": SPECIES.names}),
    )


def _file_newcomers(desk: Desk, values: Values) -> Filing:
    wanted, table = Newcomers.model_validate(values), desk.state.table
    armor = {"saves": ARMOR[wanted.armor]} if ARMOR[wanted.armor] and TEMPLATES[wanted.unit].type != "vehicle" else {}
    recruits = recruit(desk.state, wanted.unit, SPECIES[wanted.species].name, wanted.side, **armor)
    check_room(table, len(recruits.figures))
    facts = enter(Battlefield.on(table), recruits, free_file(table, wanted.side))
    return Filing(facts=(*facts, advance(f"{recruits.id} joins the battle.")))


def sheet(figure: Miniature, library: Values) -> tuple[Control, ...]:
    profile = Sheet.model_validate(Profile.of(figure).model_dump(include=set(Sheet.model_fields)))
    return *controls_of(Named(name=figure.label, unit=figure.unit or "")), *controls_of(profile, CHOICES)


def filled_in(figure: Miniature, library: Values, values: Values) -> dict[str, Any]:
    """A new species, rank or vehicle brings its own values for all that was not changed with it."""
    old = {control.field: control.value for control in sheet(figure, library)}
    named = Named.model_validate({field: values.get(field, old[field]) for field in Named.model_fields})
    changed = {
        field: value for field, value in values.items() if field in Sheet.model_fields and str(value) != str(old[field])
    }
    is_recast = changed.keys() & {"species", "rank", "vehicle"}
    kept = (
        {"species", "rank", "vehicle", "abilities", "saves", *["weapons"] * ("vehicle" not in changed)}
        if is_recast
        else Sheet.model_fields
    )
    new = Sheet.model_validate({field: old[field] for field in kept} | changed)
    return new.model_dump(mode="json") | {"name": named.name, "unit": named.unit.strip() or None}


class Tokens(Frozen):
    name: Name = asked("", "Name")
    suppression: int = asked(0, "Suppression markers", ge=0, le=100)
    acted: bool = asked(False, "Has acted")
    overwatch: bool = asked(False, "Overwatch")
    skulking: bool = asked(False, "Skulking")
    uncertain: bool = asked(False, "Uncertain", "It cannot be fired at until it is spotted.")
    has_losses: bool = asked(False, "Tests Morale this round")


def _unit(desk: Desk) -> Unit:
    return unit_on(Battlefield.on(desk.state.table), desk)


def _tokens(unit: Unit) -> dict[str, Any]:
    return unit.markers.model_dump(include=set(Tokens.model_fields)) | {"name": unit.label}


def _unit_form(desk: Desk) -> Form:
    return Form(
        title=_unit(desk).label, button="Save", controls=controls_of(Tokens.model_validate(_tokens(_unit(desk))))
    )


def _file_unit(desk: Desk, values: Values) -> Filing:
    new = Tokens.model_validate(_tokens(unit := _unit(desk)) | dict(values))
    return Filing(facts=(unit.set(f"{new.name}'s markers are changed.", **new.model_dump()),))


FORCES_FORM = Paperwork(_forces_form, _file_forces)
ADD_UNIT = Paperwork(_newcomers_form, _file_newcomers)
EDIT_FIGURE = figure_form(Battlefield, sheet, filled_in)
EDIT_UNIT = Paperwork(_unit_form, _file_unit)
