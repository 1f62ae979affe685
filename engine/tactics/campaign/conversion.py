"""Characters to and from Five Parsecs From Home (page 182)."""

import math
from collections.abc import Iterator
from typing import get_args

from engine.play.state import State
from engine.play.travellers import Armament, Traveller
from engine.tactics.armies.designs import Design
from engine.tactics.campaign.war import War
from engine.tactics.troops.profile import Profile
from engine.tactics.troops.weapons import Trait, Weapon

BEST_SKILL, TOUGHEST = 2, 5
THROWN = 6


def travellers(state: State) -> Iterator[Traveller]:
    """Every figure of a squad is a character there."""
    war = War.of(state)
    for design in (each.design for each in war.living if each.design.template.element not in ("vehicle", "creature")):
        figures = design.figures()
        for number, fields in enumerate(figures):
            profile = Profile.model_validate(fields)
            weapons = {
                arm.slot: arm.weapon
                for arm in profile.carried[::-1]
                if not arm.weapon.has("crewed") and not arm.weapon.is_harmless
            }
            yield Traveller(
                name=design.label
                if len(figures) == 1
                else f"{design.label} {fields.get('title', f'no. {number + 1}')}",
                campaign=war.name,
                **profile.model_dump(include={"speed", "reactions", "combat_skill", "toughness", "savvy"}),
                is_military=True,
                weapons=tuple(
                    Armament(
                        **each.model_dump(include={"name", "range", "shots", "damage", "traits"}),
                        is_limited=each.has("grenade", "limited supply", "stream"),
                    )
                    for _, each in sorted(weapons.items())
                ),
                miniature=next(iter(design.miniatures[number:]), None),
            )


def converted(traveller: Traveller) -> Design:
    """It keeps its own weapons, and is priced as the nearest Human character. Halves are rounded down."""
    skill, toughness = (
        min(math.floor(traveller.combat_skill), BEST_SKILL),
        min(math.floor(traveller.toughness), TOUGHEST),
    )
    own = {
        "speed": traveller.speed,
        "reactions": min(math.floor(traveller.reactions), 6),
        "combat_skill": max(skill, -6),
        "toughness": toughness,
        "kill_points": 1,
        "savvy": min(max(math.floor(traveller.savvy), -6), 12),
        "training": 1 + traveller.is_military,
        "weapons": [],
        "own_weapons": [
            _weapon(each).model_dump(mode="json", exclude_defaults=True) for each in traveller.weapons[:12]
        ],
    }
    rank = "Minor" if skill < BEST_SKILL else "Epic" if toughness > 3 else "Major"
    return Design(
        name=traveller.name[:45],
        kind=f"{rank} character",
        species="Human",
        own=own,
        miniatures=tuple(filter(None, [traveller.miniature])),
    )


def _weapon(armament: Armament) -> Weapon:
    is_thrown = "area" in armament.traits and armament.range <= THROWN
    traits = [
        *(each for each in armament.traits if each in get_args(Trait)),
        *["grenade"] * is_thrown,
        *["limited supply"] * armament.is_limited,
    ]
    shots = 1 if "area" in traits else max(armament.shots, 1)
    name = armament.name[0].upper() + armament.name[1:]
    return Weapon.model_validate(
        {"name": name, "range": min(armament.range, 200), "shots": shots, "damage": armament.damage, "traits": traits}
    )
