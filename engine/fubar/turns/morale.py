"""The numbers that units need to activate, and their morale tests (Activation; Suppression and Morale)."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.fubar.battlefield import Battlefield
from engine.fubar.rolling import chance_of, commands_others, take_a_test
from engine.fubar.troops.units import Unit
from engine.play.asks import Procedure
from engine.play.facts import Fact, Note
from engine.play.game import Now

FIRST_ONES_RANGE = 6


class ActivationTarget(NamedTuple):
    score: int
    modifiers: dict[str, int]

    @property
    def number(self) -> int:
        """The number that the die must reach. A natural 6 is always enough."""
        return min(max(self.score - sum(self.modifiers.values()), 1), 6)

    @property
    def chance(self) -> float:
        return chance_of(self.number)

    def __str__(self) -> str:
        why = ", ".join(f"{size:+d} {name}" for name, size in self.modifiers.items())
        return f"{self.number}+{f' ({why})' if why else ''}"


def activation_target(field: Battlefield, unit: Unit) -> ActivationTarget:
    """Return what a unit needs to activate, with the modifiers. Passengers see what their vehicle sees."""
    body = (unit.markers.away and field.get(unit.markers.transport)) or unit
    modifiers = {
        "with no enemy in sight": not field.sees_an_enemy(body),
        "for suppression": -unit.down,
        "for figures out of cohesion": -len(field.strays(unit)),
        "for its crew": -sum(("stunned" in each.profile.damage) + each.profile.crew_hits for each in unit.combatants),
        "near the First Ones": -_is_near_first_ones(field, body),
    }
    in_force = {name: int(size) for name, size in modifiers.items() if size}
    return ActivationTarget(unit.leader.training.activation, in_force)


def _is_near_first_ones(field: Battlefield, unit: Unit) -> bool:
    enemies = (each for enemy in field.enemies_if_present(unit) for each in enemy.combatants)
    first_ones = [each.index for each in enemies if each.profile.faction == "First Ones"]
    return bool(first_ones) and any(
        field.ranges(each)[first_ones].min() <= FIRST_ONES_RANGE for each in unit.combatants
    )


def passes_activation(now: Now, unit: Unit, purpose: str) -> Procedure[bool]:
    needs = activation_target(Battlefield.of(now), unit).number
    die = yield from take_a_test(now, "activation", f"{unit.label} rolls {purpose}", unit.leader, needs)
    outcome = "succeeds" if die >= needs else "fails"
    yield Note(text=f"{unit.label} rolls {die} {purpose}, needing {needs}+, and {outcome}.")
    return die >= needs


def passes_morale(now: Now, unit: Unit) -> Procedure[bool]:
    needs = min(unit.leader.training.activation + _is_near_first_ones(Battlefield.of(now), unit), 6)
    what, dice = f"Morale of {unit.label}", 2 if unit.leader.has("brave") or unit.has("brave") else 1
    die = yield from take_a_test(
        now, "morale", what, unit.leader, needs, dice=dice, is_worth_a_point=lambda each: not commands_others(each)
    )
    shaken = () if die >= needs else tuple(each.id for each in unit.combatants)
    yield Note(text=f"{what}: {die}, needing {needs}+, and it {'holds' if die >= needs else 'breaks'}.", shaken=shaken)
    return die >= needs


def recover(now: Now, unit_id: str) -> Iterator[Fact]:
    """Clear the conditions that an activation roll ends, pass or fail. A unit that is aboard has none."""
    field = Battlefield.of(now)
    for unit in (each for each in field.still_in_play([unit_id]) if not each.markers.away):
        if unit.down:
            yield Note(text=f"Stand up the suppressed figures of {unit.label}.")
        if unit.markers.on_guard or unit.markers.aiming or unit.markers.extra_dice:
            yield unit.set(on_guard=False, aiming=False, extra_dice=0)
        for each in unit.combatants:
            profile = each.profile
            damage = [effect for effect in profile.damage if effect != "stunned"]
            fresh = {"suppressed": False, "pinned": 0, "moved": False, "crew_hits": 0}
            stale: dict[str, object] = {name: value for name, value in fresh.items() if getattr(profile, name)}
            stale |= {"damage": damage} if "stunned" in profile.damage else {}
            if stale:
                yield each.set("", **stale)
