"""The player's choice of separate targets for some of a unit's weapons."""

from collections import Counter

from engine.fubar.firing.plans import WeaponTargets
from engine.fubar.firing.shot import Shot
from engine.fubar.turns.move_preview import MovePreview
from engine.play.asks import Choose, Menu, Option, Procedure
from engine.play.wording import counted
from engine.squads.wording import quantity
from engine.table.grouping import grouped


def targets_in_words(preview: MovePreview, weapon_targets: WeaponTargets) -> list[str]:
    aimed = Counter(
        (arm.weapon.name, preview.field.get(weapon_targets[each.id, arm.slot]))
        for each in preview.unit.combatants
        for arm in each.profile.arms
        if (each.id, arm.slot) in weapon_targets
    )
    return [
        f"{count} x {weapon} {f'at {target.label}' if target else 'held back'}."
        for (weapon, target), count in aimed.items()
    ]


def split_fire(preview: MovePreview, weapon_targets: WeaponTargets) -> Procedure[WeaponTargets]:
    field, unit = preview.after, preview.moved
    free = [
        (each, arm)
        for each in unit.combatants
        for arm in each.profile.arms
        if (each.id, arm.slot) not in weapon_targets
    ]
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
        if preview.hides_ranges or any(
            Shot(field, each, arm, enemy, field.sighting(each, enemy)).worth for each, arm in alike
        ):
            targets.add(enemy.id, f"unit:{enemy.id}", enemy.label)
    targets.add(None, "hold", "They hold their fire")
    key = yield from Choose(
        key="target", prompt="At whom?", options=(*targets.options, Option(key="back", label="Back"))
    )
    if key not in targets:
        return weapon_targets
    target = targets[key]
    numbers = tuple(Option(key=str(each), label=counted(each, "weapon")) for each in range(1, len(alike) + 1))
    count = int((yield from Choose(key="how many", prompt="How many?", options=numbers))) if len(alike) > 1 else 1
    if enemy_unit := field.get(target):
        alike.sort(
            key=lambda pair: -Shot(field, pair[0], pair[1], enemy_unit, field.sighting(pair[0], enemy_unit)).worth
        )
    return {**weapon_targets, **{(each.id, arm.slot): target for each, arm in alike[:count]}}
