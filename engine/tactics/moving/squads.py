"""The walks, Dashes and charges of a unit of infantry."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from engine.placing.squad_moves import Mover
from engine.squads.marches import March, lands_clear_of, places_around
from engine.squads.trips import Trip, facts_of
from engine.table.arrays import Bools
from engine.table.records import Point
from engine.table.stances import Stances
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import MAX_WALL_GAP, WIDEST_BARRICADE, meets
from engine.tactics.moving.paces import Gait, Pace, floor_finder, pace, walker
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

MAX_ON_ONE = 2


def march_of(
    field: Battlefield,
    combatants: Sequence[Combatant],
    goal: Stances | None = None,
    targets: Collection[Unit] = (),
    limit: Pace | None = None,
) -> March:
    gunner, may_touch = field.unit_of(combatants[0]).gunner, [each.id for each in targets]
    paces = {each: limit or pace(field, each, hauls_a_gun=gunner in combatants) for each in combatants}
    movers = {each: Mover(walker(field, each, dash, may_touch), walk) for each, (walk, dash) in paces.items()}
    widest = max(combatants, key=lambda each: each.stance.base.reach)
    return March(field, movers, goal, list(_contacts(field, widest, targets)), partial(_may_stop, field, combatants[0]))


def _may_stop(field: Battlefield, combatant: Combatant, places: Stances) -> Bools:
    features = field.land.plain_parts if combatant.has("flying") else ()
    flown_over = (each for each in features if each.is_solid or each.piece.impassable)
    return field.land.is_clear_of_scatter(places) & lands_clear_of(flown_over, places)


def _contacts(field: Battlefield, mover: Combatant, targets: Collection[Unit]) -> Iterator[Stances]:
    for victims in (each for unit in targets for each in unit.combatants):
        walls, body = field.land.walls, victims.stance
        is_at_a_wall = any(wall.footprint.gap(body.base, body.at, 1)[0] < MAX_WALL_GAP for wall in walls)
        gaps = (0, 0.3, 0.5, 0.7) if is_at_a_wall else (0,)
        if places := places_around(floor_finder(field, mover, [each.id for each in targets]), victims, gaps):
            yield places[meets(field.land, places, victims.stance)]


def may_reach(field: Battlefield, unit: Unit, target: Unit) -> bool:
    """Return whether the target is near enough for a charge to be worth working out."""
    return field.apart(unit, target) <= max(pace(field, each).dash for each in unit.combatants) + WIDEST_BARRICADE


def charge(
    field: Battlefield,
    combatants: Sequence[Combatant],
    targets: Sequence[Unit],
    limit: Pace | None = None,
    destinations: Mapping[str, Point] | None = None,
) -> tuple[Trip, ...]:
    """Return the trips of a charge, or none if nobody can make contact. At most two attack one opponent (page 40)."""
    victims = [each for unit in targets for each in unit.combatants]
    combatants = field.by_range(combatants, victims)
    holders = [each for each in field.unit_of(combatants[0]).combatants if each not in combatants]
    engaged = [sum(meets(field.land, each.stance, other.stance)[0] for each in holders) for other in victims]
    march = march_of(field, combatants, targets=targets, limit=limit)
    trips, arrives = march.close_in(victims, engaged, MAX_ON_ONE, destinations)
    return trips if arrives else ()


def follow(field: Battlefield, trips: Sequence[Trip], destinations: Mapping[str, Point]) -> tuple[Trip, ...]:
    """Return the followers' trips, at the same gait as `trips`."""
    gait = max(pace(field, field.combatant(trip.figure)).gait(trip) for trip in trips)
    after = field.after(facts_of(trips))
    followers = [after.combatant(figure) for figure in destinations]
    limit = Pace(*[2 * pace(after, followers[0]).walk] * 2) if gait > Gait.DASH else None
    own = march_of(after, followers, limit=limit).towards(destinations, may_run=gait > Gait.WALK)
    return tuple(replace(trip, heading=trips[0].heading if field.options.facing else None) for trip in own)
