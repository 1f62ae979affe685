"""The forms for characters and their items."""

from collections.abc import Iterator
from typing import Any, Literal

from engine.campaign.editing import PendingEdit, copy_controls, subject_of
from engine.campaign.history import when_last_set
from engine.campaign.state import MAX_TEXT
from engine.five_parsecs.campaign.effects.crew import Bond, set_bond
from engine.five_parsecs.campaign.equipment_names import add_by_name, names_in
from engine.five_parsecs.campaign.new_characters import ORIGIN_FIELDS
from engine.five_parsecs.campaign.records import MAX_FITTINGS, UNKNOWN, Character, InventoryItem
from engine.five_parsecs.campaign.state import MAX_CARRIED, MAX_CREW, CrewCampaign
from engine.five_parsecs.campaign.steps.transfers import POSTAGE, fare_from
from engine.five_parsecs.campaign.tables import GOODS
from engine.five_parsecs.figures.items import ITEMS, SPECIES
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS
from engine.five_parsecs.muster.characters import ABILITIES, ORIGINS
from engine.five_parsecs.tablet.library import Library
from engine.play.catalogue import by_distinct_label
from engine.play.forms import HEADING_SEPARATOR, FormContext, form_field
from engine.play.settings import fields_in_group
from engine.play.wording import counted, listed
from engine.table.records import Frozen, InputError

ANY, STASH, OTHER = "any that is free", "the stash", "something else"
MAX_ITEMS = 1000
MAX_ITEM_NAME = 80
BONDS: tuple[Bond, ...] = "friends", "rivals", "quarrels"

_crew, _story = map(fields_in_group, ("In the crew", "Story"))


class CharacterFields(Character):
    """A character as its form shows it, with other characters and its miniature given by name."""

    model: str = form_field(ANY, "Miniature")
    kit: tuple[str, ...] = form_field((), "Equipment", repeats=True, max_length=MAX_CARRIED)
    other_kit: str = form_field(
        "",
        "Other equipment",
        "Separate items with commas or new lines. An item that is not in the book is kept, but has no effect.",
        max_length=MAX_TEXT,
        is_long=True,
    )
    origin: Literal["Gang Warfare", "Salvage Crew", "Bug Hunt"] = form_field(
        "Gang Warfare", "Comes from", "From Gang Warfare it costs 1 Credit."
    )
    advanced: tuple[str, ...] = _story(
        (), "Advances taken", "A mind clearing rod can swap one of these for another.", repeats=True
    )
    leads: bool = _crew(False, "Leader")
    friends: tuple[str, ...] = _crew((), "Friends")
    rivals: tuple[str, ...] = _crew((), "Rivals", "They will not share a job.")
    quarrels: tuple[str, ...] = _crew(
        (), "Has quarrelled with", "In battle, this character will risk a shot past them or near them."
    )
    is_gone: bool = _crew(False, "No longer with the crew")


class ItemFields(Frozen):
    kind: str = form_field(f"Weapons{HEADING_SEPARATOR}hand gun", "Item")
    other: str = form_field(
        "",
        "Its name, if it is something else",
        "It is kept on the sheets, but has no effect.",
        max_length=MAX_ITEM_NAME,
    )
    holder: str = form_field(STASH, "Who has it")
    fittings: tuple[str, ...] = form_field((), "Fitted with", repeats=True, max_length=MAX_FITTINGS)
    left: int = form_field(0, "How many are left", "For grenades only. 0 means a full pack.", ge=0, le=99)
    repair_cost: int = form_field(0, "Credits of repairs needed", ge=0)
    is_destroyed: bool = form_field(False, "Destroyed")
    by_mail: bool = form_field(
        False, "It comes by mail from another campaign", f"It costs {counted(POSTAGE, 'Credit')}."
    )


