"""The audit of a finished log against this game's rules. It does not use the engine's own distances and limits."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from engine.fubar.battlefield import Battlefield
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.play.facts import Fact, Move, Note, Rolled, Set, Strike
from engine.play.log import Entry
from engine.play.state import State
from engine.squads.audit import TOLERANCE, audit_with, collisions, enters, route_faults
from engine.table.pieces import Table

SUPPRESSION = {"green": 1, "seasoned": 2, "veteran": 3, "elite": 4}


@dataclass
class _Activation:
    unit: str
    spent: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """The inches that each figure has moved."""
    extra: float = 0
    has_fired: bool = False


def audit(start: Table, log: Sequence[Entry]) -> Iterator[str]:
    tried: Counter[str] = Counter()
    stack: list[_Activation] = []

    def faults_of(state: State, fact: Fact) -> Iterator[str]:
        if isinstance(fact, Move) and fact.kind == "move":
            yield from (f"{fact.figure} {fault}" for fault in _move_faults(state, fact, stack[0] if stack else None))
        elif isinstance(fact, Note):
            for strike in (each for each in fact.strikes if each.shots):
                yield from (f"{strike.by} {fault}" for fault in _fire_faults(state, strike, stack))
        elif isinstance(fact, Rolled) and fact.key in ("gallop", "haste", "length") and stack:
            stack[0].extra += sum(fact.dice)
        elif isinstance(fact, Set) and fact.unit and fact.values.get("acted") and "type" not in fact.values:
            tried[fact.unit] += 1
            if tried[fact.unit] > 1:
                yield f"{fact.unit} activates twice"
        elif isinstance(fact, Set) and fact.figure and fact.values.get("suppressed"):
            yield from _suppression_faults(state.after([fact]), fact.figure)
        elif isinstance(fact, Set) and not (fact.unit or fact.figure or fact.table):
            if isinstance(active := fact.values.get("active"), list):
                known = {each.unit: each for each in stack}
                stack[:] = [known.get(unit) or _Activation(unit) for unit in map(str, active)]
            if fact.values.get("stage") == "closing":
                units = Battlefield.on(state.table).forces()
                yield from (f"{each.id} never tries to activate" for each in units if not each.has_acted)
                tried.clear()

    return audit_with(start, log, faults_of)


def _move_length(combatant: Combatant) -> float:
    speed = combatant.handling.speed
    return speed / 2 if combatant.is_a_vehicle else speed + (combatant.profile.faction == "Silmn")


def _move_faults(state: State, move: Move, active: _Activation | None) -> Iterator[str]:
    table, cost = state.table, move.cost or 0
    combatant = (ground := Battlefield.on(table)).combatant(move.figure)
    unit = ground.unit_of(combatant)
    if combatant.profile.suppressed or "immobilised" in combatant.profile.damage:
        yield "moves when it cannot"
    yield from route_faults(combatant.figure, move)
    if unit.markers.impulse is not None:
        if cost > unit.markers.impulse + TOLERANCE:
            yield f'scrambles {cost:.2f}"'
    elif not (active and active.unit == unit.id):
        yield "moves out of turn"
    else:
        active.spent[combatant.id] += cost
        actions = 1 if active.has_fired or unit.markers.is_a_second_roll else 2
        if active.spent[combatant.id] > actions * _move_length(combatant) + active.extra + TOLERANCE:
            yield f'spends {active.spent[combatant.id]:.2f}"'
        is_in_rough = enters(move, (each for each in table.terrain if each.difficult))
        if is_in_rough and not (unit.markers.rough or _ignores_terrain(combatant, unit)):
            yield "crosses difficult ground with no die"
    if combatant.is_a_vehicle:
        yield from _steering_faults(combatant, move)
    elif not _ignores_terrain(combatant, unit):
        yield from collisions(table, combatant.figure, move)


def _ignores_terrain(combatant: Combatant, unit: Unit) -> bool:
    return combatant.is_a_vehicle or combatant.has("ignores terrain") or unit.markers.leap is not None


def _steering_faults(vehicle: Combatant, move: Move) -> Iterator[str]:
    legs = [
        (math.dist(one[:2], two[:2]), math.degrees(math.atan2(one[0] - two[0], two[1] - one[1])))
        for one, two in pairwise(move.path)
    ]
    legs = [leg for leg in legs if leg[0] > TOLERANCE]
    headings = [vehicle.figure.heading, *(heading for _, heading in legs)]
    turns = [abs((new - old + 180) % 360 - 180) for old, new in pairwise(headings)]
    is_backing = len(turns) == 1 and turns[0] > 170
    if vehicle.handling.turning and not is_backing:
        if any(turn > 46 for turn in turns):
            yield "turns too sharply"
        if any(length < vehicle.handling.turning - TOLERANCE for length, _ in legs[:-1]):
            yield "turns again too soon"


def _fire_faults(state: State, strike: Strike, stack: Sequence[_Activation]) -> Iterator[str]:
    ground = Battlefield.on(state.table)
    if not (ground.has(strike.by) and ground.has(strike.at)):
        return
    firer, target = ground.combatant(strike.by), ground.unit_with(strike.at)
    if firer.profile.suppressed:
        yield "fires while suppressed"
    is_crew_served = not firer.is_a_vehicle and all(each.has("crew-served") for each in firer.profile.weapons)
    if firer.profile.moved and is_crew_served:
        yield "moves and fires a crew-served weapon"
    if stack and stack[0].unit == firer.unit:
        stack[0].has_fired = True
        gap = min(math.dist(firer.figure.at, each.figure.at) - each.figure.base.reach for each in target.combatants)
        if gap - firer.figure.base.reach > max(each.range for each in firer.profile.weapons) + TOLERANCE:
            yield "fires from out of range"
        if stack[0].spent[firer.id] > _move_length(firer) + stack[0].extra + TOLERANCE:
            yield "fires after two moves"
    elif not ground.unit_of(firer).markers.has_reacted:
        yield "fires out of turn"


def _suppression_faults(state: State, figure: str) -> Iterator[str]:
    unit = (ground := Battlefield.on(state.table)).unit_of(ground.combatant(figure))
    limits = (max(SUPPRESSION[each.level], each.training.suppression_limit) for each in unit.combatants)
    if unit.is_a_vehicle or unit.down > max(limits):
        yield f"{unit.id} has too many suppressed"
