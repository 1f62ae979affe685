"""The rolls for Area and Stream weapons (pages 35, 39 and 124)."""

import math
from dataclasses import replace

import numpy as np
import shapely

from engine.play.asks import Procedure
from engine.play.dice import random_direction
from engine.play.facts import Add, Note, Set, Strike
from engine.play.game import Now
from engine.play.marks import Area, Trail
from engine.play.wording import counted, faces, inches
from engine.table.arrays import Floats
from engine.table.grouping import grouped
from engine.table.records import Position
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.areas import BLAST, in_the_blast, is_indoors, stream
from engine.tactics.firing.damage import inflict
from engine.tactics.firing.hits import Hit, weak_spot
from engine.tactics.firing.shot import ON_TARGET, Shot
from engine.tactics.firing.veteran_skills import VeteranSkills
from engine.tactics.ground.zones import cloud
from engine.tactics.objective_fields import ItemFields
from engine.tactics.rolling import d6, passes, roll, survives
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.weapons import Weapon

INDIRECT_FIRE_TARGET = 3
MAX_SCATTER = 5


def blast_circle(field: Battlefield, point: Position, radius: float = BLAST) -> Area:
    return Area.of(shapely.Point(point[:2]).buffer(field.far(radius)), "blast", "")


def indirect_fire_test(now: Now, shot: Shot, point: Position) -> Procedure[bool]:
    """Roll the Indirect Fire test, and return whether it passes.

    A crew that fails need not retake it for that point.
    """
    unit, needs = Battlefield.of(now).unit_of(shot.firer), INDIRECT_FIRE_TARGET - shot.firer.profile.combat_skill
    if unit.markers.ranged_on and math.dist(unit.markers.ranged_on, point[:2]) <= shot.field.far(BLAST):
        yield Note(text=f"{unit.label} has the range already, so it takes no Indirect Fire test.")
        return True
    die = yield from d6(now, "indirect", f"The Indirect Fire test, needing {needs}+.", shot.firer, needs)
    if die < needs:
        yield unit.set(f"{unit.label} rolls {die}, and is still finding the range.", ranged_on=list(point[:2]))
    else:
        yield Note(text=f"{unit.label} rolls {die}, needing {needs}+, and finds the range.")
    return die >= needs


def blast(now: Now, shot: Shot, point: Position, veterans: VeteranSkills) -> Procedure[list[Hit]]:
    firer, needs, name = shot.firer, shot.to_hit or 6, shot.weapon.name.lower()
    die = yield from d6(now, "targeting", f"{firer.label}'s {name}: on target with {needs}+.", firer, needs)
    die = yield from veterans.improve(now, shot, die)
    field, text = Battlefield.of(now), f"{firer.label}'s {name} rolls {die}, needing {needs}"
    scatters = field.options.stray_shells or is_indoors(field, point)
    if die < needs and not scatters:
        yield Note(text=f"{text}, and does no harm.", strikes=(Strike(by=firer.id, at=shot.target.id, hits=0),))
        return []
    if die < needs:
        distance = field.far(MAX_SCATTER if die == 1 else min(needs - die, ON_TARGET))
        point = _scattered(field, point, distance * np.array((yield from random_direction())))
        text += f", and strays {inches(distance)}"
    struck = yield from burst(now, text, point, shot.weapon, firer)
    return [] if shot.weapon.has("gas") else (yield from _hits(now, shot, struck))


def explode(
    now: Now,
    text: str,
    point: Position,
    weapon: Weapon,
    radius: float = BLAST,
    bonus: int = 0,
    *,
    is_a_trap: bool = False,
) -> Procedure[None]:
    """Resolve a blast that no figure fired. A trap's blast causes no Morale test."""
    struck = yield from burst(now, text, point, weapon, None, radius, bonus)
    hits = (Hit(each, weapon, kind="hazard" if is_a_trap else "fire") for each in struck)
    yield from inflict(now, [hit for hit in hits for _ in range(2 if hit.victim.is_a_vehicle else 1)])


