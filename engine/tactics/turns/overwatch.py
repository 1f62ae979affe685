"""Fire in answer to a move or a volley (page 43)."""

from collections.abc import Collection, Sequence

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.squads.deciding import choose
from engine.squads.trips import Trip, facts_of
from engine.tactics.battlefield import Battlefield, Rulings
from engine.tactics.firing.declaring import DeclaredVolley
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
            wanted = yield from _offer(plan, "is about to move", trips)
        else:
            later = _plan(field.after(facts_of(trip for trip in trips if field.has(trip.figure))), watcher, unit_id)
            wanted = plan if _ai_would(plan) and plan.worth > (later.worth if later else 0) * 1.1 else None
        if wanted and (yield from _fire(now, wanted)):
            has_fired = True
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
        elif plan and field.is_commanded(plan.unit.side):
            if wanted := (yield from _offer(plan, phrase)):
                yield from _fire(now, wanted)
        elif plan and _ai_would(plan):
            yield from _fire(now, plan)


def _watchers(now: Now, unit_id: str) -> list[str]:
    field = Battlefield.of(now)
    return [each.id for each in field.enemies_if_present(field.get(unit_id)) if each.markers.overwatch]


def _plan(
    field: Battlefield,
    watcher_id: str,
    target_id: str,
    firers: Collection[str] | None = None,
    rulings: Rulings | None = None,
) -> FirePlan | None:
    """Plan a watcher's fire.

    Until its firers are settled, the light counts as good, as they test only once they fire.
    """
    field = field.after([Light(is_dim=False).set()]) if field.is_dim and firers is None else field
    watcher, target = field.get(watcher_id), field.get(target_id)
    if not (watcher and target):
        return None
    firers = (watcher.markers.watchers or None) if firers is None else firers
    plan = FirePlan(field, watcher, target, FireOptions(firers=firers, is_on_overwatch=True, rulings=rulings or {}))
    return plan if plan.firings else None


def _ai_would(plan: FirePlan) -> bool:
    return plan.unit.markers.orders != "await" and any(each.is_of_use for each in plan.firings)


def _offer(plan: FirePlan, phrase: str, trips: Sequence[Trip] = ()) -> Procedure[FirePlan | None]:
    """Ask whether the player's unit fires. If so, return the plan with any ruling that they gave."""
    prompt = f"{plan.target.label} {phrase}. Does {plan.unit.label} fire on Overwatch?"
    labels, main = {"fire": "Fire", "wait": "Wait"}, "fire" if any(each.is_of_use for each in plan.firings) else "wait"
    marks = *(trip.trail() for trip in trips), *fire_marks(plan)
    ask, declared = (
        choose("overwatch", prompt, labels, main, figure=plan.unit.lead.id, marks=marks),
        DeclaredVolley(plan),
    )
    reply = yield from declared.asking(iter(ask), if_blocked="wait")
    return declared.plan if reply == "fire" else None


def _fire(now: Now, plan: FirePlan, most: int | None = None) -> Procedure[bool]:
    """Resolve Overwatch fire, and return whether it was spent. A unit whose shot is ruled blocked keeps watch.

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
    if not (final := _plan(Battlefield.of(now), unit.id, plan.target.id, passed, plan.fire_options.rulings)):
        yield Note(
            text="It fires blind, and misses." if passed else "Every figure has failed its Fear test, so nobody fires."
        )
    elif not (yield from volley(now, final)):
        yield unit.set(overwatch=True, watchers=list(unit.markers.watchers))
        return False
    return True
