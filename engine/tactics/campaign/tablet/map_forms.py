"""The forms for an operation and its regions."""

from collections.abc import Callable
from typing import Literal

from engine.campaign.editing import PendingEdit, subject_of
from engine.play.catalogue import lookup_key
from engine.play.forms import FormContext, form_field
from engine.play.settings import fields_in_group
from engine.table.pieces import Side
from engine.table.records import Frozen, InputError, Name
from engine.tactics.campaign.maps import DEFENSE, REGIONS, touching
from engine.tactics.campaign.operations import MAX_SAVED
from engine.tactics.campaign.records import MAX_INHOSPITABLE_STRENGTH, MAX_STRENGTH, Region, Special
from engine.tactics.campaign.war import MAX_REGIONS, War

Holder = Literal["you", "the enemy", "nobody"]
HOLDING: dict[Holder, Side | None] = {"you": "player", "the enemy": "enemy", "nobody": None}
_zone, _place = map(fields_in_group, ("As an Operational Zone", "On the map"))


class RegionForm(Frozen):
    name: Name = form_field("New region", "Name")
    holder: Holder = form_field("nobody", "Held by")
    special: Special = form_field("none", "Special")
    defense: int = form_field(DEFENSE, "Defense Quality", "Only for a Defensible region.", ge=0, le=9)
    yours: int = _zone(0, "Your Army Strength", "Set both to 0 if nobody is fighting here.", ge=0, le=MAX_STRENGTH)
    theirs: int = _zone(0, "The enemy's", ge=0, le=MAX_STRENGTH)
    your_points: float = _zone(0, "Your Player Battle Points", step=0.5, ge=0, le=MAX_SAVED)
    their_points: float = _zone(0, "The enemy's Player Battle Points", step=0.5, ge=0, le=MAX_SAVED)
    is_your_post: bool = _zone(False, "Your force is here")
    is_the_focus: bool = _zone(False, "It is the Operational Focus")
    column: int = _place(1, "Column", "From the left.", ge=1, le=20)
    row: int = _place(1, "Row", "From the bottom.", ge=1, le=20)
    links: tuple[str, ...] = _place(
        (), "Also borders", "Regions that count as neighbours without touching it.", max_length=MAX_REGIONS
    )


class OperationForm(Frozen):
    name: Name = form_field("", "Name")
    yours: int = form_field(5, "Your Cohesion", ge=0, le=50)
    theirs: int = form_field(5, "The enemy's Cohesion", ge=0, le=50)


def region_form(war: War, context: FormContext) -> PendingEdit[RegionForm]:
    if not (region := subject_of(war.regions, context)):
        raise InputError("say which region")
    return _region_edit(war, region, lambda: f"{war.regions.pop(region.id).name} is taken off the map.")


def new_region_form(war: War, context: FormContext) -> PendingEdit[RegionForm]:
    """Offer a new region, at the first gap beside the map."""
    if not (operation := subject_of(war.operations, context)) or len(war.regions_of(operation)) >= MAX_REGIONS:
        raise InputError(f"a map has up to {MAX_REGIONS} regions" if operation else "say which operation")
    taken = [(each.column, each.row) for each in war.regions_of(operation)]
    gaps = (each for cell in taken for each in touching(cell) if each not in taken and 0 <= min(each) <= max(each) < 20)
    column, row = next(gaps, (0, 0))
    name = REGIONS.pick((each.name for each in war.regions.values()), war.name)
    region = Region(id=war.new_id("region"), name=name, operation=operation.id, column=column, row=row)
    return _region_edit(war, region, None)


def _region_edit(war: War, region: Region, delete: Callable[[], str] | None) -> PendingEdit[RegionForm]:
    operation = war.operations[region.operation]
    others = {each.name: each for each in war.regions_of(operation) if each is not region}
    old = RegionForm(
        name=region.name,
        holder=next(word for word, side in HOLDING.items() if side == region.holder),
        special=region.special,
        defense=region.defense if region.special == "Defensible" else DEFENSE,
        yours=region.army("player"),
        theirs=region.army("enemy"),
        your_points=region.points.get("player", 0),
        their_points=region.points.get("enemy", 0),
        is_your_post=war.post == region.id,
        is_the_focus=operation.focus == region.id,
        column=region.column + 1,
        row=region.row + 1,
        links=tuple(name for name, each in others.items() if region.is_linked_to(each)),
    )

    def save(new: RegionForm) -> str | None:
        _check_region(war, region, new)
        region.name, region.holder, region.special = new.name, HOLDING[new.holder], new.special
        region.defense = new.defense if new.special == "Defensible" else 0
        region.column, region.row = new.column - 1, new.row - 1
        region.strength = {"player": new.yours, "enemy": new.theirs} if new.yours else {}
        region.points = {"player": new.your_points, "enemy": new.their_points} if new.yours else {}
        region.links = tuple(others[name].id for name in new.links)
        for each in others.values():
            each.links = tuple(link for link in each.links if link != region.id)
        war.post = region.id if new.is_your_post else None if old.is_your_post else war.post
        operation.focus = region.id if new.is_the_focus else None if old.is_the_focus else operation.focus
        war.regions[region.id] = region
        return None if delete else f"{region.name} is on the map."

    return PendingEdit(region.name, old, save, {"links": others}, delete)


def _check_region(war: War, region: Region, new: RegionForm) -> None:
    others = [each for each in war.regions.values() if each is not region]
    if any(lookup_key(each.name) == lookup_key(new.name) for each in others):
        raise InputError(f"the name {new.name!r} is taken")
    if (region.operation, new.column - 1, new.row - 1) in [(each.operation, each.column, each.row) for each in others]:
        raise InputError("another region is in that column and row")
    if bool(new.yours) != bool(new.theirs):
        raise InputError("a Zone needs an army on each side")
    if new.special == "Inhospitable" and max(new.yours, new.theirs) > MAX_INHOSPITABLE_STRENGTH:
        raise InputError(f"no army in an Inhospitable region is stronger than {MAX_INHOSPITABLE_STRENGTH}")


def operation_form(war: War, context: FormContext) -> PendingEdit[OperationForm]:
    if not (operation := subject_of(war.operations, context)):
        raise InputError("say which operation")

    def save(new: OperationForm) -> None:
        operation.name, operation.cohesion = new.name, {"player": new.yours, "enemy": new.theirs}
        operation.result = None if new.yours and new.theirs else operation.result

    def delete() -> str:
        war.regions = {key: each for key, each in war.regions.items() if each.operation != operation.id}
        return f"{war.operations.pop(operation.id).name} is struck out."

    old = OperationForm(name=operation.name, yours=operation.cohesion["player"], theirs=operation.cohesion["enemy"])
    return PendingEdit(operation.name, old, save, delete=delete)
