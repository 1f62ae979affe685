"""The dice and the number to hit for one weapon fired at one unit (Shooting; Weapons)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.ground.grades import SOFT
from engine.fubar.ground.sightings import UnitSighting
from engine.fubar.ground.view import ROUNDING
from engine.fubar.rolling import chance_of
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.fubar.troops.weapons import Arm, Weapon
from engine.play.wording import inches
from engine.squads.hulls import bearings

Facing = Literal["front", "side", "rear"]
HALF_ARC = 45
BLIND = {"observer": 0, "friend": 2, "nobody": 4}
"""The penalty for firing blind, by who sees the target."""
ARC_FACTOR = 6 / 5
"""An Arc weapon rolls this many times as many dice on average, as each 6 brings another."""


class Hit(NamedTuple):
    by: Combatant | None = None
    facing: Facing = "side"
    is_on_the_crew: bool = False

    def save_of(self, victim: Combatant) -> int | None:
        """Return the victim's save against this hit. A 6 always succeeds, even against a sapper."""
        return victim.save and min(victim.save + bool(victim.is_a_machine and self.by and self.by.has("sapper")), 6)

    def gets_through(self, victim: Combatant) -> float:
        save = self.save_of(victim)
        return (1 - chance_of(save)) ** (1 + victim.has("force shield")) if save else 1


def facing_of(victim: Combatant, source: Combatant) -> Facing:
    """Return the side of the victim that faces the source. A gun team has no front or rear."""
    bearing = abs(float(bearings(victim.stance.at[0], victim.figure.heading, source.stance.at[0])))
    if not victim.is_a_vehicle or HALF_ARC < bearing < 180 - HALF_ARC:
        return "side"
    return "front" if bearing <= HALF_ARC else "rear"


def hit_chance(to_hit: int, expertise: int) -> float:
    """Return one die's chance to hit. A number above 6 takes a 6 and then a roll of the plain Expertise."""
    return chance_of(to_hit) * (chance_of(expertise) if to_hit > 6 else 1)


def roll_needed(to_hit: int, expertise: int) -> str:
    """Say what a die must show to hit."""
    return f"a 6 followed by {expertise}+" if to_hit > 6 else f"{max(to_hit, 1)}+"


def concealment(unit: Unit, cover: int, *, best_only: bool) -> dict[str, int]:
    """Return the modifiers that a unit adds to the terrain's cover, by their labels."""
    sneaks = SOFT * unit.markers.sneaking * (not (best_only and cover))
    has_own_cover = (unit.has("stealthy") or unit.is_of("Silmn")) and not (cover or sneaks)
    return {"as it Sneaks": sneaks, "for its own light cover": SOFT * has_own_cover, "as it Hides": unit.markers.hiding}


