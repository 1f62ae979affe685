"""Characters to and from Five Parsecs: Tactics (its page 182). This edition has no Luck, and Tech stands for Savvy."""

from collections.abc import Iterator
from typing import get_args

from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.campaign.steps.transfers import has_a_military_past
from engine.five_parsecs.figures.weapons import WEAPONS, Trait, Weapon
from engine.play.state import State
from engine.play.travellers import Armament, Traveller


def travellers(state: State) -> Iterator[Traveller]:
    books = Ledger.of(state)
    for each in books.crew:
        weapons = (thing.weapon for thing in books.carried_by(each) if thing.works and thing.weapon)
        yield Traveller(
            name=each.name,
            campaign=books.name,
            speed=books.score(each, "speed"),
            reactions=books.score(each, "reactions"),
            combat_skill=books.score(each, "combat_skill"),
            toughness=books.score(each, "toughness"),
            savvy=books.score(each, "tech"),
            is_military=has_a_military_past(each),
            weapons=tuple(
                Armament(
                    **one.model_dump(include={"name", "range", "shots", "damage", "traits"}), is_limited=bool(one.uses)
                )
                for one in weapons
            ),
            miniature=each.miniature,
        )


def converted(books: Ledger, traveller: Traveller) -> Character:
    """A weapon that this game has under the same name takes this game's profile."""
    scores = traveller.model_dump(include={"name", "speed", "reactions", "combat_skill", "toughness"})
    character = books.enrol(Character(**scores, tech=traveller.savvy, notes=f"From {traveller.campaign}"))
    character.miniature = (
        None if traveller.miniature in [each.miniature for each in books.crew] else traveller.miniature
    )
    for each in traveller.weapons:
        traits = [trait for trait in each.traits if trait in get_args(Trait)]
        profile = {
            "range": int(each.range),
            "shots": each.shots * bool(each.range),
            "damage": min(each.damage, 20),
            "traits": traits,
            "uses": 2 * each.is_limited,
        }
        if each.name in WEAPONS:
            books.add(WEAPONS[each.name].name, character)
        else:
            books.add(each.name, character, own_weapon=Weapon.model_validate({"name": each.name} | profile))
    return character
