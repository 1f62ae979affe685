"""Fire by units that are On Guard."""

from collections.abc import Iterator, Sequence
from functools import cache

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.odds import odds_of
from engine.fubar.firing.plans import FirePlan
from engine.fubar.firing.volley import volley
from engine.fubar.marks import fire_marks
from engine.fubar.troops.units import Unit
from engine.play.asks import Procedure
from engine.play.facts import Move
from engine.play.game import Now
from engine.squads.deciding import agree
from engine.squads.trips import Trip
from engine.table.records import Position

MOMENTS = 1.0, 0.0, 0.7, 0.35
IN_A_CHARGE = 0.85, 0.0, 0.4
"""The shares of a move at which a shot is judged, the least trouble first."""
WORTH_THE_TROUBLE = 1.25


def can_react(field: Battlefield, unit: Unit) -> bool:
    return unit.markers.on_guard and not (unit.markers.has_reacted or field.opponents(unit))


def fire_on(now: Now, unit_id: str, deed: str) -> Procedure[None]:
    """After a unit has moved, or its own hits have been resolved."""
    for watcher in _watchers(now, unit_id):
        if plan := _plan(Battlefield.of(now), watcher, unit_id):
            yield from _offer(now, plan, deed, ())


def fire_on_the_way(
    now: Now, unit_id: str, trips: Sequence[Trip], *, is_a_charge: bool = False
) -> Procedure[tuple[list[Trip], dict[str, Position]]]:
    """Each that has its best shot before the end of the move. Gives the moves left, and where others were halted."""
    trips, halted = list(trips), dict[str, Position]()

    @cache
    def at(field: Battlefield, share: float) -> Battlefield:
        return field.after(
            Move(figure=trip.figure, path=trip.path_for(share * trip.length), heading=trip.heading) for trip in trips
        )

    for watcher in _watchers(now, unit_id):
        field = Battlefield.of(now)
        moments = IN_A_CHARGE if is_a_charge else MOMENTS
        plans = {share: plan for share in moments if trips and (plan := _plan(at(field, share), watcher, unit_id))}
        share = max(
            plans, key=lambda each: plans[each].worth * (WORTH_THE_TROUBLE if each == moments[0] else 1), default=1
        )
        if share < 1 and (
            yield from _offer(now, plans[share], "is charging" if is_a_charge else "is on the move", trips)
        ):
            field = Battlefield.of(now)
            trips = [trip for trip in trips if field.has(trip.figure)]
            down = [trip for trip in trips if field.trooper(trip.figure).is_suppressed]
            halted |= {trip.figure: trip.path_for(share * trip.length)[-1] for trip in down}
            trips = [
                trip
                for trip in trips
                if not (trip in down or "immobilised" in field.trooper(trip.figure).profile.damage)
            ]
    return trips, halted


def _watchers(now: Now, unit_id: str) -> Iterator[str]:
    field = Battlefield.of(now)
    unit = field.get(unit_id)
    return (
        each.id for each in (field.enemies(unit) if unit and not unit.markers.away else ()) if can_react(field, each)
    )


def _plan(field: Battlefield, watcher_id: str, unit_id: str) -> FirePlan | None:
    watcher, target = field.get(watcher_id), field.get(unit_id)
    plan = watcher and target and FirePlan(field, watcher, target, may_split=False)
    return plan if plan and plan.shots else None


def _offer(now: Now, plan: FirePlan, deed: str, trips: Sequence[Trip]) -> Procedure[bool]:
    field, unit = Battlefield.of(now), plan.unit
    fires = yield from agree(
        field,
        unit.side,
        "Fire",
        "Wait",
        is_wise=True,
        key="react",
        prompt=f"{plan.target.label} {deed}. Does {unit.label} fire On Guard?",
        hint="It can react once." if field.options.declare_first else f"{odds_of(plan)}. It can react once.",
        figure=unit.lead.id,
        marks=(
            *(trip.trail(role="forced") for trip in trips),
            *(() if field.options.declare_first else fire_marks(plan)),
        ),
    )
    if fires:
        yield unit.set(f"{unit.label} is On Guard.", has_reacted=True)
        yield from volley(now, plan)
    return fires
