"""A figure's dice in close combat, and what a unit can expect of a fight (Close Combat)."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from engine.fubar.firing.shot import Hit
from engine.fubar.rolling import chance_of
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit


class Timing(IntEnum):
    FIRST = auto()
    TOGETHER = auto()
    LAST = auto()


class Blow(NamedTuple):
    dice: int
    needs: int
    timing: Timing
    causes: tuple[str, ...]
    """The modifiers to its Expertise, in words."""


def blow_of(striker: Combatant, victim: Combatant, *, is_charging: bool) -> Blow:
    """Return a figure's attack on a victim. Only a sapper, or a weapon that can hurt it, harms heavy armour."""
    profile = striker.profile
    usual = 0 if striker.is_a_vehicle else profile.wounds
    dice = (usual if profile.blows is None else profile.blows) * (2 if striker.has("swordsman") else 1)
    can_harm = not victim.is_armoured or striker.has("sapper") or any(arm.weapon.heavy_points for arm in profile.arms)
    is_nathi = profile.faction == "Nathi" and not striker.is_a_vehicle
    bonuses = {"charging": is_charging, "Nathi": is_nathi, "its profile": profile.melee_bonus}
    causes = tuple(f"{bonus:+d} for {cause}" for cause, bonus in bonuses.items() if bonus)
    timing = Timing.LAST if striker.is_suppressed else Timing.FIRST if striker.has("bayonet") else Timing.TOGETHER
    return Blow(dice if can_harm else 0, striker.training.expertise - sum(bonuses.values()), timing, causes)


def expected_hits(strikers: Sequence[Combatant], target: Unit, *, is_charging: bool = False) -> float:
    """Return the unsaved hits that the strikers expect. Those who strike last count half, as they may be dead."""
    victim = target.combatants[-1]
    blows = ((each, blow_of(each, victim, is_charging=is_charging)) for each in strikers)
    return sum(
        blow.dice * chance_of(blow.needs) * Hit(each).gets_through(victim) / (2 if blow.timing == Timing.LAST else 1)
        for each, blow in blows
    )
