"""Passengers, and crews that leave their vehicles (page 53)."""

from collections.abc import Iterator

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Remove, Set
from engine.play.game import Now
from engine.play.wording import faces
from engine.squads.arrivals import unused_id
from engine.squads.transports import go_aboard, leave_the_vehicle, leave_the_wreck
from engine.table.pieces import Figure
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.casualties import casualty
from engine.tactics.ground.contact import BESIDE
from engine.tactics.moving.paces import pace
from engine.tactics.progress import Progress
from engine.tactics.rolling import passes, roll
from engine.tactics.scenarios.markers import carried_by
from engine.tactics.troops.units import Markers, Unit
from engine.tactics.turns.skill_tests import take_a_test

PLACES_FOR_A_GUN = 2
LOST_ON = 5
BAIL_OUT_SUPPRESSION = 2
TOGETHER = 6


def partners(field: Battlefield, unit: Unit) -> list[Unit]:
    """Return the transport or the mechanized infantry that act together with a unit (page 28)."""
    own = (each for each in field.forces(unit.side) if each.markers.away != "on its way")
    return [
        each
        for each in own
        if unit.id == each.markers.transport or each.id == unit.markers.transport
        if "aboard" in (each.markers.away, unit.markers.away) or field.apart(unit, each) <= field.far(TOGETHER)
    ]


def has_room(field: Battlefield, vehicle: Unit, unit: Unit) -> bool:
    riders = [*field.passengers(vehicle), unit]
    can_ride = not (unit.is_a_vehicle or unit.has("cavalry") or vehicle.markers.crewless)
    places = sum(len(each) + (PLACES_FOR_A_GUN if each.gunner else 0) for each in riders)
    return can_ride and vehicle.is_a_vehicle and places <= vehicle.lead.profile.capacity


def can_all_reach(field: Battlefield, unit: Unit, vehicle: Unit) -> bool:
    """Return whether every figure could reach the vehicle from where it stood when the unit was activated."""
    hull = field.combatant(vehicle.lead.id).index
    return all(field.ranges(each)[hull] <= pace(field, each).dash + BESIDE for each in unit.combatants)


def beside(field: Battlefield, unit: Unit) -> list[Unit]:
    """Return the vehicles that a unit touches."""
    vehicles = (each for each in field.units() if each.is_a_vehicle and each is not unit)
    return [each for each in vehicles if field.apart(unit, each) <= BESIDE + 0.1]


def _pass_on(field: Battlefield, carriers: Unit, to: Figure) -> Iterator[Fact]:
    """Hand the items that a unit carries to another figure, as when passengers board or get out."""
    for item in carried_by(field, carriers):
        yield Set.objective(field.table, item.model_copy(update={"carrier": to.id, "at": to.at}), "")


def board(now: Now, unit: Unit, vehicle: Unit) -> Procedure[None]:
    yield from _pass_on(Battlefield.of(now), unit, vehicle.lead.figure) if now().table.has(vehicle.lead.id) else ()
    yield from go_aboard(unit, vehicle)


def get_out(field: Battlefield, unit: Unit, vehicle: Unit) -> Iterator[Fact]:
    yield from leave_the_vehicle(field, unit, vehicle)
    yield from _pass_on(field, vehicle, unit.lead.figure.model_copy(update={"at": vehicle.lead.figure.at}))


def bail_out(now: Now, unit: Unit) -> Procedure[None]:
    yield from leave_the_wreck(Battlefield.of(now), now(), unit)
    yield unit.suppressed_by(BAIL_OUT_SUPPRESSION)
    dice = yield from roll(now, "bail out", f"A die for each figure: {LOST_ON}+ is lost.", unit.lead, len(unit))
    yield Note(text=f"Bailing out, a figure is lost on {LOST_ON}+. Rolled {faces(dice)}.")
    doomed = []
    for combatant in (each for each, die in zip(unit.combatants, dice, strict=True) if die >= LOST_ON):
        save = combatant.save(is_under_fire=False)
        if not save or not (yield from passes(now, "save", f"{combatant.label}'s Saving Throw", combatant, save)):
            doomed.append(combatant.id)
    for figure in doomed:
        yield from casualty(Battlefield.of(now), Battlefield.of(now).combatant(figure), doomed=doomed)
        yield unit.set(has_losses=True)


def crew_gets_out(now: Now, vehicle: Unit) -> Procedure[None]:
    hull, crew_id = vehicle.lead, unused_id(now(), f"{vehicle.id} crew")
    scores = hull.profile.model_dump(include={"species", "rank", "reactions", "combat_skill", "savvy", "training"})
    fields = scores | {"side": hull.side, "unit": crew_id, "at": hull.figure.at, "weapons": ["Service pistol"]}
    figures = [Figure.model_validate(fields | {"id": f"{crew_id} {number + 1}"}) for number in range(hull.profile.crew)]
    name = f"{vehicle.label[:70]} crew"
    if Progress.of(now()).has_call_signs:
        figures = [each.model_copy(update={"name": f"{name} {number}"}) for number, each in enumerate(figures, 1)]
    waiting = [each.as_json() for each in figures]
    yield Markers.set(crew_id, name=name, type="squad", crew_of=vehicle.id, acted=True, away="aboard", waiting=waiting)
    yield vehicle.set(crewless=True)
    if crew := Battlefield.of(now).get(crew_id):
        yield from get_out(Battlefield.of(now), crew, vehicle)


def crew_gets_in(now: Now, crew: Unit, vehicle: Unit) -> Procedure[None]:
    """Put a crew into an empty vehicle. Any vehicle but their own takes a Savvy test."""
    is_theirs = crew.markers.crew_of == vehicle.id
    number = 5 + (vehicle.side != crew.side)
    if is_theirs or (yield from take_a_test(now, crew.lead, "savvy", number, "technical", f"start {vehicle.id}")):
        yield from (Remove(figure=each.id) for each in crew.combatants)
        yield vehicle.set(f"{crew.label} takes over {vehicle.label}.", crewless=False, acted=True, side=crew.side)
        yield vehicle.lead.set(side=crew.side)
