"""Characters to and from Five Parsecs: Tactics (its page 182). This edition has no Luck, and Tech stands for Savvy."""

from collections.abc import Iterator, Mapping
from typing import get_args

from engine.five_parsecs.campaign.equipment_names import add_by_name, without_fittings
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Thing
from engine.five_parsecs.campaign.steps.transfers import has_a_military_past
from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Trait, Weapon
from engine.five_parsecs.muster.characters import ABILITIES
from engine.play.catalogue import Catalogue
from engine.play.conversion import Armament, ConvertedCharacter
from engine.play.state import State

THROWING_RANGE = 6
MAX_NAME = 80


def travellers(state: State) -> Iterator[ConvertedCharacter]:
    """List the crew with their working weapons. An odd-ball's bonuses count, and those of gear and sights do not."""
    books = Ledger.of(state)
    for each in books.crew:
        inborn, carried = SPECIES[each.species].effects, books.carried_by(each)
        scores = {ability: getattr(each, ability) + inborn.get(ability, 0) for ability in ABILITIES}
        arms = [thing for thing in carried if thing.works and thing.weapon]
        sights = [name for thing in arms for name in thing.fittings if not FITTINGS[name].is_permanent]
        yield ConvertedCharacter(
            name=each.name,
            campaign=books.name,
            speed=scores["speed"],
            reactions=scores["reactions"],
            combat_skill=scores["combat_skill"],
            toughness=scores["toughness"],
            savvy=scores["tech"],
            is_military=has_a_military_past(each),
            weapons=tuple(map(_armament, arms)),
            miniature=each.miniature,
            left_behind=(*(thing.label for thing in carried if thing not in arms), *sights),
        )


def _armament(thing: Thing) -> Armament:
    """Describe a weapon. Its permanent fittings are counted in, and are named so that they come back with it."""
    kept = thing.model_copy(update={"fittings": tuple(name for name in thing.fittings if FITTINGS[name].is_permanent)})
    weapon = kept.weapon
    assert weapon
    is_a_blast = "area" in weapon.traits or "dazzling" in weapon.traits
    return Armament(
        **weapon.model_dump(include={"range", "shots", "damage", "traits"}),
        name=kept.title if len(kept.title) <= MAX_NAME else kept.name,
        uses=thing.left if weapon.uses else 0,
        is_thrown=is_a_blast and weapon.range <= THROWING_RANGE,
    )


def converted(books: Ledger, traveller: ConvertedCharacter, own_weapons: Mapping[str, Weapon]) -> Character:
    """Add the traveller to the crew. A weapon that the book or the player has under its name takes that profile."""
    scores = traveller.model_dump(include={"name", "speed", "reactions", "combat_skill", "toughness"})
    character = books.enrol(Character(**scores, tech=traveller.savvy, notes=f"From {traveller.campaign}"))
    character.miniature = (
        None if traveller.miniature in [each.miniature for each in books.crew] else traveller.miniature
    )
    known = Catalogue("weapon", own_weapons.values())
    for each in traveller.weapons:
        name, _ = without_fittings(each.name)
        if name in WEAPONS or name in known:
            thing = add_by_name(books, each.name, character, own_weapons)
        else:
            is_reloaded = bool(each.uses) and not each.is_thrown
            thing = books.add(each.name, character, own_weapon=_weapon(each), is_reloaded=is_reloaded)
        if each.uses and thing.is_consumable:
            thing.left = each.uses
    return character


def _weapon(armament: Armament) -> Weapon:
    return Weapon.model_validate(
        armament.model_dump(include={"name", "shots", "uses"})
        | {
            "range": int(armament.range),
            "damage": min(armament.damage, 20),
            "traits": [trait for trait in armament.traits if trait in get_args(Trait)],
        }
    )
