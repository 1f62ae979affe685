"""The choice of who in a unit fires what, and at whom (pages 33, 34 and 37)."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.table.records import Position
from engine.tactics.battlefield import Battlefield, Rulings
from engine.tactics.firing.areas import best_point, best_stream
from engine.tactics.firing.shot import Shot
from engine.tactics.firing.targeting import indirect_sighting, indirect_targets, is_spotted, legal_targets, target_group
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import Arm

HOLD_FIRE = "Hold fire"
AT_AN_OPENING = 2
MARKER_WORTH = 0.05
"""The value of a hit that cannot kill, in Kill Points."""


@dataclass(frozen=True)
class FireOptions:
    """The player's choices for a volley, and the circumstances that limit it."""

    weapons: Mapping[str, str] = field(default_factory=dict)
    wants_the_tracks: bool = False
    firers: Collection[str] | None = None
    is_on_overwatch: bool = False
    is_dashing: bool = False
    spent: Arm | None = None
    """The weapon that the unit has already fired in this action."""
    rulings: Rulings = field(default_factory=dict)

    def firers_in(self, unit: Unit) -> list[Combatant]:
        return [each for each in unit.combatants if self.firers is None or each.id in self.firers]


@dataclass(frozen=True)
class Firing:
    """One weapon's fire. The shot is at the figure that would be hit first."""

    shot: Shot
    unit: str
    worth: float
    point: Position | None = None
    is_indirect: bool = False

    @property
    def limited_kind(self) -> str | None:
        """The kind of shot that it is, if a unit may make only one or two of that kind in an action."""
        return "grenade" if self.shot.arm.is_thrown else "tank killer" if self.shot.weapon.has("tank killer") else None

    @property
    def is_of_use(self) -> bool:
        return self.shot.hit.can_harm and bool(self.worth)

    @property
    def order(self) -> int:
        """Its place in the volley: support weapons, then rifles and pistols, and last grenades."""
        return 2 if self.shot.arm.is_thrown else int(not self.shot.weapon.has("team", "crewed"))


def shots_at(
    field: Battlefield,
    firer: Combatant,
    arm: Arm,
    target: Unit,
    fire_options: FireOptions,
    *,
    is_indirect: bool = False,
) -> list[Shot]:
    """Return a shot at each figure of the target that the weapon can hit, nearest first."""
    own, shots = field.unit_of(firer), []
    conditions = fire_options.is_on_overwatch, fire_options.wants_the_tracks
    for unit in target_group(field, target):
        if not is_indirect:
            field.survey([firer], unit.combatants)
        for each in unit.combatants:
            sighting = indirect_sighting(field, firer, each) if is_indirect else field.sighting(firer, each)
            shot = Shot(field, firer, each, arm, sighting, False, *conditions)
            if not shot.refusal and is_spotted(field, own, unit, sighting, arm):
                shots.append(shot)
    return sorted(shots, key=lambda shot: shot.sighting.range)


def _worth_of_markers(shot: Shot) -> float:
    if shot.weapon.has("fog") or not shot.target.can_be_suppressed:
        return 0
    return MARKER_WORTH * shot.chance * shot.shots * (4 if shot.weapon.has("shock") else 1)


