"""Morale and Retreat at the end of a round (pages 44 and 47)."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Remove, Set
from engine.play.game import Now
from engine.play.sides import SIDES
from engine.play.wording import counted, faces, mid_sentence
from engine.squads.deciding import choose
from engine.squads.setting_down import relocate
from engine.table.features import Feature
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.items import carried_off
from engine.tactics.firing.casualties import abandoned
from engine.tactics.ground.contact import occupies, placement_in
from engine.tactics.rolling import d6, roll
from engine.tactics.scenarios.markers import carried_by, objective_held
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.special_actions import join

STEADY = 6
ONE_FAILURE_A_ROUND = "the enemy has failed one in this round already"
INSPIRATION, SKILLED_INSPIRATION = 6, 9
REAR_ARC = 90
LOW_MORALE = 3
"""At this Morale or less the AI prefers to Retreat, and below it the AI's Leaders do not take Direct Command."""


def morale(field: Battlefield, unit: Unit) -> int:
    """Return a unit's Morale. An attached team adds to its numbers, but brings no bonus."""
    leaders = (each for each in (unit, *field.friends(unit)) if each.includes("leader"))
    is_inspired = any(each is unit or _inspires(field, each, unit) for each in leaders)
    own = [each for each in unit.combatants if not (each.has("leader") or each.profile.is_attached)] or unit.combatants
    bonus = min(each.morale_bonus for each in own) + unit.includes("motivator")
    is_steadfast = unit.has("steadfast") and bool(objective_held(field, unit) or carried_by(field, unit))
    return len(unit) + field.training(unit) + bonus + is_inspired + is_steadfast - unit.markers.burned


def _inspires(field: Battlefield, leader: Unit, unit: Unit) -> bool:
    reach = field.far(SKILLED_INSPIRATION if leader.includes("skilled leader") else INSPIRATION)
    return field.apart(unit, leader) <= reach and field.sees(leader, unit)


def morale_tests(now: Now) -> Procedure[None]:
    for side in SIDES:
        field, has_failed = Battlefield.of(now), False
        for shaken in sorted(field.forces(side), key=lambda each: field.depth(each, "player")):
            if (unit := Battlefield.of(now).get(shaken.id)) and unit.markers.has_losses:
                is_spared = has_failed and side == "enemy" and field.options.morale_cap
                if why := _why_steady(Battlefield.of(now), unit) or (is_spared and ONE_FAILURE_A_ROUND):
                    yield Note(text=f"{unit.label} takes no Morale test: {why}.")
                else:
                    has_failed |= yield from _test_aboard(now, unit) if unit.markers.away else _test(now, unit)
                yield unit.set(has_losses=False)


def _why_steady(field: Battlefield, unit: Unit) -> str | None:
    """Say why a unit with losses needs no Morale test, if it needs none."""
    if unit.is_an_individual or unit.is_a_vehicle:
        return "individuals and vehicles never do"
    if unit.has("mindless assault"):
        return "it has Mindless Assault"
    return f"with Morale {value} it cannot fail" if (value := morale(field, unit)) >= STEADY else None


def _test_aboard(now: Now, unit: Unit) -> Procedure[bool]:
    fails = not (yield from _holds(now, unit.id))
    if fails:
        yield unit.set(f"{unit.label} breaks, and will not get out again.", away=None, waiting=[])
    return fails


def _test(now: Now, unit: Unit) -> Procedure[bool]:
    """Resolve a unit's Morale test or Retreat, and return whether it fails."""
    if (yield from _retreats(now, unit)) or (yield from _holds(now, unit.id)):
        return False
    if (yield from _is_rallied(now, unit)) and (yield from _holds(now, unit.id)):
        return False
    field = Battlefield.of(now)
    broken = field.get(unit.id) or unit
    if broken.has("uncaring") and len(broken) > 1:
        yield Remove(figure=_most_expendable(broken.combatants).id, text=f"One of {broken.label} slinks away.")
    elif broken.has("group tactics"):
        yield from _spread_the_loss(now, broken)
    else:
        yield from _break(now, broken)
    return True


def _holds(now: Now, unit_id: str) -> Procedure[bool]:
    field = Battlefield.of(now)
    if (unit := field.get(unit_id)) is None or (value := morale(field, unit)) >= STEADY:
        return True
    prompt = f"{unit.label}'s Morale is {value}. It fails if both dice are higher."
    dice = yield from roll(now, "morale", prompt, unit.lead, 2)
    verdict = "holds" if min(dice) <= value else "fails"
    shaken = () if min(dice) <= value else tuple(each.id for each in unit.combatants)
    yield Note(text=f"{unit.label} tests Morale {value}: {faces(dice)}, and {verdict}.", shaken=shaken)
    return min(dice) <= value


