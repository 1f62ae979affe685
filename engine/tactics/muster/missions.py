"""The Battle scenario's six objectives: their markers, and who has them (pages 76, 77 and 126)."""

from collections.abc import Iterable, Iterator
from typing import Any

import shapely

from engine.play.asks import Procedure
from engine.play.facts import Fact, Set, advance
from engine.play.game import Now
from engine.play.sides import SIDES, whose
from engine.play.state import State
from engine.table.arrays import HAIR
from engine.table.features import Feature
from engine.table.pieces import Objective, Side, Table
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import BESIDE, gap_to_point, occupies
from engine.tactics.muster.tally import roll_call
from engine.tactics.progress import Mission, Progress
from engine.tactics.rolling import d6
from engine.tactics.troops.units import Unit

HOLDING = 2
VITAL = 4
NEUTRAL_ZONE = 24
SHALLOWEST_ZONE = 4
HIDING_PLACES = 6
GOALS: dict[Mission, str] = {
    "Engagement": "Destroy or drive off more units than you lose.",
    "Vital Ground": "End with troops in most of the marked features, and no enemy in them.",
    "Hold the Field": 'Secure two of the three markers, by ending a round within 2" with no enemy as near.',
    "Recon in Force": "End with more infantry units in the enemy's deployment area than they have in yours.",
    "Break Point": "Be first to destroy or drive off half of the other side's units.",
    "Search and Retrieve": "Search the marked features with infantry, and have the item at the end.",
}


def zone_depth(field: Battlefield) -> float:
    return max((field.table.size[1] - field.far(NEUTRAL_ZONE)) / 2, SHALLOWEST_ZONE)


def zone(field: Battlefield, side: Side) -> shapely.Polygon:
    (width, depth), deep = field.table.size, zone_depth(field)
    return shapely.box(0, 0, width, deep) if side == "player" else shapely.box(0, depth - deep, width, depth)


def set_the_mission(state: State, mission: Mission) -> Iterator[Fact]:
    field = Battlefield.on(state.table)
    markers = [
        Objective.model_validate({"id": f"marker-{number}", **fields})
        for number, fields in enumerate(_markers(field, mission), 1)
    ]
    yield advance(f"The objective is {mission}. {GOALS[mission]}", mission=mission)
    yield Set.objectives([*(each for each in state.table.objectives if not each.id.startswith("marker-")), *markers])
    if mission == "Engagement":
        yield from _even_the_stakes(state)


def _markers(field: Battlefield, mission: Mission) -> list[dict[str, Any]]:
    (width, depth), features = field.table.size, field.land.landmarks
    middle, centre_line = shapely.Point(width / 2, depth / 2), shapely.LineString([(0, depth / 2), (width, depth / 2)])

    def on(chosen: Iterable[Feature], name: str) -> list[dict[str, Any]]:
        points = ((each.footprint.shape.representative_point(), each.piece) for each in chosen)
        return [
            {"name": name, "at": (round(point.x, 2), round(point.y, 2)), "terrain": piece.id} for point, piece in points
        ]

    def across(y: float, name: str, count: int, **fields: str) -> list[dict[str, Any]]:
        return [
            {"name": name, "at": (round(width * (number + 1) / (count + 1), 2), y), **fields} for number in range(count)
        ]

    if mission == "Vital Ground":
        vital = (each for each in features if each.footprint.shape.distance(middle) <= field.far(VITAL))
        return on(vital, "Vital ground") or across(depth / 2, "Vital ground", 1)
    if mission == "Hold the Field":
        return [
            each | {"name": f"Marker {letter}"} for each, letter in zip(across(depth / 2, "", 3), "ABC", strict=True)
        ]
    if mission == "Search and Retrieve":
        nearest = sorted(features, key=lambda each: each.footprint.shape.distance(centre_line))[:HIDING_PLACES]
        return [
            each | {"unsearched": True} for each in on(nearest, "Search") or across(depth / 2, "Search", HIDING_PLACES)
        ]
    inset = zone_depth(field) / 3
    return [*across(depth - inset, "Your goal", 2, side="player"), *across(inset, "Their goal", 2, side="enemy")] * (
        mission == "Recon in Force"
    )


