"""The Grand Battle's vital ground, commanders and victory points (page 79)."""

from collections.abc import Iterator

from engine.play.asks import Choose, Option, Procedure
from engine.play.facts import Fact, Set
from engine.play.game import Now
from engine.play.sides import SIDES, other, whose
from engine.play.state import State
from engine.play.wording import counted
from engine.squads.deciding import decide
from engine.table.pieces import MAX_OBJECTIVES, Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.spots import troops
from engine.tactics.muster.fielded_units import lost
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.scenarios.areas import edge_of
from engine.tactics.scenarios.markers import count_secured, holders, new_marker, secured
from engine.tactics.scenarios.missions import is_a_mission_marker
from engine.tactics.troops.units import Markers

COMMANDER_POINTS = 2


def mark_vital_ground(field: Battlefield) -> Set:
    """Put a marker on every building and hill."""
    vital = (each for each in field.land.features if each.kind == "interior" or each.piece.crest)
    markers = [
        new_marker(f"marker-{number}", each.piece.label.capitalize(), each, MarkerFields(is_kept=True))
        for number, each in enumerate(vital, 1)
    ]
    text = f"Vital ground: {counted(len(markers), 'feature')}."
    return Set.objectives([*field.table.objectives, *markers][:MAX_OBJECTIVES], text)


def name_the_commanders(now: Now) -> Procedure[None]:
    for side in SIDES:
        field = Battlefield.of(now)
        leaders = [each for each in field.forces(side) if each.has("leader")]
        leaders.sort(key=lambda each: -each.markers.points)
        if leaders and not any(each.markers.is_the_commander for each in leaders):
            options = tuple(
                Option(key=each.id, label=each.label, rank="main" if each is leaders[0] else "plain")
                for each in leaders
            )
            is_secret = any(each.markers.is_secret for each in leaders)
            prompt = f"Who commands {whose(side)} army?"
            ask = Choose(key="commander", prompt=prompt, options=options, is_secret=is_secret)
            unit = yield from decide(field, side, ask)
            is_concealed = any(each.markers.away == "concealed" for each in leaders)
            label = next(each.label for each in leaders if each.id == unit)
            text = "" if is_concealed else f"{label} commands {whose(side)} army."
            yield Markers.set(unit, text, is_the_commander=True)


def take_vital_ground(now: Now) -> Iterator[Fact]:
    """Give each marker to the side that alone has infantry there. Otherwise its holder keeps it."""
    for objective in filter(is_a_mission_marker, now().table.objectives):
        sides = {each.side for each in holders(Battlefield.of(now), objective) if not each.is_a_vehicle}
        if len(sides) == 1:
            yield from secured(now().table, objective, sides.pop())


def grand_score(state: State, side: Side) -> int:
    field, (width, depth) = Battlefield.on(state.table), state.table.size
    intruders = (each.figure.at for each in troops(field, other(side)))
    quarters = {x < width / 2 for x, y in intruders if abs(y - edge_of(state.table, side)) < depth / 2}
    losses = lost(state, other(side), is_over=False).values()
    destroyed = sum(each.type != "individual" for each in losses)
    commanders = sum(COMMANDER_POINTS for each in losses if each.is_the_commander)
    return count_secured(state.table, side) + (0 if quarters else 2) + destroyed + commanders
