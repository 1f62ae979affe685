"""Resolves random moves and teleports (page 18)."""

import numpy as np

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import PUSH_DISTANCE, casualty, push, stun
from engine.five_parsecs.figures.combatant import Combatant
from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die, random_direction
from engine.play.facts import Move, Note
from engine.play.game import Now
from engine.play.wording import inches
from engine.table.arrays import Floats
from engine.table.records import Point
from engine.table.resting import resting_place
from engine.table.shapes import CONTACT
from engine.table.sliding import slide

HARD_CRASH = 1
MAX_SHIFTS = 6
"""The most Spatial Shifts in one teleport. After that, the figure goes to the nearest possible place."""


def move_at_random(now: Now, figure: str) -> Procedure[None]:
    field = Battlefield.of(now)
    mover = field.combatant(figure)
    distance = yield from one_die("distance", f"How many inches does {mover.label} go?", mover.figure)
    towards = np.array((yield from random_direction()))
    end, moved = slide(field.floor_finder(mover), towards, distance)
    text = f"{mover.label} rolls {distance} for a random move, and goes {inches(moved)}."
    yield Move(figure=figure, path=(mover.figure.position, end), kind="forced", text=text)
    if moved >= distance:
        return
    field = Battlefield.of(now)
    mover = field.combatant(figure)
    ahead = mover.stance.at + CONTACT * towards
    if struck := field.within(CONTACT, mover):
        yield from push(field, struck[0], np.array((yield from random_direction())), PUSH_DISTANCE)
    elif distance - moved > HARD_CRASH and _is_in_a_solid(field, mover, ahead, mover.stance.feet[0], whole_base=True):
        yield Note(text=f"{mover.label} crashes.")
        yield from stun(now, figure)


def teleport(now: Now, figure: str, at: Point) -> Procedure[None]:
    """Teleport a figure to ground level at a point, with Spatial Shifts until the place is a possible one."""
    field, point = Battlefield.of(now), np.array(at)
    mover, shifts = field.combatant(figure), 0
    while (occupant := _occupant(field, mover, point)) or _is_impossible(field, mover, point):
        if occupant and not shifts:
            yield Note(text=f"{mover.label} arrives where {occupant.label} stands.")
            yield from _arrive(now, occupant.id, (yield from _shifted(field, occupant, occupant.stance.at[0])))
            if now().table.has(occupant.id):
                yield from stun(now, occupant.id)
            field = Battlefield.of(now)
            mover = field.combatant(figure)
        point, shifts = (yield from _shifted(field, mover, point)), shifts + 1
        if shifts >= MAX_SHIFTS:
            break
    yield from _arrive(now, figure, point)
    if shifts and now().table.has(figure):
        yield from stun(now, figure)


def _shifted(field: Battlefield, combatant: Combatant, point: Floats) -> Procedure[Floats]:
    prompt = f"How many inches is {combatant.label} shifted?"
    distance = sum((yield from Roll(key="shift", prompt=prompt, figure=combatant.id, side=combatant.side, count=2)))
    yield Note(text=f'{combatant.label} suffers a Spatial Shift of {distance}".')
    return np.asarray(np.clip(point + distance * np.array((yield from random_direction())), 0, field.table.size))


def _arrive(now: Now, figure: str, point: Floats) -> Procedure[None]:
    field = Battlefield.of(now)
    combatant = field.combatant(figure)
    for feature in field.scene.features:
        if feature.kind == "field" and feature.piece.impassable and feature.footprint.contains(point):
            yield Note(text=f"{combatant.label} arrives in the {feature.piece.label}.")
            yield from casualty(now(), combatant.figure)
            return
    level = float(field.scene.surface_at(point[None])[0])
    end = resting_place(field.table, combatant.figure, (point[0], point[1]), level)
    yield Move(figure=figure, path=(end,), kind="forced", text=f"{combatant.label} reappears.")


def _occupant(field: Battlefield, mover: Combatant, point: Floats) -> Combatant | None:
    others = (other for other in field.combatants if other is not mover)
    return next((other for other in others if other.outline.contains(point)), None)


def _is_impossible(field: Battlefield, mover: Combatant, point: Floats) -> bool:
    is_off_the_table = (point < 0).any() or (point > field.table.size).any()
    return bool(is_off_the_table) or _is_in_a_solid(field, mover, point[None], 0, whole_base=False)


def _is_in_a_solid(field: Battlefield, mover: Combatant, at: Floats, feet: float, *, whole_base: bool) -> bool:
    for feature in field.scene.features:
        is_level = feature.bottom < feet + mover.figure.height and feature.top > feet
        if is_level and feature.is_solid and not feature.slope:
            outline = feature.walls if feature.kind == "interior" else feature.footprint
            if (outline.gap(mover.stance.base, at) if whole_base else outline.distance(at))[0] < 0:
                return True
    return False
