"""Fire in answer to a move or a volley (page 43)."""

from collections.abc import Collection, Sequence

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.squads.deciding import choose
from engine.squads.trips import Trip, facts_of
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.plans import FireOptions, FirePlan
from engine.tactics.firing.targeting import is_in_the_dark
from engine.tactics.firing.volley import volley
from engine.tactics.marks import fire_marks
from engine.tactics.terrain_fields import Light
from engine.tactics.turns.fear import pass_fear_tests
from engine.tactics.turns.observation import observe


def before_a_move(now: Now, unit_id: str, trips: Sequence[Trip]) -> Procedure[bool]:
    """Offer Overwatch fire before a move, and return whether anybody fired.

    The AI waits if it will have as good a shot afterwards.
    """
    has_fired = False
    for watcher in _watchers(now, unit_id) if any(trip.goes_somewhere for trip in trips) else ():
        field = Battlefield.of(now)
        if not (plan := _plan(field, watcher, unit_id)):
            continue
        if field.is_commanded(plan.unit.side):
            fires = yield from _is_willing(plan, "is about to move", trips)
        else:
            later = _plan(field.after(facts_of(trip for trip in trips if field.has(trip.figure))), watcher, unit_id)
            fires = _ai_would(plan) and plan.worth > (later.worth if later else 0) * 1.1
        if fires:
            has_fired = True
            yield from _fire(now, plan)
    return has_fired


def fire_on(now: Now, unit_id: str, phrase: str, fired_on: Collection[str] = (), firers: int = 0) -> Procedure[None]:
    """Offer Overwatch fire at a unit that has moved or fired. The units that it fired on must fire back."""
    for watcher in _watchers(now, unit_id):
        field = Battlefield.of(now)
        plan = _plan(field, watcher, unit_id)
        if watcher in fired_on and (unit := field.get(watcher)) and not plan:
            yield unit.set(f"{unit.label} cannot fire back, and is off Overwatch.", overwatch=False, watchers=[])
        elif plan and watcher in fired_on:
            yield from _fire(now, plan, None if plan.target.is_a_vehicle else firers)
        elif plan and (
            (yield from _is_willing(plan, phrase)) if field.is_commanded(plan.unit.side) else _ai_would(plan)
        ):
            yield from _fire(now, plan)


def _watchers(now: Now, unit_id: str) -> list[str]:
    field = Battlefield.of(now)
    return [each.id for each in field.enemies_if_present(field.get(unit_id)) if each.markers.overwatch]


def _plan(
    field: Battlefield, watcher_id: str, target_id: str, firers: Collection[str] | None = None
) -> FirePlan | None:
    """Plan a watcher's fire.

    Until its firers are settled, the light counts as good, as they test only once they fire.
    """
    field = field.after([Light(is_dim=False).set()]) if field.is_dim and firers is None else field
    watcher, target = field.get(watcher_id), field.get(target_id)
    if not (watcher and target):
        return None
    firers = (watcher.markers.watchers or None) if firers is None else firers
    plan = FirePlan(field, watcher, target, FireOptions(firers=firers, is_on_overwatch=True))
    return plan if plan.firings else None


def _ai_would(plan: FirePlan) -> bool:
    return plan.unit.markers.orders != "await" and any(each.is_of_use for each in plan.firings)


def _is_willing(plan: FirePlan, phrase: str, trips: Sequence[Trip] = ()) -> Procedure[bool]:
    prompt = f"{plan.target.label} {phrase}. Does {plan.unit.label} fire on Overwatch?"
    labels, main = {"fire": "Fire", "wait": "Wait"}, "fire" if any(each.is_of_use for each in plan.firings) else "wait"
    marks = *(trip.trail() for trip in trips), *fire_marks(plan)
    reply = yield from choose("overwatch", prompt, labels, main, figure=plan.unit.lead.id, marks=marks)
    return reply == "fire"


def _fire(now: Now, plan: FirePlan, most: int | None = None) -> Procedure[None]:
    """Resolve Overwatch fire.

    With individual actions, only as many fire back as fired at them, and the rest keep watch.
    """
    unit = plan.unit
    watchers = [each for each in unit.combatants if each.id in (unit.markers.watchers or [each.id])]
    firing = watchers[:most] if unit.markers.watchers and plan.field.options.individual_actions else watchers
    left = [each.id for each in watchers if each not in firing]
    yield unit.set(f"{unit.label} is on Overwatch.", overwatch=bool(left), watchers=left)
    passed = yield from pass_fear_tests(now, firing, plan.target)
    if is_in_the_dark(Battlefield.of(now), plan.target):
        yield unit.set(spotted={})
        yield from observe(now, unit.id)
    if final := _plan(Battlefield.of(now), unit.id, plan.target.id, passed):
        yield from volley(now, final)
    else:
        yield Note(text="It fires blind, and misses." if passed else "Nobody dares.")
