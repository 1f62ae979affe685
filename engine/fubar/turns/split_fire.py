"""The player's choice of separate targets for some of a unit's weapons."""

from collections import Counter
from collections.abc import Iterator

from engine.fubar.firing.plans import WeaponTargets
from engine.fubar.firing.shot import Shot
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.fubar.troops.weapons import Arm
from engine.fubar.turns.move_preview import MovePreview
from engine.play.asks import Choose, Menu, Option, Procedure
from engine.play.wording import counted
from engine.squads.deciding import choose
from engine.squads.wording import quantity
from engine.table.grouping import grouped


def targets_in_words(preview: MovePreview, weapon_targets: WeaponTargets) -> Iterator[str]:
    aimed = Counter(
        (arm.weapon.name, preview.field.get(weapon_targets[each.id, arm.slot]))
        for each in preview.unit.combatants
        for arm in each.profile.arms
        if (each.id, arm.slot) in weapon_targets
    )
    for (weapon, target), count in aimed.items():
        yield f"{count} x {weapon} {f'at {target.label}' if target else 'held back'}."


def split_fire(preview: MovePreview, weapon_targets: WeaponTargets) -> Procedure[WeaponTargets]:
    field = preview.after

    def worth(firer: Combatant, arm: Arm, enemy: Unit) -> float:
        return Shot(field, firer, arm, enemy, field.sighting(firer, enemy)).worth

    carried = ((each, arm) for each in preview.moved.combatants for arm in each.profile.arms)
    free = [(each, arm) for each, arm in carried if (each.id, arm.slot) not in weapon_targets]
    groups = {str(number): each for number, each in enumerate(grouped(free, lambda pair: pair[1].weapon))}
    options = [
        Option(key=key, label=quantity(len(each), each[0][1].weapon.name), detail=each[0][1].weapon.summary)
        for key, each in groups.items()
    ]
    if weapon_targets:
        options.append(Option(key="clear", label="All at one target again"))
    back = Option(key="back", label="Back", rank="main")
    key = yield from Choose(
        key="weapons", prompt="Which weapons?", hint="The rest fire at the unit's target.", options=(*options, back)
    )
    if key not in groups:
        return {} if key == "clear" else weapon_targets
    alike, targets = groups[key], Menu[str | None]()
    for enemy in preview.enemies:
        if preview.hides_ranges or any(worth(*each, enemy) for each in alike):
            targets.add(enemy.id, f"unit:{enemy.id}", enemy.label)
    targets.add(None, "hold", "They hold their fire")
    targets.add(None, "back", "Back")
    key = yield from Choose(key="target", prompt="At whom?", options=targets.options)
    if key == "back":
        return weapon_targets
    target = targets[key]
    numbers = {each: counted(each, "weapon") for each in range(1, len(alike) + 1)}
    count = int((yield from choose("how many", "How many?", numbers))) if len(alike) > 1 else 1
    if enemy_unit := field.get(target):
        alike.sort(key=lambda pair: -worth(pair[0], pair[1], enemy_unit))
    return {**weapon_targets, **{(each.id, arm.slot): target for each, arm in alike[:count]}}
