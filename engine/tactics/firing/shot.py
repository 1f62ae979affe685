"""One figure's shot at another: whether it is allowed, and what it needs (pages 34, 35, 172 and 173)."""

from dataclasses import dataclass
from functools import cached_property

from engine.play.dice import chance_of
from engine.play.wording import first_that_holds, inches
from engine.table.arrays import EPSILON
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.hits import Hit, combined_losses, unharmed, weak_spot
from engine.tactics.ground.sightings import Sighting
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.weapons import Arm, Weapon

MINIMUM_RANGE = 12
SNAP_SHOT = 6
TRACKS = 24
FIELD_OF_VIEW = 90
ON_TARGET = 5


def rivalry(attacker: Combatant, target: Combatant) -> bool:
    return attacker.has("rivalry") and attacker.is_an_individual and target.is_an_individual


@dataclass(frozen=True)
class Shot:
    field: Battlefield
    firer: Combatant
    target: Combatant
    arm: Arm
    sighting: Sighting
    is_suppressed: bool = False
    is_on_overwatch: bool = False
    wants_the_tracks: bool = False

    @property
    def weapon(self) -> Weapon:
        return self.arm.weapon

    @property
    def reach(self) -> float:
        return self.field.far(self.weapon.range) / (2 if self.firer.has("cavalry") else 1)

    @property
    def is_too_close(self) -> bool:
        return self.weapon.has("minimum range") and self.sighting.range <= self.field.far(MINIMUM_RANGE) + EPSILON

    @property
    def in_range(self) -> bool:
        return bool(self.reach) and self.sighting.range <= self.reach + EPSILON and not self.is_too_close

    @cached_property
    def refusal(self) -> str | None:
        weapon, firer, sighting = self.weapon, self.firer, self.sighting
        is_facing = self.field.options.facing and self.field.is_commanded(firer.side) and not firer.is_a_vehicle
        if not weapon.range:
            return "That is only for close assault."
        if self.is_too_close:
            return f"It is within the minimum range of {inches(self.field.far(MINIMUM_RANGE))}."
        if not self.in_range:
            return f"It is beyond the range of {inches(self.reach)}."
        if not sighting.sight:
            return sighting.why
        refusals = {
            f"It is outside the arc of the {self.arm.mount} mount.": firer.is_a_vehicle
            and not self.arm.bears_on(sighting.bearing),
            "The firer is facing away.": is_facing and abs(sighting.bearing) > FIELD_OF_VIEW / 2,
            "Lock On finds only vehicles.": weapon.has("lock on") and not self.target.is_a_vehicle,
            "That shot is only for vehicles.": weapon.has("tank killer") and not self.target.is_a_vehicle,
            "The firer has its hands full.": not firer.is_a_vehicle and "human-sized" in self.field.burdens(firer),
            "The weapon is defective.": self.arm.slot in firer.profile.defective,
            "A Weak weapon cannot affect a vehicle.": weapon.has("weak") and self.target.is_a_vehicle,
            "The firer is Stunned.": firer.profile.stun and not self.is_on_overwatch,
            "The firer has used its whole activation.": firer.profile.is_spent,
            "A gun that has moved cannot fire.": self._is_manhandled and firer.profile.moved,
            "The vehicle has no crew.": self.field.unit_of(firer).markers.crewless,
            "It has no ammunition left.": self.arm.is_limited
            and self.arm.slot not in [each.slot for each in firer.profile.arms],
        }
        return first_that_holds(refusals)

    @property
    def shots(self) -> int:
        return max(self.weapon.shots - (self.arm.slot in self.firer.profile.overheated), 0)

    @property
    def number(self) -> tuple[int, str]:
        """The number to hit before any bonus, with its reason."""
        if self.weapon.has("area"):
            return ON_TARGET, "to be on target"
        if self.sighting.cover:
            return 6, "in cover"
        return (4, "for a pistol in the open") if self.weapon.has("pistol") else (5, "in the open")

    @cached_property
    def bonuses(self) -> dict[str, int]:
        weapon, firer, target = self.weapon, self.firer, self.target
        bonuses = {
            "Combat Skill": 0 if self.why_no_skill else firer.profile.combat_skill,
            "Heavy, having moved": -(weapon.has("heavy") and firer.profile.moved and not firer.is_a_vehicle),
            "Sniping": weapon.has("sniping") and not firer.profile.moved,
            "Snap Shot": weapon.has("snap shot") and self.sighting.range <= self.field.far(SNAP_SHOT) + EPSILON,
            "Pin-point": weapon.has("pin-point") * (1 if target.is_a_vehicle else -1),
            "Lock On": weapon.has("lock on"),
            "Sharpshooter": firer.has("sharpshooter"),
            "Experienced eye": firer.has("experienced eye"),
            "Tank Killer": weapon.has("tank killer"),
            "Targeting Guidance": weapon.has("lock on", "pin-point") and self.field.unit_of(target).markers.is_marked,
            "Rivalry": rivalry(firer, target),
        }
        return {name: int(bonus) for name, bonus in bonuses.items() if bonus}

    @property
    def why_no_skill(self) -> str | None:
        is_drilled = self.firer.has("fire drill") and self.field.unit_of(self.firer).markers.is_braced
        causes = {
            "it fires on Overwatch": self.is_on_overwatch and not is_drilled,
            "it is the last of the gun's crew": self._is_manhandled and len(self.field.unit_of(self.firer)) == 1,
            "the target is moving fast": self.target.is_light and self.target.profile.evading,
        }
        return first_that_holds(causes)

    @property
    def fixed(self) -> tuple[int, str] | None:
        """The number to hit, with its reason, if no bonus can change it."""
        if self.is_suppressed:
            return 6, "The firer is Suppressed, and hits only on a natural 6."
        if self.weapon.has("stream"):
            return 1, "A Stream hits all that it touches."
        return (5, "Shrapnel hits on 5+, whatever the cover and skill.") if self.weapon.has("shrapnel") else None

    @cached_property
    def to_hit(self) -> int | None:
        if self.refusal:
            return None
        return self.fixed[0] if self.fixed else self.number[0] - sum(self.bonuses.values())

    @property
    def deflector(self) -> str | None:
        return None if self.weapon.has("area", "stream") else self.sighting.scatter

    @property
    def chance(self) -> float:
        """The chance that one die hits."""
        return 0 if self.to_hit is None else max(chance_of(self.to_hit) - bool(self.deflector) / 6, 0)

    @property
    def hit(self) -> Hit:
        is_aimed = (
            self.wants_the_tracks
            and not self.weapon.has("area", "stream")
            and self.sighting.range <= self.field.far(TRACKS)
        )
        is_on_the_tracks = is_aimed and self.target.is_a_vehicle and not self.target.profile.immobilised
        return Hit(
            self.target, self.weapon, self.firer, "fire", bool(weak_spot(self.sighting, self.target)), is_on_the_tracks
        )

    def hits_from(self, die: int) -> int:
        if self.to_hit is None or die < self.to_hit or (die == 6 and self.deflector):
            return 0
        is_doubled = self.target.is_a_vehicle and self.weapon.has("destructive", "area", "stream")
        return 2 if is_doubled or (die == 6 and self.weapon.has("critical")) else 1

    @cached_property
    def expected(self) -> float:
        """The Kill Points that it expects to cause, if each hit fell on a fresh figure like the target."""
        return self.shots * self._catches * sum(map(self.hits_from, range(1, 7))) / 6 * self.hit.expected

    @property
    def casualty_chance(self) -> float:
        """The chance of a casualty, if every shot goes at this figure."""
        once, most = self.hit.losses, self.target.profile.kill_points
        outcomes = [
            unharmed(most),
            combined_losses(unharmed(most), once),
            combined_losses(combined_losses(unharmed(most), once), once),
        ]
        die = (
            sum(outcomes[self.hits_from(face)] for face in range(1, 7)) * self._catches / 6
            + (1 - self._catches) * outcomes[0]
        )
        total = unharmed(most)
        for _ in range(self.shots):
            total = combined_losses(total, die)
        return float(total[-1])

    @property
    def _catches(self) -> float:
        """The chance that a blast which is on target hits the figure."""
        return chance_of(4 + self.sighting.cover) if self.weapon.has("area") and not self.target.is_a_vehicle else 1

    @property
    def _is_manhandled(self) -> bool:
        return self.weapon.has("crewed") and not self.firer.is_a_vehicle
