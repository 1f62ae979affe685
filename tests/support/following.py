"""Gives Five Parsecs orders on generated tables to a hand that only listens, and sees where it lands."""

import math
from random import Random
from typing import NamedTuple

import shapely

from engine.five_parsecs.ai.attacks import choose_attack
from engine.five_parsecs.battlefield import Battlefield
from engine.play.dice import run_with_seeded_dice
from engine.rulesets import RULE_SETS
from engine.table.layouts import generated_table
from engine.table.pieces import Figure
from engine.table.resting import resting_place, with_elevations
from tests.support.listener import follow

RULES = RULE_SETS["five-parsecs"]
CREW, ENEMIES = ("Ash", "Bram", "Juno"), ("Raider", "Brute", "Gunner", "Scout")
NEAR = 1


class Outcome(NamedTuple):
    directions: str
    miss: float | None
    """The inches from the ordered place, or None if the order does not end by a landmark."""
    has_the_same_shot: bool = False

    @property
    def is_followed(self):
        return self.has_the_same_shot and self.miss <= NEAR


def skirmish(seed):
    table, rng = generated_table(seed), Random(seed)
    taken = [shapely.Polygon(piece.outline) for piece in table.terrain]
    for name in CREW + ENEMIES:
        side, rows = ("player", (2, 16)) if name in CREW else ("enemy", (16, 34))
        while min(shapely.distance(at := shapely.Point(rng.uniform(2, 34), rng.uniform(*rows)), taken)) < 0.6:
            pass
        taken.append(at.buffer(0.5))
        ai = rng.choice(["cautious", "aggressive", "psycho", "tactical"])
        weapon = "power claw" if ai == "psycho" else rng.choice(["rifle", "rifle", "hand gun", "shot gun"])
        table = table.including(Figure(id=name, side=side, at=(at.x, at.y), ai=ai, weapons=[weapon]))
    return with_elevations(table)


def shot_from(table, actor, place):
    """The AI's attack from there, with its target, hit number and cover."""
    moved = table.including(actor.model_copy(update={"at": place[:2], "elevation": place[2], "moved": True}))
    field = Battlefield(moved)
    plan = run_with_seeded_dice(choose_attack(field, field.combatant(actor.id)), 0)
    if plan.weapon is None:
        return plan.attack and plan.attack.target.id
    shot = RULES.measure(moved, actor.id, plan.attack.target.id, plan.weapon)
    return plan.attack.target.id, shot.to_hit, shot.cover


def outcomes(seed):
    table = skirmish(seed)
    for actor in map(table.figure, ENEMIES):
        order = run_with_seeded_dice(RULES.order(table, actor.id), seed)
        for move in order.moves:
            if (aim := follow(table, order.directions)) is None:
                yield Outcome(order.directions, None)
                continue
            ordered, put = (*move.path[-1], move.heights[-1]), resting_place(table, actor, aim)
            is_same = shot_from(table, actor, put) == shot_from(table, actor, ordered)
            yield Outcome(order.directions, math.dist(put, ordered), is_same)
