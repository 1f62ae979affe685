"""A Move, a Sneak or a Hide, with the difficult ground and the fire that it meets."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.declaring import DeclaredVolley
from engine.fubar.marks import fire_marks
from engine.fubar.moving.crashes import drive
from engine.fubar.moving.drives import Drives
from engine.fubar.moving.infantry import follow
from engine.fubar.moving.paces import move_lengths, pace
from engine.fubar.moving.player_moves import MOVEMENT
from engine.fubar.orders import Orders
from engine.fubar.rolling import roll, take_a_test
from engine.fubar.troops.units import Unit
from engine.fubar.turns.reactions import fire_on, fire_on_the_way
from engine.play.asks import Procedure
from engine.play.facts import Fact, Move, Note
from engine.play.game import Now
from engine.play.wording import faces, inches
from engine.squads.guiding import guide
from engine.squads.trips import Trip, facts_of, longest
from engine.table.arrays import length
from engine.table.records import Position
from engine.table.resting import resting_place


def make_the_move(now: Now, orders: Orders, *, is_ordered: bool) -> Procedure[Orders]:
    """Make a unit's move, and return its orders with any ruling that was given on the fire that follows.

    The AI's move is shown as ghosts, and the player's is shown only if it is cut short.
    """
    unit = Battlefield.of(now).unit(orders.unit)
    yield from start_moving(unit, sneaking="sneak" in orders.actions)
    trips = yield from _scale(now, orders.trips)
    is_slowed = yield from roll_for_the_rough(now, unit, trips, orders.moves)
    if is_slowed or Battlefield.of(now).options.declare_first:
        trips = _cut_short(Battlefield.of(now), trips, orders.moves, keeps_together=is_ordered)
    trips, halted = yield from fire_on_the_way(now, unit.id, trips)
    if shown := [trip for trip in trips if is_ordered or trip not in orders.trips]:
        if is_ordered:
            guided, orders = yield from _show_the_order(now, replace(orders, trips=tuple(trips)))
        else:
            prompt, orders = f"{unit.label} does not get that far. Put them where shown.", replace(orders, rulings={})
            guided = yield from guide(MOVEMENT, now, unit.id, shown, prompt, orders.reasons)
        trips = list({trip.figure: trip for trip in (*(each for each in trips if each not in shown), *guided)}.values())
    if trips := [trip for trip in trips if now().table.has(trip.figure)]:
        verb = "sneaks" if "sneak" in orders.actions else "moves"
        distance = trips[0].length if unit.is_a_vehicle else longest(trips)
        yield Note(text=f"{unit.label} {verb} {inches(distance)}." if distance else f"{unit.label} turns.")
        yield from drive(now, trips[0]) if unit.is_a_vehicle else facts_of(trips)
    yield from place_halted_figures(now, halted)
    moves, gallop = unit.markers.moves + orders.moves, unit.markers.gallop[orders.moves :]
    yield unit.set(moves=moves, gallop=gallop, haste=0, rough=[], leap=None)
    yield from fire_on(now, unit.id, "has moved")
    return orders


def _show_the_order(now: Now, orders: Orders) -> Procedure[tuple[list[Trip], Orders]]:
    field = Battlefield.of(now)
    plan = orders.fire_plan(field)
    marks = tuple(fire_marks(plan)) if plan else ()
    guiding = guide(MOVEMENT, now, orders.unit, orders.trips, orders.directions(field), orders.reasons, marks)
    if not plan:
        return (yield from guiding), orders
    declared = DeclaredVolley(plan)
    trips = yield from declared.asking(
        guiding, reworded=lambda ruled: {"prompt": orders.with_fire(ruled).directions(field)}
    )
    return trips, orders.with_fire(declared.plan)


def start_moving(unit: Unit, *, sneaking: bool = False) -> Iterator[Fact]:
    if unit.markers.hiding or unit.markers.sneaking != sneaking:
        yield unit.set(hiding=False, sneaking=sneaking)


def place_halted_figures(now: Now, halted: Mapping[str, Position]) -> Iterator[Fact]:
    """Put the figures that were suppressed or immobilised on the way where that happened."""
    for figure, (x, y, z) in halted.items():
        if now().table.has(figure):
            fallen = now().table.figure(figure)
            if math.dist(place := resting_place(now().table, fallen, (x, y), z), fallen.position) > 0.01:
                yield Move(figure=figure, path=(fallen.position, place), kind="forced")


def roll_for_the_rough(now: Now, unit: Unit, trips: Sequence[Trip], moves: int) -> Procedure[bool]:
    """Roll a die for each action that any figure spends partly in difficult ground, and return whether any did."""
    spans = [_rough_span(Battlefield.of(now), trip) for trip in trips if trip.is_slowed and not unit.is_a_vehicle]
    if not spans:
        return False
    stride, prompt = move_lengths(unit, unit.lead, 1)[0], f"How many inches does difficult ground cost {unit.label}?"
    dice = yield from roll(now, "rough", prompt, unit.leader)
    starts, ends = zip(*spans, strict=True)
    if moves > 1 and min(starts) < stride and max(ends) > stride - dice[0]:
        dice += yield from roll(now, "rough", prompt, unit.leader)
    yield unit.set(f"Difficult ground: {unit.label} rolls {faces(dice)}, and loses {inches(sum(dice))}.", rough=dice)
    return True


def _rough_span(field: Battlefield, trip: Trip) -> tuple[float, float]:
    """Return how far along a trip the difficult ground begins and ends."""
    track = shapely.LineString([point[:2] for point in trip.path])
    rough = shapely.union_all([each.footprint.shape for each in field.scene.features if each.piece.difficult])
    along = [track.project(shapely.Point(each)) for each in shapely.get_coordinates(track.intersection(rough))]
    return min(along, default=0), max(along, default=0)


def _cut_short(field: Battlefield, trips: Sequence[Trip], moves: int, *, keeps_together: bool) -> list[Trip]:
    """Shorten the trips that are too long, to end as near their destinations as they can."""
    good = [trip for trip in trips if pace(field, field.combatant(trip.figure), moves).allows(trip)]
    if len(good) == len(trips):
        return good
    if (vehicle := field.combatant(trips[0].figure)).is_a_vehicle:
        drives = Drives(field, vehicle, moves)
        return list(drives.trips(int(length(drives.at - np.array(trips[0].end[:2])).argmin())))
    if keeps_together:
        good = []
    return [*good, *follow(field, good, {trip.figure: trip.end[:2] for trip in trips if trip not in good}, moves)]


def _scale(now: Now, trips: Sequence[Trip]) -> Procedure[list[Trip]]:
    """Roll for each climb of a sheer face, and return the trips that are made. A mountaineer who fails stays."""
    made = []
    for trip in trips:
        if "scaled" in trip.conditions:
            climber = Battlefield.of(now).combatant(trip.figure)
            needs = climber.training.expertise
            die = yield from take_a_test(now, "scale", f"{climber.label} climbs", climber, needs)
            yield Note(text=f"{climber.label} rolls {die}, and {'makes' if die >= needs else 'fails'} the climb.")
            yield Battlefield.of(now).unit_of(climber).set(has_used_a_skill=True)
            if die < needs:
                yield Move(figure=climber.id, path=(climber.figure.position,), kind="forced")
                continue
        made.append(trip)
    return made
