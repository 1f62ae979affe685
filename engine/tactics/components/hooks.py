"""Runs the scenario components at the points of a battle where they apply."""

from collections.abc import Iterator, Sequence

import shapely

from engine.play.asks import Procedure
from engine.play.facts import Set
from engine.play.game import Now
from engine.play.state import State
from engine.play.wording import listed
from engine.squads.trips import Trip
from engine.table.terrain import Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.beasts import check_tempers, taming_actions
from engine.tactics.components.clouds import drift
from engine.tactics.components.concealment import reveal_in_entered_features
from engine.tactics.components.confusion import end_confusion_near_enemies, help_the_confused
from engine.tactics.components.demolition import demolition_actions, detonate
from engine.tactics.components.doors import door_actions
from engine.tactics.components.hazards import avoidance, cross_hazards, expose_to_lingering_chemicals, hazards
from engine.tactics.components.items import check_fragile_items, item_actions
from engine.tactics.components.mines import cross_mines
from engine.tactics.components.trackers import trigger_alarms
from engine.tactics.ground.zones import shape_of, without
from engine.tactics.terrain_fields import Chemical, Duration, Mines
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import SpecialAction


def after_a_move(now: Now, unit_id: str, trips: Sequence[Trip]) -> Procedure[None]:
    """Resolve what a unit has met on its move. A unit that has stood still has no trips."""
    yield from reveal_in_entered_features(now, unit_id)
    yield from cross_mines(now, unit_id, trips)
    yield from cross_hazards(now, unit_id, trips)
    yield from help_the_confused(now, unit_id)


def between_activations(now: Now) -> Procedure[None]:
    yield from end_confusion_near_enemies(Battlefield.of(now))
    yield from check_fragile_items(now)


def at_the_end_of_a_round(now: Now) -> Procedure[None]:
    if spent := [each for each in now().table.terrain if Duration.of(each).for_a_round]:
        yield without(now().table, spent, f"The {listed([each.label for each in spent])} is over.")
    yield from drift(now)
    yield from expose_to_lingering_chemicals(now)
    yield from check_tempers(now)


def once_the_clock_has_moved(now: Now) -> Procedure[None]:
    yield from detonate(now)
    yield from trigger_alarms(now)


def component_actions(now: Now, field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    yield from item_actions(now, field, unit)
    yield from door_actions(field, unit)
    yield from demolition_actions(field, unit)
    yield from taming_actions(field, unit)


def with_hazards_closed(state: State, unit: Unit) -> State:
    """Make the hazards that endanger a unit impassable, for the AI to plan its move.

    A hazard that the unit stands in stays open, so that it can leave.
    """
    bodies = shapely.union_all([each.stance.base.polygon(each.figure.at) for each in unit.combatants])
    feared = [each for each in hazards(state.table) if _endangers(each, unit) and not shape_of(each).intersects(bodies)]
    closed = (each.model_copy(update={"impassable": True}) if each in feared else each for each in state.table.terrain)
    return state.after([Set.terrain(closed, "")]) if feared else state


def _endangers(piece: Terrain, unit: Unit) -> bool:
    chemical = Chemical.find(piece)
    return avoidance(unit.lead, chemical) > 1 if chemical else Mines.find(piece) is not None
