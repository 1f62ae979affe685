"""The less usual actions that a unit can take."""

from collections.abc import Iterator
from functools import partial

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note
from engine.play.game import Now
from engine.squads.arrivals import unused_id
from engine.table.terrain import Terrain
from engine.tactics.battlefield import COHERENCY, Battlefield
from engine.tactics.components.hooks import component_actions
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.ground.zones import without
from engine.tactics.progress import Progress
from engine.tactics.scenarios.goals import goal_actions
from engine.tactics.terrain_fields import AbandonedGun
from engine.tactics.troops.units import Markers, Unit
from engine.tactics.turns.actions import SpecialAction
from engine.tactics.turns.area_fire import shell
from engine.tactics.turns.leaving import exit_actions
from engine.tactics.turns.transports import beside, board, can_all_reach, crew_gets_in, crew_gets_out, has_room

DIRECT_COMMAND = 2


def special_actions(now: Now, field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    """Yield the special actions that are open to a unit. `field` is the table as it will be after the move."""
    guns = (arm for each in unit.combatants if not each.profile.is_spent for arm in each.profile.guns)
    for arm, weapon in {arm.name: arm.weapon.name for arm in guns if arm.weapon.has("area")}.items():
        fire = partial(shell, arm=arm)
        yield SpecialAction(f"shell:{arm}", f"{weapon} at a point", fire, is_an_action=True, is_rare=True)
    if not unit.markers.away:
        yield from _with_vehicles(Battlefield.of(now), field, unit)
        yield from _with_squads(field, unit)
        yield from _with_guns(field, unit) if not (unit.is_a_vehicle or unit.has("beast")) else ()
        yield from goal_actions(now, field, unit)
        yield from component_actions(now, field, unit)
        yield from exit_actions(field, unit)


def _with_vehicles(before: Battlefield, field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    has_moved = unit.has_moved
    if unit.is_a_vehicle and unit.lead.profile.crew and not has_moved:
        yield SpecialAction("crew-out", "The crew gets out", crew_gets_out, is_an_action=True, is_rare=True)
    for vehicle in beside(field, unit):
        may_board = vehicle.side == unit.side and has_room(field, vehicle, unit) and not (unit.gunner and has_moved)
        if may_board and can_all_reach(before, before.unit_of(unit.lead), vehicle):
            yield SpecialAction(f"board:{vehicle.id}", f"Board {vehicle.label}", partial(board, vehicle=vehicle))
        if vehicle.markers.crewless and unit.markers.crew_of:
            mount = partial(crew_gets_in, vehicle=vehicle)
            yield SpecialAction(f"mount:{vehicle.id}", f"Take over {vehicle.label}", mount, is_an_action=True)


def _with_squads(field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    for squad in field.friends(unit, field.far(DIRECT_COMMAND)):
        if unit.is_an_individual and unit.has("leader") and not (squad.is_a_vehicle or squad.is_an_individual):
            label = f"Take Direct Command of {squad.label}"
            yield SpecialAction(f"command:{squad.id}", label, partial(_take_command, squad=squad))


def _join_a_crew(now: Now, unit: Unit, crew: Unit) -> Procedure[None]:
    yield from join(unit, crew, f"{unit.label} joins {crew.label}.")


def join(unit: Unit, squad: Unit, text: str) -> Iterator[Fact]:
    yield Note(text=text)
    yield from (each.set(unit=squad.id) for each in unit.combatants)


def _take_command(now: Now, leader: Unit, squad: Unit) -> Procedure[None]:
    yield from join(leader, squad, f"{leader.label} takes Direct Command of {squad.label}.")
    if not squad.has_acted:
        yield Progress.set(active=[*dict.fromkeys([*Progress.of(now()).active, squad.id])])


def _with_guns(field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    """Yield the actions for abandoned guns and gun crews (page 48)."""
    arms = [arm for each in unit.combatants for arm in each.profile.arms]
    for gun in filter(AbandonedGun.find, field.table.terrain):
        if gap_to_point(unit.combatants, gun.pose[0]) <= COHERENCY:
            if unit.is_a_gun_crew and not unit.gunner:
                yield SpecialAction(f"man:{gun.id}", f"Take over the {gun.label}", partial(_take_over, gun=gun))
            if any(arm.weapon.has("melee", "grenade") and not arm.weapon.is_harmless for arm in arms):
                yield SpecialAction(f"wreck:{gun.id}", f"Wreck the {gun.label}", partial(_wreck, gun=gun))
    if unit.gunner and len(unit) > 1:
        yield SpecialAction("detach", "Detach one of the crew", _detach, is_rare=True)
    for crew in field.friends(unit, COHERENCY) if unit.is_a_gun_crew and not unit.gunner else ():
        if crew.gunner:
            yield SpecialAction(f"join:{crew.id}", f"Join {crew.label}", partial(_join_a_crew, crew=crew))


def _wreck(now: Now, unit: Unit, gun: Terrain, text: str = "wrecks") -> Procedure[None]:
    yield without(now().table, [gun], f"{unit.label} {text} the {gun.label}.")


def _take_over(now: Now, unit: Unit, gun: Terrain) -> Procedure[None]:
    gunner = min(unit.combatants, key=lambda each: gap_to_point((each,), gun.pose[0]))
    yield from _wreck(now, unit, gun, "takes over")
    yield gunner.set(weapons=[AbandonedGun.of(gun).gun, *gunner.profile.weapons], sign="Gun")


def _detach(now: Now, unit: Unit) -> Procedure[None]:
    hands = [each for each in unit.combatants if not (each.crewed_gun or each.has("leader"))]
    if not hands:
        return
    hand, new = hands[-1], unused_id(now(), f"{unit.id} hand")
    yield Markers.set(new, name=hand.label, type="weapon-team", acted=True)
    yield hand.set(f"{hand.label} leaves {unit.label}.", unit=new)
