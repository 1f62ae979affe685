"""The Battle Plan table: a surprise in each even round (pages 58 and 59). One that cannot apply is ignored."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import shapely

from engine.play.asks import Procedure
from engine.play.catalogue import row_of
from engine.play.dice import break_tie
from engine.play.facts import Fact, Note, Set
from engine.play.game import Now
from engine.squads.arrivals import add_figures
from engine.squads.setting_down import relocate
from engine.table.features import Feature
from engine.table.pieces import Objective, Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.targeting import visible_targets
from engine.tactics.ground.contact import gap_to_point, occupies, placement_in
from engine.tactics.ground.spots import distance_to
from engine.tactics.muster.arrivals import arrive, has_room_for, is_a_skirmish, vantage_points
from engine.tactics.muster.enemy_table import INFANTRY
from engine.tactics.muster.recruiting import replacements
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.rolling import on_a_table
from engine.tactics.scenarios.markers import objectives_of
from engine.tactics.troops.lists import of_rank
from engine.tactics.troops.units import Unit

T = TypeVar("T")
Event = Callable[[Now, Battlefield], Procedure[None]]


def _any_of(things: Sequence[T]) -> Procedure[list[T]]:
    """Pick one at random, and return it in a list, which is empty if there is none."""
    return [(yield from break_tie(things, "battle plan", "Which one"))] if things else []


def _squads(field: Battlefield) -> list[Unit]:
    return [each for each in _on_foot(field) if not (each.is_an_individual or each.is_a_gun_crew)]


def _on_foot(field: Battlefield, side: Side = "enemy") -> list[Unit]:
    return [each for each in field.units(side) if not each.is_a_vehicle]


def _is_near_an_objective(field: Battlefield, unit: Unit) -> bool:
    return any(gap_to_point(unit.combatants, goal.at) <= field.far(12) for goal in field.table.objectives)


def _nearest(field: Battlefield, unit: Unit, way: int = 0) -> Feature | None:
    """Return the feature nearest to a unit.

    `way` is 0 for any, or 1 for one behind it and -1 for one ahead that it is not already in.
    """
    features = field.land.landmarks
    if way:
        beyond = (each for each in features if way * (each.footprint.centre[1] - unit.centre[1]) > 0)
        features = [each for each in beyond if not occupies(unit, each)]
    return min(features, key=lambda each: distance_to(each, unit.centre), default=None)


def _bring(now: Now, name: str, feature: Feature, *, has_acted: bool = False) -> Procedure[None]:
    if has_room_for(now(), [name]):
        yield from arrive(now, name, *placement_in(feature), has_acted=has_acted, is_alone=is_a_skirmish(now()))


def _has_fewer_vehicles(field: Battlefield) -> bool:
    mine, theirs = (sum(each.is_a_vehicle for each in field.units(side)) for side in ("player", "enemy"))
    return mine > theirs


def _restored(now: Now, unit: Unit, feature: Feature) -> Iterator[Fact]:
    field = Battlefield.of(now)
    yield from relocate(field, unit.combatants, *placement_in(feature))
    yield from _filled_up(now, unit, None)
    yield unit.set(suppression=0)
    for each in (Battlefield.of(now).get(unit.id) or unit).combatants:
        full = of_rank(each.profile.lifeform.kill_points, each.profile.rank)
        if full > each.profile.kill_points:
            yield each.set(kill_points=full)


def _filled_up(now: Now, unit: Unit, count: int | None) -> Iterator[Fact]:
    """Add that many figures to a unit, or with None bring it back to full strength."""
    figures = replacements(now(), unit, count)
    if figures:
        yield unit.set(members=[*dict.fromkeys([*unit.markers.members, *(each.id for each in figures)])])
        field = Battlefield.of(now)
        yield from add_figures(field, figures, (field.get(unit.id) or unit).centre)


def defend_in_place(now: Now, field: Battlefield) -> Procedure[None]:
    in_terrain = [each for each in field.units("enemy") if any(occupies(each, one) for one in field.land.landmarks)]
    for unit in (yield from _any_of(in_terrain)):
        yield unit.set(f"{unit.label} digs in, on Overwatch.", orders="defend", overwatch=True)


def sniper(now: Now, field: Battlefield) -> Procedure[None]:
    for mark in (yield from _any_of(_on_foot(field, "player"))):
        if has_room_for(now(), ["Sharpshooter"]) and (points := (yield from vantage_points(field, mark))):
            feature, worth = points[0]
            yield from arrive(now, "Sharpshooter", placement_in(feature)[0], worth)


def pull_back_and_reform(now: Now, field: Battlefield) -> Procedure[None]:
    for unit in (yield from _any_of([each for each in _on_foot(field) if replacements(now(), each, None)])):
        if feature := _nearest(field, unit, 1):
            yield Note(text=f"{unit.label} pulls back to the {feature.piece.label}, and is at full strength.")
            yield from _restored(now, unit, feature)


def await_orders(now: Now, field: Battlefield) -> Procedure[None]:
    for unit in (yield from _any_of(field.units("enemy"))):
        yield unit.set(f"{unit.label} will only return fire this round.", orders="await", overwatch=True, acted=True)


def command_confusion(now: Now, field: Battlefield) -> Procedure[None]:
    for unit in (yield from _any_of(field.units("enemy"))):
        yield unit.set(f"{unit.label} does not act this round.", acted=True)


def outflanking(now: Now, field: Battlefield) -> Procedure[None]:
    (x,) = yield from _any_of([0, field.table.size[0]])
    edge = shapely.LineString([(x, 0), (x, field.table.size[1])])
    on_the_flank = [each for each in field.land.landmarks if each.footprint.shape.distance(edge) <= field.far(6)]
    for feature in (yield from _any_of(on_the_flank)):
        yield from _bring(now, INFANTRY, feature, has_acted=True)


def narrow_focus(now: Now, field: Battlefield) -> Procedure[None]:
    far_off = [
        goal
        for goal in objectives_of(field, "enemy")
        if all(gap_to_point(each.combatants, goal.at) > field.far(6) for each in field.units("enemy"))
    ]
    for goal in (yield from _any_of(far_off)):
        yield Set.objective(field.table, MarkerFields(ignored=True).on(goal), f"The enemy gives up on {goal.label}.")


def armored_focus(now: Now, field: Battlefield) -> Procedure[None]:
    if _has_fewer_vehicles(field) and has_room_for(now(), ["Light tank"]):
        (rival,) = yield from _any_of([each for each in field.units("player") if each.is_a_vehicle])
        yield from arrive(now, "Light tank", (rival.centre[0], field.table.size[1]))


def withdrawal(now: Now, field: Battlefield) -> Procedure[None]:
    for unit in (yield from _any_of(_on_foot(field))):
        behind: list[Objective] = [each for each in objectives_of(field, "enemy") if each.at[1] > unit.centre[1]]
        goal = min(behind, key=lambda each: gap_to_point(unit.combatants, each.at), default=None)
        feature = _nearest(field, unit, 1)
        if place := goal.at if goal else feature and placement_in(feature)[0]:
            yield unit.set(f"{unit.label} has orders to withdraw.", orders="go", goal=list(place))


def assault_group(now: Now, field: Battlefield) -> Procedure[None]:
    free = [each for each in field.land.landmarks if not any(occupies(unit, each) for unit in field.units("player"))]
    for goal in (yield from _any_of(field.table.objectives)):
        for feature in sorted(free, key=lambda each: distance_to(each, goal.at))[1:2]:
            yield from _bring(now, "Storm squad", feature)


def reinforce_the_center(now: Now, field: Battlefield) -> Procedure[None]:
    if has_room_for(now(), [INFANTRY]):
        middle = field.table.size[0] / 2, field.table.size[1]
        yield from arrive(now, INFANTRY, middle, is_alone=is_a_skirmish(now()))


def push_forward(now: Now, field: Battlefield) -> Procedure[None]:
    for unit in (yield from _any_of(field.units("enemy"))):
        if feature := _nearest(field, unit, -1):
            goal, _ = placement_in(feature)
            yield unit.set(f"{unit.label} has orders to take the {feature.piece.label}.", orders="go", goal=list(goal))


def light_support(now: Now, field: Battlefield) -> Procedure[None]:
    """Bring on an armored car where the way onto the table is clear for longest."""
    if _has_fewer_vehicles(field) and has_room_for(now(), ["Armored car"]):
        width, depth = field.table.size
        shapes = (each.footprint.shape for each in field.land.features)
        terrain = shapely.union_all([shapely.box(0, -1, width, 0), *shapes])
        lanes = {x: shapely.box(x - 1.5, -1, x + 1.5, depth) for x in np.arange(2, width - 1)}
        x = min(lanes, key=lambda x: terrain.intersection(lanes[x]).bounds[3])
        yield from arrive(now, "Armored car", (float(x), depth))


def reinforce_position(now: Now, field: Battlefield) -> Procedure[None]:
    seen = [prospect for each in field.units("player") for prospect in visible_targets(field, each.combatants)]
    in_the_open = {each.unit.id for each in seen if not each.is_in_cover}
    sheltered = [
        each
        for each in _squads(field)
        if each.id not in in_the_open and (near := _nearest(field, each)) and distance_to(near, each.centre) <= 3
    ]
    for unit in (yield from _any_of(sheltered)):
        yield unit.suppressed_by(-1, f"One more figure joins {unit.label}.")
        yield from _filled_up(now, unit, 1)


def second_wave(now: Now, field: Battlefield) -> Procedure[None]:
    idle = [each for each in _squads(field) if not _is_near_an_objective(field, each)]
    features = sorted(field.land.landmarks, key=lambda each: -each.footprint.centre[1])
    for unit, feature in zip(idle, features, strict=False):
        yield Note(text=f"A fresh squad at the {feature.piece.label} takes the place of {unit.label}.")
        yield from _restored(now, unit, feature)


def concentrated_push(now: Now, field: Battlefield) -> Procedure[None]:
    forward = [each for each in field.units("enemy") if _is_near_an_objective(field, each)]
    for unit in (yield from _any_of(forward)):
        if feature := _nearest(field, unit):
            yield from _bring(now, INFANTRY, feature, has_acted=True)


PLANS: dict[int, Event] = {
    5: defend_in_place,
    9: sniper,
    15: pull_back_and_reform,
    23: await_orders,
    30: command_confusion,
    36: outflanking,
    41: narrow_focus,
    47: armored_focus,
    56: withdrawal,
    61: assault_group,
    68: reinforce_the_center,
    76: push_forward,
    81: light_support,
    88: reinforce_position,
    93: second_wave,
    100: concentrated_push,
}
"""The events, by the highest D100 roll that gives each."""


def event_for(die: int) -> Event:
    return row_of(PLANS, die)


def _name(die: int) -> str:
    return event_for(die).__name__.replace("_", " ").capitalize()


def battle_plan(now: Now) -> Procedure[None]:
    die = yield from on_a_table(now, "Battle Plan", 100, _name)
    yield Note(text=f"Battle Plan, {die}: {_name(die)}.")
    table = now().table
    yield from event_for(die)(now, Battlefield.of(now))
    if now().table is table:
        yield Note(text="It does not apply.")
