"""Moving a whole unit of infantry."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.placing.formations import Facing
from engine.placing.manoeuvres import Manoeuvre, Mover
from engine.table.arrays import Bools, Floats, length
from engine.table.contact import CONTACT_STEP, spots_touching
from engine.table.records import Point
from engine.table.stances import Stances
from engine.tactics.battlefield import COHERENCY, Battlefield
from engine.tactics.ground.contact import SEPARATION, SHY_OF_THE_WALL, WIDEST_BARRICADE, meets
from engine.tactics.moving.paces import Pace, pace, surveyor, walker
from engine.tactics.moving.trips import Gait, Trip, facts_of
from engine.tactics.troops.trooper import Trooper
from engine.tactics.troops.units import Unit

LINK = COHERENCY - 0.05
APART = COHERENCY + 0.3
IN_CONTACT = 100
MOST_ON_ONE = 2


class March:
    """Where some figures of a unit can go. The rest of it stand where they are."""

    def __init__(
        self,
        field: Battlefield,
        troopers: Sequence[Trooper],
        goal: Stances | None = None,
        quarry: Collection[Unit] = (),
        limit: Pace | None = None,
    ) -> None:
        self.field, self.troopers = field, troopers
        unit, may_touch = field.unit_of(troopers[0]), [each.id for each in quarry]
        paces = [limit or pace(field, each, hauls_a_gun=unit.gunner in troopers) for each in troopers]
        movers = [
            Mover(walker(field, each, dash, may_touch), walk)
            for each, (walk, dash) in zip(troopers, paces, strict=True)
        ]
        self.prey = [each for target in quarry for each in target.troopers]
        self._company = [each.stance for each in unit.troopers if each not in troopers]
        self._manoeuvre = Manoeuvre(movers, self._may_stop, goal, self._spots_in_contact(may_touch))
        self.places, self.is_in_contact = self._manoeuvre.places, self._manoeuvre.is_special
        self._mingles = mingles(field.troopers, troopers[0], self.places)
        self.walking, self.running = self._manoeuvre.walking, self._manoeuvre.running

    @property
    def way_left(self) -> Floats:
        return self._manoeuvre.way_left

    def best(
        self, values: Floats, *, may_dash: bool, facing: Facing | None = None
    ) -> tuple[tuple[Trip, ...], list[int]]:
        """The values are by place, or by figure and place. Gives the moves, and each figure's place."""
        costs = self.running if may_dash else self.walking
        bother = np.nan_to_num(costs, posinf=0) / 20 + (costs > 0) * self._mingles / 2
        values = np.where(np.isfinite(costs), values - bother, -np.inf)
        places, routes, _ = self._manoeuvre.form_up(values, LINK, self._company, facing)
        trips = (Trip.along(each.id, route) for each, route in zip(self.troopers, routes, strict=True) if route)
        return tuple(trips), places.tolist()

    def _may_stop(self, places: Stances) -> Bools:
        is_clear = self.field.land.is_clear_of_scatter(places)
        for feature in self.field.land.features if self.troopers[0].has("flying") else ():
            if feature.is_solid or feature.piece.impassable:
                is_clear &= feature.footprint.gap(places.base, places.at, within=0) > 0
        return is_clear

    def _spots_in_contact(self, may_touch: Collection[str]) -> Stances | None:
        mover, spots = max(self.troopers, key=lambda each: each.stance.base.reach), []
        for prey in self.prey:
            ring = spots_touching(mover.stance, prey.stance, 32 if prey.is_a_vehicle else 18)
            outwards = (ring - prey.figure.at) / length(ring - prey.figure.at)[:, None]
            is_at_a_wall = any(
                wall.footprint.gap(prey.stance.base, prey.stance.at, 1)[0] < SHY_OF_THE_WALL
                for wall in self.field.land.of_kind("linear")
            )
            points = np.concatenate(
                [ring + gap * outwards for gap in ((0, 0.3, 0.5, 0.7) if is_at_a_wall else (0,))]
            ).round(4)
            footing = surveyor(self.field, mover, may_touch).survey(points, on_grid=False)
            spot, floor = np.nonzero(footing.can_stop & (np.abs(footing.z - prey.stance.feet[0]) <= CONTACT_STEP))
            if len(spot):
                places = mover.stance.elsewhere(points[spot], footing.z[spot, floor].round(4))
                spots.append(places[meets(self.field.land, places, prey.stance)])
        return Stances.joined(spots) if spots else None


