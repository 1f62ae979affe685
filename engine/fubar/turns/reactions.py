"""Fire by units that are On Guard."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.damage import wreckage
from engine.fubar.firing.declaring import DeclaredVolley
from engine.fubar.firing.odds import odds_of
from engine.fubar.firing.plans import FirePlan
from engine.fubar.firing.volley import volley
from engine.fubar.marks import fire_marks
from engine.fubar.troops.units import Unit
from engine.play.asks import Procedure
from engine.play.facts import Move
from engine.play.game import Now
from engine.squads.deciding import decide_yes_or_no
from engine.squads.trips import Trip
from engine.table.arrays import cross
from engine.table.records import Position

SHORT_OF_CONTACT = 0.85
"""The share of a charge at which it can last be fired on."""
SAMPLE_STEP = 0.5
"""A move is checked for the best shot at points this many inches apart."""
EARLY_SHOT_FACTOR = 1.25
"""A shot is taken during a move only if it is this many times better than at the end."""


def can_react(field: Battlefield, unit: Unit) -> bool:
    return unit.markers.on_guard and not (unit.markers.has_reacted or field.opponents(unit))


def fire_on(now: Now, unit_id: str, phrase: str) -> Procedure[None]:
    """Offer each enemy On Guard a shot at a unit that has moved, or whose own hits have been resolved."""
    for watcher in _units_on_guard(now, unit_id):
        if plan := _plan(Battlefield.of(now), watcher, unit_id):
            yield from _offer(now, plan, phrase, ())


def fire_on_the_way(
    now: Now, unit_id: str, trips: Sequence[Trip], *, is_a_charge: bool = False
) -> Procedure[tuple[list[Trip], dict[str, Position]]]:
    """Offer a shot to each enemy On Guard whose best one comes before the end of the move.

    Return the trips that go on, and where the other figures were halted.
    """
    trips, halted, last = list(trips), dict[str, Position](), SHORT_OF_CONTACT if is_a_charge else 1.0

    @cache
    def at(field: Battlefield, share: float) -> Battlefield:
        return field.after(Move(figure=trip.figure, path=trip.share_of(share), heading=trip.heading) for trip in trips)

    for watcher in _units_on_guard(now, unit_id):
        field = Battlefield.of(now)
        moments = dict.fromkeys([last, 0.0, _most_exposed(field, watcher, trips, last)]) if trips else ()
        plans = {share: plan for share in moments if (plan := _plan(at(field, share), watcher, unit_id))}
        share = max(plans, key=lambda each: plans[each].worth * (EARLY_SHOT_FACTOR if each == last else 1), default=1)
        phrase = "is charging" if is_a_charge else "is on the move"
        if share < 1 and (yield from _offer(now, plans[share], phrase, trips)):
            field, target = Battlefield.of(now), plans[share].target
            yield from () if field.has(target.lead.id) else wreckage(field, target.lead)
            left = {trip: field.combatant(trip.figure) for trip in trips if field.has(trip.figure)}
            stopped = [trip for trip, each in left.items() if each.is_suppressed or each.is_immobilised]
            halted |= {trip.figure: trip.share_of(share)[-1] for trip in stopped}
            trips = [trip for trip in left if trip not in stopped]
    return trips, halted


def _most_exposed(field: Battlefield, watcher_id: str, trips: Sequence[Trip], last: float) -> float:
    """Return the share of the move at which the watcher's outermost and middle figures see it best, later if tied."""
    (watcher,), mover = field.still_in_play([watcher_id]), field.combatant(trips[0].figure)
    shares = np.linspace(last, 0, math.ceil(last * max(trip.length for trip in trips) / SAMPLE_STEP) + 1)
    points = np.array([trip.share_of(share)[-1] for share in shares for trip in trips])
    places = mover.stance.elsewhere(points[:, :2], points[:, 2] + mover.altitude)
    reach = max(each.longest_range for each in watcher.combatants)
    towards = mover.stance.at[0] - watcher.centre
    abreast = sorted(watcher.combatants, key=lambda each: float(cross(each.stance.at[0], towards)))
    exposure = np.zeros(len(shares))
    for eyes in {abreast[0], abreast[len(abreast) // 2], abreast[-1]}:
        if (eyes.stance.range_to(places) <= reach).any():
            view = field.sight_cache.view(eyes.stance, places, eyes.id, mover.id)
            is_seen = (view.sight & (view.range <= reach)).reshape(len(shares), -1)
            cover = view.cover.reshape(len(shares), -1)
            exposure += (is_seen.mean(axis=1) >= 0.5) * 12 // (1 + np.sort(cover)[:, len(trips) // 2])
    return float(shares[exposure.argmax()])


def _units_on_guard(now: Now, unit_id: str) -> Iterator[str]:
    field = Battlefield.of(now)
    return (each.id for each in field.enemies_if_present(field.get(unit_id)) if can_react(field, each))


def _plan(field: Battlefield, watcher_id: str, unit_id: str) -> FirePlan | None:
    watcher, target = field.get(watcher_id), field.get(unit_id)
    plan = watcher and target and FirePlan(field, watcher, target, may_split=False)
    return plan if plan and plan.shots else None


def _offer(now: Now, plan: FirePlan, phrase: str, trips: Sequence[Trip]) -> Procedure[bool]:
    field, unit = Battlefield.of(now), plan.unit
    lines = () if field.options.declare_first else fire_marks(plan)

    def hint(plan: FirePlan) -> dict[str, str]:
        return {
            "hint": "It can react only once."
            if field.options.declare_first
            else f"{odds_of(plan)}. It can react only once."
        }

    ask = {
        "key": "react",
        "prompt": f"{plan.target.label} {phrase}. Does {unit.label} fire On Guard?",
        **hint(plan),
        "figure": unit.lead.id,
        "marks": (*(trip.trail(role="forced") for trip in trips), *lines),
    }
    declared, deciding = (
        DeclaredVolley(plan),
        decide_yes_or_no(field, unit.side, "Fire", "Wait", is_advised=True, **ask),
    )
    if not (yield from declared.asking(deciding, "no", hint)):
        return False
    yield unit.set(f"{unit.label} is On Guard, and reacts.", has_reacted=True)
    if not (fires := (yield from volley(now, declared.plan))):
        yield unit.set(has_reacted=False)
    return fires
