"""Converts characters to and from Five Parsecs From Home (page 182)."""

import math
from collections.abc import Iterator
from typing import get_args

from engine.play.catalogue import lookup_key
from engine.play.conversion import ConvertedCharacter, ConvertedWeapon
from engine.play.state import State
from engine.tactics.armies.designs import Design
from engine.tactics.campaign.war import War
from engine.tactics.troops.profile import Profile
from engine.tactics.troops.weapons import WEAPONS, Arm, Trait, Weapon, arms_of

BEST_SKILL, TOUGHEST = 2, 5
GRENADES_IN_A_PACK = 3
MAX_NAME = 50


def export_characters(state: State) -> Iterator[ConvertedCharacter]:
    """Convert the roster for Five Parsecs From Home, where every figure of a squad is a character."""
    war = War.of(state)
    for design in (each.design for each in war.living if each.design.template.element not in ("vehicle", "creature")):
        figures = design.figures()
        for number, fields in enumerate(figures):
            profile = Profile.model_validate(fields)
            # Not `profile.carried`, in which a veteran's skills have improved the weapons.
            arms = list(arms_of(profile.weapons, profile.own_weapons))
            taken = {arm.slot: arm for arm in reversed(arms) if _can_be_taken(arm.weapon)}
            title = fields.get("title", f"no. {number + 1}")
            yield ConvertedCharacter(
                name=design.label if len(figures) == 1 else f"{design.label} {title}",
                campaign=war.name,
                **profile.model_dump(include={"speed", "reactions", "combat_skill", "toughness", "savvy"}),
                is_military=True,
                weapons=tuple(_exported(taken[slot]) for slot in sorted(taken)),
                left_behind=(
                    *(arm.weapon.name.lower() for arm in arms if arm.slot not in taken),
                    *([] if design.armor == "none" else [f"{design.armor} armor"]),
                ),
                miniature=next(iter(design.miniatures[number:]), None),
            )


def _can_be_taken(weapon: Weapon) -> bool:
    return not weapon.has("crewed") and (weapon.has("shock") or not weapon.is_harmless)


def _exported(arm: Arm) -> ConvertedWeapon:
    weapon = arm.weapon
    is_dazzling = weapon.is_harmless and weapon.has("shock")
    return ConvertedWeapon(
        **weapon.model_dump(include={"name", "range", "damage"}),
        shots=weapon.shots if weapon.range and not is_dazzling else 0,
        traits=("dazzling",) if is_dazzling else weapon.traits,
        uses=weapon.supply if arm.is_limited else GRENADES_IN_A_PACK if arm.is_thrown else 0,
        is_thrown=arm.is_thrown,
    )


def converted(character: ConvertedCharacter) -> Design:
    """Convert a character to a unit.

    It keeps its own weapons, and is priced as the nearest Human character. Halves are rounded down.
    """
    skill = min(math.floor(character.combat_skill), BEST_SKILL)
    toughness = min(math.floor(character.toughness), TOUGHEST)
    weapons = map(_imported, character.weapons[:12])
    own = {
        "speed": character.speed,
        "reactions": min(math.floor(character.reactions), 6),
        "combat_skill": max(skill, -6),
        "toughness": toughness,
        "kill_points": 1,
        "savvy": min(max(math.floor(character.savvy), -6), 12),
        "training": 1 + character.is_military,
        "weapons": [],
        "own_weapons": [each.model_dump(mode="json", exclude_defaults=True) for each in weapons],
    }
    rank = "Minor" if skill < BEST_SKILL else "Epic" if toughness > 3 else "Major"
    name, miniatures = character.name[:MAX_NAME], tuple(filter(None, [character.miniature]))
    return Design(name=name, kind=f"{rank} character", species="Human", own=own, miniatures=miniatures)


def _profile(given: ConvertedWeapon) -> tuple[str, float, int, int]:
    return lookup_key(given.name), given.range, given.shots, given.damage


def _imported(given: ConvertedWeapon) -> Weapon:
    """Make a weapon with that profile. One of this game's that comes back unchanged has all its traits again."""
    native = WEAPONS.get(given.name)
    if native and _profile(_exported(Arm(native))) == _profile(given):
        return native
    traits = [each for each in given.traits if each in get_args(Trait)]
    fields: dict[str, object] = {
        "name": given.name[0].upper() + given.name[1:],
        "range": min(given.range, 200),
        "shots": max(given.shots, 1),
        "damage": given.damage,
    }
    if "dazzling" in given.traits:
        # Page 174: a dazzle is a shock grenade.
        traits += ["area", "shock"]
        fields["is_harmless"] = True
    if given.is_thrown:
        traits.append("grenade")
    if given.uses:
        traits.append("limited supply")
        fields["supply"] = given.uses
    return Weapon.model_validate(fields | {"traits": list(dict.fromkeys(traits))})