def _even_the_stakes(state: State) -> Iterator[Set]:
    """The side with fewer units has its dearest count double."""
    fewer, more = sorted(
        ([unit for unit in roll_call(state, side).items() if unit[1].worth] for side in SIDES), key=len
    )
    for unit, _ in sorted(fewer, key=lambda each: -each[1].points)[: len(more) - len(fewer)]:
        yield Set(unit=unit, values={"worth": 2})


def objectives_of(field: Battlefield, side: Side) -> list[Objective]:
    """Those that draw that side's AI."""
    own = (each for each in field.table.objectives if each.extras.get("side", side) == side)
    return [each for each in own if not (side == "enemy" and each.extras.get("ignored"))]


def is_on(field: Battlefield, unit: Unit, objective: Objective) -> bool:
    feature = next((each for each in field.land.features if each.piece.id == objective.extras.get("terrain")), None)
    if feature or objective.carrier:
        return occupies(unit, feature) if feature else objective in carried_by(field, unit)
    reach = BESIDE + 0.5 if objective.extras.get("item") else field.far(HOLDING)
    return gap_to_point(unit.troopers, objective.at) <= reach + HAIR


def goals_of(field: Battlefield, unit: Unit) -> list[Objective]:
    """Beasts can neither search nor carry."""
    takes_hands = {"unsearched", "item"} if unit.has("beast") else set()
    return [each for each in objectives_of(field, unit.side) if not takes_hands & each.extras.keys()]


def objective_held(field: Battlefield, unit: Unit) -> Objective | None:
    return next((each for each in goals_of(field, unit) if is_on(field, unit, each)), None)


def carried_by(field: Battlefield, unit: Unit) -> list[Objective]:
    return [each for each in field.table.objectives if any(each.carrier == one.id for one in unit.troopers)]


def holder(field: Battlefield, objective: Objective) -> Side | None:
    """The only side with troops there."""
    sides = {
        each.side
        for each in field.units()
        if not (each.markers.gave_ground or each.markers.crewless) and is_on(field, each, objective)
    }
    return sides.pop() if len(sides) == 1 else None


def secure(now: Now) -> Iterator[Fact]:
    for objective in now().table.objectives if Progress.of(now()).mission == "Hold the Field" else ():
        if (side := holder(Battlefield.of(now), objective)) and side != objective.extras.get("holder"):
            name = f"{objective.label.partition(':')[0]}: {'yours' if side == 'player' else 'theirs'}"
            text = f"{objective.label.partition(':')[0]} is secured by {whose(side)} troops."
            yield Set.objective(now().table, objective.model_copy(update={"holder": side, "name": name}), text)


def search(now: Now, unit_id: str) -> Procedure[None]:
    """Infantry search the marked features that they enter, and pick up the item if they come to it."""
    for objective in now().table.objectives:
        field = Battlefield.of(now)
        unit, table = field.get(unit_id), field.table
        if not unit or unit.markers.away or unit.is_a_vehicle or unit.has("beast") or objective not in table.objectives:
            continue
        finder = min(unit.troopers, key=lambda each: gap_to_point((each,), objective.at))
        found = Objective.model_validate(
            {"id": "item", "name": "The item", "at": finder.figure.at, "carrier": finder.id, "item": True}
        )
        if objective.extras.get("item") and not objective.carrier and is_on(field, unit, objective):
            yield Set.objective(table, found, f"{finder.label} picks up the item.")
        elif objective.extras.get("unsearched") and is_on(field, unit, objective):
            yield from _look(now, table, objective, found, unit)


def _look(now: Now, table: Table, marker: Objective, found: Objective, unit: Unit) -> Procedure[None]:
    """The last marker always has it, however few there were."""
    searches, left = Progress.of(now()).searches + 1, [each for each in table.objectives if each.id != marker.id]
    die = yield from d6(now, "search", f"{unit.label} searches, and finds it on {searches} or less.", unit.lead)
    yield advance(searches=searches)
    if die <= searches or not any(each.extras.get("unsearched") for each in left):
        yield Set.objectives(
            [*(each for each in left if not each.extras.get("unsearched")), found], f"{unit.label} finds the item."
        )
    else:
        yield Set.objectives(left, f"{unit.label} searches, rolls {die}, and finds nothing.")
