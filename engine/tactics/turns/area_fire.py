"""The fire of an Area weapon at a point that the player picks, as for fog."""

import shapely

from engine.play.asks import Option, Procedure, Spot, Tap
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.sides import other
from engine.table.pieces import Figure
from engine.table.records import Position
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.areas import in_the_blast, is_worth_the_risk
from engine.tactics.firing.blasts import blast, indirect_fire_test
from engine.tactics.firing.damage import inflict
from engine.tactics.firing.plans import FireOptions, fire_plans
from engine.tactics.firing.shot import Shot
from engine.tactics.firing.targeting import (
    in_touch_with,
    indirect_sighting,
    indirect_targets,
    is_spotted,
    legal_targets,
)
from engine.tactics.firing.veteran_skills import VeteranSkills
from engine.tactics.firing.volley import use_up, volley
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.ground.spots import on_the_ground
from engine.tactics.troops.units import Unit
from engine.tactics.turns import overwatch

AIM = "the point"


def shell(now: Now, unit: Unit, arm: str) -> Procedure[None]:
    """Fire an Area weapon at a point. The rest of the unit then fire as they would have."""
    if not (aim := (yield from _aim(now, unit, arm))):
        return
    field, fired_on, (shot, point, is_indirect) = Battlefield.of(now), list[str](), aim
    if not is_indirect or (yield from indirect_fire_test(now, shot, point)):
        caught = [] if shot.weapon.has("fog") else in_the_blast(field, point)
        fired_on = list(dict.fromkeys(each.unit for each in caught if each.side != unit.side))
        yield from (field.unit(each).attacked(unit) for each in fired_on)
        yield from inflict(now, (yield from blast(now, shot, point, VeteranSkills())))
        yield from use_up(now, [shot])
    is_manhandled = shot.weapon.has("crewed") and not unit.is_a_vehicle
    others = [each.id for each in unit.combatants if unit.is_a_vehicle or each.id != shot.firer.id]
    fire_options = FireOptions(firers=[] if is_manhandled else others, spent=shot.arm)
    left = Battlefield.of(now).get(unit.id)
    if left and (plans := fire_plans(Battlefield.of(now), left, fire_options)):
        fired_on += yield from volley(now, max(plans, key=lambda plan: plan.worth))
    yield from overwatch.fire_on(now, unit.id, "has fired", fired_on, len(unit))


def _aim(now: Now, unit: Unit, arm: str) -> Procedure[tuple[Shot, Position, bool] | None]:
    warning = ""
    far = Battlefield.of(now).far
    firers = [(each, gun.weapon) for each in unit.combatants for gun in each.profile.guns if gun.name == arm]
    reach = [each.outline(far(weapon.range)) for each, weapon in firers]
    while firers:
        reply = yield from Spot(
            key="shell",
            prompt=f"Tap where {unit.label} aims.",
            warnings=(warning,) if warning else (),
            marks=() if unit.markers.away else (Area.of(shapely.union_all(reach), "range", "range"),),
            options=(Option(key="hold", label="Hold fire"),),
        )
        field = Battlefield.of(now)
        if not isinstance(reply, Tap):
            break
        point = on_the_ground(field, reply.point)
        shot, is_indirect = _shot(field, unit, arm, point)
        if not (warning := shot.refusal or _objection(field, field.get(unit.id) or unit, shot, point)):
            return shot, point, is_indirect
    return None


def _objection(field: Battlefield, unit: Unit, shot: Shot, point: Position) -> str:
    """Return why the unit may not aim at a point, or an empty string. Fog can go anywhere."""
    if shot.weapon.has("fog"):
        return ""
    targets = [*legal_targets(field, unit.combatants), *indirect_targets(field, unit)]
    spotted = (each for each in targets if is_spotted(field, unit, each, shot.sighting, shot.arm))
    bounds = (
        shapely.MultiPoint([one.figure.at for one in each.combatants]).convex_hull.buffer(each.lead.stance.base.reach)
        for each in spotted
    )
    if not any(each.covers(shapely.Point(point[:2])) for each in bounds):
        return "The point must be within a unit that it may fire at."
    return "" if is_worth_the_risk(shot.firer, list(in_the_blast(field, point))) else "Its own side would be caught."


def _shot(field: Battlefield, unit: Unit, name: str, point: Position) -> tuple[Shot, bool]:
    """Return the unit's best shot at a figure imagined at the point, and whether it is indirect."""
    imagined = Figure(id=AIM, side=other(unit.side), at=point[:2], elevation=point[2], base_mm=5)
    hiders = {each.id for each in field.combatants if each.unit != unit.id and gap_to_point((each,), point[:2]) < 0.2}
    figures = (*(each for each in field.table.figures if each.id not in hiders), imagined)
    marked = Battlefield(field.table.model_copy(update={"figures": figures}))
    target, shots = marked.combatant(AIM), []
    for firer in (each if unit.markers.away else marked.combatant(each.id) for each in unit.combatants):
        for arm in (arm for arm in firer.profile.guns if arm.name == name):
            can_fire_indirectly = arm.weapon.has("indirect fire") and not firer.profile.moved
            has_a_spotter = can_fire_indirectly and any(
                marked.sees(each, marked.unit_of(target)) for each in in_touch_with(marked, marked.unit_of(firer))
            )
            is_direct = not unit.markers.away and (marked.sighting(firer, target).sight or not has_a_spotter)
            sighting = marked.sighting(firer, target) if is_direct else indirect_sighting(marked, firer, target)
            if not (is_direct or has_a_spotter):
                sighting = sighting._replace(sight=False, why="No friend can see that point.")
            is_suppressed = firer.can_be_suppressed and unit.suppression >= len(unit)
            shots.append((Shot(marked, firer, target, arm, sighting, is_suppressed), not is_direct))
    return min(shots, key=lambda each: (bool(each[0].refusal), each[0].to_hit or 0))
