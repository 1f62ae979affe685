"""The changes that a figure's abilities make to its weapons (pages 123, 149 and 150)."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from engine.tactics.troops.abilities import Ability
from engine.tactics.troops.weapons import Arm

KEEN_REACH, BOMBERS_REACH = 6, 2


def with_abilities(arm: Arm, rules: Collection[Ability]) -> Iterator[Arm]:
    weapon = arm.weapon
    further = KEEN_REACH if "keen shots" in rules and weapon.is_a_rifle else 0
    further += BOMBERS_REACH if "bombers" in rules and arm.is_thrown else 0
    changes = {
        "range": weapon.range + further,
        "shots": weapon.shots * (2 if "gun-slinging" in rules and weapon.has("pistol") else 1),
        "traits": (*weapon.traits, *(["limited supply"] if "dwindling ammo" in rules and arm.slot == 0 else [])),
    }
    weapon = weapon.model_copy(update=changes)
    yield replace(arm, weapon=weapon)
    if "tank hunters" in rules and weapon.range and not weapon.has("area", "stream", "weak"):
        aimed = {"name": f"{weapon.name}, tank killer", "shots": 1, "damage": weapon.damage + 1}
        yield replace(arm, weapon=weapon.model_copy(update=aimed | {"traits": (*weapon.traits, "tank killer")}))
