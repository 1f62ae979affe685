"""The choice of which weapons of a unit fire, and at whom."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.shot import Shot
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit

WeaponTargets = Mapping[tuple[str, int], str | None]
"""Maps a figure and weapon slot to the unit to fire at, or to None to hold fire."""


class FirePlan:
    """The shots of one volley. A figure fires one weapon, and a vehicle that stands still fires all of them."""

    def __init__(
        self,
        field: Battlefield,
        unit: Unit,
        target: Unit,
        weapon_targets: WeaponTargets | None = None,
        *,
        may_split: bool = True,
        keeps_moving: bool = False,
    ) -> None:
        """Choose the shots. With `may_split`, a weapon that has no shot at the target takes its own best one."""
        self.field, self.unit, self.target, self._weapon_targets = field, unit, target, weapon_targets or {}
        self.may_split, self.keeps_moving = may_split, keeps_moving
        self._others = [each for each in _in_reach(field, unit) if not field.opponents(each)] if may_split else []
        self.shots: list[Shot] = []
        for firer in unit.combatants:
            fires_all = firer.is_a_vehicle and not (keeps_moving or firer.profile.moved or firer.has("one weapon"))
            own = sorted(self._shots_of(firer), key=self._precedence)
            self.shots += own if fires_all else own[:1]
        if unit.markers.extra_dice and self.at_the_target:
            best = max(self.at_the_target, key=lambda shot: shot.worth / shot.dice)
            self.shots[self.shots.index(best)] = replace(best, extra_dice=unit.markers.extra_dice)

    def on(self, field: Battlefield) -> "FirePlan":
        """Plan the same volley on another field."""
        unit, target = field.unit(self.unit.id), field.unit(self.target.id)
        return FirePlan(
            field, unit, target, self._weapon_targets, may_split=self.may_split, keeps_moving=self.keeps_moving
        )

    @property
    def at_the_target(self) -> list[Shot]:
        return [shot for shot in self.shots if shot.target.id == self.target.id]

    @property
    def worth(self) -> float:
        return sum(shot.worth for shot in self.at_the_target)

    @property
    def is_a_long_shot(self) -> bool:
        """Whether every die needs a 6 and then a second roll."""
        return all(shot.to_hit > 6 for shot in self.at_the_target)

    def _precedence(self, shot: Shot) -> tuple[bool, bool, float]:
        return (shot.firer.id, shot.arm.slot) not in self._weapon_targets, shot.target.id != self.target.id, -shot.worth

    def _shots_of(self, firer: Combatant) -> Iterator[Shot]:
        field = self.field
        for arm in firer.profile.arms:
            wish = self._weapon_targets.get((firer.id, arm.slot), self.target.id)
            for targets in (field.still_in_play([wish]), self._others) if wish else ():
                shots = [Shot(field, firer, arm, each, field.sighting(firer, each)) for each in targets]
                if (best := max(shots, key=lambda shot: shot.worth, default=None)) and best.worth:
                    yield best
                    break


def fire_plans(
    field: Battlefield, unit: Unit, weapon_targets: WeaponTargets | None = None, *, keeps_moving: bool = False
) -> list[FirePlan]:
    """Return a plan for each enemy that the unit can harm, by most unsaved hits and then by range."""
    enemies = _in_reach(field, unit)
    field.survey(unit.combatants, enemies)
    plans = (FirePlan(field, unit, each, weapon_targets, keeps_moving=keeps_moving) for each in enemies)
    return sorted((plan for plan in plans if plan.at_the_target), key=lambda plan: -round(plan.worth, 6))


def _in_reach(field: Battlefield, unit: Unit) -> list[Unit]:
    reach = max(each.longest_range for each in unit.combatants)
    return [each for each in field.enemies(unit) if field.apart(unit, each) <= reach + 1]