def burst(
    now: Now, text: str, point: Position, weapon: Weapon, firer: Combatant | None, radius: float = BLAST, bonus: int = 0
) -> Procedure[list[Combatant]]:
    """Roll for the figures in a blast at a known point, and return those that it hits."""
    field = Battlefield.of(now)
    caught = in_the_blast(field, point, radius)
    outcome = "" if weapon.has("gas") else f": {counted(len(caught), 'figure')} in the blast"
    yield Note(text=f"{text}{outcome}.", marks=(blast_circle(field, point, radius),))
    if weapon.has("gas"):
        yield Add(terrain=cloud(field, point[:2], "fog"), text="A cloud of fog hangs there.")
        return []
    yield from _wreck_items(now, point, radius)
    struck = [each for each in caught if each.is_a_vehicle]
    for alike in grouped((each for each in caught if not each.is_a_vehicle), caught.get):
        needs = caught[alike[0]] - bonus
        prompt = f"A die for each figure in the blast, needing {needs}+."
        dice = yield from roll(now, "blast", prompt, firer, len(alike), needs)
        struck += [each for each, die in zip(alike, dice, strict=True) if die >= needs]
        yield Note(text=f"Figures in the blast are hit on {needs}+. Rolled {faces(dice)}.")
    return struck


def fire_stream(now: Now, shot: Shot) -> Procedure[list[Hit]]:
    firer, name = shot.firer, shot.weapon.name.lower()
    if shot.is_suppressed and not (
        yield from passes(now, "suppressed", f"{firer.label}'s shot while Suppressed", firer, 6)
    ):
        miss = Strike(by=firer.id, at=shot.target.id, hits=0)
        yield Note(text=f"{firer.label} is Suppressed, and its {name} goes wide.", strikes=(miss,))
        return []
    line, touched = stream(shot)
    text = f"{firer.label}'s {name} catches {counted(len(touched), 'figure')}."
    yield Note(text=text, marks=(Trail(role="too-far", path=line),))
    return (yield from _hits(now, shot, touched))


def _hits(now: Now, shot: Shot, struck: list[Combatant]) -> Procedure[list[Hit]]:
    """Return a hit for each figure struck, and two for a vehicle."""
    field, hits = Battlefield.of(now), []
    firer = field.combatant(shot.firer.id) if field.has(shot.firer.id) else None
    for victim in struck:
        is_weak = firer and victim.is_a_vehicle and weak_spot(field.sighting(firer, victim), victim)
        hits += [replace(shot.hit, victim=victim, is_on_a_weak_spot=bool(is_weak))] * (2 if victim.is_a_vehicle else 1)
    strikes = [Strike(by=shot.firer.id, at=victim.id, hits=1) for victim in struck]
    yield Note(strikes=tuple(strikes) or (Strike(by=shot.firer.id, at=shot.target.id, hits=0),))
    return hits


def _scattered(field: Battlefield, point: Position, offset: Floats) -> Position:
    """Return where a shot lands after scattering. Indoors it stops at the walls."""
    way = np.clip(point[:2] + np.linspace(1, 0, 50)[:, None] * offset, 0, field.table.size).round(3).tolist()
    if is_indoors(field, point):
        return next(((x, y, point[2]) for x, y in way if is_indoors(field, (x, y, point[2]))), point)
    x, y = way[0]
    return x, y, float(field.land.scene.surface_at(np.array(way[:1]))[0])


def _wreck_items(now: Now, point: Position, radius: float) -> Procedure[None]:
    field = Battlefield.of(now)
    for item in field.table.objectives:
        is_on_the_ground = ItemFields.of(item).item and not item.carrier
        is_exposed = is_on_the_ground and math.dist(item.at, point[:2]) <= field.far(radius)
        if is_exposed and not (yield from survives(now, "item", item.label)):
            kept = [each for each in now().table.objectives if each.id != item.id]
            yield Set.objectives(kept, f"{item.label} is destroyed.")
