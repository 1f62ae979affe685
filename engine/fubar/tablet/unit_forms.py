"""The forms that edit a figure, and a unit's markers."""

from typing import Annotated, Any

from engine.fubar.armies.catalogue import ArmyCatalogue
from engine.fubar.armies.designs import Keys
from engine.fubar.battlefield import Battlefield
from engine.fubar.muster.recruiting import hull
from engine.fubar.troops.levels import Level
from engine.fubar.troops.profile import Damage, Profile, Sheet
from engine.fubar.troops.units import COLOURS, SIDE_OF, Colour, Unit
from engine.fubar.troops.weapons import OTHER_SPELLINGS, Weapon, rejoined, weapon_called
from engine.play.catalogue import one_of
from engine.play.forms import Control, Form, FormContext, FormHandler, FormResult, Values, controls_of, form_field
from engine.squads.forms import NameFields, figure_form, unit_on
from engine.squads.troops import UnitType
from engine.table.pieces import Miniature
from engine.table.records import AnyCase, Frozen, InputError, Name


class WeaponFields(Frozen):
    weapons: Keys = form_field((), "Weapons", repeats=True, max_length=12)


def _weapons(figure: Miniature, library: Values) -> dict[str, Weapon]:
    """Return the weapons that a figure's sheet offers, by name. One that is in no list goes by its own name."""
    listed = ArmyCatalogue.of(library).weapons
    return listed | {each.name: each for each in Profile.of(figure).weapons if each not in listed.values()}


def sheet(figure: Miniature, library: Values) -> tuple[Control, ...]:
    profile, known = Profile.of(figure), _weapons(figure, library)
    names = {weapon: name for name, weapon in reversed(known.items())}
    kit = WeaponFields(weapons=tuple(names.get(each, each.name) for each in profile.weapons))
    return (
        *controls_of(NameFields(name=figure.label, unit=figure.unit or "")),
        *controls_of(kit, {"weapons": known}),
        *controls_of(Sheet.model_validate(profile.model_dump(include=set(Sheet.model_fields)))),
    )


def filled_in(figure: Miniature, library: Values, values: Values) -> dict[str, Any]:
    fields = {control.field: control.value for control in sheet(figure, library)} | dict(values)
    named, kit = (
        model.model_validate({name: fields[name] for name in model.model_fields}).model_dump()
        for model in (NameFields, WeaponFields)
    )
    known = _weapons(figure, library)
    known |= {name: weapon_called(name) for name in OTHER_SPELLINGS if name not in known}
    weapons = [known[one_of("weapon", known, name)].as_carried for name in rejoined(kit["weapons"])]
    own = {"name": named["name"], "unit": named["unit"].strip() or None, "weapons": weapons}
    return Sheet.model_validate(fields).model_dump(mode="json") | own


class UnitFields(Frozen):
    name: Name = form_field("", "Name")
    army: Colour = form_field("Blue", "Army")
    level: Annotated[Level, AnyCase] = form_field("seasoned", "Level", "Of the figures that have none of their own.")
    type: UnitType = form_field("squad", "Kind", "An individual is a character.")
    acted: bool = form_field(False, "Has tried to activate")
    on_guard: bool = form_field(False, "On Guard")
    aiming: bool = form_field(False, "Aiming")
    sneaking: bool = form_field(False, "Sneaking")
    hiding: bool = form_field(False, "Hiding")
    retreating: bool = form_field(False, "Retreating")


class DamageFields(Frozen):
    damage: tuple[Damage, ...] = form_field((), "Damage", max_length=10)


def _marker_values(unit: Unit) -> dict[str, Any]:
    kind = unit.markers.type or ("vehicle" if unit.is_a_vehicle else "squad")
    markers = unit.markers.model_dump(include=set(UnitFields.model_fields))
    return markers | {"name": unit.label, "army": unit.army, "type": kind}


def _takes_damage(unit: Unit) -> bool:
    return unit.is_a_machine and not unit.markers.away


def _unit_form(context: FormContext) -> Form:
    unit = unit_on(Battlefield.on(context.state.table), context)
    armies = [each for each in COLOURS if SIDE_OF[each] == unit.side]
    damage_fields = controls_of(DamageFields(damage=unit.lead.profile.damage)) if _takes_damage(unit) else ()
    controls = controls_of(UnitFields(**_marker_values(unit)), {"army": armies})
    return Form(title=unit.label, button="Save", controls=(*controls, *damage_fields))


def _submit_unit(context: FormContext, values: Values) -> FormResult:
    field = Battlefield.on(context.state.table)
    unit, given = unit_on(field, context), dict(values)
    damage_fields = DamageFields(damage=given.pop("damage", unit.lead.profile.damage))
    new = UnitFields.model_validate(_marker_values(unit) | given)
    if SIDE_OF[new.army] != unit.side:
        raise InputError(f"{new.army} is on the other side")
    if new.type == "individual" and len(unit) > 1:
        raise InputError("an individual is one figure")
    wrecked = list(unit.lead.profile.wrecked or [0]) if "weapon" in damage_fields.damage else []
    facts = (
        unit.set(f"{new.name}'s markers are changed.", **new.model_dump()),
        *([unit.lead.set(damage=list(damage_fields.damage), wrecked=wrecked)] if _takes_damage(unit) else []),
    )
    field.after(facts)
    return FormResult(facts=facts)


EDIT_FIGURE = figure_form(Battlefield, sheet, filled_in, hull)
EDIT_UNIT = FormHandler(_unit_form, _submit_unit)