def mingles(others: Sequence[Trooper], trooper: Trooper, places: Stances) -> Bools:
    """Where it would be so near friendly infantry that the two are fired at as one, and are hard to tell apart."""
    is_near = np.zeros(len(places), dtype=bool)
    friends = (each for each in others if each.side == trooper.side and each.unit != trooper.unit)
    for friend in (each for each in friends if not each.is_a_vehicle):
        if len(places.may_come_within(APART, friend.stance.at, np.array([friend.stance.base.reach]))):
            is_near |= places.gap_to(friend.stance) <= APART
    return is_near


def may_reach(field: Battlefield, unit: Unit, target: Unit) -> bool:
    """Whether it is near enough for a charge to be worth working out."""
    return field.apart(unit, target) <= max(pace(field, each).dash for each in unit.troopers) + WIDEST_BARRICADE


def charge(
    field: Battlefield,
    troopers: Sequence[Trooper],
    quarry: Sequence[Unit],
    limit: Pace | None = None,
    wishes: Mapping[str, Point] | None = None,
) -> tuple[Trip, ...]:
    """Each takes an opponent of its own if it can, and none is a third (page 40). No moves if nobody can get there."""
    troopers = sorted(
        troopers, key=lambda each: min(field.ranges(each)[prey.index] for unit in quarry for prey in unit.troopers)
    )
    march = March(field, troopers, quarry=quarry, limit=limit)
    gaps = np.array([march.places.gap_to(prey.stance) for prey in march.prey])
    values = np.tile(
        np.where(march.is_in_contact | (gaps.min(axis=0) < SEPARATION), -np.inf, -gaps.min(axis=0)), (len(troopers), 1)
    )
    holders = [each for each in field.unit_of(troopers[0]).troopers if each not in troopers]
    engaged = np.array([sum(meets(field.land, each.stance, prey.stance)[0] for each in holders) for prey in march.prey])
    for figure, trooper in enumerate(troopers):
        values[figure, figure] = -gaps[:, figure].min()
        beside = march.is_in_contact & (gaps == gaps.min(axis=0))
        costs = np.where(beside, march.running[figure], np.inf).min(axis=1)
        is_open = np.isfinite(costs) & ((engaged < MOST_ON_ONE) | [prey.is_a_vehicle for prey in march.prey])
        if is_open.any():
            engaged[chosen := int(np.where(is_open, engaged * IN_CONTACT + costs, np.inf).argmin())] += 1
            values[figure, beside[chosen]] = IN_CONTACT
        if wishes and trooper.id in wishes:
            values[figure] -= length(march.places.at - wishes[trooper.id])
    trips, places = march.best(values, may_dash=True)
    return trips if march.is_in_contact[places].any() else ()


def follow(field: Battlefield, trips: Sequence[Trip], wishes: Mapping[str, Point]) -> tuple[Trip, ...]:
    """Figures that nobody has moved keep up with the rest, at the same gait, as near their wishes as they can."""
    gait = max(trip.gait(pace(field, field.trooper(trip.figure))) for trip in trips)
    after = field.after(facts_of(trips))
    followers = [after.trooper(figure) for figure in wishes]
    limit = Pace(*[2 * pace(after, followers[0]).walk] * 2) if gait > Gait.DASH else None
    march = March(after, followers, limit=limit)
    values = -np.array([length(march.places.at - wish) for wish in wishes.values()])
    heading = trips[0].heading if field.options.facing else None
    return tuple(replace(trip, heading=heading) for trip in march.best(values, may_dash=gait > Gait.WALK)[0])
