"""The step that shows the player where a unit is to go, and reads where it was put."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from engine.play.asks import ARRIVED, Option, Place, Placement, Procedure, unless_edited
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.marks import Mark
from engine.play.wording import inches
from engine.squads.deciding import choose
from engine.squads.field import Field
from engine.squads.marks import zone
from engine.squads.pending_moves import F, Movement, is_a_nudge
from engine.squads.trips import Trip
from engine.squads.troops import Squad
from engine.table.arrays import EPSILON
from engine.table.headings import is_askew

GHOST_TOLERANCE = 0.5
CHARGE_TOLERANCE = 1.3
"""How far short of contact the tabs on its base may hold a miniature."""
SWITCH, LEAVE, FIRE = "switch", "leave", "go"
HINTS = {
    "ghosts": "Put a figure on each outline. Figures with the same weapons can swap places.",
    "zone": "Put them anywhere in the zone, and tap.",
}


def guide(
    movement: Movement[F],
    now: Now,
    unit_id: str,
    ordered: Sequence[Trip],
    prompt: str,
    reasons: tuple[str, ...] = (),
    marks: tuple[Mark, ...] = (),
    *,
    is_a_charge: bool = False,
) -> Procedure[list[Trip]]:
    """Show the ordered moves as ghosts, and give the moves that were made.

    It goes on by itself once a miniature has been moved and every tagged one is on a ghost.
    """
    puts: dict[str, Placement] = {}
    while unit := (field := movement.field_of(now)).get(unit_id):
        trips = [trip for trip in ordered if field.has(trip.figure)]
        puts = {figure: put for figure, put in puts.items() if field.has(figure)}
        arrived = {trip.figure for trip in trips if _is_on_its_ghost(field, trip, puts.get(trip.figure), is_a_charge)}
        if puts:
            arrived |= {trip.figure for trip in trips if trip.figure not in puts and _starts_on_its_ghost(field, trip)}
        movers = {trip.figure for trip in trips}
        awaited = {each for each in movers if field.combatant(each).figure.miniature} or movers
        may_choose = len(trips) > 1 and not is_a_charge
        is_a_zone = may_choose and field.options.orders == "zone"
        if arrived >= awaited and not is_a_zone:
            return _moves_made(movement, field, unit, trips, puts, arrived)
        options = []
        if may_choose:
            options.append(Option(key=SWITCH, label="Show each figure's place" if is_a_zone else "Show one zone"))
        if len(trips) == 1:
            options.append(Option(key=LEAVE, label="Leave it where it is", rank="plain" if puts else "more"))
        reply = yield from unless_edited(
            Place(
                key="order",
                prompt=prompt,
                hint=HINTS["ghosts" if is_a_charge else field.options.orders] if len(trips) > 1 else "",
                figure=trips[0].figure if len(trips) == 1 else unit.lead.id,
                reasons=reasons,
                marks=(*(zone(unit, trips) if is_a_zone else _ghosts(trips, arrived)), *marks),
                movers=tuple(each.id for each in unit.combatants),
                ghosts=tuple(trip.put for trip in trips),
                trying=tuple(put.adjustment(field.combatant(figure).figure) for figure, put in puts.items()),
                options=tuple(options),
            )
        )
        if isinstance(reply, Placement):
            puts[reply.figure] = reply
        elif reply == SWITCH:
            yield field.options.changed(orders="ghosts" if is_a_zone else "zone")
        elif reply == ARRIVED:
            return _moves_made(movement, field, unit, trips, puts, arrived)
        elif reply == LEAVE:
            yield Note(text=f"You overrule {unit.label}'s move.")
            return _moves_made(movement, field, unit, (), puts, arrived)
    return []


def confirm_fire(unit: Squad, prompt: str, reasons: tuple[str, ...], marks: tuple[Mark, ...]) -> Procedure[None]:
    """Show the AI's order to fire without moving, and wait for a tap."""
    yield from choose("order", prompt, {FIRE: "Fire"}, FIRE, figure=unit.lead.id, reasons=reasons, marks=marks)


def _ghosts(trips: Sequence[Trip], arrived: set[str]) -> Iterator[Mark]:
    """Draw each trip's route and ghost. Only the longest route is bold."""
    longest = max(trips, key=lambda trip: trip.cost)
    for trip in trips:
        yield trip.trail(label=inches(trip.cost)) if trip is longest else trip.trail(role="forced")
        yield trip.ghost(has_arrived=trip.figure in arrived)


def _is_on_its_ghost(field: Field, trip: Trip, put: Placement | None, is_a_charge: bool) -> bool:
    if put is None or math.dist(put.at, trip.end) > (CHARGE_TOLERANCE if is_a_charge else GHOST_TOLERANCE) + EPSILON:
        return False
    is_free_to_turn = put.heading is None or trip.heading is None or not field.combatant(trip.figure).is_a_vehicle
    return is_free_to_turn or not is_askew(put.heading or 0, trip.heading or 0)


def _starts_on_its_ghost(field: Field, trip: Trip) -> bool:
    """Tell whether a miniature is near enough to its ghost without being moved."""
    figure = field.combatant(trip.figure).figure
    unmoved = Placement(figure=figure.id, at=figure.position, heading=figure.heading)
    return figure.miniature is not None and _is_on_its_ghost(field, trip, unmoved, is_a_charge=False)


def _moves_made(
    movement: Movement[F],
    field: F,
    unit: Squad,
    trips: Sequence[Trip],
    puts: Mapping[str, Placement],
    arrived: set[str],
) -> list[Trip]:
    """Return the trips as the player made them. Figures that were not put down follow those that were put elsewhere."""
    misplaced = {figure: put for figure, put in puts.items() if figure not in arrived}
    if not misplaced:
        return list(trips)
    own = [movement.judge(field, put) for put in misplaced.values() if not is_a_nudge(field, put)]
    own += [trip for trip in trips if trip.figure in arrived]
    ends = {each.id: each.figure.at for each in unit.combatants} | {trip.figure: trip.end[:2] for trip in trips}
    shift = np.mean([np.subtract(put.at[:2], ends[figure]) for figure, put in misplaced.items()], axis=0)
    destinations = {trip.figure: tuple(shift + trip.end[:2]) for trip in trips if trip.figure not in puts}
    if own and destinations:
        return [*own, *movement.follow(field, own, destinations)]
    return [*own, *(trip for trip in trips if trip.figure in destinations)]
