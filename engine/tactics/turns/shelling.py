"""An Area weapon at a point that the player picks, as for fog."""

import numpy as np

from engine.play.asks import Option, Procedure, Spot, Tap
from engine.play.game import Now
from engine.table.pieces import Figure
from engine.table.records import Position
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.areas import in_the_blast, is_worth_the_risk
from engine.tactics.firing.blasts import blast, ranging
from engine.tactics.firing.damage import inflict
from engine.tactics.firing.shot import Shot
from engine.tactics.firing.targeting import in_touch_with, lobbed
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.troops.units import Unit
from engine.tactics.turns import overwatch

AIM = "the point"


def shell(now: Now, unit: Unit, arm: str) -> Procedure[None]:
    warning = ""
    while True:
        reply = yield from Spot(
            key="shell",
            prompt=f"Tap where {unit.label} aims.",
            warnings=(warning,) * bool(warning),
            options=(Option(key="hold", label="Hold fire"),),
        )
        field = Battlefield.of(now)
        if not isinstance(reply, Tap):
            return
        x, y = np.clip(reply.point, 0, field.table.size).tolist()
        point: Position = x, y, float(field.land.scene.surface_at(np.array([(x, y)]))[0])
        shot, is_indirect = _shot(field, unit, arm, point)
        caught = [] if shot.weapon.has("fog") else list(in_the_blast(field, point))
        warning = shot.refusal or "Its own side would be caught." * (not is_worth_the_risk(shot.firer, caught))
        if not warning:
            break
    if not is_indirect or (yield from ranging(now, shot, point)):
        attacked = list({each.unit: field.unit_of(each) for each in caught if each.side != unit.side}.values())
        yield from (each.set(attacked_by=[*dict.fromkeys([*each.markers.attacked_by, unit.id])]) for each in attacked)
        yield from inflict(now, (yield from blast(now, shot, point)))
        yield from overwatch.answer(now, unit.id, "has fired", [each.id for each in attacked], 1)


def _shot(field: Battlefield, unit: Unit, name: str, point: Position) -> tuple[Shot, bool]:
    """By whoever has the best one, at a figure that is imagined there."""
    side = "enemy" if unit.side == "player" else "player"
    imagined = Figure(id=AIM, side=side, at=point[:2], elevation=point[2], base_mm=5)
    hiders = {each.id for each in field.troopers if each.unit != unit.id and gap_to_point((each,), point[:2]) < 0.2}
    figures = (*(each for each in field.table.figures if each.id not in hiders), imagined)
    marked = Battlefield(field.table.model_copy(update={"figures": figures}))
    target, shots = marked.trooper(AIM), []
    for firer in (each if unit.markers.away else marked.trooper(each.id) for each in unit.troopers):
        for arm in (arm for arm in firer.profile.guns if arm.name == name):
            may_lob = arm.weapon.has("indirect fire") and not firer.profile.moved
            is_spotted = may_lob and any(
                marked.sees(each, marked.unit_of(target)) for each in in_touch_with(marked, marked.unit_of(firer))
            )
            is_direct = not unit.markers.away and (marked.sighting(firer, target).sight or not is_spotted)
            sighting = marked.sighting(firer, target) if is_direct else lobbed(marked, firer, target)
            if not (is_direct or is_spotted):
                sighting = sighting._replace(sight=False, why="No friend can see that point.")
            is_suppressed = firer.can_be_suppressed and unit.suppression >= len(unit)
            shots.append((Shot(marked, firer, target, arm, sighting, is_suppressed), not is_direct))
    return min(shots, key=lambda each: (bool(each[0].refusal), each[0].to_hit or 0))
