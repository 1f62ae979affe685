"""Whom an AI figure attacks once it has moved (pages 14 and 19)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.five_parsecs.aim import Aim, Firer, hit_chance
from engine.five_parsecs.battlefield import Battlefield, Fighter
from engine.five_parsecs.measuring import Shot
from engine.five_parsecs.weapons import Weapon
from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.marks import Line
from engine.play.wording import listed
from engine.table.contact import touching


@dataclass(frozen=True)
class Attack:
    action: str
    phrase: str
    """Follows the actor's name."""
    reasons: tuple[str, ...] = ()
    line: Line | None = None
    weapon: Weapon | None = None

    @property
    def target(self) -> str | None:
        return self.line.target if self.line else None


def choose_attack(field: Battlefield, actor: Fighter) -> Procedure[Attack]:
    opponents = field.opponents(actor)
    if touched := [other for other in opponents if touching(field.scene, actor.stance, other.stance)[0]]:
        return _brawl(actor, (yield from break_tie(touched, "brawl", f"Whom {actor.label} fights first")))

    firer, guns = Firer.standing(field, actor), actor.profile.guns
    aims = {other: Aim.at(other, firer) for other in opponents if guns}
    numbers = {other: {gun: float(aim.to_hit(gun)[0]) for gun in guns} for other, aim in aims.items()}
    easiest = {other: min(by_gun.values()) for other, by_gun in numbers.items()}
    targets = [other for other in easiest if np.isfinite(easiest[other])]
    if not targets:
        return Attack("none", "has no shot" if guns else "is not in reach of a Brawl")

    tests: dict[str, Callable[[Fighter], float]] = {
        "is the easiest to hit": lambda other: 0 if actor.profile.stun else easiest[other],
        "is the nearest" if actor.profile.stun else "is the nearest of the easiest shots": lambda other: round(
            actor.range_to(other), 2
        ),
        "fired last turn, and the shots are otherwise equal": lambda other: not other.profile.fired,
    }
    why = "is the only one that it can shoot at"
    for deciding, measure in tests.items():
        best = min(map(measure, targets))
        if len(targets) > 1:
            why, targets = deciding, [other for other in targets if measure(other) == best]
    if len(targets) > 1:
        why = f"is picked by a die from {listed([other.label for other in targets])}, who are equal"
    target = yield from break_tie(targets, "target", f"Whom {actor.label} fires at")

    def expected_hits(gun: Weapon) -> tuple[float, int, float]:
        return gun.shots * hit_chance(numbers[target][gun]), gun.damage, -numbers[target][gun]

    gun = max((gun for gun in guns if np.isfinite(numbers[target][gun])), key=expected_hits)
    shot = Shot(field, actor, target, gun)
    phrase = f"fires the {gun.name} at {target.label}, needing {shot.to_hit}+"
    return Attack("fire", phrase, (f"{target.label} {why}.", *shot.reasons()), shot.line(), gun)


def _brawl(actor: Fighter, target: Fighter) -> Attack:
    reasons = (f"It is in base contact with {target.label}, so they Brawl.",)
    line = Line(
        role="melee",
        start=actor.figure.at,
        end=target.figure.at,
        target=target.figure.id,
        label="Brawl",
        reasons=reasons,
    )
    return Attack("melee", f"brawls with {target.label}", reasons, line)
