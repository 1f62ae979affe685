"""The Battle scenario's six objectives: their markers, and what is done at them (pages 76 and 77)."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.play.asks import Procedure
from engine.play.facts import Fact, Set
from engine.play.game import Now
from engine.play.sides import SIDES
from engine.play.state import State
from engine.table.features import Feature
from engine.table.pieces import Objective
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.muster.fielded_units import units_fielded
from engine.tactics.objective_fields import ItemFields, MarkerFields
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.scenarios.areas import zone_depth
from engine.tactics.scenarios.markers import centre_line, holder, is_on, middle_of, nearest_to, new_marker, secured
from engine.tactics.scenarios.scenario import Mission
from engine.tactics.troops.units import Markers, Unit
from engine.tactics.turns.actions import able_figures

VITAL_RANGE = 4
THE_ITEM = "item"
HIDING_PLACES = 6
GOALS: dict[Mission, str] = {
    "Engagement": "Destroy or drive off more units than you lose.",
    "Vital Ground": "End with troops in most of the marked features, and no enemy in them.",
    "Hold the Field": 'Secure two of the three markers, by ending a round within 2" with no enemy as near.',
    "Recon in Force": "End with more infantry units in the enemy's deployment area than they have in yours.",
    "Break Point": "Be first to destroy or drive off half of the other side's units.",
    "Search and Retrieve": "Search the marked features with infantry, and have the item at the end.",
}


class _Site(NamedTuple):
    name: str
    where: Feature | Point
    fields: MarkerFields = MarkerFields()


def set_the_mission(state: State, mission: Mission) -> Iterator[Fact]:
    markers = [new_marker(f"marker-{number}", *site) for number, site in enumerate(_sites(state, mission), 1)]
    yield Progress.set(f"The objective is {mission}. {GOALS[mission]}", mission=mission)
    yield Set.objectives([*(each for each in state.table.objectives if not each.id.startswith("marker-")), *markers])
    if mission == "Engagement":
        yield from _balance_unit_worth(state)


def _sites(state: State, mission: Mission) -> list[_Site]:
    field = Battlefield.on(state.table)
    width, depth = field.table.size

    def across(y: float, count: int) -> list[Point]:
        return [(round(width * (number + 1) / (count + 1), 2), y) for number in range(count)]

    match mission:
        case "Vital Ground":
            middle, reach = middle_of(field), field.far(VITAL_RANGE)
            vital = [each for each in field.land.landmarks if each.footprint.shape.distance(middle) <= reach]
            return [_Site("Vital ground", each) for each in vital or across(depth / 2, 1)]
        case "Hold the Field":
            return [_Site(f"Marker {letter}", each) for each, letter in zip(across(depth / 2, 3), "ABC", strict=True)]
        case "Search and Retrieve":
            places = nearest_to(field, centre_line(field))[:HIDING_PLACES] or across(depth / 2, HIDING_PLACES)
            return [_Site("Search", each, MarkerFields(unsearched=True)) for each in places]
        case "Recon in Force":
            inset = zone_depth(state) / 3
            return [
                *(_Site("Your goal", each, MarkerFields(side="player")) for each in across(depth - inset, 2)),
                *(_Site("Their goal", each, MarkerFields(side="enemy")) for each in across(inset, 2)),
            ]
        case _:
            return []


def _balance_unit_worth(state: State) -> Iterator[Set]:
    """Make the most expensive units of the smaller force count double, until both are worth the same."""
    forces = ([unit for unit in units_fielded(state, side).items() if unit[1].worth] for side in SIDES)
    fewer, more = sorted(forces, key=len)
    for unit, _ in sorted(fewer, key=lambda each: -each[1].points)[: len(more) - len(fewer)]:
        yield Markers.set(unit, worth=2)


def secure(now: Now) -> Iterator[Fact]:
    """Give each marker of Hold the Field to the side that alone has troops there."""
    for objective in now().table.objectives if Progress.of(now()).mission == "Hold the Field" else ():
        if is_a_mission_marker(objective) and (side := holder(Battlefield.of(now), objective)):
            yield from secured(now().table, objective, side)


def is_a_mission_marker(objective: Objective) -> bool:
    fields = MarkerFields.of(objective)
    return not (fields.goal or fields.item)


def search(now: Now, unit_id: str) -> Procedure[None]:
    """Let infantry search the marked features that they have entered."""
    for objective in (each for each in now().table.objectives if MarkerFields.of(each).unsearched):
        field = Battlefield.of(now)
        unit = field.get(unit_id)
        if unit and able_figures(unit) and objective in field.table.objectives and is_on(field, unit, objective):
            yield from _search_marker(now, objective, unit)


def _search_marker(now: Now, marker: Objective, unit: Unit) -> Procedure[None]:
    """Roll to find the item at a marker. The last marker always has it."""
    searches = Progress.of(now()).searches + 1
    left = [each for each in now().table.objectives if each.id != marker.id]
    others = [each for each in left if not MarkerFields.of(each).unsearched]
    die = yield from d6(now, "search", f"{unit.label} searches, and finds it on {searches} or less.", unit.lead)
    yield Progress.set(searches=searches)
    if die <= searches or others == left:
        finder = min(unit.combatants, key=lambda each: gap_to_point([each], marker.at))
        item = Objective(id=THE_ITEM, name="The item", at=finder.figure.at, carrier=finder.id)
        yield Set.objectives(
            [*others, ItemFields(item=True).on(item)], f"{unit.label} searches, rolls {die}, and finds the item."
        )
    else:
        yield Set.objectives(left, f"{unit.label} searches, rolls {die}, and finds nothing.")