@dataclass(frozen=True, eq=False)
class Shot:
    field: Battlefield
    firer: Combatant
    arm: Arm
    target: Unit
    sighting: UnitSighting
    extra_dice: int = 0

    @property
    def weapon(self) -> Weapon:
        return self.arm.weapon

    @property
    def in_range(self) -> bool:
        return self.sighting.range <= self.weapon.range + ROUNDING

    @property
    def arcs(self) -> bool:
        return self.weapon.has("arc") or self.firer.has("arc")

    @cached_property
    def hit(self) -> Hit:
        victim = self.target.lead
        is_on_the_crew = victim.is_a_machine and victim.has("exposed crew") and not self._dice_at(victim.is_armoured)
        return Hit(self.firer, facing_of(victim, self.firer) if victim.is_a_machine else "side", is_on_the_crew)

    @cached_property
    def dice(self) -> int:
        own = self._dice_at(self.target.lead.is_armoured and not self.hit.is_on_the_crew)
        return own and own + self.extra_dice

    @cached_property
    def spotter(self) -> Combatant | None:
        """The friend who sees the target best, if the firer does not and the weapon can use that."""
        if self.sighting.sight:
            return None
        field, unit = self.field, self.field.unit_of(self.firer)
        friends = [each for friend in (unit, *field.friends(unit)) for each in friend.combatants if self._can_use(each)]
        field.survey(friends, [self.target])
        seeing = (each for each in friends if field.sighting(each, self.target).sight)
        return min(
            seeing, key=lambda each: (not each.has("observer"), field.sighting(each, self.target).cover), default=None
        )

    @cached_property
    def cover(self) -> dict[str, int]:
        terrain = (self.field.sighting(self.spotter, self.target) if self.spotter else self.sighting).cover
        own = concealment(self.target, terrain, best_only=self.field.options.best_cover_only)
        return {name: int(size) for name, size in ({"for cover": terrain} | own).items() if size}

    @cached_property
    def modifiers(self) -> dict[str, int]:
        firer, weapon, options = self.firer, self.weapon, self.field.options
        is_in_doubt = (
            weapon.name == "Light cannon" and weapon.has("crew-served") and not options.light_cannon_ignores_cover
        )
        seen_by = "nobody" if not self.spotter else "observer" if self.spotter.has("observer") else "friend"
        others = {
            "for Aim": -max(firer.profile.sighted, self.field.unit_of(firer).markers.aiming),
            "for its damaged sensors": "sensors" in firer.profile.damage,
            "against a soft target": weapon.soft_penalty * (not self.target.lead.is_armoured),
            "for firing blind": BLIND[seen_by] * (weapon.has("fires blind") and not self.sighting.sight),
        }
        cover = {} if weapon.has("ignores cover") and not is_in_doubt else self.cover
        return cover | {name: int(size) for name, size in others.items() if size}

    @cached_property
    def refusal(self) -> str | None:
        return next(self._refusals(), None)

    @property
    def to_hit(self) -> int:
        return self.firer.training.expertise + sum(self.modifiers.values())

    @property
    def chance(self) -> float:
        return hit_chance(self.to_hit, self.firer.training.expertise)

    @cached_property
    def worth(self) -> float:
        """The approximate number of unsaved hits. A hit on a crew counts for little."""
        if self.refusal:
            return 0
        unsaved_chance = 0.1 if self.hit.is_on_the_crew else self.hit.gets_through(self.target.combatants[-1])
        return self.dice * self.chance * unsaved_chance * (ARC_FACTOR if self.arcs else 1)

    def _dice_at(self, is_armoured: bool) -> int:
        is_close = self.weapon.close_range > 0 and self.sighting.range <= self.weapon.close_range + ROUNDING
        return self.weapon.dice(
            is_armoured=is_armoured, is_close=is_close, is_a_flyer=self.target.lead.chassis == "flyer"
        )

    def _can_use(self, friend: Combatant) -> bool:
        weapon = self.weapon
        is_indirect = weapon.has("mortar") or weapon.has("howitzer") or weapon.has("fires blind")
        is_guided = (weapon.has("missile") and friend.has("spotter")) or (
            weapon.heavy_points and friend.has("observer")
        )
        return friend is not self.firer and bool(is_indirect or is_guided)

    def _refusals(self) -> Iterator[str]:
        firer, weapon = self.firer, self.weapon
        if firer.is_suppressed:
            yield f"{firer.label} is suppressed."
        if self.field.opponents(self.field.unit_of(firer)):
            yield f"{firer.label} is in close combat."
        if weapon.has("crew-served") and firer.profile.moved and not firer.is_a_vehicle:
            yield "A crew-served weapon cannot move and fire."
        if self.arm.slot in firer.profile.unloaded:
            yield "It has to be reloaded."
        if not self.in_range:
            yield f"It is beyond the weapon's {inches(weapon.range)}."
        if not (self.sighting.sight or self.spotter or weapon.has("howitzer") or weapon.has("fires blind")):
            yield self.sighting.why
        if weapon.has("rear only"):
            bearing = bearings(firer.stance.at[0], firer.figure.heading, self.target.centre)
            if np.abs(bearing) < 180 - HALF_ARC:
                yield "It fires only to the rear."