def character_form(
    campaign: CrewCampaign, context: FormContext, *, arrives: bool = False
) -> PendingEdit[CharacterFields]:
    old = subject_of(campaign.characters, context)
    others = {each.name: each for each in campaign.characters.values() if each is not old}
    miniatures = {label: each.id for label, each in by_distinct_label(context.crew, lambda each: each.label).items()}
    known: dict[str, Any] = {}
    if old:
        known = dict(old) | {"leads": campaign.leader == old.id, "is_gone": bool(old.gone)}
        for bond in BONDS:
            known[bond] = tuple(name for name, each in others.items() if each.id in getattr(old, bond))
        known["advanced"] = tuple(ABILITIES[each] for each in old.advances)
        known["model"] = next((label for label, each in miniatures.items() if each == old.miniature), ANY)

    def save(new: CharacterFields) -> str | None:
        character = _save_character(campaign, old, new, others)
        if new.model != known.get("model", ANY):
            for each in others.values():
                each.miniature = None if each.miniature == miniatures.get(new.model) else each.miniature
            character.miniature = miniatures.get(new.model)
        for name in (*(each.rpartition(HEADING_SEPARATOR)[2] for each in new.kit), *names_in(new.other_kit)):
            _add(campaign, context, name, character)
        if known.get("is_gone") and not new.is_gone:
            kit = listed([item.label for item in _return_kit(campaign, context, character)])
            return f"{character.name} is back with the crew{f', with the {kit}' if kit else ''}."
        if arrives:
            _charge(campaign, fare_from(new.origin))
            return f"{character.name} arrives from {new.origin}."
        return None if old else f"{character.name} joins the crew."

    def delete() -> str:
        assert old
        for item in campaign.carried_by(old):
            item.holder = None
        del campaign.characters[old.id]
        return f"{old.name} is struck off. Their equipment is in the stash."

    hidden = ["kit", "other_kit"] if old else ["is_gone"]
    if not arrives:
        hidden.append("origin")
    choices: dict[str, tuple[str, ...]] = {
        **{field: (UNKNOWN, *sorted(chart.names)) for field, chart in zip(ORIGIN_FIELDS, ORIGINS, strict=True)},
        **dict.fromkeys(BONDS, tuple(others)),
        "species": SPECIES.names,
        "model": (ANY, *miniatures),
        "kit": _item_choices(context),
        "advanced": tuple(ABILITIES.values()),
    }
    title = old.name if old else "An arrival" if arrives else "A new character"
    fields, first = CharacterFields.model_construct(**known), ("name", "model", "origin")
    return PendingEdit(title, fields, save, choices, delete if old else None, hidden=hidden, first=first)


def item_form(campaign: CrewCampaign, context: FormContext) -> PendingEdit[ItemFields]:
    old, kinds = subject_of(campaign.things, context), _item_choices(context)
    holders = {each.name: each for each in campaign.characters.values() if not each.gone or campaign.carried_by(each)}
    shown = ItemFields()
    if old:
        kind = next((each for each in kinds if each.endswith(f"{HEADING_SEPARATOR}{old.name}")), OTHER)
        holder = next((name for name, each in holders.items() if each.id == old.holder), STASH)
        kept = old.model_dump(include={"fittings", "repair_cost", "is_destroyed", "left"})
        shown = ItemFields(kind=kind, other=old.name if kind == OTHER else "", holder=holder, **kept)

    def save(new: ItemFields) -> str:
        is_named = new.kind == OTHER or new.other.strip() not in ("", shown.other)
        name = new.other.strip() if is_named else new.kind.rpartition(HEADING_SEPARATOR)[2]
        if not name:
            raise InputError("give it a name")
        campaign.things.pop(context.subject or "", None)
        item = _add(campaign, context, name, holders.get(new.holder))
        if new.fittings and not item.weapon:
            raise InputError("only a weapon can have fittings")
        item.fittings = new.fittings or item.fittings
        item.repair_cost, item.is_destroyed = new.repair_cost, new.is_destroyed
        is_the_same = old and old.name == item.name
        item.left = new.left if new.left and (is_the_same or new.left != shown.left) else item.left
        if old and is_the_same:
            item.own_weapon, item.is_reloaded = old.own_weapon, old.is_reloaded
        if old:
            campaign.things[old.id] = campaign.things.pop(item.id).model_copy(update={"id": old.id})
        _charge(campaign, POSTAGE if new.by_mail else 0)
        return f"{'Edited' if old else 'Added'}: the {item.label}."

    choices = {"kind": (*kinds, OTHER), "holder": (STASH, *holders), "fittings": FITTINGS.names}
    title, hidden = (old.label, ["by_mail"]) if old else ("A new item", [])
    delete = (lambda: campaign.discard(old, "Thrown away").text) if old else None
    return PendingEdit(title, shown, save, choices, delete, hidden=hidden)


