"""Places a scenario's random components between the two sides."""

import shapely

from engine.play.asks import Procedure, Roll
from engine.play.dice import break_tie
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.sides import SIDES
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.clouds import Cloud
from engine.tactics.components.concealment import conceal, hideouts_for
from engine.tactics.components.demolition import hand_out
from engine.tactics.components.doors import doors
from engine.tactics.components.hazards import SPILL_RADIUS, Chemicals, DangerousTerrain
from engine.tactics.components.items import Item
from engine.tactics.components.mines import Minefield
from engine.tactics.ground.contact import occupies
from engine.tactics.ground.zones import disc, shape_of
from engine.tactics.progress import Progress
from engine.tactics.scenarios.areas import deployment_area, zone_depth
from engine.tactics.scenarios.scenario import Peril

GRID_STEPS = 6


def place_random_components(now: Now) -> Procedure[None]:
    scenario = Progress.of(now()).scenario
    for peril in scenario.perils:
        yield from _place(now, peril)
    if scenario.charges:
        units = sorted(Battlefield.of(now).units("player"), key=lambda each: each.is_a_gun_crew)
        yield from hand_out(units, scenario.charges)


def _place(now: Now, peril: Peril) -> Procedure[None]:
    field = Battlefield.of(now)
    match peril:
        case "marked minefield" | "hidden minefield":
            point = yield from _random_point(now)
            yield Minefield(is_hidden=peril == "hidden minefield").at(now(), point)
        case "smoke cloud" | "gas cloud":
            yield Cloud(kind="smoke" if peril == "smoke cloud" else "gas").at(field, (yield from _random_point(now)))
        case "chemical spill":
            yield Chemicals().over(field.table, (yield from _random_patch(now)))
        case "dangerous terrain":
            areas = shapely.union_all([deployment_area(now(), side) for side in SIDES])
            shapes = (shape_of(each.piece) for each in field.land.of_kind("area", "field"))
            rough = [each for each in shapes if each.disjoint(areas)]
            shape = yield from break_tie(rough, "peril", "Which feature") if rough else _random_patch(now)
            yield DangerousTerrain().over(field.table, shape)
        case "locked doors":
            for door in doors(field):
                if not door.token and not any(occupies(unit, door.building) for unit in field.units()):
                    yield door.shut(now().table, "locked")
        case "hidden item":
            yield from Item(showing="hidden").at(now, (yield from _random_point(now)))
            yield Note(text="An item is hidden between the two sides. A unit that stands still can search.")
        case "concealed enemy":
            yield from _conceal_one(now)
        case "confused enemy":
            units = [each for each in field.units("enemy") if not (each.is_a_vehicle or each.markers.confused)]
            if units:
                unit = yield from break_tie(units, "peril", "Which unit")
                yield unit.set(f"{unit.label} is confused.", confused=True)


def _conceal_one(now: Now) -> Procedure[None]:
    """Conceal a random enemy unit. The log names the unit, but not its hideout."""
    units = [each for each in Battlefield.of(now).units("enemy") if not each.is_a_vehicle]
    if units and (features := hideouts_for(now(), "enemy")):
        unit = yield from break_tie(units, "peril", "Which unit")
        yield Note(text=f"{unit.label} goes into hiding.")
        yield from conceal(now(), unit, (yield from break_tie(features, "hideout", "Where it hides")))


def _random_patch(now: Now) -> Procedure[shapely.Polygon]:
    return disc((yield from _random_point(now)), Battlefield.of(now).far(SPILL_RADIUS))


def _random_point(now: Now) -> Procedure[Point]:
    (width, depth), margin = now().table.size, zone_depth(now()) + 2
    across, along = yield from Roll(key="peril", prompt="Where it goes", count=2, sides=GRID_STEPS)
    return width * (across - 0.5) / GRID_STEPS, margin + (depth - 2 * margin) * (along - 0.5) / GRID_STEPS
