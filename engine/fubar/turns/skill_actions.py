"""The skills that a unit chooses to use (Skills and Equipment). None can share an activation with combat."""

from typing import NamedTuple

from engine.fubar.battlefield import COHESION, Battlefield
from engine.fubar.orders import Orders
from engine.fubar.rolling import roll, take_a_test
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.profile import Damage
from engine.fubar.troops.skills import Skill
from engine.fubar.troops.units import Unit
from engine.play.asks import Procedure
from engine.play.facts import Note, Set
from engine.play.game import Now
from engine.play.wording import counted, inches
from engine.table.breaches import breached
from engine.table.features import Feature

REPAIR_SKILLS: dict[Damage, Skill] = {
    "immobilised": "engineer",
    "weapon": "engineer",
    "drive": "scientist",
    "sensors": "scientist",
}
PART_NAMES: dict[Damage, str] = {
    "immobilised": "running gear",
    "weapon": "weapon",
    "drive": "drive",
    "sensors": "sensors",
}
HOLE = 1
AT_THE_WALL = 0.6


class Repair(NamedTuple):
    machine: Unit
    damage: Damage
    expert: Combatant | None


def repairs_for(field: Battlefield, unit: Unit) -> list[Repair]:
    """Return a repair for each friend in cohesion that the unit could mend.

    Without an engineer, a vehicle gets one attempt in all.
    """
    jobs = []
    near = unit, *field.friends(unit, COHESION)
    for machine in (each for each in near if each.is_a_machine and not each.is_airborne):
        faults = (each for each in REPAIR_SKILLS if each in machine.lead.profile.damage)
        found = (Repair(machine, each, _figure_with(unit, REPAIR_SKILLS[each])) for each in faults)
        may_try = not (machine.markers.has_had_a_repair or unit.is_a_machine) and len(unit) > 1
        possible = (job for job in found if job.expert or (may_try and REPAIR_SKILLS[job.damage] == "engineer"))
        jobs += sorted(possible, key=lambda job: not job.expert)[:1]
    return jobs


def repair(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    jobs = repairs_for(Battlefield.of(now), unit)
    for machine, damage, expert in (each for each in jobs if each.machine.id == orders.target):
        yield unit.set(has_used_a_skill=True)
        if expert is None:
            yield machine.set(has_had_a_repair=True)
            (hands,) = yield from roll(now, "helpers", "How many helpers does the repair take?", unit.leader)
            if hands >= len(unit):
                yield Note(text=f"The repair takes {counted(hands, 'helper')}, which is more than {unit.label} has.")
                return
            yield Note(text=f"The repair takes {counted(hands, 'helper')}, and {unit.label} has enough.")
        what = f"{(expert or unit).label} works on {machine.label}'s {PART_NAMES[damage]}"
        if (yield from _passes_skill_test(now, what, expert or unit.leader, None if expert else 6)):
            left = [each for each in machine.lead.profile.damage if each != damage]
            yield machine.lead.set(damage=left, wrecked=[] if damage == "weapon" else machine.lead.profile.wrecked)


def walls_for(field: Battlefield, unit: Unit) -> dict[str, tuple[Combatant, Feature]]:
    """Return each wall that a sapper of the unit stands at, with the sapper, by the wall's id."""
    return {
        wall.piece.id: (sapper, wall)
        for sapper in unit.combatants
        if sapper.has("sapper") and not sapper.is_suppressed
        for wall in field.scene.features
        if wall.kind in ("linear", "block", "interior") and not wall.slope and wall.top > sapper.stance.feet[0]
        if wall.walls.gap(sapper.stance.base, sapper.stance.at, AT_THE_WALL)[0] <= AT_THE_WALL
    }


def blow_a_hole(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    if found := walls_for(Battlefield.of(now), unit).get(orders.target or ""):
        sapper, wall = found
        yield unit.set(has_used_a_skill=True)
        if (yield from _passes_skill_test(now, f"{sapper.label} sets a charge on the {wall.piece.label}", sapper)):
            left = breached(wall, sapper.stance.at[0], float(sapper.stance.feet[0]), HOLE)
            others = (piece for piece in now().table.terrain if piece.id != wall.piece.id)
            yield Set.terrain([*others, *left], f"There is a {inches(HOLE)} hole in it.")


def roll_to_leap(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    """Roll once for the unit's jump-pistons. If it passes, its next move is the leap."""
    yield unit.set(has_used_a_skill=True)
    leaper = _figure_with(unit, "jump-pistons")
    if leaper and (yield from _passes_skill_test(now, f"{unit.label} leaps", leaper)):
        high = sum((yield from roll(now, "height", "How many inches high can it leap?", leaper, 2)))
        far = sum((yield from roll(now, "length", "How many inches far can it leap?", leaper, 4)))
        yield unit.set(f"It can leap {inches(high)} high and {inches(far)} far.", leap=[high, far])


def _figure_with(unit: Unit, skill: Skill) -> Combatant | None:
    return next((each for each in unit.combatants if each.has(skill) and not each.is_suppressed), None)


def _passes_skill_test(now: Now, what: str, combatant: Combatant, needs: int | None = None) -> Procedure[bool]:
    needs = needs or combatant.training.expertise
    die = yield from take_a_test(now, "skill", what, combatant, needs)
    yield Note(text=f"{what}: {die}, needing {needs}+, which {'works' if die >= needs else 'fails'}.")
    return die >= needs