def _retreats(now: Now, unit: Unit) -> Procedure[bool]:
    field = Battlefield.of(now)
    if not (field.options.retreat and (refuge := _retreat_feature(field, unit))):
        return False
    if field.is_commanded(unit.side):
        prompt = f"{unit.label} must test Morale {morale(field, unit)}, or Retreat to the {refuge.piece.label}."
        wants_to = (yield from choose("retreat", prompt, {"no": "Test", "yes": "Retreat"}, "no")) == "yes"
    else:
        wants_to = morale(field, unit) <= LOW_MORALE and objective_held(field, unit) is None
    if wants_to:
        for item in carried_by(field, unit):
            yield Set.objective(now().table, item.model_copy(update={"carrier": None}), f"{item.label} is dropped.")
        yield unit.set(f"{unit.label} Retreats to the {refuge.piece.label}.", gave_ground=True)
        yield from relocate(Battlefield.of(now), unit.combatants, *placement_in(refuge))
    return wants_to


def _retreat_feature(field: Battlefield, unit: Unit) -> Feature | None:
    """Return the closest feature behind a unit, if no enemy is in it or in the way."""
    back, here = -1 if unit.side == "player" else 1, shapely.Point(unit.centre)
    spread = math.tan(math.radians(REAR_ARC / 2))
    arc = shapely.Polygon(unit.centre + 200 * np.array([(0, 0), (-spread, back), (spread, back)]))
    others = (each for each in field.land.landmarks if not occupies(unit, each))
    behind = [each for each in others if each.footprint.shape.intersects(arc)]
    refuge = min(behind, key=lambda each: each.footprint.shape.distance(here), default=None)
    if refuge is None:
        return None
    way = shapely.union(here, refuge.footprint.shape).convex_hull
    bases = (one.outline() for each in field.enemies(unit) for one in each.combatants)
    return None if any(way.intersects(base) for base in bases) else refuge


def _is_rallied(now: Now, unit: Unit) -> Procedure[bool]:
    """Offer a Leader's Direct Command for a second test, and return whether it is taken."""
    field = Battlefield.of(now)
    near = field.friends(unit, field.far(INSPIRATION))
    leader = next((each for each in near if each.is_an_individual and each.has("leader")), None)
    if leader is None:
        return False
    if field.is_commanded(unit.side):
        prompt = f"{leader.label} can take Direct Command for a second test, and is lost too if that fails."
        is_willing = (yield from choose("rally", prompt, {"no": "Let them go", "yes": "Take command"}, "no")) == "yes"
    else:
        is_willing = morale(field, unit) + 1 >= LOW_MORALE
    if is_willing:
        yield from join(leader, unit, f"{leader.label} takes Direct Command of {unit.label}.")
        field = Battlefield.of(now)
        yield from relocate(field, [field.combatant(leader.lead.id)], leader.centre)
    return is_willing


def _most_expendable(combatants: Sequence[Combatant]) -> Combatant:
    return min(
        reversed(combatants), key=lambda each: (bool(each.figure.sign), each.stands_out, each.profile.kill_points)
    )


def _spread_the_loss(now: Now, unit: Unit) -> Iterator[Fact]:
    """Remove as many Kill Points as the unit had, one at a time from the largest clone unit."""
    owed = sum(each.profile.kill_points for each in unit.combatants)
    yield Note(text=f"The clones lose {counted(owed, 'Kill Point')} between them.")
    for _ in range(owed):
        clones = [each for each in Battlefield.of(now).units(unit.side) if each.has("group tactics")]
        victim = _most_expendable(max(clones, key=len).combatants)
        left = victim.profile.kill_points - 1
        yield victim.set(kill_points=left) if left else Remove(figure=victim.id, text=f"{victim.label} is taken off.")


def _break(now: Now, unit: Unit) -> Procedure[None]:
    for item in carried_by(Battlefield.of(now), unit):
        name = mid_sentence(item.label)
        die = yield from d6(now, "item", f"On 4+ they run off with {name}.", unit.lead, 4)
        if die >= 4:
            yield from carried_off(now, item, unit.side, f"They roll {die}, and run off with {name}.")
        else:
            yield Note(text=f"They roll {die}, and leave {name} behind.")
    yield Note(text=f"{unit.label} breaks, and leaves the battle.")
    for each in unit.combatants:
        yield Remove(figure=each.id)
        yield from abandoned(each)
