"""Converts characters to and from Five Parsecs: Tactics (its page 182). There is no Luck here, and Tech is Savvy."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from engine.five_parsecs.campaign.equipment_names import add_by_name, without_fittings
from engine.five_parsecs.campaign.records import Character, InventoryItem
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.steps.transfers import has_a_military_past
from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Trait, Weapon
from engine.five_parsecs.muster.characters import ABILITIES
from engine.play.catalogue import Catalogue
from engine.play.conversion import ConvertedCharacter, ConvertedWeapon
from engine.play.state import State

THROWING_RANGE = 6
MAX_NAME = 80


def export_characters(state: State) -> Iterator[ConvertedCharacter]:
    """List the crew with their working weapons. An odd-ball's bonuses count, and those of gear and sights do not."""
    campaign = CrewCampaign.of(state)
    for each in campaign.crew:
        bonuses, carried = SPECIES[each.species].effects, campaign.carried_by(each)
        scores: dict[str, Any] = {ability: getattr(each, ability) + bonuses.get(ability, 0) for ability in ABILITIES}
        weapons = [item for item in carried if item.works and item.weapon]
        sights = [name for item in weapons for name in item.fittings if not FITTINGS[name].is_permanent]
        yield ConvertedCharacter(
            name=each.name,
            campaign=campaign.name,
            savvy=scores.pop("tech"),
            **scores,
            is_military=has_a_military_past(each),
            weapons=tuple(map(_export_weapon, weapons)),
            miniature=each.miniature,
            left_behind=(*(item.label for item in carried if item not in weapons), *sights),
        )


def _export_weapon(item: InventoryItem) -> ConvertedWeapon:
    """Describe a weapon. Its permanent fittings are counted in, and are named so that they come back with it."""
    kept = item.model_copy(update={"fittings": tuple(name for name in item.fittings if FITTINGS[name].is_permanent)})
    weapon = kept.weapon
    assert weapon
    is_a_blast = "area" in weapon.traits or "dazzling" in weapon.traits
    return ConvertedWeapon(
        **weapon.model_dump(include={"range", "shots", "damage", "traits"}),
        name=kept.title if len(kept.title) <= MAX_NAME else kept.name,
        uses=item.left if weapon.uses else 0,
        is_thrown=is_a_blast and weapon.range <= THROWING_RANGE,
    )


def import_character(
    campaign: CrewCampaign, visitor: ConvertedCharacter, own_weapons: Mapping[str, Weapon]
) -> Character:
    """Add the visitor to the crew. A weapon that the book or the player has under its name takes that profile."""
    scores = visitor.model_dump(include={"name", "speed", "reactions", "combat_skill", "toughness"})
    character = campaign.enrol(Character(**scores, tech=visitor.savvy, notes=f"From {visitor.campaign}"))
    character.miniature = None if visitor.miniature in [each.miniature for each in campaign.crew] else visitor.miniature
    known = Catalogue("weapon", own_weapons.values())
    for each in visitor.weapons:
        name, _ = without_fittings(each.name)
        if name in WEAPONS or name in known:
            item = add_by_name(campaign, each.name, character, own_weapons)
        else:
            is_reloaded = bool(each.uses) and not each.is_thrown
            item = campaign.add(each.name, character, own_weapon=_import_weapon(each), is_reloaded=is_reloaded)
        if each.uses and item.is_consumable:
            item.left = each.uses
    return character


def _import_weapon(weapon: ConvertedWeapon) -> Weapon:
    traits = [trait for trait in weapon.traits if trait in get_args(Trait)]
    adapted = {"range": int(weapon.range), "damage": min(weapon.damage, 20), "traits": traits}
    return Weapon.model_validate(weapon.model_dump(include={"name", "shots", "uses"}) | adapted)
