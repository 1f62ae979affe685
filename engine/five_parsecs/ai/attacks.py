"""Chooses whom an AI figure attacks once it has moved (pages 14 and 19)."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.brawl import Brawl
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.firing.shot import Shot
from engine.play.asks import Procedure
from engine.play.dice import break_tie, chance_of
from engine.play.looks import Look
from engine.play.marks import Line
from engine.play.wording import listed


@dataclass(frozen=True)
class AttackPlan:
    """The attack that an AI figure has chosen, with its reasons, or a phrase that says why it has none."""

    attack: Attack | None
    why: tuple[str, ...] = ()
    no_attack_phrase: str = ""
    holds_fire: bool = False
    """It has a target that it cannot hit. The player is asked to confirm that, and may rule otherwise."""

    @property
    def weapon(self) -> str | None:
        return self.attack.weapon.name if isinstance(self.attack, Volley) else None

    @property
    def phrase(self) -> str:
        return self.attack.phrase if self.attack else self.no_attack_phrase

    @property
    def reasons(self) -> tuple[str, ...]:
        return (*self.why, *self.attack.reasons) if self.attack else self.why

    @property
    def marks(self) -> tuple[Line, ...]:
        return (self.attack.line,) if self.attack else ()

    @property
    def look(self) -> Callable[[], Look] | None:
        return self.attack.look if self.attack else None


def choose_attack(field: Battlefield, actor: Combatant, unseen: Collection[str] = ()) -> Procedure[AttackPlan]:
    """Choose the attack. `unseen` names the figures that the player has ruled to be out of its sight."""
    if touched := field.in_contact(actor):
        return AttackPlan(Brawl(actor, (yield from break_tie(touched, "opponent", f"Whom {actor.label} fights first"))))

    opponents = [other for other in field.opponents(actor) if other.id not in unseen]
    numbers = numbers_to_hit(field, actor, actor.ready_guns, opponents)
    if not numbers:
        return AttackPlan(None, no_attack_phrase="has no shot" if actor.profile.guns else "is not in reach of a Brawl")

    nearest = "is the nearest" if actor.profile.stun else "is the nearest of the easiest shots"
    tests: dict[str, Callable[[Combatant], float]] = {
        "is the easiest to hit": lambda other: 0 if actor.profile.stun else min(numbers[other].values()),
        nearest: lambda other: round(actor.range_to(other), 2),
        "fired last turn, and the shots are otherwise equal": lambda other: not other.profile.fired,
    }
    why, targets = "is the only one that it can shoot at", list(numbers)
    for deciding, measure in tests.items():
        best = min(map(measure, targets))
        if len(targets) > 1:
            why, targets = deciding, [other for other in targets if measure(other) == best]
    if len(targets) > 1:
        why = f"is picked by a die from {listed([other.label for other in targets])}, who are equal"
    target = yield from break_tie(targets, "target", f"Whom {actor.label} fires at")
    shot = Shot(field, actor, target, best_gun(numbers[target]), is_alone=True)
    if shot.is_hopeless:
        reason = f"It would need {shot.to_hit}+ to hit {target.label}."
        return AttackPlan(None, (reason,), no_attack_phrase="has no shot that can hit", holds_fire=True)
    return AttackPlan(Volley(shot), (f"{target.label} {why}.",))


def best_gun(numbers: Mapping[Weapon, int]) -> Weapon:
    """Pick the gun with the most expected hits."""
    return max(numbers, key=lambda gun: (gun.shots * chance_of(numbers[gun]), gun.damage, -numbers[gun]))
