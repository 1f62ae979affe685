"""One unit's activation, whoever decides it: a move, an action, and what the enemy does about them (page 27)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note
from engine.play.game import Now
from engine.play.wording import counted
from engine.squads.trips import LEEWAY, Trip
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.hooks import after_a_move
from engine.tactics.components.items import find_items
from engine.tactics.firing.plans import FireOptions, FirePlan, best_plan, fire_plans
from engine.tactics.firing.volley import volley
from engine.tactics.moving.paces import pace
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.scenarios.missions import search
from engine.tactics.scenarios.sequence import review
from engine.tactics.troops.units import Markers, Unit
from engine.tactics.turns import overwatch
from engine.tactics.turns.actions import ActionHandler, SpecialAction
from engine.tactics.turns.moves import make_moves
from engine.tactics.turns.observation import observe, targets_to_spot

MEDIC = 6
REPAIRED_ON = 5


def begin(now: Now, unit: Unit) -> Procedure[None]:
    markers = unit.markers
    if markers.overwatch or markers.delaying or markers.spotted:
        yield unit.set(overwatch=False, watchers=[], delaying=False, spotted={})
    hull = unit.lead
    if hull.has("damage control") and hull.profile.immobilised:
        die = yield from d6(now, "repair", f"{hull.label} gets moving again on {REPAIRED_ON}+.", hull, REPAIRED_ON)
        is_mended = die >= REPAIRED_ON
        text = f"Damage control rolls {die}{': it can move again' if is_mended else ', which fails'}."
        yield hull.set(text, immobilised=not is_mended)
    yield from observe(now, unit.id)


def carry_out(now: Now, unit_id: str, trips: Sequence[Trip], act: ActionHandler | None = None) -> Procedure[None]:
    field = Battlefield.of(now)
    if unit := field.get(unit_id):
        yield Progress.set(is_committed=True)
        if not Progress.of(now()).is_a_bonus:
            yield unit.set(acted=True)
        if unit.markers.skulking and act is not skulk:
            yield unit.set(skulking=False)
        yield from make_moves(now, unit, [trip for trip in trips if field.has(trip.figure)])
        yield from after_a_move(now, unit_id, trips)
        if act is not fall_back:
            yield from find_items(now, unit_id)
            yield from search(now, unit_id)
        yield from review(now)
        yield from _note_speed(now, field, unit, trips)
        if any(trip.goes_somewhere for trip in trips) and act is not fall_back:
            yield from overwatch.fire_on(now, unit_id, "has moved")
        if act and (moved := Battlefield.of(now).get(unit_id)):
            yield from act(now, moved)
        yield from _recover(now, unit)
    yield from finish(now)


def finish(now: Now) -> Iterator[Fact]:
    """End an activation, even one that was cut short."""
    for each in Battlefield.of(now).combatants:
        if each.profile.moved or each.profile.is_spent or each.profile.dismounted:
            yield each.set(moved=False, is_spent=False, dismounted=False)
        if each.profile.has_parried:
            yield each.set(has_parried=False)
    yield from freed_leaders(Battlefield.of(now))
    yield Progress.set(active=list(Progress.of(now()).active[1:]), is_committed=False, is_a_bonus=False)


def freed_leaders(field: Battlefield) -> Iterator[Fact]:
    """Return to their own units the Leaders whose whole squads have fallen (page 47)."""
    homes = {markers.members[0]: unit for unit, markers in field.markers.items() if len(markers.members) == 1}
    for combatant in (unit.lead for unit in field.units() if len(unit) == 1):
        if homes.get(combatant.id, combatant.unit) != combatant.unit:
            yield combatant.set(f"{combatant.label} is alone again.", unit=homes[combatant.id])
            yield Markers.set(homes[combatant.id], acted=field.unit_of(combatant).has_acted)


def _note_speed(now: Now, before: Battlefield, unit: Unit, trips: Sequence[Trip]) -> Iterator[Fact]:
    if unit.lead.is_light and Battlefield.of(now).has(unit.lead.id):
        is_fast = any(trip.cost >= pace(before, unit.lead).walk - LEEWAY > 0 for trip in trips)
        if is_fast != unit.lead.profile.evading:
            yield unit.lead.set(evading=is_fast)


def _recover(now: Now, before: Unit) -> Iterator[Fact]:
    """Clear the Stun and overheating that a unit began its activation with, and shed Suppression."""
    field = Battlefield.of(now)
    afflicted = (each for each in before.combatants if each.profile.stun or each.profile.overheated)
    for old in (each for each in afflicted if field.has(each.id)):
        new = field.combatant(old.id)
        still_hot = sorted({*new.profile.overheated} - {*old.profile.overheated})
        yield new.set(stun=0 if old.profile.stun else new.profile.stun, overheated=still_hot)
    if (unit := field.get(before.id)) is None or unit.markers.away:
        return
    if before.markers.ranged_on and unit.markers.ranged_on == before.markers.ranged_on:
        yield unit.set(ranged_on=None)
    if shed := min(unit.suppression, max(field.training(unit), 0)):
        yield unit.suppressed_by(-shed, f"{unit.label} shakes off {counted(shed, 'Suppression marker')}.")
    if unit.includes("medic"):
        field = Battlefield.of(now)
        near = field.unit(unit.id), *field.friends(unit, field.far(MEDIC))
        shaken = (each for each in near if each.suppression and not each.has("synthetic"))
        if patient := max(shaken, key=lambda each: each.suppression, default=None):
            yield patient.suppressed_by(-1, f"The medic lifts a Suppression marker from {patient.label}.")


def fire_at(target_id: str, fire_options: FireOptions | None = None) -> ActionHandler:
    """Build the action that fires at a target, or at the best one left if that has been lost on the way."""

    def act(now: Now, unit: Unit) -> Procedure[None]:
        plan = best_plan(Battlefield.of(now), unit, target_id, fire_options)
        yield from open_fire(now, plan) if plan else [Note(text=f"{unit.label} has no shot.")]

    return act


def with_covering_fire(special: SpecialAction, fire_options: FireOptions) -> ActionHandler:
    """Build the action in which one figure does a task, and the rest fire if they have a shot."""

    def act(now: Now, unit: Unit) -> Procedure[None]:
        yield from special.act(now, unit)
        for left in (field := Battlefield.of(now)).still_in_play([unit.id]):
            rest = [each.id for each in left.combatants if not (special.is_an_action and each.id == special.task_of)]
            if plans := fire_plans(field, left, replace(fire_options, firers=rest)):
                yield from open_fire(now, max(plans, key=lambda each: each.worth))

    return act


def open_fire(now: Now, plan: FirePlan) -> Procedure[None]:
    if fired_on := (yield from volley(now, plan)):
        yield from overwatch.fire_on(now, plan.unit.id, "has fired", fired_on, len(plan.firings))


def regroup(now: Now, unit: Unit) -> Procedure[None]:
    yield unit.suppressed_by(-len(unit), f"{unit.label} regroups.")


def scan(now: Now, unit: Unit) -> Procedure[None]:
    if not targets_to_spot(Battlefield.of(now), unit):
        yield Note(text=f"{unit.label} scans the terrain.")
    yield from observe(now, unit.id)


def fall_back(now: Now, unit: Unit) -> Procedure[None]:
    yield unit.set(f"{unit.label} falls back.", gave_ground=True, suppression=max(0, unit.suppression - 1))


def skulk(now: Now, unit: Unit) -> Procedure[None]:
    yield unit.set(f"{unit.label} is Skulking.", skulking=True)


def watch(now: Now, unit: Unit) -> Procedure[None]:
    is_braced = not unit.has_moved
    able = [each.id for each in unit.combatants if not each.profile.is_spent]
    watchers = able if len(able) < len(unit) else []
    yield unit.set(f"{unit.label} goes on Overwatch.", overwatch=bool(able), watchers=watchers, is_braced=is_braced)