def _save_character(
    campaign: CrewCampaign, old: Character | None, new: CharacterFields, others: dict[str, Character]
) -> Character:
    if not any(map(str.isprintable, new.name)):
        raise InputError("give the character a name")
    if new.name.lower() in (*map(str.lower, others), "nobody", STASH):
        raise InputError(f"the name {new.name!r} is taken")
    if not (campaign.has_room_in_crew or new.is_gone or (old and not old.gone)):
        raise InputError(f"a crew has at most {MAX_CREW} characters")
    character = old or campaign.enrol(Character(name=new.name))
    copy_controls(new, character)
    character.advances = tuple(each for label in new.advanced for each in ABILITIES if ABILITIES[each] == label)
    for bond in BONDS:
        for name, other in others.items():
            set_bond(bond, character, other, holds=name in getattr(new, bond))
    if new.is_gone != bool(character.gone):
        character.gone = "left the crew" if new.is_gone else None
        for item in campaign.carried_by(character) if new.is_gone else ():
            item.holder = None
    if new.leads:
        campaign.leader = character.id
    return character


def _return_kit(campaign: CrewCampaign, context: FormContext, character: Character) -> Iterator[InventoryItem]:
    """Give back what the character carried on leaving, if it was lost with them or is still in the stash."""
    if not (leaving := when_last_set(context, f"characters/{character.id}", "gone")):
        return
    before, after = map(CrewCampaign.of, leaving)
    for carried in before.carried_by(character):
        stashed = after.things.get(carried.id)
        item = campaign.things.get(carried.id) if stashed else carried
        if item and not (stashed and item.holder) and len(campaign.carried_by(character)) < MAX_CARRIED:
            if stashed and item.fittings == stashed.fittings:
                item.fittings = carried.fittings
            item.holder, campaign.things[item.id] = character.id, item
            yield item


def _item_choices(context: FormContext) -> tuple[str, ...]:
    groups = {
        "Weapons": (*Library.on(context).weapons, *WEAPONS.names),
        "Gear": sorted(name for name in (*ITEMS.names, *FITTINGS.names) if name not in GOODS),
        "Between battles": sorted(GOODS.names),
    }
    return tuple(f"{group}{HEADING_SEPARATOR}{name}" for group, names in groups.items() for name in names)


def _add(campaign: CrewCampaign, context: FormContext, name: str, holder: Character | None) -> InventoryItem:
    if holder and len(campaign.carried_by(holder)) >= MAX_CARRIED:
        raise InputError(f"a character carries at most {MAX_CARRIED} items")
    if len(campaign.things) >= MAX_ITEMS:
        raise InputError(f"a campaign holds at most {MAX_ITEMS:,} items")
    if len(name) > MAX_ITEM_NAME:
        raise InputError(f"an item's name can have at most {MAX_ITEM_NAME} characters, and “{name[:30]}…” has more")
    return add_by_name(campaign, name, holder, Library.on(context).weapons)


def _charge(campaign: CrewCampaign, credits: int) -> None:
    if credits > campaign.credits:
        raise InputError(f"it costs {counted(credits, 'Credit')}, and you have {campaign.credits}")
    campaign.credits -= credits