class FirePlan:
    """The shots of one volley. Only a figure that cannot see or target the unit's target may fire at another."""

    def __init__(self, field: Battlefield, unit: Unit, target: Unit, fire_options: FireOptions | None = None) -> None:
        self.unit, self.target, self.fire_options = unit, target, fire_options or FireOptions()
        self.field = field = field.ruled(self.fire_options.rulings)
        self._firers = self.fire_options.firers_in(unit)
        if not unit.markers.away:
            field.survey(self._firers, target.combatants)
        chosen = self._of_a_vehicle() if unit.is_a_vehicle else self._of_infantry()
        self.firings = sorted(self._suppress(chosen), key=lambda firing: firing.order)

    @cached_property
    def at_the_target(self) -> list[Firing]:
        return [firing for firing in self.firings if firing.unit == self.target.id]

    @property
    def main_shot(self) -> Shot:
        return max(self.at_the_target, key=lambda firing: firing.worth).shot

    @property
    def worth(self) -> float:
        return sum(firing.worth for firing in self.at_the_target)

    def _of_infantry(self) -> list[Firing]:
        has_moved, spent = self.unit.has_moved, self.fire_options.spent
        throwers = 1 + self.unit.has("bombers") - bool(spent and spent.is_thrown)

        def usable(arm: Arm) -> bool:
            if self.fire_options.is_dashing:
                return arm.weapon.is_a_rifle or arm.weapon.has("pistol")
            return not ((has_moved and arm.weapon.has("crewed")) or (arm.is_thrown and not throwers))

        firers = [each for each in self._firers if each.has("guerillas") or not self.fire_options.is_dashing]
        choices = {each: self._choices(each, [*filter(usable, each.profile.guns)]) for each in firers}
        if guns := [each for firings in choices.values() for each in firings if each.shot.weapon.has("crewed")]:
            return guns[:1]
        fired = {
            each: next((one for one in firings if not one.limited_kind), None) for each, firings in choices.items()
        }

        def gain(special: Firing) -> tuple[bool, float]:
            instead = fired[special.shot.firer]
            return special.shot.firer.id in self.fire_options.weapons, special.worth - (instead.worth if instead else 0)

        for limited_kind, most in (("grenade", throwers), ("tank killer", 1)):
            wanted = [firings[0] for firings in choices.values() if firings and firings[0].limited_kind == limited_kind]
            fired |= {each.shot.firer: each for each in sorted(wanted, key=gain, reverse=True)[:most]}
        return list(self._with_room_to_fire([firing for firing in fired.values() if firing]))

    def _of_a_vehicle(self) -> list[Firing]:
        """Choose a vehicle's fire: every weapon, but not both turret and coaxial guns, and on Overwatch only one."""
        vehicle = self.unit.lead
        systems: dict[object, list[Arm]] = {}
        has_a_coaxial = any(arm.mount == "coaxial" for arm in vehicle.profile.guns)
        for arm in vehicle.profile.guns:
            is_shared = self.fire_options.is_on_overwatch or (has_a_coaxial and arm.mount in ("turret", "coaxial"))
            systems.setdefault("shared" if is_shared else arm.slot, []).append(arm)
        loaded = (arms for arms in systems.values() if self.fire_options.spent not in arms)
        return [firing for arms in loaded for firing in self._choices(vehicle, arms)[:1]]

    def _choices(self, firer: Combatant, arms: Sequence[Arm]) -> list[Firing]:
        """Return a figure's possible firings, best first."""
        wanted, carried = self.fire_options.weapons.get(firer.id), arms
        arms = [] if wanted == HOLD_FIRE else [arm for arm in arms if arm.name == wanted] or arms
        firings = self._firings(firer, arms, [self.target], is_wanted=bool(wanted))
        if arms and not firings and self._may_fire_elsewhere(firer, carried):
            others = [unit for unit in legal_targets(self.field, [firer]) if unit.id != self.target.id]
            firings = [each for each in self._firings(firer, arms, others) if each.shot.hit.can_harm]
        return sorted(firings, key=lambda firing: -firing.worth)

    def _may_fire_elsewhere(self, firer: Combatant, arms: Sequence[Arm]) -> bool:
        """Tell whether none of its guns has a shot at the unit's target, even one that could do no harm."""
        shots = (shots_at(self.field, firer, arm, self.target, self.fire_options) for arm in arms if not arm.is_thrown)
        return not (self.fire_options.is_on_overwatch or self.unit.markers.away or any(shots))

    def _firings(
        self, firer: Combatant, arms: Sequence[Arm], targets: Sequence[Unit], *, is_wanted: bool = False
    ) -> list[Firing]:
        """Return the useful firings at the targets.

        A useless one stays if the player wants it, or answers on Overwatch.
        """
        found = filter(None, (self._firing(firer, arm, target) for arm in arms for target in targets))
        answers = [arm for arm in arms if self.fire_options.is_on_overwatch and not arm.weapon.has("area")]
        return [each for each in found if each.worth > 0 or is_wanted or each.shot.arm in answers]

    def _firing(self, firer: Combatant, arm: Arm, target: Unit) -> Firing | None:
        field, fire_options = self.field, self.fire_options
        can_fire_indirectly = arm.weapon.has("indirect fire") and not fire_options.is_on_overwatch
        must_fire_indirectly = self.unit.markers.away or (
            can_fire_indirectly and target not in legal_targets(field, self._firers)
        )
        shots = [] if must_fire_indirectly else shots_at(field, firer, arm, target, fire_options)
        if is_indirect := can_fire_indirectly and not shots and target in indirect_targets(field, self.unit):
            shots = shots_at(field, firer, arm, target, fire_options, is_indirect=True)
        if not shots or not shots[0].shots:
            return None
        marker_worth = _worth_of_markers(shots[0])
        if arm.weapon.has("area"):
            aim = best_point(shots)
            return aim and Firing(shots[0], target.id, aim[1] + marker_worth, aim[0], is_indirect)
        shot, caught = best_stream(shots) if arm.weapon.has("stream") else (shots[0], 1)
        return Firing(shot, target.id, shot.expected * caught + marker_worth) if caught > 0 else None

    def _with_room_to_fire(self, firings: Sequence[Firing]) -> Iterator[Firing]:
        """Limit the fire through a door or window to two rifles, or one support weapon or grenade (page 32)."""
        taken: Counter[object] = Counter()
        for firing in sorted(firings, key=lambda firing: -firing.worth):
            gap = firing.shot.sighting.opening()
            opening = gap and (gap.start, gap.end, gap.sill)
            taken[opening] += (room := 1 if firing.order == 1 else AT_AN_OPENING)
            if opening is None or taken[opening] <= AT_AN_OPENING:
                yield firing
            else:
                taken[opening] -= room

    def _suppress(self, firings: Sequence[Firing]) -> Iterator[Firing]:
        """Assign Suppression to marked figures, then to those with no shot, and then to the weakest."""
        worth = {firing.shot.firer: firing.worth for firing in firings}
        pool = (each for each in self._firers if each.can_be_suppressed)
        ranked = sorted(pool, key=lambda each: (not each.profile.suppressed, worth.get(each, -1)))
        pinned = {*ranked[: self.unit.suppression], *(each for each in ranked if each.profile.suppressed)}
        pinned |= {*self._firers} if self.fire_options.is_dashing else set()
        for firing in firings:
            shot = replace(firing.shot, is_suppressed=firing.shot.firer in pinned)
            yield replace(firing, shot=shot, worth=firing.worth * shot.chance / (firing.shot.chance or 1))


def fire_plans(field: Battlefield, unit: Unit, fire_options: FireOptions | None = None) -> list[FirePlan]:
    """Return a plan for each unit that it may fire at, nearest first."""
    fire_options = fire_options or FireOptions()
    field, firers = field.ruled(fire_options.rulings), fire_options.firers_in(unit)
    targets = {each.id: each for each in (*legal_targets(field, firers), *indirect_targets(field, unit))}
    plans = (FirePlan(field, unit, target, fire_options) for target in targets.values())
    return [plan for plan in plans if plan.at_the_target]


def best_plan(field: Battlefield, unit: Unit, target_id: str, fire_options: FireOptions | None) -> FirePlan | None:
    """Return the plan for that target, or the best one left if it cannot be fired at."""
    plans = fire_plans(field, unit, fire_options)
    return max(plans, key=lambda each: (each.target.id == target_id, each.worth), default=None)
