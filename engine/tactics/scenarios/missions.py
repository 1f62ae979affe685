"""The Battle scenario's six objectives: their markers, and what is done at them (pages 76 and 77)."""

from collections.abc import Iterable, Iterator
from typing import Any

from engine.play.asks import Procedure
from engine.play.facts import Fact, Set
from engine.play.game import Now
from engine.play.sides import SIDES
from engine.play.state import State
from engine.table.features import Feature
from engine.table.pieces import Objective, Table
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.muster.tally import roll_call
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.scenarios.areas import zone_depth
from engine.tactics.scenarios.markers import centre_line, holder, is_on, marker_on, middle_of, nearest_to, secured
from engine.tactics.scenarios.scenario import Mission
from engine.tactics.troops.units import Markers, Unit
from engine.tactics.turns.acts import hands

VITAL = 4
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


def set_the_mission(state: State, mission: Mission) -> Iterator[Fact]:
    markers = [
        Objective.model_validate({"id": f"marker-{number}", **fields})
        for number, fields in enumerate(_markers(state, mission), 1)
    ]
    yield Progress.set(f"The objective is {mission}. {GOALS[mission]}", mission=mission)
    yield Set.objectives([*(each for each in state.table.objectives if not each.id.startswith("marker-")), *markers])
    if mission == "Engagement":
        yield from _even_the_stakes(state)


def _markers(state: State, mission: Mission) -> list[dict[str, Any]]:
    field = Battlefield.on(state.table)
    width, depth = field.table.size

    def on(chosen: Iterable[Feature], name: str) -> list[dict[str, Any]]:
        return [{"name": name} | marker_on(each) for each in chosen]

    def across(y: float, name: str, count: int, **fields: str) -> list[dict[str, Any]]:
        return [
            {"name": name, "at": (round(width * (number + 1) / (count + 1), 2), y), **fields} for number in range(count)
        ]

    if mission == "Vital Ground":
        vital = (
            each for each in field.land.landmarks if each.footprint.shape.distance(middle_of(field)) <= field.far(VITAL)
        )
        return on(vital, "Vital ground") or across(depth / 2, "Vital ground", 1)
    if mission == "Hold the Field":
        return [
            each | {"name": f"Marker {letter}"} for each, letter in zip(across(depth / 2, "", 3), "ABC", strict=True)
        ]
    if mission == "Search and Retrieve":
        nearest = nearest_to(field, centre_line(field))[:HIDING_PLACES]
        return [
            each | {"unsearched": True} for each in on(nearest, "Search") or across(depth / 2, "Search", HIDING_PLACES)
        ]
    inset = zone_depth(state) / 3
    return [*across(depth - inset, "Your goal", 2, side="player"), *across(inset, "Their goal", 2, side="enemy")] * (
        mission == "Recon in Force"
    )


def _even_the_stakes(state: State) -> Iterator[Set]:
    """The side with fewer units has its dearest count double."""
    fewer, more = sorted(
        ([unit for unit in roll_call(state, side).items() if unit[1].worth] for side in SIDES), key=len
    )
    for unit, _ in sorted(fewer, key=lambda each: -each[1].points)[: len(more) - len(fewer)]:
        yield Markers.set(unit, worth=2)


def secure(now: Now) -> Iterator[Fact]:
    for objective in now().table.objectives if Progress.of(now()).mission == "Hold the Field" else ():
        if is_the_missions(objective) and (side := holder(Battlefield.of(now), objective)):
            yield from secured(now().table, objective, side)


def is_the_missions(objective: Objective) -> bool:
    return not objective.extras.keys() & {"goal", "item"}


def search(now: Now, unit_id: str) -> Procedure[None]:
    """Infantry search the marked features that they enter."""
    for objective in (each for each in now().table.objectives if each.extras.get("unsearched")):
        field = Battlefield.of(now)
        unit = field.get(unit_id)
        if unit and hands(unit) and objective in field.table.objectives and is_on(field, unit, objective):
            finder = min(unit.combatants, key=lambda each: gap_to_point((each,), objective.at))
            found = {"id": THE_ITEM, "name": "The item", "at": finder.figure.at, "carrier": finder.id, "item": True}
            yield from _look(now, field.table, objective, Objective.model_validate(found), unit)


def _look(now: Now, table: Table, marker: Objective, found: Objective, unit: Unit) -> Procedure[None]:
    """The last marker always has it, however few there were."""
    searches, left = Progress.of(now()).searches + 1, [each for each in table.objectives if each.id != marker.id]
    die = yield from d6(now, "search", f"{unit.label} searches, and finds it on {searches} or less.", unit.lead)
    yield Progress.set(searches=searches)
    if die <= searches or not any(each.extras.get("unsearched") for each in left):
        yield Set.objectives(
            [*(each for each in left if not each.extras.get("unsearched")), found], f"{unit.label} finds the item."
        )
    else:
        yield Set.objectives(left, f"{unit.label} searches, rolls {die}, and finds nothing.")
