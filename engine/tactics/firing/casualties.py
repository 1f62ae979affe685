"""The effects of losing a figure (pages 48, 51 and 173)."""

from collections.abc import Collection, Iterator

import shapely

from engine.play.facts import Add, Fact, Move, Remove
from engine.squads.hulls import wreck_of
from engine.table.terrain import Terrain
from engine.tactics.battlefield import COHERENCY, Battlefield
from engine.tactics.terrain_fields import AbandonedGun
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Markers

GUN_MARKER = 0.4


def casualty(
    field: Battlefield, victim: Combatant, by: Combatant | None = None, doomed: Collection[str] = ()
) -> Iterator[Fact]:
    """Remove a casualty, and pass on its support weapon. The `doomed` fall at the same moment, and cannot take it."""
    unit, killer = field.unit_of(victim), by and by.id
    if by and by.side != victim.side and field.has(by.id):
        yield by.set(kills=field.combatant(by.id).profile.kills + 1)
        if by.has("barely tamed"):
            yield Markers.set(by.unit, has_killed=True)
    if victim.is_a_vehicle:
        yield Remove(figure=victim.id, is_a_casualty=True, by=killer, text=f"{victim.label} is wrecked.")
        yield Add(terrain=wreck_of(victim))
        return
    survivors = (each for each in unit.combatants if each is not victim and each.id not in doomed)
    candidates = [each for each in survivors if not each.has("leader")]
    gun = victim.crewed_gun or next((arm for arm in victim.profile.arms if arm.weapon.has("team")), None)
    name = gun.weapon.name.partition(",")[0] if gun else ""
    if not victim.crewed_gun:
        is_near = field.ranges(victim) <= COHERENCY + 1e-3
        is_new = name not in unit.markers.picked_up
        candidates = [each for each in candidates if is_new and is_near[each.index] and not each.carries("team")]
    successor = min(candidates, key=lambda each: (each.stands_out, field.ranges(victim)[each.index]), default=None)
    if gun and successor and successor.stands_out and not victim.crewed_gun:
        yield Remove(figure=victim.id, is_a_casualty=True, by=killer, text=f"{victim.label} is a casualty.")
        weapons = [*successor.profile.weapons, victim.profile.weapons[gun.slot]]
        yield successor.set(f"{successor.label} takes over the {name.lower()}.", weapons=weapons)
        yield unit.set(picked_up=[*unit.markers.picked_up, name])
    elif gun and successor:
        text = f"{unit.label} loses a figure, and another takes over the {name.lower()}, whose miniature stays."
        yield Remove(figure=successor.id, is_a_casualty=True, by=killer, text=text)
        yield victim.set(kill_points=successor.profile.kill_points, stun=successor.profile.stun)
        if not victim.crewed_gun:
            yield Move(figure=victim.id, path=(victim.figure.position, successor.figure.position), kind="forced")
            yield unit.set(picked_up=[*unit.markers.picked_up, name])
    else:
        yield Remove(figure=victim.id, is_a_casualty=True, by=killer, text=f"{victim.label} is a casualty.")
        yield from abandoned(victim)


def abandoned(gunner: Combatant) -> Iterator[Add]:
    if gun := gunner.crewed_gun:
        outline = shapely.Point(gunner.figure.at).buffer(GUN_MARKER, quad_segs=2).exterior.coords[:-1]
        name = gunner.profile.weapons[gun.slot]
        fields = {"id": f"gun of {gunner.id}"[:80], "name": name.lower(), "kind": "field", "marker": "token"}
        piece = AbandonedGun(gun=name).on(Terrain.model_validate(fields | {"outline": outline}))
        yield Add(terrain=piece, text=f"The {name.lower()} is left without a crew.")
